"""The boards that have names. Each lists the corners of its cells clockwise, and those say which touch."""

import json
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise, product

from edgematch._model.geometry import Across, Geometry, joined

_Corners = Sequence[Hashable]


@lru_cache(64)
def rectangle(rows: int, cols: int, kind: str = "rectangle") -> Geometry:
    """On a "cylinder" the left joins the right, and on a "torus" the top joins the bottom too."""
    height, width = rows + (kind != "torus"), cols + (kind == "rectangle")
    across = joined(
        [("-", row, col), ("|", row, (col + 1) % width), ("-", (row + 1) % height, col), ("|", row, col)]
        for row, col in product(range(rows), range(cols))
    )
    net = None if kind == "rectangle" else rectangle(rows, cols).across
    return Geometry(f"{kind}:{rows}x{cols}", 4, across, _rows([cols] * rows), cols, net)


@lru_cache(64)
def triangle(length: int, sides: int) -> Geometry:
    rows = range(length)
    lengths = [2 * row + 1 if sides == 3 else row + 1 for row in rows]
    return _centred_rows(f"triangle:{length}", sides, lengths)


@lru_cache(64)
def hexagon(length: int, sides: int) -> Geometry:
    upper = [2 * (length + row) + 1 if sides == 3 else length + row for row in range(length)]
    return _centred_rows(f"hexagon:{length}", sides, upper + upper[::-1][sides == 6 :])


@lru_cache(8)
def cube(length: int) -> Geometry:
    """The faces top, left, front, right, back and bottom, each row by row as it lies in a cross."""
    # For each face: its place in the cross, and the point in space at each of its rows and columns.
    faces = (
        (0, 1, lambda row, col: (col, 0, length - row)),
        (1, 0, lambda row, col: (0, row, length - col)),
        (1, 1, lambda row, col: (col, row, 0)),
        (1, 2, lambda row, col: (length, row, col)),
        (1, 3, lambda row, col: (length - col, row, length)),
        (2, 1, lambda row, col: (col, length, row)),
    )
    solid, flat = [], []
    for (down, right, point), row, col in product(faces, range(length), range(length)):
        square = (row, col), (row, col + 1), (row + 1, col + 1), (row + 1, col)
        solid.append([point(*corner) for corner in square])
        flat.append([(down * length + y, right * length + x) for y, x in square])
    return _solid(f"cube:{length}", solid, _by_corners(flat))


@lru_cache(1)
def octahedron() -> Geometry:
    """The four faces round the top, then the one below each of them."""
    ring = list(pairwise("abcda"))
    return _solid(
        "octahedron", [*(("N", two, one) for one, two in ring), *((two, "S", one) for one, two in ring)]
    )


@lru_cache(1)
def dodecahedron() -> Geometry:
    """The top, the five faces round it, the five round the bottom, and the bottom."""
    # Four rings of five corners, from the top down.
    a, b, c, d = ([(ring, at % 5) for at in range(6)] for ring in range(4))
    upper = [(a[at + 1], a[at], b[at], c[at], b[at + 1]) for at in range(5)]
    lower = [(b[at + 1], c[at], d[at], d[at + 1], c[at + 1]) for at in range(5)]
    return _solid("dodecahedron", [a[:5], *upper, *lower, d[:0:-1]])


@lru_cache(64)
def of_cells(cells: tuple[tuple[Hashable, ...], ...]) -> Geometry:
    """Takes the name of the seam on each side of each cell. Its own name has them numbered in order."""
    names = dict.fromkeys(name for cell in cells for name in cell if name is not None)
    number = {name: at for at, name in enumerate(names, 1)}
    name = json.dumps({"cells": [list(map(number.get, cell)) for cell in cells]}, separators=(",", ":"))
    return Geometry(name, len(cells[0]), joined(cells), _rows([len(cells)]))


def _centred_rows(name: str, sides: int, lengths: Sequence[int]) -> Geometry:
    cells: list[_Corners] = []
    for y, length in enumerate(lengths):
        for x in range(1 - length, length, 2):
            if sides == 6:
                steps = (0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)
                cells.append([(x + right, 3 * y + down) for right, down in steps])
            elif (x // 2 + y + lengths[0] // 2) % 2 == 0:
                cells.append([(x, y), (x + 2, y + 1), (x - 2, y + 1)])
            else:
                cells.append([(x + 2, y), (x, y + 1), (x - 2, y)])
    return Geometry(name, sides, _by_corners(cells), _rows(lengths), must_turn=sides == 3)


def _solid(name: str, cells: Sequence[_Corners], net: Across | None = None) -> Geometry:
    return Geometry(name, len(cells[0]), _by_corners(cells), _rows([len(cells)]), net=net, must_turn=True)


def _by_corners(cells: Iterable[_Corners]) -> Across:
    return joined(list(map(frozenset, pairwise([*corners, corners[0]]))) for corners in cells)


def _rows(lengths: Iterable[int]) -> list[slice]:
    return [slice(*bounds) for bounds in pairwise(accumulate(lengths, initial=0))]
