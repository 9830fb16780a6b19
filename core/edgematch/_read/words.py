"""A table of two columns, such as sums and their answers."""

import csv
import unicodedata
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

# Of two that split as many rows in two, the earlier wins: a sum may hold a comma, and hardly a tab.
_SEPARATORS = "\t;|,= "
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
        rows = _table(given)
        while len(rows) > 1 and len(rows[0][1]) == 1:
            on_note(f"took {quoted(rows.pop(0)[1][0])} for a title")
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


def _table(data: str | bytes) -> list[tuple[int, Sequence[object]]]:
    text = ""
    for block in text_of(data).blocks():
        if len(text := text + block) > _MOST_CHARACTERS:
            raise TooLargeError(_TOO_LARGE)
    ways = (_split(text, separator) for separator in _SEPARATORS)
    return max(ways, key=lambda rows: sum(len(cells) == 2 for _, cells in rows))


def _split(text: str, separator: str) -> list[tuple[int, Sequence[object]]]:
    """Without empty rows and cells."""
    with suppress(csv.Error):
        rows = enumerate(csv.reader(text.splitlines(True), delimiter=separator, skipinitialspace=True), 1)
        return [
            (at, filled)
            for at, cells in rows
            if (filled := [cell for cell in cells if cell.strip(" \t\xa0")])
        ]
    return []


def _word(cell: object, number: int) -> str:
    """Words that look the same must be the same, or a pupil could find a second solution."""
    if isinstance(cell, str):
        cell = " ".join(unicodedata.normalize("NFC", cell).strip(INVISIBLE).split())
    return checked_text(cell, f"a word of row {number}")
