"""What stands beside the labels and may describe the puzzle: counts, and names of puzzles."""

import re
from itertools import accumulate, groupby

from edgematch._model.errors import quoted
from edgematch._model.limits import MAX_PIECES
from edgematch._read.findings import Findings
from edgematch._read.list.layout import Layout, fills
from edgematch._read.list.masks import Row, unmasked
from edgematch._read.options import CheckedOptions

_COUNT = re.compile(r"[x×]? ?([1-9][0-9]?) ?[x×]?")


def refuse_telling_columns(layout: Layout, options: CheckedOptions, found: Findings) -> None:
    columns, line = layout.columns, (layout.header or layout.pieces[0]).line
    if columns.puzzle is not None or options.board or (options.rows and options.cols):
        return
    rows = [_cells(row, layout) for row in layout.pieces]
    for at in set(range(columns.width)) - {*columns.sides, columns.pins}:
        cells = [row[at] for row in rows]
        name = (
            f"the column {quoted(_cells(layout.header, layout)[at])}" if layout.header else "the first column"
        )
        counts = [int(count[1]) for count in map(_COUNT.fullmatch, cells) if count]
        are_no_ids = len(set(counts)) < len(counts) if layout.header else not any(map(str.isdigit, cells))
        if (
            len(rows) == len(counts) < sum(counts)
            and are_no_ids
            and fills(sum(counts), options, layout.sides)
        ):
            found.refuse(f"{name} seems to be a count: give each copy a row of its own", line)
        runs = [len(list(run)) for _, run in groupby(accumulate(cells, _or_above))]
        # Only the top of a long list is here, so its last run may be cut short.
        whole = runs[:-1] if len(rows) > MAX_PIECES else runs
        if len(runs) > 1 and all(run >= 9 and fills(run, options, layout.sides) for run in whole):
            cause = f"{name} seems to divide the pieces into several puzzles: head it with the word puzzle"
            found.refuse(f"{cause}. If they are one after all, state both its rows and its cols", line)


def refuse_counts_in_comments(remarks: list[Row], found: Findings) -> None:
    for line, text in remarks:
        if _COUNT.fullmatch(said := unmasked(text).strip()) and not said.isdigit():
            found.refuse(
                f"the comment {quoted(said)} seems to be a count: give each copy a row of its own", line
            )


def _or_above(above: str, cell: str) -> str:
    return cell or above


def _cells(row: Row, layout: Layout) -> list[str]:
    fields, width = layout.splitter.fields(row.text), layout.columns.width
    gap = layout.splitter.indent(row.text) - layout.indent if len(fields) < width else 0
    return [""] * gap + list(map(unmasked, fields)) + [""] * width
