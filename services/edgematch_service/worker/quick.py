"""Answering jobs by a short search, which is all that most of them need."""

from collections.abc import Iterator
from time import monotonic

from edgematch import Progress
from edgematch._engine import solve_listing
from edgematch_service.store.counts import Counts
from edgematch_service.store.findings import Answer
from edgematch_service.store.tasks import Task

# What one task may hold in memory. Past that it hands back the jobs that it has not reached.
_MOST_SOLUTIONS = 20_000


def quick_answers(task: Task, seconds: float) -> Iterator[Answer]:
    """Stops before the first job that is not answered in time. Searching beats a look in the store."""
    inputs, held, room = task.inputs, 0, task.room
    deadline = monotonic() + seconds
    for _, rules, listing, time_limit, max_solutions, _ in inputs:
        if held >= _MOST_SOLUTIONS or (seconds := deadline - monotonic()) <= 0:
            return
        most = min(max_solutions, _MOST_SOLUTIONS - held, max(1, -(-room // (2 * rules.size))))
        # One more than the limit tells a puzzle with exactly that many solutions from one with more.
        stopped_by, count, distinct, found, estimate = solve_listing(
            rules, listing, most + 1, min(time_limit, seconds)
        )
        boards = bytes(found)
        if estimate and stopped_by == "max_solutions" and distinct == max_solutions:
            yield Answer(Counts("max_solutions", count, distinct), boards, estimate())
        elif boards and len(boards) >= room:
            progress = estimate() if estimate else Progress(1.0, distinct, 0.0, 0.0)
            yield Answer(Counts("storage_limit", count, distinct), boards, progress)
        elif stopped_by is None:
            yield Answer(Counts(None, count, distinct), boards)
        else:
            return
        held += distinct
        room -= len(boards)
