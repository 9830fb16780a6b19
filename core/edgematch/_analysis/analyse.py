"""Analysing a puzzle within a time limit."""

from time import monotonic

from edgematch._analysis.steps import analyse_listing
from edgematch._model.analysis import Analysis
from edgematch._model.checks import allowed_seconds
from edgematch._model.limits import DEFAULT_TIME_LIMIT
from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.result import outcome_of
from edgematch._solver.deadline import Deadline
from edgematch._solver.solve import outcome_within
from edgematch._solver.tree import first_in_opening

_FIRST_TURN_SECONDS = 0.01


def analyse(puzzle: Puzzle, time_limit: float | None = DEFAULT_TIME_LIMIT) -> Analysis:
    """The puzzle's fingerprint, and its difficulty for one who lays it row by row.

    Renaming labels, or shuffling and turning loose pieces, does not change the fingerprint.
    What is not known after `time_limit` seconds is None. None lifts the limit.
    """
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"analyse takes a Puzzle, such as problem.puzzle, not a {type(puzzle).__name__}")
    deadline = monotonic() + allowed_seconds(time_limit)
    rules, listing = pack(puzzle)
    board = first_in_opening(rules, listing)
    outcome = "unknown" if board is None else outcome_of(len(board), True)

    # The solver sees far sooner than the count that there is no solution. Until it knows, they take turns.
    # It starts afresh each time, so the turns double.
    turn, rest = _FIRST_TURN_SECONDS, None
    while True:
        seconds = min(turn, deadline - monotonic())
        fingerprint, difficulty, rest = analyse_listing(
            rules, listing, seconds, outcome != "unsolvable", rest
        )
        if rest is None or monotonic() >= deadline:
            return Analysis(fingerprint, difficulty)
        if outcome == "unknown":
            outcome = outcome_within(puzzle, Deadline(min(monotonic() + turn, deadline)))
        turn *= 2
