"""New puzzles with a chosen number of distinct solutions."""

from collections.abc import Callable, Iterator
from math import factorial, inf
from random import Random

from edgematch._model.checks import checked_count, checked_text, checked_time_limit
from edgematch._model.choosing import checked_board, empty_board
from edgematch._model.errors import InputError, quoted
from edgematch._model.geometry import Geometry
from edgematch._model.limits import DEFAULT_MAX_SOLUTIONS, DEFAULT_SECONDS_PER_PUZZLE
from edgematch._model.listing import Edges, turned
from edgematch._model.puzzle import BoardName, Problem, Puzzle
from edgematch._model.rules import Rules, check_rules
from edgematch._read.words import Words, read_words
from edgematch._solver.deadline import Deadline, Stop
from edgematch._tools.painter import Painter, Wish
from edgematch._tools.wording import fitted, worded

# Twins and symmetric pieces are allowed only after this share of the time, or these seconds, has passed.
_STRICT_SHARE, _MOST_STRICT_SECONDS = 0.5, 30


class GaveUpError(RuntimeError):
    """No such puzzle was found in time. There may be none."""


def generate(
    count: int = 1,
    *,
    rows: int | None = None,
    cols: int | None = None,
    pictures: int | None = None,
    distinct: int = 1,
    border: str | int | None = None,
    seed: int | None = None,
    time_limit: float | None = DEFAULT_SECONDS_PER_PUZZLE,
    board: BoardName | None = None,
    shape: str | None = None,
    min_difficulty: float | None = None,
    max_difficulty: float | None = None,
    words: Words | None = None,
    on_note: Callable[[str], object] = lambda note: None,
    stop: Stop | None = None,
) -> Iterator[Problem]:
    """Makes `count` different problems, lazily, each with exactly `distinct` distinct solutions.

    `pictures` defaults to 4, or on a board of more than 16 pieces to one for every two pieces. With a
    `border`, every outer edge shows that label, and no inner one does. The same seed gives the same problems.
    Raises `GaveUpError` if one takes more than `time_limit` seconds, or once `stop` returns true.

    `words` is a table of two columns, as text, bytes or rows. Each row becomes a seam. The board is 3×3, or
    with only a `shape` the one that they fill.
    """
    checked_count(count, "count")
    is_open = words is not None and shape is not None and (board, rows, cols) == (None, None, None)
    geometry = None if is_open else _checked_geometry(board, rows, cols, shape)
    seconds = None if time_limit is None else checked_time_limit(time_limit)
    # Random drops the sign of a number, but not of a text.
    random = Random(str(seed) if isinstance(seed, int) and seed < 0 else seed)
    if words is None and geometry:
        border = None if border is None else checked_text(border, "the border label")
        _check_distinct(distinct, geometry)
        band = _checked_band(min_difficulty, max_difficulty, distinct)
        wish = Wish(_checked_pictures(pictures, geometry, border), distinct, border, band)
        return _different(
            Painter(geometry, wish, random).search, count, seconds, stop, f"{geometry.title} puzzle {wish}"
        )
    if (pictures, distinct, border, min_difficulty, max_difficulty) != (None, 1, None, None, None):
        raise InputError(
            "words settle the pictures, the border, the one solution and the difficulty: leave those out"
        )
    own, table = fitted(read_words(words or "", on_note), geometry, shape, on_note)
    check_rules(Rules(own), own.size)
    return _different(lambda *_: worded(own, table, random), count, seconds, stop, "puzzle of these words")


def _checked_geometry(
    board: BoardName | None, rows: int | None, cols: int | None, shape: str | None
) -> Geometry:
    if board is not None and (rows, cols) != (None, None):
        raise InputError("board gives the size: leave out rows and cols")
    lengths = (
        quoted(checked_count(3 if each is None else each, what))
        for what, each in (("rows", rows), ("cols", cols))
    )
    geometry = empty_board(checked_board(f"rectangle:{'x'.join(lengths)}" if board is None else board), shape)
    check_rules(Rules(geometry), geometry.size)
    return geometry


def _checked_band(least: float | None, most: float | None, distinct: int) -> tuple[float, float] | None:
    if least is None and most is None:
        return None
    for what, value in (("min_difficulty", least), ("max_difficulty", most)):
        if value is not None and (type(value) not in (int, float) or not 0 <= value < 1e300):
            raise InputError(f"{what} must be a number from 0 up, not {quoted(value)}")
    if not distinct:
        raise InputError("a puzzle without a solution has no difficulty")
    band = max(least or 0, 1), inf if most is None else most
    if band[0] > band[1]:
        raise InputError(f"no difficulty is from {band[0]:g} to {band[1]:g}")
    return band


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


def _different(
    search: Callable[[Deadline, bool], Puzzle | None],
    count: int,
    seconds: float | None,
    stop: Stop | None,
    what: str,
) -> Iterator[Problem]:
    seen: set[tuple[Edges, ...]] = set()
    is_strict = True
    while len(seen) < count:
        deadline = Deadline.after(seconds, stop)
        strict = deadline.share(_STRICT_SHARE, _MOST_STRICT_SECONDS)
        while True:
            if deadline.has_passed():
                after = f" after {seconds:g} s of" if seconds and not (stop and stop()) else ""
                raise GaveUpError(f"gave up{after} looking for {'another' if seen else 'a'} {what}")
            is_strict = is_strict and not strict.has_passed()
            puzzle = search(deadline, is_strict)
            if puzzle and _kinds(puzzle) not in seen:
                break
        seen.add(_kinds(puzzle))
        yield Problem(str(len(seen)), puzzle)


def _kinds(puzzle: Puzzle) -> tuple[Edges, ...]:
    """The same for puzzles that differ only in how their pieces are shuffled and turned."""
    return tuple(
        sorted(
            min(turned(piece.edges, turns) for turns in range(len(piece.edges))) for piece in puzzle.pieces
        )
    )
