"""A table of two columns, such as sums and their answers."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from edgematch._model.checks import checked_list, checked_text
from edgematch._model.errors import Fault, InputError, TooLargeError, quoted
from edgematch._model.limits import MAX_TILES
from edgematch._read.reading import text_of
from edgematch._read.text import INVISIBLE

Words = str | bytes | Iterable[Iterable[str | int]]
_Rows = list[tuple[int, Sequence[object]]]

# Of two that split as many rows in two, the earlier wins: a sum may hold a comma, and hardly a tab.
_SEPARATORS = "\t;|,= "
_MARKDOWN_RULE = re.compile(r"[\s|:]*+---[-\s|:]*+|```\w*+\s*+")
_MOST_ROWS = MAX_TILES
_MOST_CHARACTERS = 1 << 20
_TOO_LARGE = f"a table of words may have {_MOST_ROWS:,} rows, in {_MOST_CHARACTERS:,} characters"


class WordRow(NamedTuple):
    number: int
    """From 1, as the table's author counts."""
    words: tuple[str, ...]


def read_words(given: Words, on_note: Callable[[str], object]) -> list[WordRow]:
    """From the text or the bytes of a table, or from its rows."""
    if isinstance(given, str | bytes):
        rows = _without_titles(_table(given), on_note)
    else:
        numbered = enumerate(islice(checked_list(given, "words"), _MOST_ROWS + 1), 1)
        rows = [(number, list(checked_list(row, f"row {number} of the words"))) for number, row in numbered]
    if len(rows) > _MOST_ROWS:
        raise TooLargeError(_TOO_LARGE)
    if faults := [
        Fault(f"row {number} needs two words, but has {len(row)}") for number, row in rows if len(row) != 2
    ]:
        raise InputError(*faults)
    return [WordRow(number, tuple(_word(cell, number) for cell in row)) for number, row in rows]


def _table(data: str | bytes) -> _Rows:
    text = ""
    for block in text_of(data).blocks():
        if len(text := text + block) > _MOST_CHARACTERS:
            raise TooLargeError(_TOO_LARGE)
    lines = ["" if _MARKDOWN_RULE.fullmatch(line) else line for line in text.splitlines(True)]
    ways = {separator: _split(lines, separator) for separator in _SEPARATORS}
    return ways[max(ways, key=lambda separator: _likeness(ways[separator], separator))]


def _split(lines: list[str], separator: str) -> _Rows:
    """Without empty rows and cells."""
    with suppress(csv.Error):
        rows = enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), 1)
        return [
            (at, filled)
            for at, cells in rows
            if (filled := [cell for cell in cells if cell.strip(" \t\xa0")])
        ]
    return []


def _likeness(rows: _Rows, separator: str) -> tuple[int, bool, int]:
    """To a table of two columns, or else to a wider one, so that a refusal speaks of the true columns."""
    widths = Counter(len(cells) for _, cells in rows)
    is_split = 2 * widths[1] < len(rows) and separator != " "
    return widths[2] if 2 * widths[2] > len(rows) else 0, is_split, 0 if is_split else widths[2]


def _without_titles(rows: _Rows, on_note: Callable[[str], object]) -> _Rows:
    first = next((at for at, (_, cells) in enumerate(rows) if len(cells) > 1), 0)
    for width, count in Counter(len(cells) for _, cells in rows[first:]).items():
        if width != 2 and 2 * count > len(rows) - first:
            columns = "one column" if width == 1 else f"{width} columns"
            raise InputError(f"the table has {columns}, but needs two: a word, and the word that fits it")
    for _, (title,) in rows[:first]:
        on_note(f"took {quoted(title)} for a title")
    return rows[first:]


def _word(cell: object, number: int) -> str:
    """Words that look the same must be the same, or a pupil could find a second solution."""
    if isinstance(cell, str):
        cell = " ".join(unicodedata.normalize("NFC", cell).strip(INVISIBLE).split())
    return checked_text(cell, f"a word of row {number}")
