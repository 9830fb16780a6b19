"""The board as a value: which cells touch, and how the whole of it can be moved onto itself."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Edge(NamedTuple):
    cell: int
    side: int


class Seam(NamedTuple):
    """`side` of `cell` touches `facing` of `other`, which may be the same cell."""

    cell: int
    side: int
    other: int
    facing: int


class Move(NamedTuple):
    """A move of a whole board. By cell: where its piece lay before, and how far that piece turns."""

    source: tuple[int, ...]
    turns: tuple[int, ...]

    def before(self, edge: Edge, sides: int) -> Edge:
        """Where the label on this edge lay."""
        return Edge(self.source[edge.cell], (edge.side - self.turns[edge.cell]) % sides)


Across = Sequence[Sequence[Edge | None]]


@dataclass(frozen=True)
class Geometry:
    name: str
    """As users write it: "triangle:4", or JSON for a board of cells."""
    sides: int
    across: Across = field(compare=False, repr=False)
    """By cell and side, clockwise: the edge that it touches, or None on the rim."""
    rows: Sequence[slice] = field(compare=False, repr=False)
    """The cells as a grid shows them."""
    cols: int = field(default=0, compare=False)
    """Of a board that is rows of squares, and 0 for any other."""
    net: Across | None = field(default=None, compare=False, repr=False)
    """`across`, without the seams that are cut to lay the board flat, where it matters which those are."""
    must_turn: bool = field(default=False, compare=False)
    """Whether its cells lie in different directions, so that no piece can be called unturned."""

    @cached_property
    def size(self) -> int:
        return len(self.across)

    @cached_property
    def is_rectangle(self) -> bool:
        return self.name.startswith("rectangle")

    @property
    def title(self) -> str:
        """For a message."""
        if self.is_rectangle:
            return f"{len(self.rows)}×{self.cols}"
        return f"{self.size}-cell" if self.name.startswith("{") else self.name

    @cached_property
    def places(self) -> list[tuple[int, int]]:
        """By cell: its row and its place in that row, from 1."""
        rows = enumerate(self.grid(range(self.size)), 1)
        return [(row, col) for row, cells in rows for col in range(1, len(cells) + 1)]

    @cached_property
    def beside(self) -> list[list[int | None]]:
        return [[None if edge is None else edge.cell for edge in edges] for edges in self.across]

    @cached_property
    def rim(self) -> list[frozenset[int]]:
        """By cell: its sides that touch no cell."""
        return [frozenset(side for side, edge in enumerate(edges) if edge is None) for edges in self.across]

    @cached_property
    def rim_edges(self) -> list[Edge]:
        return [Edge(cell, side) for cell, sides in enumerate(self.rim) for side in sorted(sides)]

    @cached_property
    def rim_loop(self) -> list[Edge]:
        """Clockwise from the first edge of the rim until it comes round. A hole has a loop of its own."""
        loop = self.rim_edges[:1]
        for edge in loop:
            if (following := self._fan(edge)[-1]) != loop[0]:
                loop.append(following)
        return loop

    @cached_property
    def corners(self) -> list[list[Edge]]:
        """For each point where cells meet, an edge of each of them. On the rim, the last is a rim edge."""
        fans, seen = [], set[Edge]()
        for edge in (*self.rim_edges, *(edge for edges in self.across for edge in edges if edge)):
            if Edge(edge.cell, (edge.side + 1) % self.sides) not in seen:
                fans.append(self._fan(edge))
                seen.update(fans[-1])
        return fans

    @cached_property
    def seams(self) -> list[Seam]:
        """Each once, from its earlier edge."""
        edges = ((cell, side, edge) for cell, own in enumerate(self.across) for side, edge in enumerate(own))
        return [Seam(cell, side, *edge) for cell, side, edge in edges if edge and (cell, side) < edge]

    @cached_property
    def self_seams(self) -> list[Seam]:
        """Those that join a cell to itself, as on a cylinder that is one cell round."""
        return [seam for seam in self.seams if seam.cell == seam.other]

    @cached_property
    def symmetries(self) -> list[Move]:
        """The first leaves everything where it is."""
        return moves_between(self, self)

    def grid(self, cells: Sequence[T]) -> list[Sequence[T]]:
        return [cells[row] for row in self.rows]

    def distances(self, start: int) -> dict[int, int]:
        """The seams between one cell and each that can be reached from it, nearest first."""
        distances, cells = {start: 0}, [start]
        for cell in cells:
            for other in self.beside[cell]:
                if other is not None and other not in distances:
                    distances[other] = distances[cell] + 1
                    cells.append(other)
        return distances

    def _fan(self, edge: Edge) -> list[Edge]:
        """The edges that start where this one ends, from cell to cell up to the rim or once round."""
        fan = [Edge(edge.cell, (edge.side + 1) % self.sides)]
        while beyond := self.across[fan[-1].cell][fan[-1].side]:
            if (following := Edge(beyond.cell, (beyond.side + 1) % self.sides)) == fan[0]:
                break
            fan.append(following)
        return fan


def joined(cells: Iterable[Sequence[Hashable]]) -> Across:
    """Takes a name for each side of each cell. Two sides with one name touch, unless that is None."""
    across: list[list[Edge | None]] = []
    first: dict[Hashable, Edge] = {}
    for cell, names in enumerate(cells):
        across.append([None] * len(names))
        for side, name in enumerate(names):
            other = first.setdefault(name, Edge(cell, side))
            if name is not None and other != (cell, side):
                across[cell][side], across[other.cell][other.side] = other, Edge(cell, side)
    return across


@lru_cache(64)
def moves_between(before: Geometry, after: Geometry) -> list[Move]:
    """Those that keep all seams and the clockwise order, by how far they turn the first cell's piece."""
    on_rim = after.across[0].count(None)
    sources = [cell for cell, across in enumerate(before.across) if across.count(None) == on_rim]
    starts = product(range(before.sides), sources)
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
