"""A solution as a picture to lay real pieces by.

There are no styles, scripts or references, only presentation attributes, so it shows the same in a file, in
a page with a strict Content-Security-Policy, and beside other pictures. A piece is drawn around (0, 0).
"""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from edgematch._model.board import Board, upright
from edgematch._model.puzzle import SIDE_NAMES, Piece, Puzzle, pack, turned
from edgematch._write.hints import hidden_cells
from edgematch._write.svg.edges import INK, PAPER, edge_drawings
from edgematch._write.svg.lettering import FONTS, ems, fitting_size, text_markup

_CELL = 200
_MARGIN = 14
_TABLE = "#2b303c"
_FAINT = "#b9bfcc"
_SQUARE = 'x="-99" y="-99" width="198" height="198" rx="9"'

_LABEL_DISTANCE = 51
_LABEL_BOX = (84, 27)
_UPRIGHT_WIDTH = 30
_ID_BOX = (42, 26)
_SMALLEST_PIXELS = 10

_KEY = "The pointer marks the top of each piece as it was given. Turns are clockwise."
_FIXED_KEY = "A piece with a pin in each corner was fixed in its cell."
_PINS = "".join(f'<circle cx="{x}" cy="{y}" r="8"/>' for x in (-82, 82) for y in (-82, 82))
_HIDDEN = (
    f'<rect {_SQUARE} fill="#394050" stroke="{_TABLE}" stroke-width="3"/>'
    '<text y="15" font-size="42" fill="#7d869a">?</text>'
)

BLANK_PIECE = f'<rect {_SQUARE} fill="{PAPER}"/>'


class _Style(NamedTuple):
    """What all the pieces of a puzzle share."""

    drawings: dict[str, str]
    label_size: float
    id_size: float
    upright: bool
    """Whether the left and right labels are short enough to stand upright."""


def svg_text(name: str, puzzle: Puzzle, board: Board, hint: int | None = None) -> str:
    """One solution. With a hint, the markup says nothing of the cells that it hides."""
    rules, _ = pack(puzzle)
    return picture(name, puzzle, upright(rules, board), dict.fromkeys(hidden_cells(rules, hint), _HIDDEN))


def picture(
    name: str,
    puzzle: Puzzle,
    board: Board,
    stand_ins: Mapping[int, str],
    marks: str = "",
    notes: Sequence[str] = (),
) -> str:
    """Some cells show `stand_ins` for their pieces. `marks` lie over the board, and `notes` open its key."""
    rules, _ = pack(puzzle)
    fixed, style = set(map(rules.cell_of, rules.fixed)), _style(puzzle)
    cells = []
    for cell, tile in enumerate(board):
        content = stand_ins.get(cell) or _piece(puzzle.pieces[tile // 4], tile % 4, cell in fixed, style)
        cells.append(in_cell(*divmod(cell, puzzle.cols), content))

    width, bottom = (2 * _MARGIN + _CELL * length for length in (puzzle.cols, puzzle.rows))
    key_height = 22 if puzzle.cols > 2 else 44
    height, key = bottom, ""
    for sentence in (*notes, _KEY, _FIXED_KEY) if fixed else (*notes, _KEY):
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
        f'{"".join(cells)}{marks}<g fill="{_FAINT}">{key}</g>\n</svg>\n'
    )


def in_cell(row: int, col: int, drawing: str) -> str:
    x, y = (_MARGIN + _CELL * place + _CELL // 2 for place in (col, row))
    return f'<g transform="translate({x} {y})">{drawing}</g>\n'


def on_side(side: int, drawing: str) -> str:
    return f'<g transform="rotate({90 * side}) translate(0 -99)">{drawing}</g>'


def _style(puzzle: Puzzle) -> _Style:
    labels = {label for piece in puzzle.pieces for label in piece.edges}
    widest = max(map(ems, labels))
    upright = widest <= 2
    largest = _UPRIGHT_WIDTH // max(widest, 1.5) if upright else 19
    label_size = fitting_size(labels, *_LABEL_BOX, largest=largest)
    id_size = fitting_size((piece.id for piece in puzzle.pieces), *_ID_BOX, largest=23)
    return _Style(edge_drawings(puzzle), label_size, id_size, upright)


def _piece(piece: Piece, turns: int, fixed: bool, style: _Style) -> str:
    edges = turned(piece.edges, turns)
    sides = ", ".join(f"{side} {label}" for side, label in zip(SIDE_NAMES, edges, strict=True))
    title = f"Piece {piece.id}, {'fixed, ' if fixed else ''}turned {90 * turns}°: {sides}"
    return "".join(
        (
            f"<title>{escape(title)}</title>",
            BLANK_PIECE,
            _PINS if fixed else "",
            *(on_side(side, style.drawings[label]) for side, label in enumerate(edges)),
            *(_label(side, label, style) for side, label in enumerate(edges)),
            _badge(piece.id, turns, style),
        )
    )


def _label(side: int, label: str, style: _Style) -> str:
    across, down = ((0, -1), (1, 0), (0, 1), (-1, 0))[side]
    place = f"translate({across * _LABEL_DISTANCE} {down * _LABEL_DISTANCE})"
    if across and not style.upright:
        place += f" rotate({90 * across})"
    return f'<g transform="{place}">{text_markup(label, 0, 0, _LABEL_BOX[0], style.label_size)}</g>'


def _badge(piece_id: str, turns: int, style: _Style) -> str:
    """The id and the turn, in a disc that points to where the piece's top has gone."""
    return (
        '<circle r="27" fill="#ece7da"/>'
        f'<path d="M-8-25.5L0-37L8-25.5Q0-28-8-25.5Z" transform="rotate({90 * turns})"/>'
        f'<g font-weight="700">{text_markup(piece_id, 0, -6, _ID_BOX[0], style.id_size)}</g>'
        f'<text x="1" y="19" font-size="12">{90 * turns}°</text>'
    )
