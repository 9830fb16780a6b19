"""Pieces that look alike, and the solutions that differ only in them.

kind      pieces that look the same in some turn, named by the first of them
look      what a tile shows, named by the first tile that shows it
variants  the solutions that look like one board

Nine pieces of one kind can give 92,897,280 solutions that all look the same. So a search finds one board
for each way that a solution can look, and its variants are counted and made here, by arithmetic.
"""

from collections import Counter
from math import factorial, prod

from edgematch._puzzle import Edges, Puzzle, turned
from edgematch._solver.geometry import Board, board_turns, turn_board


class Kinds:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.turns = range(4 if puzzle.rotate else 1)
        first: dict[Edges, int] = {}
        self.look = {
            4 * index + turns: first.setdefault(turned(piece.edges, turns), 4 * index + turns)
            for index, piece in enumerate(puzzle.pieces)
            for turns in self.turns
        }
        self.kind = [self.look[4 * index] // 4 for index in range(len(puzzle.pieces))]
        # The ways to swap identical pieces and to turn symmetric ones in their cells.
        self._rearrangements = prod(
            factorial(count) * len(self._turns_showing(kind, 4 * kind)) ** count
            for kind, count in Counter(self.kind).items()
        )

    def looks(self, board: Board) -> list[int]:
        return [self.look[tile] for tile in board]

    def count_variants(self, board: Board) -> int:
        return self._rearrangements // self._symmetry(board)

    def variant(self, board: Board, number: int) -> Board:
        """One of the solutions that look like `board`, which is itself number 0."""
        if number == 0:
            return board
        # A board that looks the same after a turn would give each solution once for each such turn.
        # Limiting how far one piece turns leaves one of them.
        reach = 4 // self._symmetry(board)
        free = list(range(len(board)))
        variant = list(board)
        for tile in board:
            piece = tile // 4
            places = [
                (cell, turns)
                for cell in free
                if self.kind[board[cell] // 4] == self.kind[piece]
                for turns in self._turns_showing(piece, self.look[board[cell]])
                if (turns - tile) % 4 < reach
            ]
            places.sort(key=lambda place: (place[0], (place[1] - tile) % 4))
            number, choice = divmod(number, len(places))
            cell, turns = places[choice]
            variant[cell] = 4 * piece + turns
            free.remove(cell)
            reach = 4
        return _centre_unturned(self.puzzle, variant)

    def _turns_showing(self, piece: int, look: int) -> list[int]:
        return [turns for turns in self.turns if self.look[4 * piece + turns] == look]

    def _symmetry(self, board: Board) -> int:
        """In how many of its turns the board looks as it does now: 1, 2 or 4."""
        if self._rearrangements == 1:
            return 1
        looks = self.looks(board)
        return sum(
            self.looks(turn_board(self.puzzle, board, turns)) == looks for turns in board_turns(self.puzzle)
        )


def _centre_unturned(puzzle: Puzzle, board: Board) -> Board:
    """The board as it is shown: an odd square is turned so that its centre piece is not."""
    if puzzle.rows != puzzle.cols or puzzle.rows % 2 == 0:
        return board
    return turn_board(puzzle, board, -board[len(board) // 2] % 4)
