"""What one sweep of the beam is to do: which cells it fills, in what order, and what each must fit."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from edgematch._model.board import Board
from edgematch._solver.best.reserves import Reserve
from edgematch._solver.best.tables import WILD, Tables

# In place of a want: the neighbour is filled by this sweep, earlier or later.
BEHIND, AHEAD = -1, -2


class Step(NamedTuple):
    allowed: int
    may_be_empty: bool
    wants: list[int]
    """For each side."""
    slots: list[int]
    """For each side, where a layout keeps its want: each row and each column has one open at a time."""
    reserves: list[tuple[int, int]]
    """The pieces of each reserve that this cell could draw on, and how many of them later cells need."""


def sweep_order(tables: Tables, rows: range, cols: range, rng: Random) -> list[int]:
    """The cells of a rectangle, in short lines from one of its corners.

    Pieces run out towards the end. So the last few lines are filled together, crosswise: that leaves a
    small corner for last, and not a whole side.
    """
    lines = [[row * tables.cols + col for col in cols] for row in rows]
    if (len(cols), rng.random()) > (len(rows), 0.5):
        lines = [list(line) for line in zip(*lines, strict=True)]
    forwards, along = rng.choice((1, -1)), rng.choice((1, -1))
    lines = [line[::along] for line in lines[::forwards]]
    last = len(lines) - rng.randint(1, max(1, len(lines[0]) // 3))
    return [cell for line in (*lines[:last], *zip(*lines[last:], strict=True)) for cell in line]


def steps_of(tables: Tables, reserves: list[Reserve], board: Board, cells: Sequence[int]) -> list[Step]:
    """The other cells keep what `board` has. `cells` runs through each row and column in one direction."""
    swept, later = set(cells), set(cells)

    def want(side: int, other: int | None) -> int:
        if other is None:
            return tables.rim[side]
        if other in swept:
            return AHEAD if other in later else BEHIND
        return WILD if board[other] < 0 else tables.want(side, board[other])

    steps = []
    for cell in cells:
        later.remove(cell)
        row, col = divmod(cell, tables.cols)
        step = Step(
            allowed=tables.allowed[cell],
            may_be_empty=tables.goal == "pieces" and cell not in tables.fixed,
            wants=[want(side, other) for side, other in enumerate(tables.geometry.beside[cell])],
            slots=[col, tables.cols + row] * 2,
            reserves=[(each.pieces, len(each.cells & later)) for each in reserves if cell not in each.cells],
        )
        steps.append(step)
    return steps
