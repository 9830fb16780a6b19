"""The routes of a rectangle. Each closes 2×2 blocks early: few tiles fit two filled neighbours."""

from collections.abc import Callable, Iterator
from itertools import product

from edgematch._model.board import spiral

_Rank = Callable[[int, int], tuple[int, ...]]


def usual(rows: int, cols: int, bordered: bool) -> bytes:
    if not bordered:
        return bytes(row * cols + col for row, col in spiral(rows, cols))
    return bytes(sorted(range(rows * cols), key=lambda cell: cell % cols if cols > rows else 0))


def ending_crosswise(rows: int, cols: int) -> bytes:
    """Short lines, and the last few filled together, which leaves no long side for the last pieces to fit."""
    height, width, down, across = (rows, cols, cols, 1) if rows >= cols else (cols, rows, 1, cols)
    rank = _rows_then_columns(height - max(2, width // 2))
    cells = sorted(product(range(height), range(width)), key=lambda cell: rank(*cell))
    return bytes(row * down + col * across for row, col in cells)


def others(rows: int, cols: int, bordered: bool, turning: bool) -> Iterator[bytes]:
    """A board that turns looks the same from every corner, so its routes start at one."""
    for height, width, down, across in ((rows, cols, cols, 1), (cols, rows, 1, cols)):
        for shape in _shapes(height, width, bordered):
            for upwards, leftwards in [(False, False)] if turning else product((False, True), repeat=2):
                row_at = range(0, height * down, down)[:: -1 if upwards else 1]
                col_at = range(0, width * across, across)[:: -1 if leftwards else 1]
                yield bytes([row_at[row] + col_at[col] for row, col in shape])


def mirrored(route: bytes, cols: int) -> bytes:
    return bytes(cell - cell % cols + cols - 1 - cell % cols for cell in route)


def _shapes(rows: int, cols: int, bordered: bool) -> Iterator[list[tuple[int, int]]]:
    ranks = [_rows_then_columns(height) for height in range(rows, max(1, rows // 2 - 1), -1)]
    ranks += [_rows_then_corners(height) for height in range(1, rows - 1)]
    ranks += [_square_then_rows(side) for side in range(max(3, min(rows, cols) - 3), min(rows, cols) + 1)]
    if bordered:
        ranks.append(_inwards(rows, cols))
    else:
        yield list(spiral(rows, cols))
    for rank in ranks:
        yield sorted(product(range(rows), range(cols)), key=lambda cell: rank(*cell))


def _rows_then_columns(height: int) -> _Rank:
    return lambda row, col: (0, row, col) if row < height else (1, col, row)


def _rows_then_corners(height: int) -> _Rank:
    """After `height` rows, a column and a row by turns."""

    def rank(row: int, col: int) -> tuple[int, ...]:
        if row < height:
            return 0, row, col
        return (1, col, 0, row) if col <= row - height else (1, row - height, 1, col)

    return rank


def _square_then_rows(side: int) -> _Rank:
    """A square that grows from the corner, then the columns beside it, then the rows below."""

    def rank(row: int, col: int) -> tuple[int, ...]:
        if row >= side:
            return 1, row, col
        return (0, col, 0, row) if col > row else (0, row, 1, col)

    return rank


def _inwards(rows: int, cols: int) -> _Rank:
    """Clockwise round the rim, and so on inwards."""

    def rank(row: int, col: int) -> tuple[int, ...]:
        depths = (row, cols - 1 - col, rows - 1 - row, col)
        side = depths.index(min(depths))
        return min(depths), side, (col, row, -col, -row)[side]

    return rank
