"""One card to cut out, drawn around (0, 0).

Its edges have the shapes and colours of the solution's picture, but larger. The solid half of a pair has eyes
and the hollow half a mouth, so only the right two make a face.
"""

from collections.abc import Iterable, Mapping
from itertools import count, product

from edgematch._model.puzzle import Puzzle
from edgematch._write.outlines import Polygon
from edgematch._write.svg.deal import Card
from edgematch._write.svg.edges import INK, SHAPE_COUNT, edge_drawings, pictures_of
from edgematch._write.svg.polygons import number, on_side, points

_SHAPE_SCALE = 1.5
_BAND_SCALE = 1.3
# The border's band runs from corner to corner of a side that is so long.
_BAND_LENGTH = 154
_EYES = "".join(
    f'<circle cx="{x}" cy="8.5" r="5.5" fill="#fff" stroke="{INK}"/><circle cx="{x}" cy="7.5" r="2.6"/>'
    for x in (-9, 9)
)
_MOUTH = '<path d="M-8 3.5H8Q7 11.5 0 11.5Q-7 11.5-8 3.5Z"/>'
_ARROW = "M0-24L17-2H7V22H-7V-2H-17Z"
_DASHED = 'fill="none" stroke="#555" stroke-width=".8" stroke-dasharray="5 3"'
# None of these is another one turned.
_LETTERS = "ABCDEFGHKLMPRSTXY"


def printed_edges(puzzle: Puzzle, polygon: Polygon) -> dict[str, str]:
    """Markup for each label, hanging from the line y = 0."""
    drawings = edge_drawings(puzzle)
    scales: dict[str, str] = {}
    band = f"{number(min(polygon.side_length, 260) / _BAND_LENGTH)} {_BAND_SCALE}"
    for picture in pictures_of(puzzle):
        scales |= dict.fromkeys(picture, str(_SHAPE_SCALE))
        if len(picture) == 2:
            drawings[picture[0]] += _EYES
            drawings[picture[1]] += _MOUTH
    return {
        label: f'<g transform="scale({scales.get(label, band)})">{drawing}</g>'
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
    shown = [*(label for card in cards for label in card.edges), *(puzzle.frame or ())]
    in_order = dict.fromkeys(picture_of[label] for label in shown if label in picture_of)
    names = ("".join(letters) for length in count(1) for letters in product(_LETTERS, repeat=length))
    return {label: name for picture, name in zip(in_order, names, strict=False) for label in picture}


def card_markup(
    polygon: Polygon,
    card: Card,
    edges: Mapping[str, str],
    letters: Mapping[str, str],
    slant: float = 0,
) -> str:
    halves = (half_markup(label, edges, letters) for label in card.edges)
    sides = "".join(on_side(polygon, side, half, 0) for side, half in enumerate(halves))
    centre = f'<g transform="rotate({number(slant)})">{_centre(card)}</g>' if slant else _centre(card)
    return f'{sides}{centre}<polygon points="{points(polygon)}" {_DASHED}/>'


def half_markup(label: str, edges: Mapping[str, str], letters: Mapping[str, str]) -> str:
    """A letter turns with its edge, so it does not say which way up the card goes."""
    name = letters.get(label)
    return edges[label] + (f'<text y="70" font-size="22" font-weight="700">{name}</text>' if name else "")


def _centre(card: Card) -> str:
    lines = [f"{word} {count}" for word, count in zip(("row", "col"), card.place, strict=False)]
    lines += [f"no. {card.couple}"] if card.couple else []
    arrow = "" if card.may_turn else f'<path d="{_ARROW}"/>'
    if arrow and lines:
        arrow = f'<path d="{_ARROW}" transform="translate(0 {-9 - 4 * len(lines)}) scale(.45)"/>'
    top = (24 if arrow else 13) - 8 * len(lines)
    texts = "".join(f'<text y="{top + 16 * at}">{line}</text>' for at, line in enumerate(lines))
    return arrow + (f'<g font-size="15" font-weight="700">{texts}</g>' if lines else "")
