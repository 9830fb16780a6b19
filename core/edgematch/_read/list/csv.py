"""Lines that are CSV. In a cell, `(a)`, `#1` and `a;b` are labels, where elsewhere they would be syntax."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from edgematch._model.errors import InputError
from edgematch._read.list.columns import header_columns
from edgematch._read.list.masks import MASK
from edgematch._read.list.sides import count_sides

_MAX_LINE_LENGTH = 4000
# The rest stays as it is, because ids such as "1." and keys such as "top=" are found after the split.
_CELL_MASK = {code: mask for code, mask in MASK.items() if chr(code) not in " =:.-"}

_COMMENTED = re.compile(r"\s(?:#|//)|^(?:#|//)\s|/\*.*\*/")
_AFTER_AN_ID = re.compile(r"(?:#\d++[:.)]?|\d++\.?\)|[\[(]\w++[\])]:?|\w++ *+\|)\s|\w++\t")
_ID_AND_BRACKET = re.compile(r"(?:\w++\.?\)|[\[(]\d++[\])])(.*)")
_IN_BRACKETS = re.compile(r"[\[({][^][(){}]++[\])}]")
_IN_QUOTES = re.compile(r"(['`])(.+)\1")
_NUMBERED = re.compile(r"#\d++")


@dataclass(frozen=True, slots=True)
class Table:
    """What the first lines of a file have in common."""

    delimiter: str
    widths: range  # a row leaves out the empty cells that end it
    ignored: frozenset[int]  # columns that may hold anything
    has_lone_brackets: bool  # in labels such as ":)"
    has_numbered_rows: bool  # as in "#1,a,b,c,d"
    inner_labels: frozenset[str]

    def masked(self, line: str) -> str | None:
        """The line with its cells masked, or None if it is a comment, code, or of another width."""
        cells = _cells(line, self.delimiter)
        read = [cell for at, cell in enumerate(cells) if at not in self.ignored]
        if len(cells) not in self.widths or any(map(_COMMENTED.search, read)) or _AFTER_AN_ID.match(read[0]):
            return None
        if cells[0].startswith(("#", "//")) and not self._is_label(cells[0]):
            return None
        if not self.has_lone_brackets and any(map(_opened, read)):
            return None
        bare = (quoted[2] if (quoted := _IN_QUOTES.fullmatch(cell)) else cell for cell in cells)
        return self.delimiter.join(cell.translate(_CELL_MASK) for cell in bare)

    def _is_label(self, first_cell: str) -> bool:
        if _NUMBERED.fullmatch(first_cell):
            return not self.has_numbered_rows
        return first_cell in self.inner_labels


def find_table(lines: Sequence[str]) -> Table | None:
    """The way of splitting that gives most lines the same number of cells, if that is CSV."""
    split = {delimiter: [_cells(line, delimiter) for line in lines] for delimiter in ",;\t"}
    votes = Counter(
        (delimiter, len(cells)) for delimiter, rows in split.items() for cells in rows if cells[2:]
    )
    if not votes:
        return None
    delimiter, width = max(votes, key=lambda way: (votes[way], way[1] == 4, way[1] > 3))
    widths, ignored = range(width, width + 1), frozenset[int]()
    with suppress(InputError):  # the reader of the header reports it
        names = next(cells for cells in split[delimiter] if len(cells) >= width)
        if (columns := header_columns(names, initials=False)) and columns.ignored:
            widths = range(columns.needed, columns.width + 1)
            ignored = frozenset(range(columns.width)) - {*columns.sides, columns.id, columns.puzzle}
    if not (rows := [cells for cells in split[delimiter] if len(cells) in widths]):
        return None
    has_header = count_sides(" ".join(rows[0])) == 4 and not any(map(_opened, rows[0]))
    pieces = rows[has_header:]
    # Brackets around every label belong to none of them.
    all_in_brackets = all(sum(bool(_IN_BRACKETS.fullmatch(cell)) for cell in cells) >= 4 for cells in pieces)
    ends_in_comments = width > 4 and all(cells[-1].startswith(("#", "//")) for cells in rows)
    has_bracketed_ids = 2 * sum(map(_starts_with_an_id, pieces)) > len(pieces)
    if 2 * len(rows) <= len(lines) or all_in_brackets or ends_in_comments or has_bracketed_ids:
        return None
    is_code = 2 * sum(map(_is_wrapped, pieces)) > len(pieces)
    has_lone_brackets = not is_code and (has_header or any(map(_has_misplaced_bracket, pieces)))
    numbered = width > 4 and all(_NUMBERED.fullmatch(cells[0]) for cells in pieces)
    inner = frozenset(cell for cells in pieces for cell in cells[1:])
    return Table(delimiter, widths, ignored, has_lone_brackets, numbered, inner)


def _cells(line: str, delimiter: str) -> list[str]:
    """Without the empty ones at the end. A line that is not CSV has none."""
    if len(line) > _MAX_LINE_LENGTH or line.count('"') % 2:
        return []
    try:
        [cells] = csv.reader([line.rstrip(" \t,;")], delimiter=delimiter, skipinitialspace=True, strict=True)
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def _starts_with_an_id(cells: list[str]) -> bool:
    """As in `(1),a,b,c,d`, `[1]a,b,c,d` and `1) a,b,c,d`."""
    start = _ID_AND_BRACKET.fullmatch(cells[0])
    return start is not None and (len(cells) > 4 or bool(start[1]))


def _is_wrapped(cells: list[str]) -> bool:
    """Whether a bracket goes around four cells or more, as in `Tile(a,b,c,d)`."""
    first = next((at for at, cell in enumerate(cells) if _opened(cell) > 0), len(cells))
    return any(_opened(cell) < 0 for cell in cells[first + 3 :])


def _has_misplaced_bracket(cells: list[str]) -> bool:
    """A list that spans lines opens at the start of one, and closes at the end of another."""
    is_misplaced = any(_opened(cell) < 0 for cell in cells[:-1]) or any(
        _opened(cell) > 0 for cell in cells[1:]
    )
    return is_misplaced and not any(map(_COMMENTED.search, cells))


def _opened(cell: str) -> int:
    """How many more brackets the cell opens than it closes."""
    return sum(map(cell.count, "([{")) - sum(map(cell.count, ")]}"))
