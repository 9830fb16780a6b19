"""A solution as a picture to lay real pieces by.

There are no styles, scripts or references, only presentation attributes, so it shows the same in a file, in
a page with a strict Content-Security-Policy, and beside other pictures. A piece is drawn around (0, 0).
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from html import escape
from math import ceil
from typing import NamedTuple

from edgematch._model.board import Board, upright
from edgematch._model.listing import ids_of, labels_of
from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.result import Placement, placements_of
from edgematch._model.sides import side_name
from edgematch._write.hints import hidden_cells
from edgematch._write.outlines import Polygon, outline_of
from edgematch._write.svg.edges import INK, PAPER, edge_drawings
from edgematch._write.svg.lettering import FONTS, ems, fitting_size, text_markup
from edgematch._write.svg.polygons import (
    FRAME_DEPTH,
    blank,
    in_cell,
    legible,
    margin_of,
    number,
    on_side,
    surroundings,
)

_MARGIN = 14
_TABLE = "#2b303c"
_FAINT = "#b9bfcc"

_LABEL_DEPTH = 49
_LABEL_BOX = (84, 27)
_UPRIGHT_WIDTH = 30
_ID_BOX = (42, 26)
_SMALLEST_PIXELS = 10

_KEY = "The pointer marks the {} of each piece as it was given. Turns are clockwise."
_FIXED_KEY = "A piece with a pin in each corner was fixed in its cell."
_BACK_KEY = "A piece with a dark disc shows its back."
_CUT_KEY = "Edges with the same small letter join."


class _Style(NamedTuple):
    """What all the pieces of a puzzle share."""

    drawings: dict[str, str]
    label_size: float
    id_size: float
    upright: bool
    """Whether the labels are short enough to stand upright on every side."""


def svg_text(name: str, puzzle: Puzzle, board: Board, hint: int | None = None) -> str:
    """One solution. With a hint, the markup says nothing of the cells that it hides."""
    rules, _ = pack(puzzle)
    return picture(name, puzzle, upright(rules, board), dict.fromkeys(hidden_cells(rules, hint), _hidden))


def picture(
    name: str,
    puzzle: Puzzle,
    board: Board,
    stand_ins: Mapping[int, Callable[[Polygon], str]],
    marks: Sequence[tuple[Polygon, str]] = (),
    notes: Sequence[str] = (),
) -> str:
    """Some cells show `stand_ins` for their pieces. `marks` lie over the board, and `notes` open its key."""
    rules, _ = pack(puzzle)
    fixed, style, outline = set(map(rules.cell_of, rules.fixed)), _style(puzzle), outline_of(rules.geometry)
    parts = list(surroundings(rules, partial(_frame_side, style), _FAINT))
    for cell, (polygon, laid) in enumerate(zip(outline.cells, placements_of(puzzle, board), strict=True)):
        if laid and cell not in stand_ins:
            parts.append((polygon, _piece(polygon, laid, cell in fixed, style)))
        else:
            parts.append((polygon, stand_ins[cell](polygon)))

    margin = _MARGIN + margin_of(rules)
    width, height = ceil(outline.width + 2 * margin), ceil(outline.height + 2 * margin)
    key_height, key = 22 if width > 500 else 44, ""
    sentences = [*notes, _KEY.format("top" if rules.geometry.cols else "first side")]
    sentences += (
        [_FIXED_KEY] * bool(fixed) + [_BACK_KEY] * (rules.faces - 1) + [_CUT_KEY] * bool(outline.cuts)
    )
    for sentence in sentences:
        key += text_markup(sentence, width / 2, height + (key_height - _MARGIN) / 2, width - 2 * _MARGIN, 12)
        height += key_height
    # Long labels are set small, so the picture asks for more room.
    scale = max(1, _SMALLEST_PIXELS / min(style.label_size, style.id_size))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
        f' width="{width * scale:.0f}" height="{height * scale:.0f}" role="img"'
        f' font-family="{FONTS}" text-anchor="middle" fill="{INK}">\n'
        f"<title>{escape(name)}</title>\n"
        f'<rect width="{width}" height="{height}" rx="20" fill="{_TABLE}"/>\n'
        f"{''.join(in_cell(polygon, drawing, margin) for polygon, drawing in (*parts, *marks))}"
        f'<g fill="{_FAINT}">{key}</g>\n</svg>\n'
    )


def _hidden(polygon: Polygon) -> str:
    return blank(polygon, "#394050") + '<text y="15" font-size="42" fill="#7d869a">?</text>'


def _style(puzzle: Puzzle) -> _Style:
    rules, listing = pack(puzzle)
    labels = {*labels_of(listing), *rules.frame}
    widest = max(map(ems, labels))
    upright = widest <= 2
    largest = _UPRIGHT_WIDTH // max(widest, 1.5) if upright else 19
    label_size = fitting_size(labels, *_LABEL_BOX, largest=largest)
    id_size = fitting_size(ids_of(listing), *_ID_BOX, largest=23)
    return _Style(edge_drawings(puzzle), label_size, id_size, upright)


def _piece(polygon: Polygon, laid: Placement, fixed: bool, style: _Style) -> str:
    sides = ", ".join(f"{side_name(side, polygon.sides)} {label}" for side, label in enumerate(laid.edges))
    degrees = 360 * laid.turns // polygon.sides
    title = f"Piece {laid.piece}, {'fixed, ' * fixed}{'its back, ' * laid.back}turned {degrees}°: {sides}"
    pins = polygon._replace(x=0, y=0).corners(18) if fixed else ()
    return "".join(
        (
            f"<title>{escape(title)}</title>",
            blank(polygon, PAPER),
            *(f'<circle cx="{number(x)}" cy="{number(y)}" r="8"/>' for x, y in pins),
            *(on_side(polygon, side, style.drawings[label]) for side, label in enumerate(laid.edges)),
            *(_label(polygon, side, label, style) for side, label in enumerate(laid.edges)),
            _badge(laid, polygon.facing(laid.turns), degrees, style),
        )
    )


def _frame_side(style: _Style, polygon: Polygon, side: int, label: str) -> str:
    strip = (
        f'<rect x="-45" width="90" height="{FRAME_DEPTH - 1}" rx="6" fill="#d9d2bf"/>{style.drawings[label]}'
    )
    title = f"<title>{escape(f'The frame: {label}')}</title>"
    return title + on_side(polygon, side, strip) + _label(polygon, side, label, style)


def _label(polygon: Polygon, side: int, label: str, style: _Style) -> str:
    text = text_markup(label, 0, 0, _LABEL_BOX[0], style.label_size)
    return legible(polygon, side, _LABEL_DEPTH, text, along=not style.upright)


def _badge(laid: Placement, direction: float, degrees: int, style: _Style) -> str:
    """The id and the turn, in a disc that points to where the piece's first side has gone."""
    disc, ink = (INK, PAPER) if laid.back else ("#ece7da", INK)
    return (
        f'<circle r="27" fill="{disc}"/>'
        f'<path d="M-8-25.5L0-37L8-25.5Q0-28-8-25.5Z" transform="rotate({number(direction)})"/>'
        f'<g font-weight="700" fill="{ink}">{text_markup(laid.piece, 0, -6, _ID_BOX[0], style.id_size)}</g>'
        f'<text x="1" y="19" font-size="12" fill="{ink}">{degrees}°</text>'
    )
