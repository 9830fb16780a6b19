"""Solving a puzzle within limits."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from time import monotonic

from edgematch._model.batch import Batch
from edgematch._model.board import Board
from edgematch._model.checks import allowed_seconds, checked_count
from edgematch._model.limits import DEFAULT_MAX_SOLUTIONS, DEFAULT_TIME_LIMIT
from edgematch._model.listing import labels_of
from edgematch._model.puzzle import Puzzle, pack, unpack
from edgematch._model.result import Outcome, Progress, Result, StoppedBy, outcome_of
from edgematch._model.rules import Rules, partners
from edgematch._solver.deadline import Deadline, Stop
from edgematch._solver.driver import Driver, OnProgress
from edgematch._solver.part import Part, Stage, whole
from edgematch._solver.progress import progress_of
from edgematch._solver.pruning import plan_of
from edgematch._solver.solving import Asked, Solving
from edgematch._solver.tree import SLOW_SOLVER_WARNING, SOLVER, Tree, first_in_opening, open_listing

__all__ = ["SLOW_SOLVER_WARNING", "SOLVER"]

Found = tuple[StoppedBy | None, int, int, bytes | bytearray, Callable[[], Progress] | None]
"""The fields of a `Result` that follow its puzzle."""


def solve(
    puzzle: Puzzle,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    max_solutions: int | None = DEFAULT_MAX_SOLUTIONS,
    stop: Stop | None = None,
    threads: int = 1,
    on_progress: OnProgress | None = None,
    count: bool = False,
) -> Result:
    """Finds every solution, unless `time_limit` seconds or `max_solutions` distinct ones are passed first.

    None lifts a limit. A long search releases the GIL, takes up `threads` threads, and calls `on_progress`
    about twice a second. It calls `stop` many times a second, and ends with `stopped_by="stop"` once that
    returns true. Both are called on the caller's thread.

    With `count`, it goes on counting once `max_solutions` are listed. If time runs out, `progress` has an
    estimate.
    """
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"expected a Puzzle, not {type(puzzle).__name__}")
    wanted = sys.maxsize
    if max_solutions is not None and checked_count(max_solutions, "max_solutions") < wanted:
        wanted = max_solutions + 1
    seconds, threads = allowed_seconds(time_limit), checked_count(threads, "threads")
    rules, listing = pack(puzzle)
    began, opening = monotonic(), open_listing(rules, listing, wanted)
    # Making anything but the result would add much to the time of a 3×3.
    if opening and opening[3] is None:
        distinct = len(opening[0]) // (2 * rules.geometry.size)
        return Result(puzzle, None, opening[1], distinct, opening[0], None, distinct if count else None)
    return _whole(
        Solving(puzzle, Asked(wanted, seconds, count, True, threads, stop, on_progress), opening, began)
    )


def solve_listing(rules: Rules, listing: str, wanted: int, seconds: float) -> Found:
    """The first solutions in the order of the usual route, so that a later search can go on after them."""
    began, opening = monotonic(), open_listing(rules, listing, wanted)
    if opening and opening[3] is None:
        return None, opening[1], len(opening[0]) // (2 * rules.geometry.size), opening[0], None
    found = _whole(Solving(unpack(rules, listing), Asked(wanted, seconds, races=False), opening, began))
    return found.stopped_by, found.solution_count, found.distinct_count, found._tiles, found._progress


def start_solving(puzzle: Puzzle, asked: Asked) -> Result | Solving:
    """The result, if the kernel's short cut is enough."""
    rules, listing = pack(puzzle)
    began, opening = monotonic(), open_listing(rules, listing, asked.wanted)
    if opening and opening[3] is None:
        distinct = len(opening[0]) // (2 * rules.geometry.size)
        return Result(
            puzzle, None, opening[1], distinct, opening[0], None, distinct if asked.counted else None
        )
    return Solving(puzzle, asked, opening, began)


def _whole(solving: Solving) -> Result:
    boards = bytearray()
    for more in solving.boards():
        boards += more
    return solving.result(boards)


def first_board(puzzle: Puzzle, deadline: Deadline) -> tuple[Outcome, Board]:
    """The first solution of `solve`, for callers that need no counts. Without one the board is empty."""
    seconds = deadline.seconds_left
    found = _first(puzzle, seconds, stop=deadline.stop) if seconds > 0 else None
    return (outcome_of(len(found), True), found) if isinstance(found, list) else ("unknown", [])


def first_boards(
    batch: Batch,
    time_limit: float | None,
    threads: int = 1,
    on_progress: OnProgress | None = None,
    stop: Stop | None = None,
) -> Iterator[list[int] | Progress]:
    """The first board of each problem, which is empty if it has none; or how far it came in its time."""
    for position, board in enumerate(map(first_in_opening, batch.rules, batch.listings)):
        if board is None:
            problem = batch[position]
            found = _first(
                problem.puzzle, allowed_seconds(problem.time_limit or time_limit), threads, on_progress, stop
            )
            yield found() if callable(found) else found
        else:
            yield board


def _first(
    puzzle: Puzzle,
    seconds: float,
    threads: int = 1,
    on_progress: OnProgress | None = None,
    stop: Stop | None = None,
) -> list[int] | Callable[[], Progress]:
    began = monotonic()
    driver = Driver(puzzle, open_listing(*pack(puzzle), 1), began, seconds, stop, on_progress)
    board = b"".join(driver.boards(1, threads))
    if driver.stopped_by(1) in ("time_limit", "stop"):
        return partial(progress_of, puzzle, driver.effort, driver.parts)
    return memoryview(board).cast("H").tolist()


def outcome_within(puzzle: Puzzle, deadline: Deadline) -> Outcome:
    if deadline.has_passed():
        return "unknown"
    return first_board(puzzle, deadline)[0] if _labels_suffice(puzzle) else "unsolvable"


def outcome_in_nodes(puzzle: Puzzle, nodes: int) -> Outcome:
    """Unlike a search by the clock, it gives the same answer every time."""
    if not _labels_suffice(puzzle):
        return "unsolvable"
    board, is_complete = _within_nodes(puzzle, nodes)
    return outcome_of(len(board), is_complete)


def first_in_nodes(puzzle: Puzzle, nodes: int) -> list[int]:
    """A solution, or nothing if so many nodes do not give one."""
    rules, listing = pack(puzzle)
    board = first_in_opening(rules, listing) if rules.size <= 9 else None
    return _within_nodes(puzzle, nodes)[0] if board is None else board


def _within_nodes(puzzle: Puzzle, nodes: int) -> tuple[list[int], bool]:
    # The plain solver takes hundreds of times as long over a node.
    nodes = nodes if SOLVER == "compiled" else nodes >> 6
    board, _, _, rest = Tree(plan_of(puzzle)).walk(Part(Stage.TREE, whole(pack(puzzle)[0]).route), nodes, 1)
    return memoryview(board).cast("H").tolist(), rest is None


def _labels_suffice(puzzle: Puzzle) -> bool:
    """Whether there are labels for the rim and for every join.

    A board with a border has none to spare, so this rules out nearly every change without a search.
    """
    counts, partner = label_counts(puzzle), partners(puzzle.pairs)
    if puzzle.wild in counts:
        return True
    rules, _ = pack(puzzle)
    counts.subtract(rules.rim_labels().values())
    joinable = sum(
        min(count, counts[partner[label]]) if label in partner else count - count % 2
        for label, count in counts.items()
    )
    return min(counts.values()) >= 0 and joinable >= 2 * len(rules.geometry.seams)


def label_counts(puzzle: Puzzle) -> Counter[str]:
    return Counter(labels_of(pack(puzzle)[1]))
