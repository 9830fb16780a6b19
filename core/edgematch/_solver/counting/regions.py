"""How a rectangle is cut up to be weighed."""

from collections.abc import Sequence

from edgematch._model.geometry import Edge, Move
from edgematch._model.sides import BOTTOM, LEFT, RIGHT, TOP
from edgematch._solver.counting.circuit import Region, size_of
from edgematch._solver.counting.layers import Seams


def quarters(seams: Seams) -> list[Region]:
    """Clockwise. One that is a turn of an earlier one is that same object."""
    rules = seams.plan.rules
    rows, cols = len(rules.geometry.rows), rules.geometry.cols
    # Each runs from the rim to the middle.
    upper, lower = range((rows + 1) // 2), range(rows - 1, (rows + 1) // 2 - 1, -1)
    left, right = range((cols + 1) // 2), range(cols - 1, (cols + 1) // 2 - 1, -1)
    arms = [
        [Edge(lower[-1] * cols + col, TOP) for col in left],
        [Edge(row * cols + left[-1], RIGHT) for row in upper],
        [Edge(upper[-1] * cols + col, BOTTOM) for col in right],
        [Edge(row * cols + right[-1], LEFT) for row in lower],
    ]
    regions = []
    for at, (down, across) in enumerate(((upper, left), (upper, right), (lower, right), (lower, left))):
        layers = [seams.layer([(cell, 0)]) for cell in _in_short_lines(down, across, cols)]
        regions.append(Region(layers, arms[at], arms[(at + 1) % 4]))
    if rows % 2 == cols % 2 == 0:
        regions = regions[: 4 // len(rules.symmetries)] * len(rules.symmetries)
    return min(regions, [*regions[1:], regions[0]], key=lambda each: size_of(seams, each))


def symmetric_board(seams: Seams, move: Move, order: int, centre: int | None) -> list[Region]:
    """The boards that look the same after a turn, as one region and three empty ones."""
    geometry = seams.plan.rules.geometry
    layers, laid = [], set[int]()
    for first in _in_short_lines(range(len(geometry.rows)), range(geometry.cols), geometry.cols):
        if first not in laid:
            orbit = [(first, 0)]
            while (image := (move.source.index(orbit[-1][0]), (orbit[-1][1] + move.turns[0]) % 4)) != orbit[
                0
            ]:
                orbit.append(image)
            laid.update(cell for cell, _ in orbit)
            layers.append(seams.layer(orbit, centre if move.source[first] == first else None))
    return [Region(layers, order=order), *[Region(())] * 3]


def _in_short_lines(down: Sequence[int], across: Sequence[int], cols: int) -> list[int]:
    if len(down) >= len(across):
        return [row * cols + col for row in down for col in across]
    return [row * cols + col for col in across for row in down]
