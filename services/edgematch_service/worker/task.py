"""Running one task: answer its jobs, or hand its one job to a long search."""

import threading
from time import monotonic

import structlog

from edgematch_service.errors import NotFoundError, UnavailableError
from edgematch_service.store import endings, searches, tasks
from edgematch_service.store.database import Database
from edgematch_service.store.findings import Answer
from edgematch_service.store.spans import divide
from edgematch_service.store.tasks import Task
from edgematch_service.worker.analysis import Paused, take_turn
from edgematch_service.worker.causes import cause_of
from edgematch_service.worker.counting import (
    Joining,
    counted,
    goes_on_counting,
    listing_seconds,
    with_estimate,
)
from edgematch_service.worker.lease import Lease
from edgematch_service.worker.quick import quick_answer, quick_answers
from edgematch_service.worker.runtime import Runtime
from edgematch_service.worker.stored import stored_answer

log = structlog.get_logger()


def run_task(runtime: Runtime, task: Task, shutdown: threading.Event) -> bool:
    """Returns whether it has left work in the queues."""
    database, started = runtime.database, monotonic()
    lease = Lease(runtime, shutdown, lambda seconds: database.attempt(tasks.renew, task, seconds))
    try:
        answered, stored = (
            _run_fast(task, lease) if task.queue == "fast" else _run_slow(database, task, lease)
        )
    except (UnavailableError, NotFoundError):
        # The database went away, or the puzzle was deleted. Neither is the job's fault.
        return lease.end(endings.queue_again, task, task.lost_attempts)
    except Exception as error:
        log.exception("task failed", batch_id=task.batch_id, start=task.start, stop=task.stop)
        cause = cause_of(error)
    else:
        left = task.stop - task.start - answered
        log.info(
            "task finished" if stored else "task dropped",
            batch_id=task.batch_id,
            start=task.start,
            answered=answered,
            handed_back=left,
            seconds=round(monotonic() - started, 3),
        )
        return left > 0
    # Outside the handler, because the traceback holds on to whatever filled the memory.
    return lease.end(endings.finish, task, *endings.blame(task, cause))


def _run_fast(task: Task, lease: Lease) -> tuple[int, bool]:
    answers = list(quick_answers(task))
    # Halving the rest lets more workers share it.
    rest = divide(task.start + len(answers), task.stop, 2, "fast")
    return len(answers) - answers.count(None), lease.end(endings.finish, task, answers, rest)


def _run_slow(database: Database, task: Task, lease: Lease) -> tuple[int, bool]:
    (job,) = task.inputs
    answer = Answer(error=task.error) if task.error else None
    stored = None if answer else database.read(searches.furthest, task.puzzle_ids[0])
    if stored:
        answer = stored_answer(database, task, stored, lease)
    if not answer and not (stored and stored.is_long):
        answer = quick_answer(job, searches.FIRST_TRY_SECONDS, task.room)
    if not answer:
        return 0, lease.end(endings.join_search, task, listing_seconds(job))
    if goes_on_counting(job, answer):
        count = counted(database, task, answer, stored)
        if isinstance(count, Joining):
            return 0, lease.end(endings.join_count, task, answer, *count)
        answer = count
    if answer.counts and job.analyse:
        turn = take_turn(task, answer, lease)
        if isinstance(turn, Paused):
            return 0, lease.end(endings.pause_analysis, task, *turn)
        answer = turn
    return 1, lease.end(endings.finish, task, [with_estimate(job, answer, lease)], [])
