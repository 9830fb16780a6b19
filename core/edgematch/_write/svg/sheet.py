"""A puzzle as one sheet of cards to print and cut out. Lengths here are millimetres.

Like a solution's picture, it has only presentation attributes, so it shows under a strict policy.
"""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import starmap
from math import ceil
from typing import NamedTuple

from edgematch._model.board import Board, upright
from edgematch._model.listing import labels_of
from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.result import placements_of
from edgematch._model.rules import Rules
from edgematch._write.outlines import Polygon, bounds, outline_of, upright_polygon
from edgematch._write.svg.card import card_markup, half_markup, picture_letters
from edgematch._write.svg.deal import Card, deal
from edgematch._write.svg.designs import Art, Design, art_design, shapes_design, text_design
from edgematch._write.svg.edges import INK, SHAPE_COUNT, pictures_of
from edgematch._write.svg.lettering import FONTS, fitting_size, text_markup
from edgematch._write.svg.polygons import in_cell, margin_of, number, on_side, points, surroundings

# A4 is the narrower paper and Letter the shorter. This leaves half an inch all round on both.
_WIDTH, _HEIGHT = 184, 253
_LARGEST_CARD, _LARGEST_OWN_CARD, _SMALLEST_TO_PLAY, _SMALLEST_TO_READ = 60, 90, 25, 2
# Between two cards, in the units of their drawings. It keeps a slip of the scissors out of the neighbour.
_GAP = 5
_BOARD_HEIGHT, _FRAMED_HEIGHT = 32, 62
_TITLE_HEIGHT, _KEY_HEIGHT, _RULE_HEIGHT = 10, 25, 4.5
# Bold letters are wider than `lettering` guesses.
_TITLE_WIDTH, _KEY_WIDTH = 150, 26
# Text is set in tenths of a millimetre, as browsers round the size of small letters before they scale them.
_TENTHS = 10


class Sheet(NamedTuple):
    svg: str
    note: str | None
    """A warning that the cards are too small to play with, or their words to read."""


def sheet_svg(
    name: str, puzzle: Puzzle, *, text: bool = False, art: Sequence[Art] = (), answer: Board | None = None
) -> Sheet:
    """The title, the rules in words, and the cards as large as the rest allows; or the same cards, solved."""
    game = pack(puzzle)[0]
    polygon = upright_polygon(game.geometry.sides)
    design = (
        art_design(puzzle, polygon, art) if art else (text_design if text else shapes_design)(puzzle, polygon)
    )
    rules = [*_rules(puzzle, design.fitting)]
    key_top = _TITLE_HEIGHT + _RULE_HEIGHT * (len(rules) + 1)
    board_top = key_top + (_KEY_HEIGHT if design.has_key else 3)
    board_height = _FRAMED_HEIGHT if game.frame else 0 if game.geometry.is_rectangle else _BOARD_HEIGHT
    top, largest = board_top + board_height, _LARGEST_CARD if design.has_key else _LARGEST_OWN_CARD
    size, columns, places = _largest_cards(
        polygon, len(puzzle.pieces) * game.faces, _HEIGHT - top - 1, largest
    )
    cards = deal(puzzle, columns)
    letters = picture_letters(puzzle, cards) if design.has_key else {}
    if answer is not None:
        return Sheet(_answer(f"{name}: the answer", puzzle, answer, design, letters), None)

    left, above, across, down = bounds(places)
    scale = size / bounds([polygon])[2]
    board = _board(game, design.edges, letters, board_top, board_height - 3) if board_height else ""
    shift = f"translate({number(-left - across / 2)} {number(-above)})"
    place = f"translate({_WIDTH / 2:g} {top:g}) scale({scale:g}) {shift}"
    drawn = "".join(
        in_cell(each, card_markup(each, card, design.edges, letters, _slant(game, card, each)))
        for each, card in zip(places, cards, strict=True)
    )
    lines = [f"Cut along the dashed lines. Printed at 100%, a card is {size} mm wide.", *rules]
    words = "".join(
        _text(line, _WIDTH / 2, _TITLE_HEIGHT + _RULE_HEIGHT * at, _WIDTH, _RULE_HEIGHT, 3.2)
        for at, line in enumerate(lines)
    )
    key = "".join(_key(puzzle, design.edges)) if design.has_key else ""
    key = key and f'<g aria-label="Key" transform="translate(0 {key_top:g})">{key}</g>\n'
    content = f'{words}\n{key}{board}<g aria-label="Cards" transform="{place}">\n{drawn}</g>\n'
    note = None
    if size < _SMALLEST_TO_PLAY:
        note = f"{len(cards)} cards on one sheet are only {size} mm wide: print it enlarged to play with them"
    elif design.smallest_text and scale * design.smallest_text < _SMALLEST_TO_READ:
        high = f"{scale * design.smallest_text:.1f} mm high"
        note = f"the longest words are only {high}: shorten them, or print it enlarged"
    return Sheet(_page(name, ceil(top + scale * down + 0.5), design.defs, content), note)


def _page(name: str, height: int, defs: str, content: str) -> str:
    title = _text(name, _WIDTH / 2, 0, _TITLE_WIDTH, _TITLE_HEIGHT - 1, 6)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}mm"'
        f' height="{height}mm" role="img" font-family="{FONTS}" text-anchor="middle" fill="{INK}">\n'
        f"<title>{escape(name)}</title>\n{defs and f'<defs>{defs}</defs>'}"
        f'<rect width="{_WIDTH}" height="{height}" fill="#fff"/>\n'
        f'<g font-weight="700">{title}</g>\n{content}</svg>\n'
    )


def _answer(name: str, puzzle: Puzzle, board: Board, design: Design, letters: Mapping[str, str]) -> str:
    rules, top = pack(puzzle)[0], _TITLE_HEIGHT + 3
    outline, margin = outline_of(rules.geometry), margin_of(rules) + 2
    width, height = outline.width + 2 * margin, outline.height + 2 * margin
    scale = min(
        _WIDTH / width, (_HEIGHT - top - 1) / height, _LARGEST_OWN_CARD / bounds(outline.cells[:1])[2]
    )
    laid = filter(None, placements_of(puzzle, upright(rules, board)))
    cells = (
        (each, card_markup(each, Card(placement.edges, True, ()), design.edges, letters))
        for each, placement in zip(outline.cells, laid, strict=True)
    )

    def frame_side(polygon: Polygon, side: int, label: str) -> str:
        return on_side(polygon, side, half_markup(label, design.edges, letters), 0)

    drawn = "".join(starmap(in_cell, (*cells, *surroundings(rules, frame_side, INK))))
    place = (
        f"translate({_WIDTH / 2:g} {top}) scale({scale:g}) translate({number(-outline.width / 2)} {margin})"
    )
    content = f'<g aria-label="Cards" transform="{place}">\n{drawn}</g>\n'
    return _page(name, ceil(top + scale * height + 0.5), design.defs, content)


def _rules(puzzle: Puzzle, fitting: str) -> Iterator[str]:
    how = "as in the plan" if puzzle.board else f"{puzzle.cols} across and {puzzle.rows} down"
    goal = f"Lay the cards {how}, so that all touching edges fit."
    yield goal + (" Cards may be turned." if puzzle.rotate else " Every arrow points up.")
    more = {
        "Glue the two cards of each number back to back.": puzzle.backs,
        "Some cards are left over.": len(puzzle.pieces) > pack(puzzle)[0].size,
        "The outer edges must fit the frame.": puzzle.frame,
        "In the plan, edges with the same letter join.": outline_of(pack(puzzle)[0].geometry).cuts,
    }
    if any(more.values()):
        yield " ".join(sentence for sentence, applies in more.items() if applies)
    if fitting:
        yield fitting
    if puzzle.fixed:
        has_arrow = puzzle.rotate and any(each.turns is not None for each in puzzle.fixed)
        place = "A card that names a row and a column goes there, counted from the top left."
        yield place + (" An arrow points up." if has_arrow else "")


def _largest_cards(
    polygon: Polygon, count: int, height: float, largest: int
) -> tuple[int, int, list[Polygon]]:
    """The width of a card, the fewest columns that allow it, and where each card lies."""
    _, _, wide, high = bounds([polygon])

    def place(row: int, col: int) -> Polygon:
        if polygon.sides != 3:
            return polygon._replace(x=col * (wide + _GAP), y=row * (high + _GAP))
        # Triangles point up and down by turns.
        lift, turn = (polygon.apothem, 60) if col % 2 else (0, 0)
        return Polygon(3, col * (wide / 2 + _GAP), row * (high + _GAP) - lift, polygon.angle + turn)

    def size(columns: int) -> int:
        _, _, across, down = bounds([place(0, 0), place(ceil(count / columns) - 1, columns - 1)])
        return int(min(largest, wide * (_WIDTH - 0.5) / across, wide * height / down))

    columns = max(range(1, count + 1), key=size)
    return size(columns), columns, [place(*divmod(at, columns)) for at in range(count)]


def _slant(rules: Rules, card: Card, polygon: Polygon) -> float:
    """How far the arrow of a fixed card is turned, so that it points up once the card lies in its cell."""
    if not card.place or card.may_turn:
        return 0
    row, col = card.place
    return polygon.angle - outline_of(rules.geometry).cells[rules.geometry.places.index((row, col))].angle


def _board(
    rules: Rules, edges: Mapping[str, str], letters: Mapping[str, str], top: float, height: float
) -> str:
    """A small plan of the empty board."""
    outline, margin = outline_of(rules.geometry), margin_of(rules) + 40
    scale = min(height / (outline.height + 2 * margin), _WIDTH / (outline.width + 2 * margin))
    line = f'fill="none" stroke="#555" stroke-width="{number(0.25 / scale)}"'
    cells = (in_cell(each, f'<polygon points="{points(each)}" {line}/>') for each in outline.cells)

    def frame_side(polygon: Polygon, side: int, label: str) -> str:
        return on_side(
            polygon, side, f'<g transform="scale(1.4)">{half_markup(label, edges, letters)}</g>', 0
        )

    place = (
        f"translate({_WIDTH / 2:g} {top:g}) scale({scale:g}) translate({number(-outline.width / 2)} {margin})"
    )
    drawing = "".join((*cells, *starmap(in_cell, surroundings(rules, frame_side, INK, min(2.6 / scale, 70)))))
    return f'<g aria-label="Plan" transform="{place}">\n{drawing}</g>\n'


def _key(puzzle: Puzzle, edges: Mapping[str, str]) -> Iterator[str]:
    """The first pictures, whole and with their labels, and what the border and the wild label look like."""
    entries = [
        (f'<g transform="rotate(180)">{edges[picture[0]]}</g>{edges[picture[-1]]}', " + ".join(picture))
        for picture in pictures_of(puzzle)[:SHAPE_COUNT]
    ]
    shown = set(labels_of(pack(puzzle)[1]))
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
