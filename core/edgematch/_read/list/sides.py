"""The names of a piece's sides, in headers, in keys such as `top=a`, and in lines that state their order."""

import re
from collections.abc import Iterable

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
    "|puzzle|start(?:s|ing)?|at|with"
    "|the|a|an|and|then|are|is|in|of|as|by|for|from|its|their|each|per|one|four|go|goes|listed|given|written"
    "|(?:anti|counter)?(?:clockwise)?"
)
_DIRECTION = re.compile(r"\b(anti|counter)?[- ]?clockwise", re.IGNORECASE)
_ARROWS = [
    dict(zip(map(ord, arrows), (" up ", " right ", " down ", " left "), strict=True))
    for arrows in ("↑→↓←", "⬆➡⬇⬅")
]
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


def stated_direction(text: str) -> list[int] | None:
    """The order in a line such as "counter-clockwise from the left". A bare "clockwise" gives None."""
    direction = _DIRECTION.search(text[:1000])
    words = [word for word in _words(text) if not _FILLER.fullmatch(word)]
    if direction is None or len(words) > 1 or not SIDES.keys() >= set(words) or not (words or direction[1]):
        return None
    first, step = SIDES[words[0]] if words else 0, -1 if direction[1] else 1
    return [(first + step * at) % 4 for at in range(4)]


def is_anticlockwise(text: str) -> bool:
    return any(_DIRECTION.findall(text[:1000]))


def first_doubt(lines: Iterable[tuple[int, str]]) -> int | None:
    """The line by which titles and comments come to suggest another order than clockwise from the top."""
    sides: list[int] = []
    for line, text in lines:
        text = (
            _READING_ORDER.sub("", text[:1000].lower())
            if _READING_ORDER.search(text[:1000].lower())
            else text
        )
        words = _words(text)
        runs = ("".join(words[at : at + size]) for at in range(len(words)) for size in (1, 4))
        initials = next((run for run in runs if len(run) == 4 and set(run) in INITIAL_SETS), "")
        sides = list(
            dict.fromkeys([*sides, *named_sides(text), *map(SIDES_AND_INITIALS.__getitem__, initials)])
        )
        if (len(sides) >= 3 and sides != sorted(sides)) or is_anticlockwise(text):
            return line
    return None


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
    text = text[:1000]
    for arrows in _ARROWS:
        if all(chr(arrow) in text for arrow in arrows):
            text = text.translate(arrows)
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z][a-z])", " ", text).lower())
