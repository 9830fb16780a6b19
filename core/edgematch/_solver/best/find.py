"""The way in. The searches are imported on first use, so that a program that only solves starts sooner."""

from typing import get_args

from edgematch._model.best import Best, Goal
from edgematch._model.checks import checked_count
from edgematch._model.errors import InputError, quoted
from edgematch._model.limits import DEFAULT_BEST_TIME_LIMIT
from edgematch._model.puzzle import Puzzle
from edgematch._solver.deadline import Deadline, Stop


def find_best(
    puzzle: Puzzle,
    goal: Goal = "pieces",
    time_limit: float | None = DEFAULT_BEST_TIME_LIMIT,
    *,
    stop: Stop | None = None,
    threads: int = 1,
    seed: int = 0,
) -> Best:
    """The board with the most pieces and no mismatch, or for "edges" the full one with the most seams fitted.

    It searches until that is proved, `time_limit` seconds have passed or `stop` returns true. None lifts the
    limit. The border, the frame and the fixed pieces always hold: if they cannot, it raises `InputError`.

    A long search takes up `threads` threads, each of which calls `stop`. Another `seed` tries other boards.
    """
    from edgematch._solver.best.search import search

    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"find_best takes a Puzzle, such as problem.puzzle, not a {type(puzzle).__name__}")
    if goal not in get_args(Goal):
        raise InputError(f"goal must be pieces or edges, not {quoted(goal)}")
    return search(puzzle, goal, Deadline.after(time_limit, stop), checked_count(threads, "threads"), seed)


def check_has_best(puzzle: Puzzle, goal: Goal, time_limit: float) -> None:
    """Refuses what `find_best` would refuse, without its search."""
    from edgematch._solver.best.search import start

    if puzzle.fixed or puzzle.frame or puzzle.border is not None:
        start(puzzle, goal, Deadline.after(time_limit))
