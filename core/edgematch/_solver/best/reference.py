"""Plain Python: a first board, and the branch and bound that improves on it where nothing is compiled."""

from collections.abc import Iterator, Mapping

from edgematch._model.board import EMPTY, Board
from edgematch._solver.best.reserves import not_needed
from edgematch._solver.best.standing import Standing
from edgematch._solver.best.tables import Tables
from edgematch._solver.plan import all_tiles, tiles_in

# Unlike the compiled proof, this search never beats the ordinary solver, even on a small board.
QUICKLY_PROVED = 0


def greedy(tables: Tables, laid: Mapping[int, int]) -> Board:
    """A first board: around the tiles that are laid already, each cell takes what fits best."""
    board = [laid.get(cell, EMPTY) for cell in range(tables.geometry.size)]
    unused = tables.every_tile - sum(all_tiles(tile, tables.stride) for tile in laid.values())
    for cell in sorted(set(range(len(board))).difference(laid)):
        _, board[cell] = next(_choices(tables, board, cell, tables.allowed[cell] & unused))
        if board[cell] != EMPTY:
            unused &= ~all_tiles(board[cell], tables.stride)
    return board


def improve(standing: Standing, _threads: int = 1, _seed: int = 0, /) -> None:
    """Given the time, it tries every board that could be better, in one order and on one thread."""
    tables, stride = standing.tables, standing.tables.stride
    # With the fixed pieces laid first, every other cell can take a piece or stay empty.
    cells = sorted(range(len(tables.allowed)), key=lambda cell: cell not in tables.fixed)
    board = [EMPTY] * len(cells)
    stopped = False

    def fill(depth: int, unused: int, faults: int) -> None:
        nonlocal stopped
        if depth == len(cells):
            standing.offer(list(board))
            return
        cell = cells[depth]
        tiles = tables.allowed[cell] & not_needed(tables, standing.reserves, unused, cells[depth + 1 :])
        for more, tile in _choices(tables, board, cell, tiles):
            stopped = stopped or standing.is_over()
            if stopped or faults + more >= standing.faults:
                break
            board[cell] = tile
            if tile == EMPTY:
                fill(depth + 1, unused, faults + more)
            elif (twin := tables.twin_before[tile // stride]) < 0 or not unused >> stride * twin & 1:
                fill(depth + 1, unused & ~all_tiles(tile, stride), faults + more)
        board[cell] = EMPTY

    fill(0, tables.every_tile, 0)
    if not stopped:
        standing.floor = standing.faults


def _choices(tables: Tables, board: Board, cell: int, tiles: int) -> Iterator[tuple[int, int]]:
    """What the cell may hold, after the faults that it would add, fewest first."""
    by_misfits = [tiles]
    for side, other in enumerate(tables.geometry.across[cell]):
        # A seam that joins the cell to itself is one fault, not two.
        if other and (other.cell != cell or other.side > side):
            fitting = tables.fitting(board, cell, side)
            pairs = zip([*by_misfits, 0], [0, *by_misfits], strict=True)
            by_misfits = [same & fitting | fewer & ~fitting for same, fewer in pairs]
    if tables.goal == "edges":
        yield from ((misfits, tile) for misfits, each in enumerate(by_misfits) for tile in tiles_in(each))
    else:
        yield from ((0, tile) for tile in tiles_in(by_misfits[0]))
        if cell not in tables.fixed:
            yield 1, EMPTY
