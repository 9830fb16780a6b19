"""What an edge looks like.

picture  a pair of labels, or one label that fits itself
look     a number that stands for one colour, shape and outline

An edge shows half a shape, which the edge that fits it completes. The second label of a pair is hollow.
"""

import re
from itertools import count

from edgematch._model.listing import labels_of
from edgematch._model.puzzle import Puzzle, pack

INK = "#20242e"
PAPER = "#fffdf7"

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness, with their names.
COLOURS = (
    ("#0072b2", ("blue",)),
    ("#e69f00", ("orange", "brown")),
    ("#009e73", ("green",)),
    ("#cc79a7", ("pink", "purple", "violet")),
    ("#f0e442", ("yellow", "gold")),
    ("#56b4e9", ("cyan", "turquoise")),
    ("#d55e00", ("red",)),
    ("#b4b8bf", ("grey", "gray", "white", "silver")),
)
# Of names with the same initial the first counts: b is blue, and g is green.
_INITIALS = {name[0]: name for _, names in reversed(COLOURS) for name in names}

# Each stands on the line y = 0 and is its own mirror image, so that two of them meet exactly.
_SHAPES = (
    "M-30 0A30 30 0 0 0 30 0Z",
    "M-37 0L0 32L37 0Z",
    "M-27 0V27H27V0Z",
    "M-34 0A16 16 0 0 0-16 16A16 16 0 0 0 16 16A16 16 0 0 0 34 0Z",
    "M-34 0L-21 9L-24 24L-9 21L0 33L9 21L24 24L21 9L34 0Z",
    "M-33 0V12H-12V31H12V12H33V0Z",
    "M-35 0L-18 28H18L35 0Z",
    "M-19 0L-32 27H32L19 0Z",
)
SHAPE_COUNT = len(_SHAPES)
_OUTLINES = (
    'stroke-width="1.25"',
    'stroke-width="4" stroke-dasharray="7 5"',
    'stroke-width="4" stroke-dasharray="2 3"',
)
_BORDER_SHAPE, _BORDER_COLOUR = "M-76 0L-64 14H64L76 0Z", "#6b7280"
# A row of dots, since the wild label is the half of no picture.
_WILD = "".join(f'<circle cx="{x}" cy="12" r="4" fill="{_BORDER_COLOUR}"/>' for x in range(-48, 49, 16))


def edge_drawings(puzzle: Puzzle) -> dict[str, str]:
    """Markup for each label. It depends on the puzzle alone, so all its solutions and hints agree."""
    pictures = pictures_of(puzzle)
    drawings = {}
    for picture, look in zip(pictures, _looks(pictures), strict=True):
        drawings[picture[-1]] = half_shape(look, hollow=True)
        drawings[picture[0]] = half_shape(look, hollow=False)
    if puzzle.border is not None:
        colour = next((colour for colour, names in COLOURS if puzzle.border.lower() in names), _BORDER_COLOUR)
        drawings.setdefault(puzzle.border, f'<path d="{_BORDER_SHAPE}" fill="{colour}"/>')
    if puzzle.wild is not None:
        drawings[puzzle.wild] = _WILD
    return drawings


def half_shape(look: int, *, hollow: bool) -> str:
    """Colour and shape both change from one look to the next, so a print in grey tells them apart too."""
    lap, place = divmod(look, len(COLOURS))
    colour, _ = COLOURS[place]
    shape = _SHAPES[(place + lap) % len(_SHAPES)]
    outline = _OUTLINES[lap // len(_SHAPES) % len(_OUTLINES)]
    markup = f'<path d="{shape}" fill="{colour}" stroke="{INK}" stroke-linejoin="round" {outline}/>'
    if hollow:
        markup += f'<path d="{shape}" transform="scale(.62)" fill="{PAPER}" stroke="{INK}"/>'
    return markup


def pictures_of(puzzle: Puzzle) -> list[tuple[str, ...]]:
    labels = {*labels_of(pack(puzzle)[1]), *(puzzle.frame or ())}
    pairs = [tuple(dict.fromkeys(pair)) for pair in puzzle.pairs if labels.intersection(pair)]
    return pairs + [(label,) for label in sorted(labels.difference(*pairs, [puzzle.border, puzzle.wild]))]


def _looks(pictures: list[tuple[str, ...]]) -> list[int]:
    """A picture that is named after a colour gets it: "red" drawn in blue would mislead."""
    words = {picture: re.findall("[a-z]+", picture[0].lower()) for picture in pictures}
    if all(picture[0].lower() in _INITIALS for picture in pictures):
        words = {picture: [_INITIALS[picture[0].lower()]] for picture in pictures}
    named: dict[tuple[str, ...], int] = {}
    for look, (_, names) in enumerate(COLOURS):
        for picture in pictures:
            if picture not in named and set(names).intersection(words[picture]):
                named[picture] = look
                break
    free = (look for look in count() if look not in named.values())
    return [named[picture] if picture in named else next(free) for picture in pictures]
