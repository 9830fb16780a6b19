"""A puzzle whose seams are the rows of a table of words. No two are alike, so it has one solution."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from edgematch._model.choosing import PIECE_NAMES, checked_board
from edgematch._model.errors import Fault, InputError, quoted
from edgematch._model.geometry import Geometry
from edgematch._model.limits import MAX_TILES
from edgematch._model.listing import Piece, listing_of, turned
from edgematch._model.puzzle import Puzzle, unpack
from edgematch._model.rules import Rules
from edgematch._read.words import WordRow

BORDER = "-"


def fitted(
    rows: Sequence[WordRow], geometry: Geometry | None, shape: str | None, on_note: Callable[[str], object]
) -> tuple[Geometry, Sequence[WordRow]]:
    """The board, which without a `geometry` is any of that shape, and the rows for its seams."""
    boards = (
        [geometry] if geometry else [each for each in _boards(len(rows)) if PIECE_NAMES[each.sides] == shape]
    )
    for spare in (0, 1):
        for board in (each for each in boards if len(each.seams) == len(rows) - spare > 0):
            if spare:
                on_note(f"took the first row, {' and '.join(map(quoted, rows[0].words))}, for a heading")
            _check_apart(rows[spare:])
            return board, rows[spare:]
    wanted = (
        f"a {_name(geometry)} takes {len(geometry.seams)}" if geometry else f"no board of {shape} takes that"
    )
    given = "is one row" if len(rows) == 1 else f"are {len(rows)} rows"
    raise InputError(f"there {given} of words, but {wanted}: {_advice(len(rows), shape)}")


def worded(geometry: Geometry, rows: Sequence[WordRow], random: Random) -> Puzzle:
    cells = [[BORDER] * geometry.sides for _ in range(geometry.size)]
    for (cell, side, other, facing), row in zip(geometry.seams, random.sample(rows, len(rows)), strict=True):
        cells[cell][side], cells[other][facing] = random.sample(row.words, 2)
    shuffled = enumerate(random.sample(cells, len(cells)), 1)
    pieces = (
        Piece(str(at), turned(tuple(labels), random.randrange(geometry.sides))) for at, labels in shuffled
    )
    # A word that is the same in both columns fits itself.
    pairs = tuple((one, other) for _, (one, other) in rows if one != other)
    return unpack(Rules(geometry, pairs, border=BORDER if geometry.rim_edges else None), listing_of(pieces))


def _check_apart(rows: Sequence[WordRow]) -> None:
    first, faults = dict[str, int](), []
    for number, words in rows:
        for word in words:
            if word == BORDER:
                faults.append(Fault(f"row {number} has the word {quoted(BORDER)}, which stands for the rim"))
            elif first.setdefault(word, number) != number:
                cause = f"rows {first[word]} and {number} share {quoted(word)}, which could then fit either"
                faults.append(Fault(f"{cause}: change one of them"))
    if faults:
        raise InputError(*faults)


def _boards(about: int) -> Iterator[Geometry]:
    """The compact ones, with up to about twice so many seams."""
    names = [f"{kind}:{length}" for length in range(1, 17) for kind in ("triangle", "hexagon")]
    names += [f"rectangle:{rows}x{cols}" for rows in range(2, 17) for cols in range(rows, rows + 3)]
    for board in map(checked_board, names):
        for sides, (size, make) in board.ways.items():
            if 1 < size <= min(2 * about + 9, MAX_TILES // (4 if sides <= 4 else 8)):
                yield make()


def _advice(count: int, shape: str | None) -> str:
    boards = list(_boards(count))
    if filled := [each for each in boards if len(each.seams) in (count, count - 1)]:
        headed = {count: "", count - 1: " if the first row is a heading"}
        return "they fill " + ", or ".join(f"a {_name(each)}{headed[len(each.seams)]}" for each in filled)
    own = [each for each in boards if shape in (None, PIECE_NAMES[each.sides])] or boards
    nearest = sorted(own, key=lambda each: abs(len(each.seams) - count))[:3]
    return ", and ".join(f"{len(each.seams)} would fill a {_name(each)}" for each in nearest)


def _name(geometry: Geometry) -> str:
    return (
        f"{geometry.name if not geometry.name.startswith('{') else 'board'} of {PIECE_NAMES[geometry.sides]}"
    )
