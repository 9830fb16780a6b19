"""One card to cut out, drawn around (0, 0).

Its edges have the shapes and colours of the solution's picture, but larger. The solid half of a pair has eyes
and the hollow half a mouth, so only the right two make a face.
"""

from collections.abc import Iterable, Mapping
from itertools import count, product

from edgematch._model.puzzle import Puzzle
from edgematch._write.svg.deal import Card
from edgematch._write.svg.edges import INK, SHAPE_COUNT, edge_drawings, pictures_of

CARD = 200

_SHAPE_SCALE = 1.5
# At this scale the border's band runs from corner to corner.
_BAND_SCALE = 1.3
_EYES = "".join(
    f'<circle cx="{x}" cy="8.5" r="5.5" fill="#fff" stroke="{INK}"/><circle cx="{x}" cy="7.5" r="2.6"/>'
    for x in (-9, 9)
)
_MOUTH = '<path d="M-8 3.5H8Q7 11.5 0 11.5Q-7 11.5-8 3.5Z"/>'
_ARROW = "M0-24L17-2H7V22H-7V-2H-17Z"
_CUTTING_LINE = (
    f'<rect x="-100" y="-100" width="{CARD}" height="{CARD}" fill="none" stroke="#555"'
    ' stroke-width=".8" stroke-dasharray="5 3"/>'
)
# None of these is another one turned.
_LETTERS = "ABCDEFGHKLMPRSTXY"


def printed_edges(puzzle: Puzzle) -> dict[str, str]:
    """Markup for each label, hanging from the line y = 0."""
    drawings = edge_drawings(puzzle)
    scales: dict[str, float] = {}
    for picture in pictures_of(puzzle):
        scales |= dict.fromkeys(picture, _SHAPE_SCALE)
        if len(picture) == 2:
            drawings[picture[0]] += _EYES
            drawings[picture[1]] += _MOUTH
    return {
        label: f'<g transform="scale({scales.get(label, _BAND_SCALE)})">{drawing}</g>'
        for label, drawing in drawings.items()
    }


def picture_letters(puzzle: Puzzle, cards: Iterable[Card]) -> dict[str, str]:
    """Letters for each label, if pictures must share a shape, since a print in grey has no colour.

    They go by the shuffled cards, since the order of the labels may follow the solution.
    """
    pictures = pictures_of(puzzle)
    if len(pictures) <= SHAPE_COUNT:
        return {}
    picture_of = {label: picture for picture in pictures for label in picture}
    in_order = dict.fromkeys(
        picture_of[label] for card in cards for label in card.edges if label in picture_of
    )
    names = ("".join(letters) for length in count(1) for letters in product(_LETTERS, repeat=length))
    return {label: name for picture, name in zip(in_order, names, strict=False) for label in picture}


def card_markup(card: Card, edges: Mapping[str, str], letters: Mapping[str, str]) -> str:
    halves = (edges[label] + _letter(letters.get(label)) for label in card.edges)
    sides = "".join(
        f'<g transform="rotate({90 * side}) translate(0 -100)">{half}</g>' for side, half in enumerate(halves)
    )
    return sides + _centre(card) + _CUTTING_LINE


def _letter(name: str | None) -> str:
    """It turns with its edge, so it does not say which way up the card goes."""
    return f'<text y="70" font-size="22" font-weight="700">{name}</text>' if name else ""


def _centre(card: Card) -> str:
    if not card.place:
        return "" if card.may_turn else f'<path d="{_ARROW}"/>'
    row, col = card.place
    arrow = "" if card.may_turn else f'<path d="{_ARROW}" transform="translate(0 -17) scale(.45)"/>'
    y = -3 if card.may_turn else 8
    return (
        f'{arrow}<g font-size="15" font-weight="700">'
        f'<text y="{y}">row {row}</text><text y="{y + 16}">col {col}</text></g>'
    )
