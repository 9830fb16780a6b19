"""Judge text: an answer under its problem's name."""

from edgematch._model.board import Board, upright
from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.rules import Rules
from edgematch._write.hints import hidden_cells
from edgematch._write.layout import HIDDEN, cell_lines, layout

try:
    from edgematch._write.ascii_layout import ascii_layout
except ImportError:
    ascii_layout = layout


def judge_text(name: str, puzzle: Puzzle, board: Board, hint: int | None = None) -> str:
    """An empty board is "No Solution"."""
    return packed_judge_text(name, *pack(puzzle), board, hint)


def packed_judge_text(name: str, rules: Rules, listing: str, board: Board, hint: int | None) -> str:
    if not board:
        return f"{name}:\nNo Solution\n\n"
    board = upright(rules, board)
    if hint is not None:
        hidden = hidden_cells(rules, hint)
        board = [HIDDEN if cell in hidden else tile for cell, tile in enumerate(board)]
    return f"{name}:\n{board_text(rules, listing, board)}\n"


def board_text(rules: Rules, listing: str, board: Board) -> str:
    if not (cols := rules.geometry.cols):
        return cell_lines(rules, listing, board)
    is_plain = listing.isascii() and rules.faces == 1 and not rules.spare
    return (ascii_layout if is_plain else layout)(listing, cols, board)
