"""Answering jobs by a short search, which is all that most of them need."""

from collections.abc import Iterator
from time import monotonic

from edgematch import Progress
from edgematch._engine import solve_listing
from edgematch_service.store.counts import Counts
from edgematch_service.store.encoding import JobInput
from edgematch_service.store.findings import Answer
from edgematch_service.store.searches import FIRST_TRY_SECONDS
from edgematch_service.store.tasks import Task
from edgematch_service.worker.analysis import quickly_analysed
from edgematch_service.worker.counting import goes_on_counting, quickly_counted

_TURN_SECONDS = 0.3
_LEAST_SECONDS = 0.002
# What one search may hold in memory. A task that has so many hands back the jobs that it has not reached.
_MOST_SOLUTIONS = 20_000


def quick_answers(task: Task) -> Iterator[Answer | None]:
    """For the jobs that one turn reaches. None is for a job that needs the slow queue.

    Each miss halves the next job's time, so that a run of hard boards is soon passed on.
    """
    inputs, held, room, seconds = task.inputs, 0, task.room, FIRST_TRY_SECONDS
    deadline = monotonic() + _TURN_SECONDS
    for job in inputs:
        answer = quick_answer(job, seconds, room)
        if answer and job.counted and goes_on_counting(job, answer):
            answer = quickly_counted(job, answer, seconds)
        if answer and job.analyse:
            answer = quickly_analysed(job, answer, seconds)
        yield answer
        if answer and answer.counts:
            held += answer.counts.distinct_count
            room -= len(answer.boards or b"")
        if held >= _MOST_SOLUTIONS or monotonic() >= deadline:
            return
        seconds = FIRST_TRY_SECONDS if answer else max(seconds / 2, _LEAST_SECONDS)


def quick_answer(job: JobInput, seconds: float, room: int) -> Answer | None:
    """None unless so short a search reaches one of the job's limits. Searching beats a look in the store."""
    _, rules, listing, time_limit, max_solutions, _, _ = job
    fitting = -(-room // (2 * rules.geometry.size)) if room > 0 else 1
    most = min(max_solutions, _MOST_SOLUTIONS, fitting)
    # One more than the limit tells a puzzle with exactly that many solutions from one with more.
    stopped_by, count, distinct, found, estimate = solve_listing(
        rules, listing, most + 1, min(time_limit, seconds)
    )
    boards = bytes(found)
    if estimate and stopped_by == "max_solutions" and distinct == max_solutions:
        return Answer(Counts("max_solutions", count, distinct), boards, estimate())
    if boards and len(boards) >= room:
        progress = estimate() if estimate else Progress(1.0, distinct, 0.0, 0.0)
        return Answer(Counts("storage_limit", count, distinct), boards, progress)
    return None if stopped_by else Answer(Counts(None, count, distinct), boards)
