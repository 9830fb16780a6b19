"""The size of the board, where a line of numbers, a title or a comment gives it."""

import re
from dataclasses import replace
from itertools import combinations
from math import isqrt, prod

from edgematch._model.errors import InputError, doubt
from edgematch._model.rules import size_choice
from edgematch._read.findings import Findings
from edgematch._read.list.layout import MAX_TITLE_ROWS, is_header
from edgematch._read.list.masks import Row, unmasked
from edgematch._read.options import CheckedOptions

_NUMBERS = re.compile(r"[\s,;]*+[0-9]{1,3}(?:[\s,;]++[0-9]{1,3})*+[\s,;]*+")
_LENGTH = r'(?![.,]?\d| ?(?:[cm]m|in|inch(?:es)?|px|pixels)\b|")'
_PRODUCT = re.compile(rf"(?<![\d.])([1-9]\d?) ?(?:[x×*]|by) ?([1-9]\d?){_LENGTH}", re.IGNORECASE)
_KEY = r"(?:rows|height|cols|columns|width|size|dimensions?|[nwh](?= *+=))"
_KEYED = re.compile(rf"(?<![^\W_])({_KEY})[\s,;=:]*+(\d\d?){_LENGTH}(?! *+[-–])", re.IGNORECASE)
_COUNTED = re.compile(r"\b(\d\d?) (rows?|col(?:umn)?s?|wide|high)\b", re.IGNORECASE)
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
    if options.rows or options.cols:
        found.note(f"skipped the size at line {line}, because rows or cols is given")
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
        keyed = _KEYED.findall(text) or [(key, number) for number, key in _COUNTED.findall(text)]
        sizes = [("", number) for size in _PRODUCT.findall(text)[:1] for number in size] or keyed
        stated += [(line, key.lower(), int(number)) for key, number in sizes]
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
    elif oblongs and len(numbers) == 2 and options.rotate and not options.fixed:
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
