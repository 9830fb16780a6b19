"""The quick way through a table of many puzzles: hundreds of rows at once, column by column.

It takes only rows of plain words with no new label. `reader.py` reads the others, or names their faults.
"""

import re
import unicodedata
from itertools import chain, groupby

from edgematch._read.collector import Collector, blank_listing
from edgematch._read.list.columns import WORD
from edgematch._read.list.drafts import Drafts
from edgematch._read.list.layout import Layout

# Nothing in such a cell is a quote, a comment, a key, a pin or padding.
_PLAIN_CELLS = re.compile(r"(?:[-+]?\w++(?:[-+/. ]\w++)*+\n)++")


def read_quickly(layout: Layout, drafts: Drafts, found: Collector, line: int, rows: str) -> bool:
    """Reads all of these rows, of which the first is at `line`, or none."""
    table = _table(layout, rows)
    if table is None or layout.columns.puzzle is None:
        return False
    names, sides = table[layout.columns.puzzle], [table[side] for side in layout.columns.sides]
    ids = [] if layout.columns.id is None else [table[layout.columns.id]]
    labels = set().union(*sides)
    if not (found.labels.keys() >= labels and _are_plain(set(names), found.max_name_length)):
        return False
    if not _are_plain(labels.union(*ids), found.max_label_length):
        return False
    fields, width, start = (
        tuple(chain.from_iterable(zip(*ids, *sides, strict=True))),
        len(sides) + len(ids),
        0,
    )
    for name, run in groupby(names):
        count = len(list(run))
        blank = (
            ("\n%s" + "\t%s" * len(sides)) * count
            if ids
            else blank_listing(count, len(drafts[name].lines) + 1, len(sides))
        )
        listing = blank % fields[start * width : (start + count) * width]
        drafts.extend(name, listing, range(line + start, line + start + count))
        start += count
    return True


def _table(layout: Layout, rows: str) -> list[list[str]] | None:
    """The columns, if each row is just its cells with the separator between them."""
    splitter, width = layout.splitter, layout.columns.width
    if splitter.separator == WORD or splitter.marked_ids or splitter.ends_with_and or layout.columns.ignored:
        return None
    if layout.columns.pins is not None:
        return None
    if layout.header is None or layout.header.text in rows:
        return None
    # Each line end becomes a cell, so a row of another width puts one out of its column.
    rows = rows.rstrip("\n")
    cells = rows.replace("\n", splitter.separator + "\n" + splitter.separator).split(splitter.separator)
    ends = rows.count("\n")
    if len(cells) != ends * (width + 1) + width or cells[width :: width + 1].count("\n") != ends:
        return None
    return [cells[column :: width + 1] for column in range(width)]


def _are_plain(cells: set[str], max_length: int) -> bool:
    text = "\n".join(cells) + "\n"
    is_short = max(map(len, cells)) <= max_length
    return is_short and bool(_PLAIN_CELLS.fullmatch(text)) and unicodedata.is_normalized("NFC", text)
