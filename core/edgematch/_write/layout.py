"""A board as text. Rows of squares are in the contest's layout, widened to fit other labels and ids.

   CL
PR 6 BR     Each piece takes three lines, and an empty line comes between rows of pieces.
   PL

Any other board has a line for each cell, with its row and place, the id, and the labels clockwise.

2:1 6 CL BR PL
"""

from edgematch._model.board import EMPTY, Board
from edgematch._model.listing import faces_of, turned
from edgematch._model.rules import Rules

# In place of a tile: the cell shows question marks.
HIDDEN = -1
_NO_PIECE = {HIDDEN: "?", EMPTY: "."}


def layout(listing: str, cols: int, board: Board) -> str:
    pieces = faces_of(listing, 4)
    label_width = max(2, *(columns(label) for piece in pieces for label in piece.edges))
    id_width = max(1, *(columns(piece.id) for piece in pieces))
    cell_width = 2 * label_width + id_width + 3

    def centred(label: str) -> str:
        indent = (cell_width - label_width) // 2 + (label_width - columns(label)) // 2
        return " " * indent + _padded(label, cell_width - indent)

    def lines_of(tile: int) -> tuple[str, str, str]:
        piece_id, edges = (_NO_PIECE[tile], (_NO_PIECE[tile],) * 4) if tile < 0 else pieces[tile // 4]
        top, right, bottom, left = turned(edges, tile % 4)
        middle = f"{_padded(left, label_width)} {_padded(piece_id, id_width)} {_padded(right, label_width)} "
        return centred(top), middle, centred(bottom)

    rows = (map(lines_of, board[start : start + cols]) for start in range(0, len(board), cols))
    return "\n".join("".join("".join(line) + "\n" for line in zip(*row, strict=True)) for row in rows)


def cell_lines(rules: Rules, listing: str, board: Board) -> str:
    sides, span = rules.geometry.sides, rules.span
    faces, lines = faces_of(listing, sides), []
    for (row, col), tile in zip(rules.geometry.places, board, strict=True):
        piece_id, edges = (_NO_PIECE[tile], (_NO_PIECE[tile],) * sides) if tile < 0 else faces[tile // span]
        lines.append([f"{row}:{col}", piece_id, *turned(edges, tile % span)])
    widths = [max(map(columns, column)) for column in zip(*lines, strict=True)]
    return "".join(" ".join([*map(_padded, line[:-1], widths), line[-1]]) + "\n" for line in lines)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def columns(text: str) -> int:
    """How wide a terminal draws the text."""
    if text.isascii():
        return len(text)
    # Imported here, because its tables are large and most labels are ASCII.
    from wcwidth import wcswidth

    return wcswidth(text)
