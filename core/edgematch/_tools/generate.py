"""New puzzles with a chosen number of distinct solutions."""

from collections.abc import Iterator
from math import factorial
from random import Random
from time import monotonic

from edgematch._model.checks import checked_count, checked_text, checked_time_limit
from edgematch._model.choosing import checked_board, empty_board
from edgematch._model.errors import InputError, quoted
from edgematch._model.geometry import Geometry
from edgematch._model.limits import DEFAULT_MAX_SOLUTIONS, DEFAULT_SECONDS_PER_PUZZLE
from edgematch._model.listing import Edges, turned
from edgematch._model.puzzle import BoardName, Problem, Puzzle
from edgematch._model.rules import Rules, check_rules
from edgematch._tools.painter import Painter


class GaveUpError(RuntimeError):
    """No such puzzle was found in time. There may be none."""


def generate(
    count: int = 1,
    *,
    rows: int = 3,
    cols: int = 3,
    pictures: int | None = None,
    distinct: int = 1,
    border: str | int | None = None,
    seed: int | None = None,
    time_limit: float | None = DEFAULT_SECONDS_PER_PUZZLE,
    board: BoardName | None = None,
    shape: str | None = None,
) -> Iterator[Problem]:
    """Makes `count` different problems, lazily, each with exactly `distinct` distinct solutions.

    `pictures` defaults to 4, or on a board of more than 16 pieces to one for every two pieces. With a
    `border`, every outer edge shows that label, and no inner one does. The same seed gives the same problems.
    Raises `GaveUpError` if one takes more than `time_limit` seconds.
    """
    checked_count(count, "count")
    size = f"rectangle:{quoted(checked_count(rows, 'rows'))}x{quoted(checked_count(cols, 'cols'))}"
    geometry = empty_board(checked_board(size if board is None else board), shape)
    check_rules(Rules(geometry), geometry.size)
    if border is not None:
        border = checked_text(border, "the border label")
    pictures = _checked_pictures(pictures, geometry, border)
    _check_distinct(distinct, geometry)
    seconds_each = float("inf") if time_limit is None else checked_time_limit(time_limit)
    # Random drops the sign of a number, but not of a text.
    random = Random(str(seed) if isinstance(seed, int) and seed < 0 else seed)
    painter = Painter(geometry, pictures, distinct, border, random)
    return _different_problems(painter, count, seconds_each)


def _checked_pictures(pictures: int | None, geometry: Geometry, border: str | None) -> int:
    size, seams, rim = geometry.size, len(geometry.seams), len(geometry.rim_edges)
    room, inside = (seams + rim, "") if border is None else (seams, " inside its border")
    if pictures is None:
        pictures = max(1, min(room, 4 if size <= 16 else size // 2))
    if checked_count(pictures, "pictures") > room:
        raise InputError(
            f"a {geometry.title} board has room for {room} pictures{inside}, not {quoted(pictures)}"
        )
    return pictures


def _check_distinct(distinct: int, geometry: Geometry) -> None:
    size = geometry.size
    if (
        isinstance(distinct, bool)
        or not isinstance(distinct, int)
        or not 0 <= distinct <= DEFAULT_MAX_SOLUTIONS
    ):
        raise InputError(f"distinct must be from 0 to {DEFAULT_MAX_SOLUTIONS}, not {quoted(distinct)}")
    if distinct > factorial(size) * geometry.sides**size // len(geometry.symmetries) or not (
        distinct or geometry.seams
    ):
        raise InputError(f"no {geometry.title} puzzle has {distinct} distinct solutions")


def _different_problems(painter: Painter, count: int, seconds_each: float) -> Iterator[Problem]:
    seen: set[tuple[Edges, ...]] = set()
    deadline = monotonic() + seconds_each
    while len(seen) < count:
        puzzle = painter.search(deadline)
        if puzzle is not None and (kinds := _kinds(puzzle)) not in seen:
            seen.add(kinds)
            yield Problem(str(len(seen)), puzzle)
            deadline = monotonic() + seconds_each
        elif monotonic() > deadline:
            raise GaveUpError(
                f"gave up after {seconds_each:g} s of looking for {'another' if seen else 'a'} "
                f"{painter.rules.geometry.title} puzzle with pictures={len(painter.pairs)} and "
                f"distinct={painter.distinct}; more pictures make solutions rarer and searches shorter"
            )


def _kinds(puzzle: Puzzle) -> tuple[Edges, ...]:
    """The same for puzzles that differ only in how their pieces are shuffled and turned."""
    return tuple(
        sorted(
            min(turned(piece.edges, turns) for turns in range(len(piece.edges))) for piece in puzzle.pieces
        )
    )
