"""A puzzle as one sheet of cards to print and cut out. Lengths here are millimetres.

Like a solution's picture, it has only presentation attributes, so it shows under a strict policy.
"""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from math import ceil
from typing import NamedTuple

from edgematch._model.puzzle import Puzzle
from edgematch._write.svg.card import CARD, card_markup, picture_letters, printed_edges
from edgematch._write.svg.deal import Card, deal
from edgematch._write.svg.edges import INK, SHAPE_COUNT, pictures_of
from edgematch._write.svg.lettering import FONTS, fitting_size, text_markup

# A4 is the narrower paper and Letter the shorter. This leaves half an inch all round on both.
_WIDTH, _HEIGHT = 184, 253
_LARGEST_CARD, _SMALLEST_TO_PLAY = 60, 25
# From one card to the next, in cards. The gap keeps a slip of the scissors out of the neighbour.
_PITCH = 1.025
_TITLE_HEIGHT, _KEY_HEIGHT, _RULE_HEIGHT = 10, 25, 4.5
# Bold letters are wider than `lettering` guesses.
_TITLE_WIDTH, _KEY_WIDTH = 150, 26
# Text is set in tenths of a millimetre, as browsers round the size of small letters before they scale them.
_TENTHS = 10


class Sheet(NamedTuple):
    svg: str
    note: str | None
    """A warning that the cards are too small to play with."""


def sheet_svg(name: str, puzzle: Puzzle) -> Sheet:
    """The title, the rules in words, a key to the pictures, and the cards as large as the rest allows."""
    rules = list(_rules(puzzle))
    key_top = _TITLE_HEIGHT + _RULE_HEIGHT * (len(rules) + 1)
    top = key_top + _KEY_HEIGHT
    size, columns = _largest_cards(len(puzzle.pieces), _HEIGHT - top - 1)
    cards, edges = deal(puzzle, columns), printed_edges(puzzle)
    height = ceil(top + size * _span(ceil(len(cards) / columns)) + 0.5)

    title = _text(name, _WIDTH / 2, 0, _TITLE_WIDTH, _TITLE_HEIGHT - 1, 6)
    lines = [f"Cut along the dashed lines. Printed at 100%, a card is {size} mm wide.", *rules]
    words = "".join(
        _text(line, _WIDTH / 2, _TITLE_HEIGHT + _RULE_HEIGHT * at, _WIDTH, _RULE_HEIGHT, 3.2)
        for at, line in enumerate(lines)
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}mm"'
        f' height="{height}mm" role="img" font-family="{FONTS}" text-anchor="middle" fill="{INK}">\n'
        f"<title>{escape(name)}</title>\n"
        f'<rect width="{_WIDTH}" height="{height}" fill="#fff"/>\n'
        f'<g font-weight="700">{title}</g>\n{words}\n'
        f'<g aria-label="Key" transform="translate(0 {key_top:g})">{"".join(_key(puzzle, edges))}</g>\n'
        f'<g aria-label="Cards" transform="translate(0 {top:g})">\n'
        f"{''.join(_laid_out(cards, edges, picture_letters(puzzle, cards), size, columns))}</g>\n</svg>\n"
    )
    note = f"{len(cards)} cards on one sheet are only {size} mm wide: print it enlarged to play with them"
    return Sheet(svg, note if size < _SMALLEST_TO_PLAY else None)


def _rules(puzzle: Puzzle) -> Iterator[str]:
    pictures = pictures_of(puzzle)
    goal = f"Lay the cards {puzzle.cols} across and {puzzle.rows} down, so that all touching edges fit."
    yield goal + (" Cards may be turned." if puzzle.rotate else " Every arrow points up.")
    ways = {2: "Eyes fit the mouth of the same shape and colour.", 1: "A shape without a face fits its like."}
    fitting = [way for halves, way in ways.items() if halves in map(len, pictures)]
    if len(pictures) > SHAPE_COUNT:
        fitting.append("The letters must be the same too.")
    if fitting:
        yield " ".join(fitting)
    if puzzle.fixed:
        has_arrow = puzzle.rotate and any(each.turns is not None for each in puzzle.fixed)
        place = "A card that names a row and a column goes there, counted from the top left."
        yield place + (" An arrow points up." if has_arrow else "")


def _span(cards: int) -> float:
    return (cards - 1) * _PITCH + 1


def _largest_cards(count: int, height: float) -> tuple[int, int]:
    """The width of a card, and the fewest columns that allow it. They need not be the board's."""

    def size(columns: int) -> int:
        across, down = (_WIDTH - 0.5) / _span(columns), height / _span(ceil(count / columns))
        return int(min(_LARGEST_CARD, across, down))

    columns = max(range(1, count + 1), key=size)
    return size(columns), columns


def _laid_out(
    cards: Sequence[Card], edges: Mapping[str, str], letters: Mapping[str, str], size: int, columns: int
) -> Iterator[str]:
    left = (_WIDTH - size * _span(columns)) / 2
    for at, card in enumerate(cards):
        y, x = (size * (_PITCH * place + 0.5) for place in divmod(at, columns))
        place = f"translate({left + x:g} {y:g}) scale({size / CARD:g})"
        yield f'<g transform="{place}">{card_markup(card, edges, letters)}</g>\n'


def _key(puzzle: Puzzle, edges: Mapping[str, str]) -> Iterator[str]:
    """The first pictures, whole and with their labels, and what the border and the wild label look like."""
    entries = [
        (f'<g transform="rotate(180)">{edges[picture[0]]}</g>{edges[picture[-1]]}', " + ".join(picture))
        for picture in pictures_of(puzzle)[:SHAPE_COUNT]
    ]
    shown = {label for piece in puzzle.pieces for label in piece.edges}
    for label, meaning in ((puzzle.border, "goes all round the outside"), (puzzle.wild, "fits any edge")):
        if label is not None and label in shown:
            entries.append((f'<g transform="scale(.7) translate(0 -12)">{edges[label]}</g>', meaning))
    width = min(_KEY_WIDTH, _WIDTH / len(entries))
    for at, (drawing, caption) in enumerate(entries):
        x = _WIDTH / 2 + width * (at - (len(entries) - 1) / 2)
        yield f'<g transform="translate({x:g} 8.5) scale(.125)">{drawing}</g>'
        yield _text(caption, x, 15.5, width - 1.5, 7, 2.8)


def _text(text: str, x: float, top: float, width: float, height: float, largest: float) -> str:
    """The text in a box that is centred on `x`."""
    x, top, width, height, largest = (_TENTHS * length for length in (x, top, width, height, largest))
    markup = text_markup(text, x, top + height / 2, width, fitting_size([text], width, height, largest))
    return f'<g transform="scale({1 / _TENTHS})">{markup}</g>'
