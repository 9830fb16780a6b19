"""Judge text: the contest's layout, widened to fit other labels and ids."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from edgematch._formats.hints import shown_cells
from edgematch._puzzle import Piece, Puzzle, turned
from edgematch._solver.geometry import Board

_HIDDEN = Piece("?", ("?", "?", "?", "?"))
_CONTEST_WIDTHS = (2, 1)


def judge_text(name: str, puzzle: Puzzle, board: Board, hint: int | None = None) -> str:
    """One problem's answer. An empty board is "No Solution"."""
    return f"{name}:\n{board_text(puzzle, board, hint)}\n" if board else f"{name}:\nNo Solution\n\n"


def judge_chunks(
    name: str, puzzle: Puzzle, boards: Iterable[Board], hint: int | None = None
) -> Iterable[str]:
    """An answer under the problem's name for each board, or "No Solution" if there is none."""
    answered = False
    for board in boards:
        answered = True
        yield judge_text(name, puzzle, board, hint)
    if not answered:
        yield judge_text(name, puzzle, ())


def board_text(puzzle: Puzzle, board: Board, hint: int | None) -> str:
    pieces = puzzle.pieces
    needs = set(map(_widths, pieces))
    widths = max(label for label, _ in needs), max(piece_id for _, piece_id in needs)
    cells = [_cell(pieces[tile >> 2], tile & 3, widths) for tile in board]
    if hint is not None:
        shown = shown_cells(puzzle, hint)
        cells = [lines if cell in shown else _cell(_HIDDEN, 0, widths) for cell, lines in enumerate(cells)]
    rows = (cells[start : start + puzzle.cols] for start in range(0, len(cells), puzzle.cols))
    return "\n".join(["\n".join(map("".join, zip(*row, strict=True))) + "\n" for row in rows])


@lru_cache(maxsize=1 << 16)
def _cell(piece: Piece, turns: int, widths: tuple[int, int]) -> tuple[str, str, str]:
    label_width, id_width = widths
    top, right, bottom, left = turned(piece.edges, turns)
    middle = f"{_pad(left, label_width)} {_pad(piece.id, id_width)} {_pad(right, label_width)} "
    width = 2 * label_width + id_width + 3
    return _centre(top, width), middle, _centre(bottom, width)


@lru_cache(maxsize=1 << 16)
def _widths(piece: Piece) -> tuple[int, int]:
    label_width, id_width = _CONTEST_WIDTHS
    return max(label_width, *map(_columns, piece.edges)), max(id_width, _columns(piece.id))


def _pad(text: str, width: int) -> str:
    return text + " " * (width - _columns(text))


def _centre(text: str, width: int) -> str:
    return _pad(" " * ((width - _columns(text)) // 2) + text, width)


def _columns(text: str) -> int:
    """How wide a terminal draws the text."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(bool(unicodedata.combining(character)) for character in text)
