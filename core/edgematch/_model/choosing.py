"""From what a user says of the board, and the pieces that there are, to its geometry."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from math import isqrt

from edgematch._model import shapes
from edgematch._model.checks import checked_count, checked_list, checked_text
from edgematch._model.errors import Choice, InputError, choice, quoted
from edgematch._model.geometry import Geometry
from edgematch._model.limits import MAX_PIECES

PIECE_NAMES = {3: "triangles", 4: "squares", 5: "pentagons", 6: "hexagons"}

_NAMES = (
    "triangle:N, hexagon:N, rectangle:RxC, cylinder:RxC, torus:RxC, cube:N, octahedron, dodecahedron, "
    'or {"cells": [...]}'
)
_NAMED = re.compile(r"\s*([a-z]+)(?:\s*[: ]\s*([1-9][0-9]{0,40})(?:\s*[x×]\s*([1-9][0-9]{0,40}))?)?\s*")


@dataclass(frozen=True, slots=True)
class Wanted:
    """A board as it was named, which may be one of triangles or one of hexagons."""

    name: str
    ways: Mapping[int, tuple[int, Callable[[], Geometry]]]
    """By the sides of a piece: how many cells it then has, and what makes it."""


def checked_board(given: object) -> Wanted:
    if isinstance(given, str) and given.lstrip().startswith("{"):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError) as error:
            raise InputError(f"the board is not valid JSON: {error}") from None
    if isinstance(given, Mapping) and set(given) == {"cells"}:
        geometry = _checked_cells(given["cells"])
        return Wanted("of these cells", {geometry.sides: (geometry.size, lambda: geometry)})
    named = _NAMED.fullmatch(given.lower()) if isinstance(given, str) else None
    kind, lengths = (named[1], list(map(int, filter(None, named.groups()[1:])))) if named else ("", [])
    name = f"{kind}:{'x'.join(map(str, lengths))}".rstrip(":")
    match kind, *lengths:
        case "triangle", int(n):
            sizes, make = {3: n * n, 6: n * (n + 1) // 2}, shapes.triangle
        case "hexagon", int(n):
            sizes, make = {3: 6 * n * n, 6: 3 * n * (n - 1) + 1}, shapes.hexagon
        case "rectangle" | "cylinder" | "torus", int(rows), int(cols):
            return Wanted(name, {4: (rows * cols, partial(shapes.rectangle, rows, cols, kind))})
        case "cube", int(n):
            return Wanted(name, {4: (6 * n * n, partial(shapes.cube, n))})
        case ("octahedron",):
            return Wanted(name, {3: (8, shapes.octahedron)})
        case ("dodecahedron",):
            return Wanted(name, {5: (12, shapes.dodecahedron)})
        case _:
            raise InputError(f"board must be {_NAMES}, not {quoted(given)}")
    return Wanted(name, {sides: (size, partial(make, n, sides)) for sides, size in sizes.items()})


def geometry_for(
    count: int,
    sides: int,
    board: Wanted | None = None,
    rows: int | None = None,
    cols: int | None = None,
    spare: bool = False,
) -> Geometry:
    """The board for `count` pieces with so many sides."""
    if not count:
        raise InputError("a puzzle needs at least one piece")
    if count > MAX_PIECES:
        raise InputError(f"a puzzle may have at most {MAX_PIECES} pieces, but this one has {count}")
    pieces = PIECE_NAMES[sides]
    if board is None and sides == 4:
        return shapes.rectangle(*_rectangle_for(count, rows, cols, spare))
    if board is None and (rows, cols) != (None, None):
        raise InputError(f"rows and cols are for squares, but the pieces are {pieces}: give board")
    board = board or _filled_by(count, sides, spare)
    if sides not in board.ways:
        kinds = " or ".join(map(PIECE_NAMES.__getitem__, board.ways))
        raise InputError(f"the board {board.name} takes {kinds}, but the pieces have {sides} sides")
    size, make = board.ways[sides]
    if size > count or (size < count and not spare):
        advice = "; give spare if some are to be left over" * (size < count)
        raise InputError(f"the board {board.name} takes {size} {pieces}, but there are {count}{advice}")
    geometry = make()
    if rows not in (None, geometry.cols and len(geometry.rows)) or cols not in (None, geometry.cols):
        raise InputError(f"rows or cols contradicts the board {board.name}: leave them out")
    return geometry


@lru_cache(64)
def named_geometry(name: str, sides: int) -> Geometry:
    """The geometry that has this name and these sides."""
    return checked_board(name).ways[sides][1]()


def empty_board(board: Wanted, shape: str | None = None) -> Geometry:
    """Where there are no pieces to go by, `shape` names them. Otherwise a hexagon is made of hexagons."""
    names = {PIECE_NAMES[sides]: sides for sides in board.ways}
    sides = names.get(shape or f"{board.name.partition(':')[0]}s", None if shape else min(board.ways))
    if sides is None:
        raise InputError(f"the board {board.name} takes {' or '.join(names)}, not {quoted(shape)}")
    size, make = board.ways[sides]
    if size > MAX_PIECES:
        raise InputError(f"a puzzle may have at most {MAX_PIECES} pieces, not {quoted(size)}")
    return make()


def boards_of_size(count: int, sides: int) -> list[Wanted]:
    """The triangle, or the hexagon, or both, that so many triangles or hexagons fill."""
    names = (
        f"{kind}:{length}" for kind in ("triangle", "hexagon") for length in range(1, isqrt(2 * count) + 1)
    )
    return [board for board in map(checked_board, names) if board.ways.get(sides, [0])[0] == count]


def size_choice(rows: int, cols: int) -> Choice:
    return choice(f"the board is {rows} high and {cols} wide", rows=rows, cols=cols)


def _filled_by(count: int, sides: int, spare: bool) -> Wanted:
    if spare:
        raise InputError("with spare pieces, their number does not tell the board: give board")
    if boards := boards_of_size(count, sides):
        return boards[0]
    raise InputError(
        f"{count} {PIECE_NAMES[sides]} make no triangle and no hexagon: check their number, or give board"
    )


def _rectangle_for(count: int, rows: int | None, cols: int | None, spare: bool) -> tuple[int, int]:
    for what, length in (("rows", rows), ("cols", cols)):
        if length is not None and count % checked_count(length, what) and not spare:
            raise InputError(f"{count} pieces do not fill a board with {what}={quoted(length)}")
    if spare and None in (rows, cols):
        raise InputError("with spare pieces, their number does not tell the board: give rows and cols")
    if rows is None and cols is None and isqrt(count) ** 2 != count:
        raise InputError(f"{count} pieces make no square board: check their number, or give rows or cols")
    rows = rows or (count // cols if cols else isqrt(count))
    cols = cols or count // rows
    if rows * cols > count or (rows * cols < count and not spare):
        size = f"{quoted(rows)}×{quoted(cols)}"
        raise InputError(f"a {size} board takes {quoted(rows * cols)} pieces, but there are {count}")
    return rows, cols


def _checked_cells(given: object) -> Geometry:
    cells: list[tuple[str | None, ...]] = []
    for number, cell in enumerate(checked_list(given, "the cells of the board"), 1):
        what = f"cell {number} of the board"
        if number > MAX_PIECES:
            raise InputError(f"a board may have at most {MAX_PIECES} cells")
        names = list(checked_list(cell, what))
        if len(names) not in PIECE_NAMES or (cells and len(names) != len(cells[0])):
            needed = f"cell 1 has {len(cells[0])}" if cells else "a cell has 3 to 6"
            raise InputError(f"{what} has {len(names)} sides, but {needed}")
        cells.append(
            tuple(None if name is None else checked_text(name, f"a seam of {what}") for name in names)
        )
    if not cells:
        raise InputError("the board has no cells")
    for name, count in Counter(name for cell in cells for name in cell if name is not None).items():
        if count != 2:
            where = ", ".join([str(number) for number, cell in enumerate(cells, 1) if name in cell][:6])
            times = "only once" if count == 1 else f"{count} times"
            raise InputError(
                f"the seam {quoted(name)} is named {times}, in cell {where} of the board: "
                "a seam is named exactly twice, and a side on the rim is null"
            )
    geometry = shapes.of_cells(tuple(cells))
    if apart := set(range(len(cells))).difference(geometry.distances(0)):
        raise InputError(
            f"the board does not hang together: no seams lead from cell 1 to cell {min(apart) + 1}, "
            "so it is two islands or more"
        )
    return geometry
