"""How a task ends: its jobs get their rows, join a long search, or are queued again."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from time import time

from sqlalchemy import Connection, bindparam, case, delete, insert, update

from edgematch._engine import Part
from edgematch_service.store import budgets, findings, searches
from edgematch_service.store.counts import COUNT_COLUMNS
from edgematch_service.store.encoding import JobInput, encode_progress, job_signature
from edgematch_service.store.findings import Answer, Saved
from edgematch_service.store.inserts import insert_rows
from edgematch_service.store.locks import lock_batch
from edgematch_service.store.spans import Span, divide
from edgematch_service.store.tables import HIGHEST, batches, jobs, tasks
from edgematch_service.store.tasks import LEASED, Task, add_tasks

_PARTS_AFTER_A_FAULT = 32

_ENDINGS = ("solved", "unsolvable", "unknown", "failed")
ENDED_JOBS = (
    batches.c.solved + batches.c.unsolvable + batches.c.unknown + batches.c.failed + batches.c.cancelled
)

_JOB_COLUMNS = (
    "batch_number",
    "index",
    "signature",
    "name",
    "puzzle_id",
    *COUNT_COLUMNS,
    "progress",
    "error",
    "analysed_in",
    "fingerprint",
    "difficulty",
    "listed_count",
    "large_count",
)
_RESET = ("id", "state", "is_leased", "lease_until", "lost_attempts", "queued_at")
_END_LEASE = delete(tasks).where(LEASED)
_COUNT_ENDINGS = (
    update(batches)
    .where(batches.c.number == bindparam("batch"))
    .values({ending: batches.c[ending] + bindparam(f"new_{ending}") for ending in _ENDINGS})
    .values(
        stored_bytes=batches.c.stored_bytes + bindparam("new_bytes"),
        finished_at=case(
            (
                ENDED_JOBS + bindparam("ended") == batches.c.total,
                bindparam("now", type_=batches.c.finished_at.type),
            )
        ),
    )
)


def finish(
    connection: Connection, task: Task, answers: Sequence[Answer | None], rest: Iterable[Span]
) -> bool:
    """Stores the answers to the task's first jobs and queues the rest, unless the lease is gone.

    A job whose answer is None goes to the slow queue.
    """
    if not _end_lease(connection, task):
        return False
    answered = {at: answer for at, answer in enumerate(answers) if answer}
    refused, team_bytes = _store_puzzles(connection, task, answered)
    ended = {
        task.start + at: answer
        for at, answer in answered.items()
        if not (refused and answer.counts and task.puzzle_ids[at] in refused)
    }
    again = (
        Span(index, index + 1, "slow")
        for index in range(task.start, task.start + len(answers))
        if index not in ended
    )
    spans = [*again, *rest]
    add_tasks(connection, task.batch_number, task.team, task.start, task.inputs, task.puzzle_ids, spans)
    if ended:
        _end_jobs(connection, task, ended)
    budgets.charge(connection, team_bytes)
    return True


def _end_lease(connection: Connection, task: Task) -> bool:
    """Locks the task's batch and deletes the task. False means that the lease was gone already."""
    lock_batch(connection, task.batch_number, shared=True)
    return bool(connection.execute(_END_LEASE, {"task_id": task.id}).rowcount)


def _end_jobs(connection: Connection, task: Task, ended: Mapping[int, Answer]) -> None:
    insert_rows(connection, jobs, _JOB_COLUMNS, [_job_row(task, *each) for each in ended.items()])
    # Late, because all of a batch's workers queue for this one row.
    endings = Counter([answer.counts.outcome if answer.counts else "failed" for answer in ended.values()])
    new_bytes = sum([len(answer.boards or b"") for answer in ended.values()])
    connection.execute(
        _COUNT_ENDINGS,
        {"batch": task.batch_number, "ended": len(ended), "now": datetime.now(UTC), "new_bytes": new_bytes}
        | {f"new_{ending}": endings[ending] for ending in _ENDINGS},
    )


def join_search(connection: Connection, task: Task, seconds: float) -> bool:
    """Hands the task's one job to its puzzle's long search, unless the lease is gone."""
    if not _end_lease(connection, task):
        return False
    findings.add_unsearched(connection, task.team, task.puzzle_ids[0], task.inputs[0])
    searches.join(connection, task, seconds)
    return True


def join_count(connection: Connection, task: Task, listed: Answer, first: Part, seconds: float) -> bool:
    """Stores what the task's one job has listed, and hands it to its puzzle's count."""
    if not _end_lease(connection, task):
        return False
    refused, team_bytes = _store_puzzles(connection, task, {0: listed})
    if refused:
        again = [Span(task.start, task.stop, "slow")]
        add_tasks(connection, task.batch_number, task.team, task.start, task.inputs, task.puzzle_ids, again)
    else:
        searches.join_count(connection, task, first, seconds)
        batch = update(batches).where(batches.c.number == task.batch_number)
        connection.execute(batch.values(stored_bytes=batches.c.stored_bytes + len(listed.boards or b"")))
    budgets.charge(connection, team_bytes)
    return True


def queue_again(connection: Connection, /, task: Task, lost_attempts: int, **changes: object) -> bool:
    """Gives the task a new id, and keeps all else that it knows, but for the changes."""
    lock_batch(connection, task.batch_number, shared=True)
    kept = [column for column in tasks.c if column.name not in _RESET]
    gone = delete(tasks).where(LEASED).returning(*kept)
    if (row := connection.execute(gone, {"task_id": task.id}).first()) is None:
        return False
    connection.execute(
        insert(tasks).values(
            **row._asdict() | changes,
            state="queued",
            is_leased=False,
            lost_attempts=lost_attempts,
            queued_at=time(),
        )
    )
    return True


def pause_analysis(connection: Connection, task: Task, rest: str, seconds: float) -> bool:
    """Queues the task's one job for another turn. `seconds` are those of the whole analysis so far."""
    return queue_again(
        connection, task, 0, queue="slow", had=seconds, analysis=rest, analysis_seconds=seconds
    )


def blame(task: Task, reason: str) -> tuple[list[Answer], list[Span]]:
    """How a task that went wrong finishes: a job that is alone fails, and a shared task is split.

    Any job of a shared task may be the cause. The parts run again, and split again, until that job is alone.
    """
    if task.stop - task.start > 1:
        return [], divide(task.start, task.stop, _PARTS_AFTER_A_FAULT, task.queue)
    return [Answer(error=reason)], []


def _store_puzzles(connection: Connection, task: Task, answers: Mapping[int, Answer]) -> Saved:
    """It also refuses a puzzle whose stored boards have gone since they were counted."""
    found: dict[str, tuple[JobInput, Answer]] = {}
    gone = set()
    for at, answer in answers.items():
        puzzle_id, job = task.puzzle_ids[at], task.inputs[at]
        if answer.counts and answer.boards is None:
            if not findings.show(connection, puzzle_id, job.rules.size, answer.counts):
                gone.add(puzzle_id)
        # Two jobs of one task may hold the same puzzle under different limits.
        elif puzzle_id not in found or answer.reach > found[puzzle_id][1].reach:
            found[puzzle_id] = job, answer
    saved = findings.save(connection, task.team, found)
    saved.refused.update(gone)
    findings.add_fingerprints(connection, ((task.puzzle_ids[at], each) for at, each in answers.items()))
    return saved


def _job_row(task: Task, index: int, answer: Answer) -> tuple[object, ...]:
    at, counts = index - task.start, answer.counted or answer.counts
    is_large = counts and counts.distinct_count >= HIGHEST
    return (
        task.batch_number,
        index,
        job_signature(task.batch_id, index),
        task.inputs[at].name,
        task.puzzle_ids[at],
        *((counts._replace(distinct_count=HIGHEST) if counts and is_large else counts) or (None, None, None)),
        encode_progress(answer.progress),
        answer.error,
        task.batch_number if task.inputs[at].analyse else None,
        answer.analysis and answer.analysis.fingerprint,
        answer.analysis and answer.analysis.difficulty,
        answer.counts.distinct_count if task.inputs[at].counted and answer.counts else None,
        counts.distinct_count if counts and is_large else None,
    )
