"""Faces that look alike, and the solutions that differ only in them.

kind      faces that look the same in some turn, named by the first of them
twins     pieces whose faces are of the same kinds
look      what a tile shows, named by the first tile that shows it
variants  the solutions that look like one board

Nine pieces of one kind can give 92,897,280 solutions that all look the same. So a search finds one board
for each way that a solution can look, and its variants are counted and made here, by arithmetic.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from math import factorial, prod

from edgematch._model.board import Board, moved
from edgematch._model.errors import InputError
from edgematch._model.geometry import Move
from edgematch._model.listing import faces_of, turned
from edgematch._model.rules import Rules
from edgematch._model.stock import MOST_STATES, Stock


class Kinds:
    def __init__(self, rules: Rules, listing: str) -> None:
        self.rules, self.span, span = rules, rules.span, rules.span
        self.faces = faces_of(listing, rules.geometry.sides)
        self.turns = range(rules.geometry.sides if rules.rotate else 1)
        fixed = {each.piece: each for each in rules.fixed}
        first: dict[object, int] = {}
        self.look: dict[int, int] = {}
        for face, (piece_id, edges) in enumerate(self.faces):
            # A fixed piece has no twins. If its turn is fixed too, each of its turns has its own look.
            pin = fixed.get(piece_id)
            for turns in self.turns:
                tile = span * face + turns
                key = turned(edges, turns), pin, tile if pin and pin.turns is not None else None
                self.look[tile] = first.setdefault(key, tile)
        self.kind = [self.look[span * face] // span for face in range(len(self.faces))]
        self.alike = [
            [self.look[span * kind + turns] for turns in self.turns].count(span * kind) for kind in self.kind
        ]
        """By face: in how many turns it looks the same."""
        self.of_piece = [self.kind[at : at + rules.faces] for at in range(0, len(self.kind), rules.faces)]
        self._ways: dict[int, int] = {}

    @cached_property
    def rearrangements(self) -> int | None:
        """The ways to swap twins, and to turn and flip pieces unseen. None if that depends on the board."""
        if self.rules.faces == 1 and not self.rules.spare:
            return self._arrangements(Counter(self.kind))
        if self.stock.tangled or any(self.alike[own[0]] != self.alike[own[-1]] for own in self.of_piece):
            return None
        ways = self._ways_of(Counter(own[0] for own in self.of_piece))
        return None if self.rules.spare and ways > 1 else ways

    @cached_property
    def stock(self) -> Stock:
        return Stock(self.of_piece)

    def tiles(self) -> list[int]:
        """Those worth trying: of each piece, only the ones that look different."""
        stride = self.rules.stride
        return sorted({(tile // stride, look): tile for tile, look in reversed(self.look.items())}.values())

    def check_countable(self) -> None:
        if self.stock.most_states() > MOST_STATES:
            raise InputError(
                "so many pieces share one face and differ in the other that their solutions cannot be "
                "counted: use fewer pieces, or more labels"
            )

    def ways(self, board: Board) -> int:
        """How many ways of laying the pieces look like this board. 0 if they cannot show all its faces."""
        if self.rearrangements is not None:
            return self.rearrangements
        key = sum(map(self._codes.__getitem__, board))
        if key not in self._ways:
            if len(self._ways) > MOST_STATES >> 6:
                self._ways.clear()
            self._ways[key] = self._ways_of(Counter(self.kind[tile // self.span] for tile in board))
        return self._ways[key]

    def count_variants(self, board: Board) -> int:
        return self.ways(board) // len(self._symmetries(board))

    def variant(self, board: Board, number: int) -> Board:
        """One of the solutions that look like `board`, which is itself number 0."""
        if number == 0:
            return board
        span, symmetries = self.span, self._symmetries(board)
        if self.rules.spare or self.rules.faces == 2:
            each = self._arrangements(Counter(self.kind[tile // span] for tile in board)) // len(symmetries)
            choice, number = divmod(number, each)
            board = self.with_pieces(board, choice)
        free: defaultdict[int, list[int]] = defaultdict(list)
        for cell, tile in enumerate(board):
            free[self.kind[tile // span]].append(cell)
        variant = list(board)
        # `number` has a digit for each piece, which says which free cell of its kind it takes, and how.
        for own_cell, tile in enumerate(board):
            cells = free[self.kind[tile // span]]
            if own_cell or len(symmetries) == 1:
                number, at = divmod(number, len(cells))
                places = self._places(tile, cells[at], board)
            else:
                places = self._first_places(board, cells, symmetries)
            number, choice = divmod(number, len(places))
            cell, laid = places[choice]
            variant[cell] = laid
            cells.remove(cell)
        return variant

    def with_pieces(self, board: Board, number: int = 0) -> Board:
        """A board that looks the same, from one of the choices of pieces and faces that can show it."""
        shown = [tile // self.span for tile in board]
        chosen = self.stock.choice(Counter(map(self.kind.__getitem__, shown)), number, set(shown))
        others: defaultdict[int, list[int]] = defaultdict(list)
        for face in sorted(chosen.difference(shown)):
            others[self.kind[face]].append(face)
        return [
            tile
            if face in chosen
            else self._places(self.span * others[self.kind[face]].pop(), cell, board)[0][1]
            for cell, (face, tile) in enumerate(zip(shown, board, strict=True))
        ]

    @cached_property
    def _codes(self) -> dict[int, int]:
        """By tile. A board sums them to a cache key, with 9 bits for each kind that affects `ways`."""
        counts, tangled = Counter(self.kind), self.stock.tangled
        faces = range(len(self.kind))
        telling = {
            self.kind[face]
            for face in faces
            if counts[self.kind[face]] * self.alike[face] > 1 or face // self.rules.faces in tangled
        }
        code = {kind: 1 << 9 * at for at, kind in enumerate(telling)}
        return {tile: code.get(self.kind[tile // self.span], 0) for tile in self.look}

    def _ways_of(self, shown: Counter[int]) -> int:
        return self.stock.count(shown) * self._arrangements(shown)

    def _arrangements(self, shown: Counter[int]) -> int:
        return prod(factorial(count) * self.alike[kind] ** count for kind, count in shown.items())

    def _places(self, tile: int, cell: int, board: Board) -> list[tuple[int, int]]:
        """The cell, with each turn of a tile's face, from its own on, that looks like what lies there."""
        look, turns = self.look[board[cell]], tile % self.span
        tiles = (tile - turns + (turns + more) % len(self.turns) for more in self.turns)
        return [(cell, each) for each in tiles if self.look[each] == look]

    def _first_places(
        self, board: Board, cells: list[int], symmetries: Sequence[Move]
    ) -> list[tuple[int, int]]:
        """A board that looks the same after a move would give each solution once for each such move.

        Of the places that those moves take into each other, the first piece gets the one that turns it least.
        """
        sides = self.rules.geometry.sides

        def rank(cell: int, turns: int) -> tuple[int, int]:
            return (turns - board[0] % self.span) % sides, cell

        return [
            (cell, tile)
            for each in cells
            for cell, tile in self._places(board[0], each, board)
            if rank(cell, tile % self.span)
            == min(rank(move.source[cell], tile % self.span - move.turns[cell]) for move in symmetries)
        ]

    def _symmetries(self, board: Board) -> Sequence[Move]:
        """The moves after which the board looks as it does now."""
        moves = self.rules.symmetries
        if self.rearrangements == 1:
            return moves[:1]
        looks = [self.look[tile] for tile in board]
        first = self.kind[board[0] // self.span]
        likely = (move for move in moves if self.kind[board[move.source[0]] // self.span] == first)
        return [
            move for move in likely if [self.look[tile] for tile in moved(self.rules, board, move)] == looks
        ]
