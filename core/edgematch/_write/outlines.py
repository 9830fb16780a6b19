"""Where a board's cells lie in a picture: a regular polygon, with its neighbours glued on seam by seam.

Flat boards come out as they are, and others unfolded. Angles are degrees clockwise from straight up.
"""

from functools import lru_cache
from math import cos, dist, pi, radians, sin, tan
from typing import NamedTuple

from edgematch._model.board import from_centre
from edgematch._model.choosing import checked_board, empty_board
from edgematch._model.geometry import Geometry, Seam
from edgematch._model.puzzle import BoardName

Point = tuple[float, float]

# By sides. Each leaves room for a picture and a label on every side.
_APOTHEMS = {3: 100, 4: 100, 5: 120, 6: 140}


class Polygon(NamedTuple):
    sides: int
    x: float = 0
    y: float = 0
    angle: float = 0
    """Which way side 0 faces."""

    @property
    def apothem(self) -> int:
        """From the centre to the middle of a side."""
        return _APOTHEMS[self.sides]

    @property
    def side_length(self) -> float:
        return 2 * self.apothem * tan(pi / self.sides)

    def facing(self, side: float) -> float:
        return (self.angle + 360 * side / self.sides) % 360

    def towards(self, side: float, distance: float) -> Point:
        angle = radians(self.facing(side))
        return self.x + distance * sin(angle), self.y - distance * cos(angle)

    def corners(self, inset: float = 0) -> list[Point]:
        """Clockwise, with side 0 between the first two."""
        radius = (self.apothem - inset) / cos(pi / self.sides)
        return [self.towards(side - 0.5, radius) for side in range(self.sides)]

    def glued(self, side: int, facing: int) -> "Polygon":
        """The neighbour whose side `facing` touches this one's `side`."""
        angle = (self.facing(side) + 180 - 360 * facing / self.sides) % 360
        return Polygon(self.sides, *self.towards(side, 2 * self.apothem), angle)


class Outline(NamedTuple):
    width: float
    height: float
    cells: list[Polygon]
    cuts: list[Seam]
    """The seams whose two sides lie apart."""


def upright_polygon(sides: int) -> Polygon:
    """A square has a side at its top, and every other a corner."""
    return Polygon(sides, angle=0 if sides == 4 else 180 / sides)


def bounds(polygons: list[Polygon]) -> tuple[float, float, float, float]:
    """Left, top, width and height."""
    xs, ys = zip(*(corner for polygon in polygons for corner in polygon.corners()), strict=True)
    return min(xs), min(ys), round(max(xs) - min(xs), 2), round(max(ys) - min(ys), 2)


@lru_cache(16)
def outline_of(geometry: Geometry) -> Outline:
    laid, net = {0: upright_polygon(geometry.sides)}, geometry.net or geometry.across
    # Pentagons that share no side come nearer than this only if they overlap. The others lie on a lattice.
    clearance = laid[0].apothem * (2.3 if geometry.sides == 5 else 1.9)
    cells = [0]
    for cell in cells:
        for side, other in enumerate(net[cell]):
            if other and other.cell not in laid:
                glued = laid[cell].glued(side, other.side)
                if all(dist(glued[1:3], each[1:3]) > clearance for at, each in laid.items() if at != cell):
                    laid[other.cell] = glued
                    cells.append(other.cell)
        if cell == cells[-1] and len(cells) < geometry.size:
            # No cell that is left has room beside a neighbour, so one starts a part of its own.
            left, _, width, _ = bounds(list(laid.values()))
            cells.append(min(set(range(geometry.size)).difference(laid)))
            laid[cells[-1]] = laid[0]._replace(x=left + width + 3 * laid[0].apothem)
    left, top, width, height = bounds(list(laid.values()))
    moved = [
        laid[cell]._replace(x=laid[cell].x - left, y=laid[cell].y - top) for cell in range(geometry.size)
    ]

    def middle(cell: int, side: int) -> Point:
        return moved[cell].towards(side, moved[cell].apothem)

    cuts = [seam for seam in geometry.seams if dist(middle(*seam[:2]), middle(*seam[2:])) > 1]
    return Outline(width, height, moved, cuts)


def outline_json(board: BoardName, shape: str | None) -> dict[str, object]:
    geometry = empty_board(checked_board(board), shape)
    outline = outline_of(geometry)
    cells = zip(geometry.places, outline.cells, geometry.across, strict=True)
    return {
        "width": outline.width,
        "height": outline.height,
        "apothem": outline.cells[0].apothem,
        "cells": [
            {"row": row, "col": col, "x": round(x, 2), "y": round(y, 2), "angle": angle, "across": across}
            for (row, col), (_, x, y, angle), across in cells
        ],
        "cuts": [[seam[:2], seam[2:]] for seam in outline.cuts],
        "rim": geometry.rim_loop,
        "from_centre": from_centre(geometry),
    }
