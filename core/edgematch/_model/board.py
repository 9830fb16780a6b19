"""A board with pieces on it, and how it is moved and shown.

face   a piece's front or its back, numbered in the order of the listing
tile   a face in one turn: `span * face + turns`. So the tiles of a piece start at `stride * piece`.
board  a tile for each cell
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from edgematch._model.geometry import Geometry, Move
from edgematch._model.rules import Rules

Board = Sequence[int]

# In place of a tile: the cell has no piece. `upright` changes only the low two bits, so it stays below 0.
EMPTY = -4


def moved(rules: Rules, board: Board, move: Move) -> list[int]:
    span, sides = rules.span, rules.geometry.sides
    tiles = map(board.__getitem__, move.source)
    return [
        tile & -span | (tile % span + turns) % sides for tile, turns in zip(tiles, move.turns, strict=True)
    ]


def has_upright_centre(rules: Rules) -> bool:
    geometry = rules.geometry
    is_odd_square = geometry.is_rectangle and geometry.cols**2 == geometry.size and geometry.cols % 2 == 1
    return is_odd_square and not (rules.fixed or rules.frame)


def upright(rules: Rules, board: Board) -> Board:
    """The board as it is shown: an odd square is turned so that its centre piece is not."""
    turns = -board[len(board) // 2] % 4
    if not (turns and has_upright_centre(rules)):
        return board
    return [board[cell] & -4 | (board[cell] + turns) & 3 for cell in rules.geometry.symmetries[turns].source]


@lru_cache(64)
def centre_of(geometry: Geometry) -> int:
    return min(range(geometry.size), key=lambda cell: sum(geometry.distances(cell).values()))


def from_centre(geometry: Geometry) -> list[int]:
    """Every cell, each beside an earlier one."""
    if geometry.is_rectangle:
        return [row * geometry.cols + col for row, col in spiral(len(geometry.rows), geometry.cols)]
    return list(geometry.distances(centre_of(geometry)))


def spiral(rows: int, cols: int) -> Iterator[tuple[int, int]]:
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
