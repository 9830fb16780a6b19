"""A list: one piece a line, as typed, saved from a spreadsheet or pasted from code."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from edgematch._model.choosing import geometry_for
from edgematch._model.errors import Fault, InputError, TooLargeError, quoted
from edgematch._model.limits import MAX_PIECES
from edgematch._model.listing import ids_of, pieces_of
from edgematch._model.rules import Fixed, checked_fixed
from edgematch._read.collector import Collector
from edgematch._read.list.blocks import blocks_of, holds_several, stated_pieces
from edgematch._read.list.columns import TWO_PARTS, WORD, filled
from edgematch._read.list.drafts import Draft, Drafts
from edgematch._read.list.extras import refuse_counts_in_comments, refuse_telling_columns
from edgematch._read.list.layout import Layout, fills, find_layout, whole_row
from edgematch._read.list.lookalikes import check_lookalikes, is_a_header_of_numbers
from edgematch._read.list.marks import ColourLikeComments, without_pin
from edgematch._read.list.masks import Row, is_bracketed, unmasked
from edgematch._read.list.quick import read_quickly
from edgematch._read.list.rows import Rows
from edgematch._read.list.shape import sides_of
from edgematch._read.list.sides import by_their_keys
from edgematch._read.list.size import (
    header_advice,
    stated_count,
    with_stated_board,
    with_stated_size,
    without_size_line,
)
from edgematch._read.options import CheckedOptions
from edgematch._read.pairs.pairing import plain_spelling
from edgematch._read.text import LONG_LINE, STRIPPED_LINE_ENDS, Cursor

_TOP_ROWS = MAX_PIECES + 50
_MAX_ROW_LENGTH = 4000
_PLAIN_FIELDS = re.compile(r"[-+\w\t]*+(?:[ /.][-+\w\t]++)*+", re.ASCII)  # these need no tidying
_STRAY_QUOTE = re.compile("^'|\"")
_FOUR_COUPLES = re.compile(r"\s*+(?:[^\s,]++,[^\s,]++\s*+){4}")  # as in "red,head blue,tail ..."
_POINT_ZERO = re.compile(r"(?<![^\t\n])([-+]?[0-9]++)(?:[.,]0++|(?:\.0++)?[eE]\+00)(?![^\t\n])")
_FRACTION = re.compile(r"[-+]?[0-9]++[.,]0*+[1-9][0-9]*+")
_SPREADSHEET_NEGATIVE = re.compile(r"\(\d+\)")


def read_list(cursor: Cursor, options: CheckedOptions, found: Collector) -> None:
    source = Rows(cursor, found)
    try:
        _read_rows(source, options, found)
    except InputError as error:
        # Brackets with two fields are sound in `Tile(1, "abcd")`, so they are blamed only for a failure.
        if source.couples_line is None or isinstance(error, TooLargeError):
            raise
        raise InputError(Fault(TWO_PARTS, source.couples_line)) from None


def _read_rows(source: Rows, options: CheckedOptions, found: Collector) -> None:
    rows = iter(source)
    top = [_bounded(row, found) for row in islice(rows, _TOP_ROWS)]
    couples = [row for row in top if _FOUR_COUPLES.fullmatch(row.text)]
    if 2 * len(couples) > len(top):
        found.refuse(TWO_PARTS, couples[0].line)
    stated = stated_count(top)
    comments = ColourLikeComments(top, lambda count: count == stated or fills(count, options))
    if comments.spare:
        found.note(f"read line {comments.spare[0].line} as a comment, since the board is full without it")
    top = list(comments.removed(top))
    if not top or sides_of(top, options) == 4:
        top, options = without_size_line(top, options, found)
    layout = find_layout(top, source.remarks, options, found)
    if not (options.board or options.rows or options.cols):
        options = with_stated_board(layout, source.remarks, options, found)
    refuse_telling_columns(layout, options, found)
    refuse_counts_in_comments(source.remarks, found)
    drafts, rest = Drafts(found), chain(layout.pieces, map(whole_row, comments.removed(rows)))
    source.take_quickly = partial(read_quickly, layout, drafts, found)
    if layout.columns.puzzle is None and holds_several(layout, options):
        _read_blocks(rest, layout, stated_pieces(layout, options), drafts, found)
    for row in rest:
        if layout.header is None or row.text != layout.header.text:
            _read_row(_bounded(row, found), None, layout, drafts, found)
    found.raise_faults()
    counts = {len(draft.lines) for draft in drafts.values()}
    if len(counts) == 1 and layout.sides == 4 and not (options.board or options.rows or options.cols):
        options = with_stated_size(layout.titles, source.remarks, min(counts), options, found)
    if len(counts) > 1:
        _refuse_misspelt_names(drafts, found)
    has_whole_numbers = _take_whole_numbers(found, options)
    for name in list(drafts):
        draft = drafts.pop(name)
        if has_whole_numbers:
            name, draft.listing = _POINT_ZERO.sub(r"\1", name), _POINT_ZERO.sub(r"\1", draft.listing)
        _finish(name, draft, layout, options, found)
    found.raise_faults()


def _read_blocks(rows: Iterable[Row], layout: Layout, size: int, drafts: Drafts, found: Collector) -> None:
    """Each puzzle is named by its position."""
    read = 0
    for _, block in blocks_of(rows, layout):
        if len(block) % size:
            found.refuse(
                f"the puzzle that starts here has {len(block)} pieces, and needs {size}", block[0].line
            )
        for read, row in enumerate(block, read + 1):  # noqa: B020
            _read_row(_bounded(row, found), str((read - 1) // size + 1), layout, drafts, found)


def _refuse_misspelt_names(drafts: Drafts, found: Collector) -> None:
    """A typo in one row's puzzle name would move that piece to a puzzle of its own."""
    spellings: dict[str, str] = {}
    for name, draft in drafts.items():
        other = spellings.setdefault(plain_spelling(name), name)
        if other != name and min(len(draft.lines), len(drafts[other].lines)) < 4:
            cause = f"the puzzles {quoted(other)} and {quoted(name)} have nearly one name: spell them alike"
            found.refuse(cause, draft.lines[0])


def _take_whole_numbers(found: Collector, options: CheckedOptions) -> bool:
    """A spreadsheet may save 2 as 2.0. Beside 2.1, or if an option names it so, it stays as it is."""
    named = {
        *options.paired,
        options.border or "",
        options.wild or "",
        *(each.piece for each in options.fixed),
    }
    if any(map(_FRACTION.fullmatch, found.labels)) or any(map(_POINT_ZERO.fullmatch, named)):
        return False
    if spelt := next(filter(_POINT_ZERO.fullmatch, found.labels), None):
        found.note(f"read numbers such as {spelt} as whole ones")
        found.labels = {_POINT_ZERO.sub(r"\1", label): line for label, line in reversed(found.labels.items())}
    return bool(spelt)


def _finish(name: str, draft: Draft, layout: Layout, options: CheckedOptions, found: Collector) -> None:
    count = len(draft.lines)
    if layout.header is None:
        check_lookalikes(pieces_of(draft.listing), draft.lines, options, found)
    if layout.columns.id is not None:
        _check_ids(name, draft, found)
    try:
        own = _with_pins(draft, layout, options, found) if draft.pinned else options
        found.add(name, draft.listing, own, sides=layout.sides)
    except InputError as error:
        cause = (
            str(error)
            if fills(count, options, layout.sides)
            else _about_the_top(str(error), draft, layout, options)
        )
        found.fault_from(type(error)(cause), draft.lines[0], name)


def _with_pins(draft: Draft, layout: Layout, options: CheckedOptions, found: Collector) -> CheckedOptions:
    """A pinned piece lies unturned in the cell that has its position in the list."""
    board = options.board, options.rows, options.cols, options.spare
    places, ids = geometry_for(len(draft.lines), layout.sides, *board).places, ids_of(draft.listing)
    if draft.pinned[-1] >= len(places):
        raise InputError(f"piece {draft.pinned[-1] + 1} has an @, but the board has only {len(places)} cells")
    pins = [Fixed(ids[at], *places[at], 0) for at in draft.pinned]
    found.note("fixed each piece with an @, unturned, in the cell that its place in the list gives")
    return replace(options, fixed=checked_fixed(list(dict.fromkeys([*options.fixed, *pins]))))


def _about_the_top(cause: str, draft: Draft, layout: Layout, options: CheckedOptions) -> str:
    """When the pieces fill no board, the line above them or the first of them is the likeliest cause."""
    count = len(draft.lines)
    if layout.sides == 3 and options.board is None:
        cause += "; if each label is a piece, write one piece a line"
    if layout.sides == 6 and options.board is None:
        cause += "; if they are squares with more columns, add a header"
    if (
        layout.sides == 4
        and not options.board
        and layout.columns.puzzle is None
        and (each := next((n for n in (16, 9) if count % n == 0 < count - n), 0))
    ):
        several = f"if they are {count // each} puzzles of {each}, put a blank line after each"
        cause = f"{cause.partition(':')[0]}: {several}; only if they are one, give rows or cols"
    if layout.header is not None:
        return f"{cause} (line {layout.header.line} was read as a header)"
    if layout.titles:
        title = layout.titles[-1]
        return f"{cause} (line {title.line} was read as a title){header_advice(title, count)}"
    if is_a_header_of_numbers(pieces_of(draft.listing)) or (
        count > 4 and fills(count - 1, options, layout.sides)
    ):
        size = "rows or cols" if layout.sides == 4 else "board"
        return (
            f"{cause.partition(':')[0]}: if line {draft.lines[0]} is a header, remove it and list each piece "
            f"as often as it is used; only if it is a piece, give {size}"
        )
    return cause


def _bounded(row: Row, found: Collector) -> Row:
    if len(row.text) > _MAX_ROW_LENGTH:
        found.refuse(LONG_LINE + STRIPPED_LINE_ENDS, row.line)
    return row


def _read_row(row: Row, name: str | None, layout: Layout, drafts: Drafts, found: Collector) -> None:
    columns = layout.columns
    name = name or ("1" if columns.puzzle is None else None)
    try:
        fields, is_pinned = _fields(row.text, layout)
        # A name may stand only in the first row of its puzzle, as merged cells are saved.
        name = name or _tidy(unmasked(fields[columns.puzzle or 0])) or drafts.latest
        draft = drafts[name]
        number = len(draft.lines) + 1
        piece_id = str(number) if columns.id is None else fields[columns.id]
        labels = [fields[side] for side in columns.sides]
        if not (piece_id and all(labels)):
            raise InputError(
                f"this line has an empty cell where {'a label' if piece_id else 'the id'} belongs"
            )
        piece = _piece(piece_id, labels, number, row.line, found)
    except InputError as error:
        if row is layout.pieces[0]:
            below = (layout.splitter.fields(without_pin(other.text)) for other in layout.pieces[1:])
            count = sum(columns.needed <= len(fields) <= columns.width for fields in below)
            error = type(error)(f"{error}{header_advice(row, count)}")
        found.fault_from(error, row.line, name if name in drafts or name == "1" else None)
        return
    drafts.extend(name, piece, [row.line])
    if is_pinned:
        draft.pinned += (number - 1,)


def _fields(text: str, layout: Layout) -> tuple[list[str], bool]:
    """One for each column, and whether the piece is pinned: by an `@` after them, or in a column for pins."""
    splitter, columns = layout.splitter, layout.columns
    bare = without_pin(text) if layout.may_have_pins and not (columns.ignored or columns.pins) else text
    bare = bare if bare == text or len(splitter.fields(bare)) >= columns.needed else text
    fields = splitter.fields(bare)
    if splitter.separator == "\t" and not columns.ignored and len(filled(fields)) == columns.width:
        fields = filled(fields)  # tabs that line the columns up
    elif layout.header is not None and len(fields) < columns.width:
        fields = [""] * (splitter.indent(text) - layout.indent) + fields
    is_pinned = bare != text or fields[columns.width :] == ["@"]
    # A table keeps the separators of the empty cells that end a row.
    is_short = len(fields) < columns.needed and not text.rstrip(" ").endswith(tuple(",;\t"))
    if is_short or len(fields) > columns.width + is_pinned or splitter.is_foreign(bare):
        raise _wrong_fields(bare, fields, layout)
    fields += [""] * (columns.width - len(fields))
    if columns.pins is not None and fields[columns.pins].lower() not in ("", "@", "-", "0", "no", "false"):
        raise InputError(
            f"{quoted(fields[columns.pins])} is in the column of fixed pieces, where only @ fixes one"
        )
    return fields, is_pinned or (columns.pins is not None and fields[columns.pins] == "@")


def _wrong_fields(text: str, fields: list[str], layout: Layout) -> InputError:
    splitter, columns = layout.splitter, layout.columns
    expected = f"{layout.sides} labels {splitter.describe()}"
    if layout.header is not None:
        expected = f"the header's {columns.width} columns, {splitter.describe()}"
    elif columns.id is not None:
        expected = f"an id and {expected}"
    has = f"it has {len(fields)} field{'s' * (len(fields) != 1)}"
    if splitter.is_foreign(text):
        has = "it has another separator"
    elif splitter.separator == WORD:
        has = f"the word must have {layout.sides} letters, with one piece a line"
    elif len(fields) in (8, 9) and layout.header is None:
        has += ": write one piece a line, and a label in two parts as one word, such as owl/head"
    elif len(fields) in (2, 3) and all(len(field) == 4 for field in fields):
        has += ": if each is a piece, write one piece a line"
    elif len(fields) > 12 or (len(fields) == 1 and len(text) > 15 and len(layout.pieces) == 1):
        has += f": write one piece a line{STRIPPED_LINE_ENDS}"
    elif len(fields) > layout.sides + 1 and layout.header is None:
        has += ": write one piece a line, with commas if labels hold spaces, or a header for more columns"
    return InputError(f"expected {expected}, but found {quoted(unmasked(text).strip())}; {has}")


def _piece(piece_id: str, labels: list[str], number: int, line: int, found: Collector) -> str:
    if _PLAIN_FIELDS.fullmatch("\t".join([piece_id, *labels])):
        return found.piece(piece_id, labels, number, line)
    for text in (piece_id, *labels):
        if _STRAY_QUOTE.search(text):
            raise InputError(f"{quoted(unmasked(text))} has a quote that is not closed")
        if _SPREADSHEET_NEGATIVE.fullmatch(unmasked(text)):
            raise InputError(
                f"{unmasked(text)[:20]} may be a negative number: write it with a sign, not brackets"
            )
    if label := next(filter(is_bracketed, labels), None):
        cause = f"the label {quoted(unmasked(label))} is in brackets, but others are not"
        raise InputError(f"{cause}: put it in quotes if they belong to it, or write halves as b and B")
    keyed = by_their_keys(labels)
    found.order_is_stated |= keyed is not labels
    return found.piece(_tidy(piece_id), list(map(_tidy, keyed)), number, line)


def _tidy(text: str) -> str:
    """Labels that look the same are the same, however many spaces they hold or their accents were typed."""
    text = re.sub(" {2,}", " ", text) if "  " in text else text
    return text if text.isascii() else unicodedata.normalize("NFC", unmasked(text))


def _check_ids(name: str, draft: Draft, found: Collector) -> None:
    ids = ids_of(draft.listing)
    if len(set(ids)) == len(ids):
        return
    for at, piece_id in enumerate(ids):
        if (first := ids.index(piece_id)) < at:
            cause = f"the id {quoted(piece_id)} is used twice, first at line {draft.lines[first]}"
            found.fault(f"{cause}: a piece is an optional id, then its labels", draft.lines[at], name)
