"""The names of a piece's sides, in headers, in keys such as `top=a`, and in lines that state their order."""

import re

SIDES = {
    name: side
    for side, names in enumerate(("top north up upper", "right east", "bottom south down lower", "left west"))
    for name in names.split()
}
SIDES_AND_INITIALS = SIDES | {name[0]: side for name, side in SIDES.items() if name != "lower"}
INITIAL_SETS = (set("nesw"), set("trbl"), set("urdl"))

_SIDE = f"(?:{'|'.join(SIDES)})"
# "Left to right, top to bottom" is how pieces lie on a table.
_READING_ORDER = re.compile(rf"{_SIDE}([-/]|[- ]to[- ]){_SIDE}(?:,|,? and|,? then) {_SIDE}\1{_SIDE}")
_FILLER = re.compile(
    "(?:edge|side|label|colou?r|column|field|piece|tile|card|line|row|id)s?|order(?:ed)?|format|number|no|nr"
    "|the|a|an|and|then|are|is|in|of|as|by|for|from|its|their|each|per|one|four|go|goes|listed|given|written"
    "|(?:anti|counter)?(?:clockwise)?"
)
_DOUBTS = {"not", "or", "never"}
_SPACED_KEY = re.compile(rf"\b({'|'.join(SIDES_AND_INITIALS)}) *+[=:] *+(?=[^\s,;|])", re.IGNORECASE)
_KEYED_LABEL = re.compile(r"(\w+) *[=:] *(.+)")


def stated_order(text: str) -> list[int] | None:
    """The order in a line of side names and filler, such as "Edges are north, west, south and east"."""
    words = [word for word in _words(text) if not _FILLER.fullmatch(word)]
    letters = "".join(words)
    if len(letters) == 4 and set(letters) in INITIAL_SETS:
        return [SIDES_AND_INITIALS[letter] for letter in letters]
    order = named_sides(text)[-4:]
    is_prose = len(words) > 5 or not _DOUBTS.isdisjoint(words) or _READING_ORDER.search(text[:1000].lower())
    return order if len(set(order)) == 4 and not is_prose else None


def named_sides(text: str) -> list[int]:
    return [SIDES[word] for word in _words(text) if word in SIDES]


def count_sides(text: str) -> int:
    return len(set(named_sides(text)))


def with_tight_keys(text: str) -> str:
    """`top: a right: b ...` as `top=a right=b ...`, so that each key and its label are one field."""
    if ":" not in text and "=" not in text:
        return text
    keys = sorted(SIDES_AND_INITIALS.get(key.lower(), -1) for key in _SPACED_KEY.findall(text))
    return _SPACED_KEY.sub(r"\1=", text) if keys == [0, 1, 2, 3] else text


def by_their_keys(labels: list[str]) -> list[str]:
    """Labels such as `top=a` say their own side."""
    keyed = [match for match in map(_KEYED_LABEL.fullmatch, labels) if match]
    sides = {SIDES_AND_INITIALS.get(match[1].lower()): match[2] for match in keyed}
    return [sides[side] for side in range(4)] if sides.keys() == {0, 1, 2, 3} else labels


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z][a-z])", " ", text[:1000]).lower())
