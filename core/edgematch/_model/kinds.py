"""Pieces that look alike, and the solutions that differ only in them.

kind      pieces that look the same in some turn, named by the first of them
look      what a tile shows, named by the first tile that shows it
variants  the solutions that look like one board

Nine pieces of one kind can give 92,897,280 solutions that all look the same. So a search finds one board
for each way that a solution can look, and its variants are counted and made here, by arithmetic.
"""

from collections import Counter, defaultdict
from math import factorial, prod

from edgematch._model.board import Board, moved
from edgematch._model.puzzle import Puzzle, pack, turned


class Kinds:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.turns = range(4 if puzzle.rotate else 1)
        fixed = {each.piece: each for each in puzzle.fixed}
        first: dict[object, int] = {}
        self.look: dict[int, int] = {}
        for index, piece in enumerate(puzzle.pieces):
            # A fixed piece stands in for no twin, and an exact turn for no turn that looks the same.
            pin = fixed.get(piece.id)
            for turns in self.turns:
                key = turned(piece.edges, turns), pin, turns if pin and pin.turns is not None else None
                self.look[4 * index + turns] = first.setdefault(key, 4 * index + turns)
        self.kind = [self.look[4 * index] // 4 for index in range(len(puzzle.pieces))]
        # The ways to swap identical pieces and to turn symmetric ones in their cells.
        self.rearrangements = prod(
            factorial(count) * sum(self.look[4 * kind + turns] == 4 * kind for turns in self.turns) ** count
            for kind, count in Counter(self.kind).items()
        )

    def tiles(self) -> list[int]:
        """Those worth trying: a symmetric piece only in the turns that look different."""
        by_look = {(tile // 4, look): tile for tile, look in reversed(self.look.items())}
        return sorted(by_look.values())

    def _looks(self, board: Board) -> list[int]:
        return [self.look[tile] for tile in board]

    def count_variants(self, board: Board) -> int:
        return self.rearrangements // self._symmetry(board)

    def variant(self, board: Board, number: int) -> Board:
        """One of the solutions that look like `board`, which is itself number 0."""
        if number == 0:
            return board
        # A board that looks the same after a turn would give each solution once for each such turn.
        # Limiting how far one piece turns leaves one of them.
        reach = 4 // self._symmetry(board)
        free: defaultdict[int, list[int]] = defaultdict(list)
        for cell, tile in enumerate(board):
            free[self.kind[tile // 4]].append(cell)
        variant = list(board)
        # `number` has a digit for each piece, which says which free cell of its kind it takes, and how.
        for tile in board:
            cells = free[self.kind[tile // 4]]
            if reach == 4:
                number, at = divmod(number, len(cells))
                places = self._places(tile, cells[at], board, reach)
            else:
                places = [place for cell in cells for place in self._places(tile, cell, board, reach)]
            number, choice = divmod(number, len(places))
            cell, turns = places[choice]
            variant[cell] = tile - tile % 4 + turns
            cells.remove(cell)
            reach = 4
        return variant

    def _places(self, tile: int, cell: int, board: Board, reach: int) -> list[tuple[int, int]]:
        """The turns, less than `reach` past its own, in which a tile's piece looks like the one in `cell`."""
        look, unturned = self.look[board[cell]], tile - tile % 4
        turns = ((tile + more) % 4 for more in self.turns[:reach])
        return [(cell, each) for each in turns if self.look[unturned + each] == look]

    def _symmetry(self, board: Board) -> int:
        """In how many of its turns the board looks as it does now: 1, 2 or 4."""
        if self.rearrangements == 1:
            return 1
        looks = self._looks(board)
        others = (moved(board, move) for move in pack(self.puzzle)[0].symmetries[1:])
        return 1 + sum(self._looks(other) == looks for other in others)
