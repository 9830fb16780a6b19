"""The board as a value: which cells touch, and how the whole of it can be moved onto itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Edge(NamedTuple):
    cell: int
    side: int


class Seam(NamedTuple):
    """`side` of `cell` touches `facing` of `other`."""

    cell: int
    side: int
    other: int
    facing: int


class Move(NamedTuple):
    """A move of a whole board. By cell: where its piece lay before, and how far that piece turns."""

    source: tuple[int, ...]
    turns: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Geometry:
    sides: int
    across: Sequence[Sequence[Edge | None]]
    """By cell and side, clockwise: the edge that it touches, or None on the rim."""
    rows: Sequence[slice]
    """The cells as a grid shows them."""

    @cached_property
    def beside(self) -> list[list[int | None]]:
        return [[None if edge is None else edge.cell for edge in edges] for edges in self.across]

    @cached_property
    def rim(self) -> list[frozenset[int]]:
        """By cell: its sides that touch no cell."""
        return [frozenset(side for side, edge in enumerate(edges) if edge is None) for edges in self.across]

    @cached_property
    def rim_length(self) -> int:
        return sum(map(len, self.rim))

    @cached_property
    def seams(self) -> list[Seam]:
        """Each once, from its earlier edge."""
        edges = ((cell, side, edge) for cell, own in enumerate(self.across) for side, edge in enumerate(own))
        return [Seam(cell, side, *edge) for cell, side, edge in edges if edge and (cell, side) < edge]

    @cached_property
    def symmetries(self) -> list[Move]:
        """The first leaves everything where it is."""
        return moves_between(self, self)

    def grid(self, cells: Sequence[T]) -> list[Sequence[T]]:
        return [cells[row] for row in self.rows]


@lru_cache(64)
def rectangle(rows: int, cols: int) -> Geometry:
    def edge(row: int, col: int, side: int) -> Edge | None:
        return Edge(row * cols + col, side) if 0 <= row < rows and 0 <= col < cols else None

    across = [
        (edge(row - 1, col, 2), edge(row, col + 1, 3), edge(row + 1, col, 0), edge(row, col - 1, 1))
        for row, col in product(range(rows), range(cols))
    ]
    return Geometry(4, across, [slice(row * cols, (row + 1) * cols) for row in range(rows)])


@lru_cache(64)
def moves_between(before: Geometry, after: Geometry) -> list[Move]:
    """Those that keep all seams and the clockwise order, by how far they turn the first cell's piece."""
    starts = product(range(before.sides), range(len(before.across)))
    return [move for turns, source in starts if (move := _move(before, after, source, turns))]


def _move(before: Geometry, after: Geometry, source: int, turns: int) -> Move | None:
    """On a board that hangs together, the piece that comes to the first cell settles all the others."""
    settled, cells = {0: (source, turns)}, [0]
    for cell in cells:
        source, turns = settled[cell]
        for side, new in enumerate(after.across[cell]):
            old = before.across[source][side - turns]
            if new and old:
                if new.cell not in settled:
                    cells.append(new.cell)
                arrival = old.cell, (new.side - old.side) % after.sides
                if settled.setdefault(new.cell, arrival) != arrival:
                    return None
            elif new or old:
                return None
    return Move(*zip(*(settled[cell] for cell in sorted(cells)), strict=True))
