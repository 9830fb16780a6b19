"""Plain Python: a first board, and the branch and bound that improves on it where nothing is compiled."""

from collections.abc import Iterator

from edgematch._model.best import EMPTY
from edgematch._model.board import Board
from edgematch._solver.best.reserves import Reserve, not_needed
from edgematch._solver.best.standing import Standing
from edgematch._solver.best.tables import Tables
from edgematch._solver.plan import tiles_in, tiles_of

# On however few cells, the ordinary solver is the quicker way to a solution.
QUICKLY_PROVED = 0


def greedy(tables: Tables, reserves: list[Reserve], fixed: Board) -> Board:
    """A first board: around the fixed pieces, each cell takes what fits best."""
    board = list(fixed)
    cells = [cell for cell in range(len(board)) if cell not in tables.fixed]
    unused = (1 << 4 * len(board)) - 1
    for at, cell in enumerate(cells, 1):
        tiles = tables.allowed[cell] & not_needed(reserves, unused, cells[at:])
        _, board[cell] = next(_choices(tables, board, cell, tiles))
        if board[cell] != EMPTY:
            unused &= ~tiles_of(board[cell] // 4)
    return board


def improve(standing: Standing) -> None:
    """Given the time, it tries every board that could be better."""
    tables = standing.tables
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
        tiles = tables.allowed[cell] & not_needed(standing.reserves, unused, cells[depth + 1 :])
        for more, tile in _choices(tables, board, cell, tiles):
            stopped = stopped or standing.is_over()
            if stopped or faults + more >= standing.faults:
                break
            board[cell] = tile
            if tile == EMPTY:
                fill(depth + 1, unused, faults + more)
            elif (twin := tables.twin_before[tile // 4]) < 0 or not unused & tiles_of(twin):
                fill(depth + 1, unused & ~tiles_of(tile // 4), faults + more)
        board[cell] = EMPTY

    fill(0, (1 << 4 * len(cells)) - 1, 0)
    if not stopped:
        standing.floor = standing.faults


def _choices(tables: Tables, board: Board, cell: int, tiles: int) -> Iterator[tuple[int, int]]:
    """What the cell may hold, after the faults that it would add, fewest first."""
    by_misfits = [tiles]
    for side, other in enumerate(tables.geometry.beside[cell]):
        if other is not None and board[other] != EMPTY:
            fitting = tables.fitting(side, board[other])
            pairs = zip([*by_misfits, 0], [0, *by_misfits], strict=True)
            by_misfits = [same & fitting | fewer & ~fitting for same, fewer in pairs]
    if tables.goal == "edges":
        yield from ((misfits, tile) for misfits, each in enumerate(by_misfits) for tile in tiles_in(each))
    else:
        yield from ((0, tile) for tile in tiles_in(by_misfits[0]))
        if cell not in tables.fixed:
            yield 1, EMPTY
