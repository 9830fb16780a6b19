"""From a puzzle to its best board: refuse it, solve it, or else search."""

from dataclasses import replace

from edgematch._model.best import Best, Goal
from edgematch._model.board import upright
from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.result import placements_of
from edgematch._solver.best import reference, refusals
from edgematch._solver.best.reserves import reserves_of, without_reserved
from edgematch._solver.best.standing import Standing, counted_floor
from edgematch._solver.best.tables import tables_of
from edgematch._solver.deadline import Deadline
from edgematch._solver.solve import first_board

try:
    from edgematch._solver.best.compiled import QUICKLY_PROVED, improve
except ImportError:
    from edgematch._solver.best.reference import QUICKLY_PROVED, improve

# Nothing finds a perfect board sooner than the ordinary solver, so it goes first, for this share of the time.
_SOLVER_SHARE = 0.1
_MAX_SOLVER_SECONDS = 60


def search(puzzle: Puzzle, goal: Goal, deadline: Deadline, threads: int, seed: int) -> Best:
    standing = start(puzzle, goal, deadline)
    if standing.floor == 0 and len(standing.board) > QUICKLY_PROVED:
        _try_to_solve(puzzle, standing)
    # The compiled searches take a seam to join two cells.
    (reference.improve if standing.tables.geometry.self_seams else improve)(standing, threads, seed)
    return _best_of(puzzle, standing)


def start(puzzle: Puzzle, goal: Goal, deadline: Deadline) -> Standing:
    """A first board in which the rim and the fixed pieces hold, or `InputError` if there is none."""
    tables = tables_of(puzzle, goal)
    refusals.check_fixed_cells(puzzle, tables)
    reserves = reserves_of(tables)
    floor = counted_floor(tables, reserves)
    if goal == "pieces":
        laid = refusals.fixed_alone(puzzle, tables, deadline.has_passed)
        reserves = []  # since the rim may stay empty
    else:
        laid = refusals.full_rim(puzzle, tables, reserves)
        tables = replace(tables, allowed=without_reserved(tables.allowed, reserves))
        reserves = [reserve for reserve in reserves if reserve.spare]
    board = reference.greedy(tables, laid)
    return Standing(tables, reserves, deadline, board, len(tables.faults(board)), floor)


def _try_to_solve(puzzle: Puzzle, standing: Standing) -> None:
    if standing.complete:
        return
    outcome, board = first_board(puzzle, standing.deadline.share(_SOLVER_SHARE, _MAX_SOLVER_SECONDS))
    if outcome == "solved":
        standing.offer(board)
    elif outcome == "unsolvable":
        standing.floor = 1


def _best_of(puzzle: Puzzle, standing: Standing) -> Best:
    tables, board = standing.tables, upright(pack(puzzle)[0], standing.board)
    placements = placements_of(puzzle, board)
    closed = sum(board[seam.cell] >= 0 and board[seam.other] >= 0 for seam in tables.geometry.seams)
    return Best(
        puzzle=puzzle,
        goal=tables.goal,
        placed=len(board) - placements.count(None),
        matched=closed - standing.faults if tables.goal == "edges" else closed,
        seams=len(tables.geometry.seams),
        complete=standing.complete,
        grid=tuple(map(tuple, tables.geometry.grid(placements))),
    )
