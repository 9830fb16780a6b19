"""A board with pieces on it, and how it is turned and shown.

tile   4 * piece + turns, where piece is a position in `Puzzle.pieces`
board  a tile for each cell
"""

from collections.abc import Iterator, Sequence

from edgematch._model.geometry import Move
from edgematch._model.rules import Rules

Board = Sequence[int]


def moved(board: Board, move: Move) -> list[int]:
    return [board[cell] & -4 | (board[cell] + turns) & 3 for cell, turns in zip(*move, strict=True)]


def has_upright_centre(rules: Rules) -> bool:
    return rules.rows == rules.cols and rules.rows % 2 == 1 and not rules.fixed


def upright(rules: Rules, board: Board) -> Board:
    """The board as it is shown: an odd square is turned so that its centre piece is not."""
    turns = -board[len(board) // 2] % 4 if has_upright_centre(rules) else 0
    return moved(board, rules.geometry.symmetries[turns]) if turns else board


def from_centre(rows: int, cols: int) -> Iterator[tuple[int, int]]:
    """The centre, then a strip above it, to the right, below and to the left, round and round."""
    top = bottom = rows // 2
    left = right = (cols - 1) // 2
    yield top, left
    while (bottom - top + 1) * (right - left + 1) < rows * cols:
        if top > 0:
            top -= 1
            yield from ((top, col) for col in range(left, right + 1))
        if right < cols - 1:
            right += 1
            yield from ((row, right) for row in range(bottom, top - 1, -1))
        if bottom < rows - 1:
            bottom += 1
            yield from ((bottom, col) for col in range(left, right + 1))
        if left > 0:
            left -= 1
            yield from ((row, left) for row in range(top, bottom + 1))
