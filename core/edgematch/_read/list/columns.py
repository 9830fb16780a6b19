"""How the rows of a list split into fields, and what the fields mean. Both are decided once for a file."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from edgematch._model.errors import InputError, quoted
from edgematch._read.list.sides import SIDES, SIDES_AND_INITIALS, count_sides

TWO_PARTS = (
    "the labels are in two parts, such as a picture and its half: write each as one word, such as owl/head"
)
PIECE_NOUNS = "piece|tile|card|square"
WORD = ""  # the separator of labels that are written as one word
ROW_WORD = re.compile(r"[^\s,;|]+")  # a word of a row, whichever separator the file uses
_SEPARATORS = {"|": "bars", "\t": "tabs", ";": "semicolons", ",": "commas", " ": "spaces"}

_NAME_FILLER = re.compile("edge|side|label|colou?r|name|id|number|no|nr|num|index")
_COUNT_NAME = re.compile(
    r".*\b(counts?|qty|quantity|copies|amount|times|many|multiplicity|freq(uency)?|pcs|repeats?|stock|anzahl"
    r"|menge|aantal|antal|nombre|quantit[eéà]|cantidad|quantidade)\b.*|of (pieces|tiles|cards)|cnt|x"
)
_PIN_NAME = re.compile("fix(ed)?|pin(ned)?|lock(ed)?|given")
_ID_NAMES, _PUZZLE_NAMES = {"", *PIECE_NOUNS.split("|")}, {"puzzle", "problem"}

_NOUN = rf"(?i:{PIECE_NOUNS}|no\.?) ?"
_ANY_NOUN = r"[^\W\d]++ (?=\d++:[^:]*+$)"  # as in "Karte 1: a b c d"
_MARKED_ID = re.compile(rf"(?:{_NOUN}(?=\d)|(?i:{PIECE_NOUNS}) |{_ANY_NOUN})?(\w++) *+([:.=|]++|-)(\s*+)")
_NUMBER_ID = re.compile(rf"(?:{_NOUN})?(\d++)\s++(?![,;|])")
_BULLET = re.compile(r"[-*+•] ++")
_FOREIGN_SEPARATORS = {",": re.compile("[;\t]"), " ": re.compile("[,;]")}


@dataclass(frozen=True, slots=True)
class Splitter:
    separator: str
    marked_ids: bool  # as in "1. a b c d" and "Piece 1: a,b,c,d"
    ends_with_and: bool = False  # as in "a, b, c, and d"
    sides: int = 4

    def fields(self, text: str) -> list[str]:
        """The fields of a row, less the empty ones at its ends."""
        text = text.strip(" \t,;" if self.separator != "|" else " \t,;|")
        if self.marked_ids and (marked := self.marked_fields(text)):
            return marked
        return self._split(text)

    def indent(self, text: str) -> int:
        """The empty cells that start a row."""
        start = text[: len(text) - len(text.lstrip(" \t,;|"))]
        if self.separator == "|":
            return max(start.count("|") - 1, 0)  # the first may be the table's rim
        return 0 if self.separator in (" ", WORD) else start.count(self.separator)

    def marked_fields(self, text: str) -> list[str] | None:
        text = text.strip(" \t,;")
        if bullet := _BULLET.match(text):
            text = text[bullet.end() :]
            labels, marked = self._split(text), _MARKED_ID.match(text)
            if any(map(_BULLET.match, labels)):
                return None  # the signs of "+ blue, - white, ..."
            if len(labels) == self.sides and not (marked and marked[0].endswith((":", ".", "=", "|", " "))):
                return labels
        if marked := _MARKED_ID.match(text):
            # The same mark in the other labels makes it part of this one: "1:head 1:tail ...".
            is_id = marked[2][0] not in text[marked.end() :] or (marked[1].isdigit() and bool(marked[3]))
            is_id = is_id and (bool(marked[3]) or (marked[1].isdigit() and marked[2] != "-"))
        else:
            marked = _NUMBER_ID.match(text)
            is_id = marked is not None and not re.search(r"[,;|\t]\s*+\d++ \w", text)
        labels = self._split(text[marked.end() :].lstrip(",;")) if marked and is_id else []
        return [marked[1], *labels] if marked and len(labels) == self.sides else None

    def is_foreign(self, text: str) -> bool:
        """Whether the row uses a separator that the file does not."""
        if self.separator == "\t":
            return ",\t" in text or ";\t" in text
        foreign = _FOREIGN_SEPARATORS.get(self.separator)
        if foreign is None or not foreign.search(text):
            return False
        # Only inside a field: it may follow an id, pad a label or end the row.
        return any(map(foreign.search, self.fields(text)))

    def describe(self) -> str:
        return "as one word" if self.separator == WORD else f"separated by {_SEPARATORS[self.separator]}"

    def _split(self, text: str) -> list[str]:
        if self.separator == " ":
            return text.split()
        if self.separator == WORD:
            *before, word = re.split(r"[\s,;|]+", text.strip(" \t|"))
            return [*before, *word] if len(word) == self.sides and len(before) < 2 else [text]
        fields = list(map(str.strip, text.split(self.separator)))
        if self.ends_with_and:
            fields[-1] = fields[-1].removeprefix("and ").lstrip()
        return fields


def choose_splitter(rows: Sequence[str], sides: int = 4) -> tuple[Splitter, int]:
    """The way of splitting on which most rows agree, and how many fields it gives them."""
    # If none gives a piece, the errors should at least speak of the separator that was used.
    used = next((separator for separator in _SEPARATORS if separator in rows[-1].strip()), " ")
    best, best_votes = (Splitter(used, False, sides=sides), sides), 0
    for separator in (*_SEPARATORS, WORD):
        marked = sum(Splitter(separator, True, sides=sides).marked_fields(row) is not None for row in rows)
        splitter = Splitter(separator, 2 * marked > len(rows), sides=sides)
        widths = Counter(len(filled(splitter.fields(row))) for row in rows if not splitter.is_foreign(row))
        for width, votes in sorted(widths.items()):
            if width >= sides and votes > best_votes:
                best, best_votes = (splitter, width), votes
    splitter, width = best
    ands = sum(field.startswith("and ") for row in rows for field in splitter.fields(row)[-1:])
    return replace(splitter, ends_with_and=2 * ands > len(rows)), width


def filled(fields: list[str]) -> list[str]:
    return [field for field in fields if field]


@dataclass(frozen=True)
class Columns:
    """Where in a row each thing stands."""

    sides: tuple[int, ...]
    id: int | None = None
    puzzle: int | None = None
    ignored: tuple[str, ...] = ()
    pins: int | None = None
    refusal: str | None = None
    """Why pieces cannot be read under these names."""

    @cached_property
    def needed(self) -> int:
        return 1 + max(*self.sides, self.id or 0)

    @cached_property
    def width(self) -> int:
        return (
            len(self.sides)
            + (self.id is not None)
            + (self.puzzle is not None)
            + (self.pins is not None)
            + len(self.ignored)
        )

    def after_an_id(self) -> "Columns":
        """For a header that gives the first column no name."""
        puzzle, pins = (None if at is None else at + 1 for at in (self.puzzle, self.pins))
        return replace(self, sides=tuple(side + 1 for side in self.sides), id=0, puzzle=puzzle, pins=pins)


def plain_columns(width: int, order: Sequence[int] = range(4)) -> Columns:
    """The labels, whose sides come in the given order, after an id if there is room for one."""
    first = int(width == len(order) + 1)
    return Columns(tuple(first + order.index(side) for side in range(len(order))), 0 if first else None)


def header_columns(names: Sequence[str], *, initials: bool) -> Columns | None:
    """What a header says, or None if these are not the names of columns."""
    keys = [_key(name) for name in names]
    sides = [_side(name, initials) for name in names]
    named = sorted({side for side in sides if side is not None})
    # Three sides mean triangles only if all other columns are known. One could be "top", misspelt.
    known = (
        side is not None or key in _ID_NAMES | _PUZZLE_NAMES for side, key in zip(sides, keys, strict=True)
    )
    if named != [0, 1, 2, 3] and not (
        named == [1, 2, 3] and all(known) and _names_nothing_else(names, sides)
    ):
        return None
    puzzles = [at for at, key in enumerate(keys) if key in _PUZZLE_NAMES]
    if len(sides) - sides.count(None) > len(named) or len(puzzles) > 1:
        raise InputError("the header names a column twice")
    pins = next((at for at, key in enumerate(keys) if _PIN_NAME.fullmatch(key) or names[at] == "@"), None)
    others = [at for at, side in enumerate(sides) if side is None and at not in (*puzzles, pins)]
    ids = [at for at in others if keys[at] in _ID_NAMES]
    ids.sort(key=lambda at: "name" in names[at].lower())
    # Whatever its name, a lone column before the labels holds the ids.
    leading = [at for at in others if all(side is None for side in sides[:at])]
    piece_id = ids[0] if ids else leading[0] if len(leading) == 1 else None
    ignored = tuple(quoted(names[at]) for at in others if at != piece_id)
    # Each side may have a second column, as `top_part` is beside `top_color`.
    refusal = TWO_PARTS if count_sides(" ".join(ignored)) == 4 else None
    for at in (at for at in others if _COUNT_NAME.fullmatch(keys[at])):
        refusal = f"the column {quoted(names[at])} seems to be a count: give each copy a row of its own"
    puzzle = next(iter(puzzles), None)
    return Columns(tuple(map(sides.index, named)), piece_id, puzzle, ignored, pins, refusal)


def _names_nothing_else(names: Sequence[str], sides: Sequence[int | None]) -> bool:
    """A column such as `edge` or `colour` has no key, like one of ids, but may well hold labels."""
    others = (name for name, side in zip(names, sides, strict=True) if side is None)
    return not any(re.search("(?i)edge|side|label|colou?r", name) for name in others)


def _side(name: str, initials: bool) -> int | None:
    """An initial beside a word, as in `edgeN` or `Top (N)`, is no label."""
    known = SIDES_AND_INITIALS if initials or re.search(r"[^\W\d_]{3}", name) else SIDES
    sides = set(map(known.get, _key(name).split()))
    return sides.pop() if len(sides) == 1 else None


def _key(name: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name[:100]).lower())
    return " ".join(word for word in words if not _NAME_FILLER.fullmatch(word))
