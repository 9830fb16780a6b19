"""Reads the top of a list: which rows are title, header and pieces, and how the pieces are written."""

import re
from dataclasses import dataclass, replace

from edgematch._model.choosing import geometry_for
from edgematch._model.errors import InputError, doubt, quoted
from edgematch._model.sides import CLOCKWISE, SIDE_NAMES, USUAL_ORDERS, Order, letters_of, order_choice
from edgematch._read.findings import Findings
from edgematch._read.list.columns import (
    ROW_WORD,
    WORD,
    Columns,
    Splitter,
    choose_splitter,
    filled,
    header_columns,
    plain_columns,
)
from edgematch._read.list.marks import at_is_a_label, without_pin
from edgematch._read.list.masks import Row, unmasked
from edgematch._read.list.shape import are_numbered, refuse_numbered, sides_of
from edgematch._read.list.sides import (
    INITIAL_SETS,
    count_sides,
    first_doubt,
    is_anticlockwise,
    stated_direction,
    stated_order,
    with_tight_keys,
)
from edgematch._read.options import CheckedOptions
from edgematch._read.text import STRIPPED_LINE_ENDS

_SEPARATOR_LINE = re.compile(r"\s*sep=.?[\s,;]*", re.IGNORECASE)
MAX_TITLE_ROWS = 30
_SAY = "state the order of the sides, in the letters T, R, B and L"
_NO_SIDE = re.compile(
    r"the|my|our|of|by|for|from|with|and|(?:puzzle|game|square|tile|card|piece)s?", re.IGNORECASE
)
_FOREIGN_SIDE = re.compile(
    r"(?i)\b(?:rechts|gauche|ouest|izquierd[ao]|oeste|esquerd[ao]|sinistra|ovest|vänster|venstre|lew[aoy])\b"
)


@dataclass(frozen=True, slots=True)
class Layout:
    splitter: Splitter
    columns: Columns
    header: Row | None
    titles: list[Row]
    pieces: list[Row]
    indent: int = 0
    """The empty cells before the first column."""
    may_have_pins: bool = False

    @property
    def sides(self) -> int:
        return len(self.columns.sides)


def find_layout(top: list[Row], remarks: list[Row], options: CheckedOptions, found: Findings) -> Layout:
    """`top` is the whole list, or more rows than one puzzle can have."""
    top = _one_piece_a_row([row for row in top if not _SEPARATOR_LINE.fullmatch(row.text)])
    if not top:
        cause = "holds only comments: a # at the start of a line makes one" if remarks else "is empty"
        found.refuse(f"there are no pieces: the input {cause}{STRIPPED_LINE_ENDS * (len(remarks) == 1)}")
    sides = sides_of([Row(row.line, without_pin(row.text)) for row in top], options)
    sides = 4 if sides == 3 and 4 in options.piece_sides and at_is_a_label(top, 4) else sides
    may_have_pins = not at_is_a_label(top, sides)
    bare = [Row(row.line, without_pin(row.text)) for row in top] if may_have_pins else top
    layout = _under_header(bare, options, found) or _without_header(bare, sides, options)
    start = bare.index(layout.pieces[0])
    layout = replace(layout, pieces=top[start : start + len(layout.pieces)], may_have_pins=may_have_pins)
    if layout.header and layout.columns.refusal:
        found.refuse(layout.columns.refusal, layout.header.line)
    _check_titles(layout, found)
    if layout.header is None:
        refuse_numbered(layout.pieces, layout.splitter, layout.columns.id is not None, options)
    order = (
        _order(layout, remarks, options, found) if layout.sides == 4 else _direction(layout, remarks, found)
    )
    found.order_is_stated = order is not None
    if order is None:
        _refuse_unread_order(layout, remarks)
    elif layout.header is None:
        layout = replace(layout, columns=plain_columns(layout.columns.width, order))
    if layout.titles:
        found.note_title(layout.titles[0].line, unmasked(layout.titles[0].text.strip(" \t,;")))
    if layout.columns.ignored:
        found.note(f"ignored the column {', '.join(layout.columns.ignored)}")
    return layout


def _one_piece_a_row(rows: list[Row]) -> list[Row]:
    """Code may hold each piece as one string: `["bwBY", "ygBW", ...]`, or `"b w B Y",` on each line."""
    if len(rows) == 1:
        words = [word.strip() for word in rows[0].text.strip(" ,").split(",", 300)]
        if len(words) > 5 and all(len(word) == 4 or len(unmasked(word).split()) == 4 for word in words):
            rows = [Row(rows[0].line, word) for word in words]
    return [whole_row(row) for row in rows]


def whole_row(row: Row) -> Row:
    """A row that is one quoted string is what the string holds, and a key is one field with its label."""
    is_string = not row.text.isascii() and not re.search("[ \t,;]", row.text.strip(" \t,;"))
    text = with_tight_keys(unmasked(row.text) if is_string else row.text)
    return row if text is row.text else Row(row.line, text)


def _under_header(top: list[Row], options: CheckedOptions, found: Findings) -> Layout | None:
    for at, row in enumerate(top[:MAX_TITLE_ROWS]):
        rest = top[at + 1 :]
        # One INSERT for each piece repeats the header.
        others = sum(other.text != row.text for other in rest)
        columns = _header(row, fills(others, options) and not fills(len(rest) + 1, options), found)
        if columns and len(columns.sides) == 3 and 3 not in options.piece_sides:
            continue
        if columns is None or _is_a_piece(top, at, options, found):
            continue
        titles = top[:at]
        if not rest and fills(at, options) and at > 1:  # code may name the columns last
            titles, rest = [], titles
        if not rest:
            found.refuse("there are no pieces under the header", row.line)
        splitter, width = choose_splitter([row.text for row in rest], len(columns.sides))
        splitter = replace(
            splitter, marked_ids=splitter.marked_ids and columns.needed <= len(columns.sides) + 1
        )
        indent = splitter.indent(row.text)
        # The cells of an ignored column may all be empty.
        width_with_gaps = splitter.indent(rest[0].text) + len(splitter.fields(rest[0].text))
        if len(columns.sides) == 3 and not (width == columns.width or are_numbered(rest, splitter)):
            continue  # squares, under a header that lacks a side
        if width == columns.width + 1 and columns.id is None:  # the id column has no name
            columns, indent = columns.after_an_id(), min(splitter.indent(each.text) for each in rest)
        elif (width_with_gaps if columns.ignored else width) < columns.needed and _is_sentence(
            row.text, columns
        ):
            continue
        if count_sides(unmasked(row.text)) == 0:
            found.note(f"read line {row.line} as a header that names the sides by their initials")
        return Layout(splitter, columns, row, titles, rest, indent)
    return None


def _is_a_piece(top: list[Row], at: int, options: CheckedOptions, found: Findings) -> bool:
    """`up right down left` is a piece if the other pieces show such labels, and the board has room for it."""
    row = top[at]
    names = [word for word in ROW_WORD.findall(row.text) if not word.strip(".:").isdigit()]
    labels = {word for other in top if other.text != row.text for word in ROW_WORD.findall(other.text)}
    if len(top) > 1 and all(other.text == row.text for other in top):
        return True
    shown = len(labels.intersection(names))
    if len(names) not in (3, 4) or not shown:
        return False
    if any(len(labels.intersection(names, ROW_WORD.findall(above.text))) > 1 for above in top[:at]):
        return True
    with_it, without_it = fills(len(top) - at, options), fills(len(top) - at - 1, options)
    if with_it and without_it and shown > 2:
        cause = (
            f"{quoted(unmasked(row.text).strip())} may be a header or a piece, as other pieces show its words"
        )
        found.refuse(f"{cause}: give both rows and cols", row.line)
    if with_it and not without_it:
        found.note(f"read line {row.line} as a piece and not as a header, as other pieces show its words")
        return True
    found.note(f"read line {row.line} as a header, though pieces show its words")
    return False


def is_header(row: Row, found: Findings) -> bool:
    return _header(row, True, found) is not None


def _is_sentence(text: str, columns: Columns) -> bool:
    """Words such as "Order: top right bottom left" give the order of the sides, but name no column."""
    names_ids = re.match(r"(?i)\W*(id|piece|tile|card|no|nr|puzzle|problem)\b", text) and not columns.ignored
    return (len(text.split()) == columns.width or stated_order(text) is not None) and not names_ids


def _header(row: Row, is_spare: bool, found: Findings) -> Columns | None:
    """A spare row is one without which the rows below fill the board."""
    if len(row.text) > 1000:
        return None
    for separator in "|\t;, ":
        names = [unmasked(name) for name in Splitter(separator, False).fields(row.text)]
        try:
            if columns := header_columns(names, initials=False):
                return columns
        except InputError as error:
            if separator != " ":
                found.refuse(str(error), row.line)
            return None
        # N E S W may as well be a piece: that is settled by the count, or by the name of another column.
        if len(names) <= 6 and len(set(map(str.lower, names))) == len(names):
            columns = _header_of_initials(names)
            named = any(name.lower() in ("id", "piece", "tile", "card", "puzzle") for name in names)
            if columns and (named or is_spare):
                return columns
    return None


def _header_of_initials(names: list[str]) -> Columns | None:
    initials = {name.lower() for name in names if len(name) == 1} - {"#"}
    if initials in INITIAL_SETS and count_sides(" ".join(names)) == 0:
        try:
            return header_columns(names, initials=True)
        except InputError:
            return None
    return None


def _without_header(top: list[Row], sides: int, options: CheckedOptions) -> Layout:
    splitter, width = choose_splitter([row.text for row in top], sides)
    fields = [filled(splitter.fields(row.text)) for row in top]
    shaped = [
        len(own) == width and not splitter.is_foreign(row.text) for row, own in zip(top, fields, strict=True)
    ]
    # Rows above the first piece are a title, unless they are made of labels: those are faulty pieces.
    most = 0
    while most < min(len(top) - 1, MAX_TITLE_ROWS) and not _shows_labels(
        top[most], fields[most + 1 :], splitter
    ):
        most += 1
    least = max((at + 1 for at in range(most) if not shaped[at]), default=0)
    least = min(least, shaped.index(True) + 3) if any(shaped) else 0
    count = next(
        (count for count in range(least, most + 1) if fills(len(top) - count, options, sides)), least
    )
    leaves_one_piece = count > least and count == len(top) - 1
    if (
        count > least + 2
        or leaves_one_piece
        or any(_is_numbered_in_turn(fields, at, sides) for at in range(count))
    ):
        count = min(least, shaped.index(True)) if any(shaped) else 0
    return Layout(splitter, plain_columns(width, range(sides)), None, top[:count], top[count:])


def _is_numbered_in_turn(fields: list[list[str]], at: int, sides: int) -> bool:
    this, following = fields[at], fields[at + 1]
    return (
        len(this) >= sides
        and len(following) == sides + 1
        and (this[0], following[0]) in (("0", "1"), ("1", "2"))
    )


def _shows_labels(row: Row, below: list[list[str]], splitter: Splitter) -> bool:
    if re.search("[A-Za-z]{5}", row.text[:1000]) and stated_order(row.text) and not count_sides(row.text):
        return False  # "Order: N S E W"
    look = str.lower if splitter.separator == WORD else _look
    sides = splitter.sides
    labels = {label for fields in below if len(fields) >= sides for label in fields[-sides:]}
    looks = {look(label[:100]) for label in labels}
    words = filled(splitter.fields(row.text[:1000]))
    if len(words) == 1:
        words = filled(re.split(r"[\s,;|]+", words[0]))
    if (
        len(words) == sides + 1
        and not words[0].isdigit()
        and [fields[0] for fields in below[:2]] == ["1", "2"]
    ):
        return False  # "Nr N O S W" above numbered pieces
    if splitter.separator == WORD and len(words) in (1, 2):
        words = list(words[-1])
    return len(words) > 1 and 2 * sum(look(word) in looks for word in words[-sides:]) > len(words[-sides:])


def _look(label: str) -> str:
    """What labels of one kind share: 3 looks like -12, b like Y and owl/head like cat/tail; words differ."""
    if len(label) > 2 and label.replace(" ", "").isalpha():
        return label.lower()
    look = re.sub(r"[^\W\d_]", "a", re.sub(r"\d+", "9", label.lstrip("+-")))
    return re.sub("a{3,}", "aaa", look)


def fills(count: int, options: CheckedOptions, sides: int = 4) -> bool:
    try:
        geometry_for(count, sides, options.board, options.rows, options.cols, options.spare)
    except InputError:
        return False
    return True


def _check_titles(layout: Layout, found: Findings) -> None:
    below = [layout.splitter.fields(row.text) for row in layout.pieces]
    for row in layout.titles:
        text = unmasked(row.text)
        if layout.header is not None and _shows_labels(row, below, layout.splitter):
            found.refuse(f"a piece stands above the header at line {layout.header.line}", row.line)
        if (
            layout.header is None
            and layout.sides == 4
            and count_sides(text) == 3
            and len(re.findall(r"\w+", text[:1000])) <= 6
        ):
            cause = f"the header {quoted(text)} must name four sides"
            found.refuse(f"{cause}: top right bottom left, or north east south west", row.line)


def _refuse_unread_order(layout: Layout, remarks: list[Row]) -> None:
    """A line may give the order in words that we do not know, as a header in another language does."""
    splitter, sides = layout.splitter, layout.sides
    choices = map(order_choice, USUAL_ORDERS[:4] if sides == 4 else ())
    say = (
        _SAY if sides == 4 else 'put the labels in order round each piece, and write "clockwise" in its place'
    )
    # Four words with spaces between are a header only over four columns, and never as a comment.
    widths = {layout.columns.width} if splitter.separator == " " else {sides, layout.columns.width}
    comments = [row for row in remarks if row.line < layout.pieces[0].line and splitter.separator != " "]
    for row in [*layout.titles, *comments[-1:]] if splitter.separator != WORD else ():
        cells = filled(splitter.fields(row.text))
        names = {cell.rstrip("0123456 ") for cell in cells[-sides:]}  # "Side 1" to "Side 4" give no order
        are_names = all(re.search(r"[^\W\d]", name) and not _NO_SIDE.fullmatch(name) for name in names)
        if len(cells) in widths and len(names) > 1 and are_names:
            cause = f"{quoted(unmasked(row.text).strip())} may be a header: {say}"
            raise InputError(doubt(cause, *choices, line=row.line))
    lines = sorted((line, unmasked(text)) for line, text in [*layout.titles, *remarks])
    if line := first_doubt(lines) or next(
        (at for at, text in lines if _FOREIGN_SIDE.search(text[:200])), None
    ):
        raise InputError(doubt(f"this line names sides: {say}", *choices, line=line))


def _direction(layout: Layout, remarks: list[Row], found: Findings) -> Order | None:
    """The order of the sides of pieces that are no squares. They run round it, one way or the other."""
    above = [row for row in (*layout.titles, *remarks) if row.line <= layout.pieces[0].line]
    said = [(line, unmasked(text)) for line, text in above if "clockwise" in text.lower()]
    for line, text in said if layout.header is None else ():
        if is_anticlockwise(text):
            found.note(f"took the labels to run counter-clockwise, as line {line} says")
            return tuple(-side % layout.sides for side in range(layout.sides))
    return tuple(range(layout.sides)) if said or layout.header else None


def _order(layout: Layout, remarks: list[Row], options: CheckedOptions, found: Findings) -> Order | None:
    """The order of the sides, if the file or the options state it."""
    lines = sorted((line, unmasked(text)) for line, text in [*layout.titles, *remarks])
    above = [(line, text) for line, text in lines if line <= layout.pieces[0].line]
    stated = [(line, tuple(said)) for line, text in above if (said := stated_order(text))]
    stated = stated or [(line, tuple(said)) for line, text in above if (said := stated_direction(text))]
    if layout.header is not None:
        stated = [(layout.header.line, tuple(sorted(CLOCKWISE, key=layout.columns.sides.__getitem__)))]
    if not stated:
        says_clockwise = not first_doubt(lines) and any("clockwise" in text.lower() for _, text in above)
        return options.order or (CLOCKWISE if says_clockwise else None)
    line, order = stated[0]
    for other_line, other in stated:
        if other != order:
            found.refuse(
                f"this line and line {line} give the sides in different orders: remove one", other_line
            )
    if options.order not in (None, order):
        found.refuse(
            f"this line gives the sides as {letters_of(order)}, but the option sides disagrees", line
        )
    if order != CLOCKWISE and layout.header is None:
        sides_named = " ".join(SIDE_NAMES[side] for side in order)
        found.note(f"took the labels in the order {sides_named}, as line {line} says")
    return order
