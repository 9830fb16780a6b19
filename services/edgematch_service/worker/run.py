"""Running one task: claim it, answer its jobs, store the answers."""

import math
import threading
from collections.abc import Callable
from time import monotonic

import structlog

from edgematch import Result, solve
from edgematch._solver.kinds import Kinds
from edgematch_service.errors import NotFoundError, UnavailableError
from edgematch_service.runtime import Runtime
from edgematch_service.store import puzzles, tasks
from edgematch_service.store.counts import Counts
from edgematch_service.store.database import Database
from edgematch_service.store.tasks import Answer, Queue, Span, Task, Work
from edgematch_service.worker.lease import Lease

log = structlog.get_logger()

# What one task may take of a fast slot. Past that it hands back the jobs that it has not reached.
_FAST_SECONDS = 0.5
_FAST_SOLUTIONS = 20_000


def run_next_task(runtime: Runtime, queue: Queue, shutdown: threading.Event) -> None:
    task = runtime.database.write(tasks.claim, queue, runtime.settings.lease_seconds)
    if task is None:
        return
    lease = Lease(runtime, task, shutdown)
    started = monotonic()
    answers: list[Answer] = []
    found: dict[str, Result] = {}
    try:
        _answer_jobs(runtime.database, task, lease, answers, found)
        too_slow = not answers and not shutdown.is_set()
    except (UnavailableError, NotFoundError):
        too_slow = False
    stored = lease.finish(answers, found, _rest(task, len(answers), too_slow))
    log.info(
        "task finished" if stored else "task dropped",
        batch_id=task.batch_id,
        start=task.start,
        answered=len(answers),
        handed_back=task.stop - task.start - len(answers),
        seconds=round(monotonic() - started, 3),
    )


def _answer_jobs(
    database: Database, task: Task, lease: Lease, answers: list[Answer], found: dict[str, Result]
) -> None:
    """Adds to `answers` and `found` until the jobs end, the lease ends, or a fast task proves slow."""
    jobs = database.read(tasks.work_of, task)
    fast = task.queue == "fast"
    deadline = monotonic() + _FAST_SECONDS if fast else math.inf
    room = _FAST_SOLUTIONS if fast else max((work.max_solutions for work in jobs), default=0)

    def stop() -> bool:
        return monotonic() > deadline or not lease.keep()

    for work in jobs:
        answer: Answer | None
        if work.stored and _settles(work.stored, work.max_solutions):
            answer = _reuse(database, work, work.stored, stop)
        else:
            answer = _search(work, room, stop, found)
        if answer is None:
            return
        answers.append(answer)
        if isinstance(answer, str):
            log.error(
                "job failed", batch_id=task.batch_id, index=task.start + len(answers) - 1, reason=answer
            )
        elif fast and work.puzzle_id in found:
            room -= answer.distinct_count
        if room <= 0 or stop():
            return


def _search(work: Work, room: int, stop: Callable[[], bool], found: dict[str, Result]) -> Answer | None:
    """None if the search was cut short by anything but the job's own limits."""
    limit = min(work.max_solutions, room)
    try:
        result = solve(work.puzzle, time_limit=work.time_limit, max_solutions=limit, stop=stop)
    except MemoryError:
        return "its solutions do not fit in the worker's memory; lower max_solutions"
    if result.stopped_by == "stop" or (result.stopped_by == "max_solutions" and limit < work.max_solutions):
        return None
    # Two jobs of one task may hold the same puzzle under different limits.
    earlier = found.setdefault(work.puzzle_id, result)
    if earlier is not result and (result.complete or result.distinct_count > earlier.distinct_count):
        found[work.puzzle_id] = result
    return Counts(result.stopped_by, result.solution_count, result.distinct_count)


def _settles(stored: Counts, max_solutions: int) -> bool:
    """Whether a stored search went as far as a new one would."""
    if stored.stopped_by == "time_limit":
        return stored.distinct_count > max_solutions
    return stored.stopped_by is None or stored.distinct_count >= max_solutions


def _reuse(database: Database, work: Work, stored: Counts, stop: Callable[[], bool]) -> Counts | None:
    if stored.distinct_count <= work.max_solutions:
        return stored
    if stored.solution_count == stored.distinct_count:
        return Counts("max_solutions", work.max_solutions, work.max_solutions)
    kinds, solution_count = Kinds(work.puzzle), 0
    for board in puzzles.stream_boards(database, work.puzzle_id, 0, work.max_solutions):
        if stop():
            return None
        solution_count += kinds.count_variants(board)
    return Counts("max_solutions", solution_count, work.max_solutions)


def _rest(task: Task, answered: int, too_slow: bool) -> list[Span]:
    """The tasks that take over the unanswered jobs. Halving them lets other workers share a slow stretch."""
    start = task.start + answered
    if too_slow:
        return [Span(start, start + 1, "slow"), *tasks.divide(start + 1, task.stop, 2, task.queue)]
    return tasks.divide(start, task.stop, 2, task.queue)
