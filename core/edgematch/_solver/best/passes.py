"""What one pass of the beam is to do: which cells it fills, in what order, and what each must fit."""

from collections.abc import Sequence
from itertools import count, islice
from random import Random
from typing import NamedTuple

from edgematch._model.board import Board
from edgematch._model.geometry import Edge, Geometry
from edgematch._solver.best.reserves import Reserve
from edgematch._solver.best.tables import WILD, Tables
from edgematch._solver.routes import grown

# In place of a want: the neighbour is filled by this pass, earlier or later.
BEHIND, AHEAD = -1, -2


class Stop(NamedTuple):
    """One cell of a pass."""

    allowed: int
    may_be_empty: bool
    wants: list[int]
    """For each side."""
    slots: list[int]
    """For each side that is BEHIND or AHEAD, where a draft keeps the want of its seam while that is open."""
    reserves: list[tuple[int, int]]
    """The pieces of each reserve that this cell could draw on, and how many of them later cells need."""


def cells_around(geometry: Geometry, middle: int | None, rng: Random) -> list[int]:
    """Some cells around one, or without one all of them, in a random order that fills them well."""
    if geometry.is_rectangle:
        lengths = len(geometry.rows), geometry.cols
        places = (None, None) if middle is None else divmod(middle, geometry.cols)
        rows, cols = (_around(place, length, rng) for place, length in zip(places, lengths, strict=True))
        return _in_lines([[row * geometry.cols + col for col in cols] for row in rows], rng)
    size = geometry.size if middle is None else rng.randint(min(9, geometry.size), geometry.size)
    cells = list(islice(geometry.distances(rng.randrange(size) if middle is None else middle), size))
    distances = geometry.distances(cells[-1])
    return list(grown(geometry, cells, cells[-1], True, lambda cell, since: distances[cell] + since / 1000))


def _around(middle: int | None, length: int, rng: Random) -> range:
    if middle is None:
        return range(length)
    size = rng.randint(min(3, length), length)
    start = min(max(0, middle - size // 2), length - size)
    return range(start, start + size)


def _in_lines(lines: list[list[int]], rng: Random) -> list[int]:
    """The cells of a rectangle, in short lines from one of its corners.

    Pieces run out towards the end. So the last few lines are filled together, crosswise: that leaves a
    small corner for last, and not a whole side.
    """
    if (len(lines[0]), rng.random()) > (len(lines), 0.5):
        lines = [list(line) for line in zip(*lines, strict=True)]
    forwards, along = rng.choice((1, -1)), rng.choice((1, -1))
    lines = [line[::along] for line in lines[::forwards]]
    last = len(lines) - rng.randint(1, max(1, len(lines[0]) // 3))
    return [cell for line in (*lines[:last], *zip(*lines[last:], strict=True)) for cell in line]


def stops_of(tables: Tables, reserves: list[Reserve], board: Board, cells: Sequence[int]) -> list[Stop]:
    """The other cells keep what `board` has."""
    passed, later, open_slots = set(cells), set(cells), dict[Edge, int]()

    def want(cell: int, side: int, other: Edge | None) -> int:
        if other is None:
            return tables.rim.get(Edge(cell, side), WILD)
        if other.cell in passed:
            return AHEAD if other.cell in later else BEHIND
        return WILD if board[other.cell] < 0 else tables.want(board[other.cell], other.side)

    stops = []
    for cell in cells:
        later.remove(cell)
        edges = list(enumerate(tables.geometry.across[cell]))
        wants = [want(cell, side, other) for side, other in edges]
        slots = [open_slots.pop(Edge(cell, side), 0) for side, _ in edges]
        for side, other in edges:
            if other and wants[side] == AHEAD:
                taken = set(open_slots.values())
                slots[side] = open_slots[other] = next(slot for slot in count() if slot not in taken)
        needs = [(each.pieces, len(each.cells & later)) for each in reserves if cell not in each.cells]
        may_be_empty = tables.goal == "pieces" and cell not in tables.fixed
        stops.append(Stop(tables.allowed[cell], may_be_empty, wants, slots, needs))
    return stops
