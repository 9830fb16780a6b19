"""The size of the board, where a line of numbers, a title or a comment gives it."""

import re
from dataclasses import replace
from itertools import combinations
from math import isqrt, prod

from edgematch._model.choosing import checked_board, size_choice
from edgematch._model.errors import Fault, InputError, doubt
from edgematch._read.findings import Findings
from edgematch._read.list.layout import MAX_TITLE_ROWS, Layout, is_header
from edgematch._read.list.masks import Row, unmasked
from edgematch._read.options import CheckedOptions

_NUMBERS = re.compile(r"[\s,;]*+[0-9]{1,3}(?:[\s,;]++[0-9]{1,3})*+[\s,;]*+")
_LENGTH = r'(?![.,]?\d| ?(?:[cm]m|in|inch(?:es)?|px|pixels)\b|")'
_PRODUCT = re.compile(rf"(?<![\d.])([1-9]\d?) ?(?:[x×*]|by) ?([1-9]\d?){_LENGTH}", re.IGNORECASE)
_KEY = r"(?:rows|height|cols|columns|width|size|dimensions?|[nwh](?= *+=))"
_KEYED = re.compile(rf"(?<![^\W_])({_KEY})[\s,;=:]*+(\d\d?){_LENGTH}(?! *+[-–])", re.IGNORECASE)
_COUNTED = re.compile(r"\b(\d\d?) (rows?|col(?:umn)?s?|wide|high)\b", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![\d.])[1-9]\d?(?![.]?\d| ?[cm]m\b)|[a-z]+")
_SPELT = {
    word: number
    for number, word in enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine"], 2)
}
_STRIP = re.compile(r"\b(?:strip|(?:one|single) (?:row|column))\b", re.IGNORECASE)
# As in "1 row per piece" and "rows 1 to 9".
_ABOUT_THE_FILE = re.compile(r"\b(?:per|each|every)\b|\d to \d|= 1 [a-z]", re.IGNORECASE)
_BOARD = re.compile(
    r"\b(?:(?:triangle|hexagon|cube):[1-9]\d?|(?:cylinder|torus):[1-9]\d?x[1-9]\d?)\b", re.IGNORECASE
)
_OTHER_BOARD = re.compile(r"\b(?:cylinder|torus|(?:tetra|octa|dodeca|icosa)hedron|rhombus)\b", re.IGNORECASE)
_INSTEAD = "keep only the size (columns, then rows) above the pieces"


def without_size_line(
    top: list[Row], options: CheckedOptions, found: Findings
) -> tuple[list[Row], CheckedOptions]:
    """The other rows, and the options with the board that the line gives."""
    at = next((at for at, row in enumerate(top[:MAX_TITLE_ROWS]) if numbers_of(row)), None)
    size = [] if at is None else numbers_of(top[at])
    if at is None or len(size) > 2:
        return top, options
    cols, rows = size[0], size[-1]
    below = top[at + 1 :]
    # What looks like a header may turn out to be a piece.
    agrees = below and rows * cols in (len(below), len(below) - is_header(below[0], found))
    if not agrees or 0 < len(numbers_of(below[0])) < 4:
        _refuse_longer_header(top[at:], found)
        return top, options
    return top[:at] + below, _with_size(options, rows, cols, top[at].line, found)


def _with_size(options: CheckedOptions, rows: int, cols: int, line: int, found: Findings) -> CheckedOptions:
    if options.rows or options.cols or options.board:
        given = "board" if options.board else "rows or cols"
        found.note(f"skipped the size at line {line}, because {given} is given")
        return options
    found.note(f"read line {line} as the size of the board: cols={cols}, rows={rows}")
    found.size_is_a_guess = True
    return replace(options, rows=rows, cols=cols)


def stated_count(top: list[Row]) -> int | None:
    """The pieces that a size line asks for."""
    size = next(filter(None, map(numbers_of, top[:MAX_TITLE_ROWS])), [])
    return size[0] * size[-1] if len(size) in (1, 2) else None


def with_stated_size(
    titles: list[Row], remarks: list[Row], count: int, options: CheckedOptions, found: Findings
) -> CheckedOptions:
    """A size in a title or a comment is read, or refused. It is skipped only if it is that of the square."""
    stated = [(row.line, "", number) for row in titles for number in numbers_of(row)]
    for line, text in sorted(Row(line, unmasked(text[:200])) for line, text in [*titles, *remarks]):
        stated += [(line, key, number) for key, number in _lengths(text, count)]
    numbers, side = [number for _, _, number in stated], isqrt(count)
    oblongs = [
        (rows, cols) for rows, cols in combinations(numbers, 2) if rows != cols and rows * cols == count
    ]
    rows, cols = (
        [number for _, key, number in stated if key.startswith(starts)] for starts in (("r", "h"), ("c", "w"))
    )
    named = {(each, count / each) for each in rows if each} | {(count / each, each) for each in cols if each}
    if len(named) == 1 and count % (rows or cols)[0] == 0 and (size := named.pop()) != (side, side):
        options = _with_size(options, int(size[0]), int(size[1]), stated[0][0], found)
        found.size_is_a_guess = False
    elif oblongs and [key for _, key, _ in stated] == ["", ""] and options.rotate and not options.fixed:
        # Where pieces turn, it makes no difference which of the two is the rows.
        options = _with_size(options, *oblongs[0], stated[0][0], found)
    elif stated and numbers != [1] and (oblongs or len(named) > 1 or {side, count}.isdisjoint(numbers)):
        lengths = [*(oblongs[0] if oblongs else ()), *([side] if side * side == count else [])]
        cause = f"this line may give the size of the board, and there are {count} pieces"
        choices = [size_choice(each, count // each) for each in lengths]
        if choices:
            raise InputError(doubt(cause, *choices, line=stated[0][0]))
        found.refuse(f"{cause}, which it does not fit: check their number", stated[0][0])
    return options


def _lengths(text: str, count: int) -> list[tuple[str, int]]:
    """Each after the word for its direction, which is empty in `3x4`, and "?" if it may be no length."""
    if product := _PRODUCT.search(text):
        return [("", int(number)) for number in product.groups()]
    keyed = [(key.lower(), int(number)) for key, number in _KEYED.findall(text)]
    counted = [(key.lower(), int(number)) for number, key in _COUNTED.findall(text)]
    starts = [found.start() if (found := each.search(text)) else len(text) for each in (_KEYED, _COUNTED)]
    lengths = counted if starts[1] < starts[0] else keyed
    words = _NUMBER.findall(text.lower())
    numbers = [_SPELT.get(word) or int(word) for word in words if word.isdecimal() or word in _SPELT]
    if len(lengths) == 2 and lengths[0][1] * lengths[1][1] == count:
        return lengths
    for one, other in combinations(numbers, 2):
        if one * other == count and one != other and min(one, other) > 1:
            return [("?", one), ("?", other)]
    if _ABOUT_THE_FILE.search(text) or [number for _, number in lengths] in ([count, 4], [count, 5]):
        return []
    if lengths is counted and len(counted) == 1 and isqrt(count) ** 2 == count and count % counted[0][1] == 0:
        return [("?", counted[0][1]), ("?", count // counted[0][1])]  # "4 columns" may be the file's
    return lengths or ([("?", 1), ("?", count)] if _STRIP.search(text) else [])


def header_advice(row: Row, pieces: int) -> str:
    """What to add to a refusal of a row above `pieces` others, if it holds nothing but numbers."""
    numbers = numbers_of(row)
    if len(numbers) == 2:
        return f"; as a size it makes {prod(numbers)} pieces, but {pieces} follow"
    return f"; if line {row.line} is a header, {_INSTEAD}" if 0 < len(numbers) < 8 else ""


def _refuse_longer_header(rows: list[Row], found: Findings) -> None:
    """Under a size and more numbers, the first lines of four may be hints and not pieces."""
    short = next((at for at, row in enumerate(rows) if not 0 < len(numbers_of(row)) < 4), len(rows))
    size, spare = (
        numbers_of(rows[0]),
        [number for row in rows[1:short] for number in numbers_of(row) if number],
    )
    if (extra := len(rows) - short - size[0] * size[-1]) in spare:
        cause = f"a header of several lines starts here, and {extra} of the lines under it may be hints"
        found.refuse(f"{cause}: {_INSTEAD}", rows[0].line)


def numbers_of(row: Row) -> list[int]:
    return list(map(int, re.findall("[0-9]+", row.text))) if _NUMBERS.fullmatch(row.text) else []


def with_stated_board(
    layout: Layout, remarks: list[Row], options: CheckedOptions, found: Findings
) -> CheckedOptions:
    """A board that a title or a comment names as the option does is read. A mere hint of one is doubted."""
    for line, text in sorted(Row(line, unmasked(text[:200])) for line, text in [*layout.titles, *remarks]):
        if named := _BOARD.search(text):
            found.note(f"took the board to be {named[0]}, as line {line} says")
            return replace(options, board=checked_board(named[0]))
        if other := _OTHER_BOARD.search(text):
            found.suspicions.append(Fault(f"this line speaks of a {other[0]}: state the board", line))
        if (
            layout.sides != 4
            and (size := _PRODUCT.search(text))
            and prod(map(int, size.groups())) == len(layout.pieces)
            and size[1] != size[2]
        ):
            found.refuse(f"this line may give the size of the board, {size[0]}: state the board", line)
    return options
