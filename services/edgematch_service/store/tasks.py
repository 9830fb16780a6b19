"""The queue. A task is a run of one batch's jobs that a worker takes at once, under a lease.

A task is claimed once. When its lease ends, for whatever reason, its row is deleted in the transaction that
stores its results, and the jobs left over become new tasks. So a worker whose lease has passed on finds
no row to delete, and writes nothing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from time import time

from sqlalchemy import ColumnElement, Connection, Update, bindparam, false, literal_column, select, update

from edgematch_service.store.budgets import ROOM
from edgematch_service.store.dialects import CLOCK
from edgematch_service.store.encoding import (
    JobInput,
    decode_ids,
    decode_inputs,
    encode_ids,
    encode_inputs,
)
from edgematch_service.store.inserts import insert_rows
from edgematch_service.store.spans import Span, TaskQueue
from edgematch_service.store.tables import NO_TEAM, batches, tasks


@dataclass(frozen=True)
class Task:
    id: int
    batch_number: int
    start: int
    stop: int
    queue: TaskQueue
    lost_attempts: int
    ends_at: float | None
    is_out_of_room: bool | None
    error: str | None
    analysis: str | None
    analysis_seconds: float | None
    count_id: str | None
    team: str
    encoded_ids: bytes
    encoded_inputs: bytes
    batch_id: str
    room: int
    """The bytes of solutions that its batch may still store."""

    @cached_property
    def inputs(self) -> list[JobInput]:
        return decode_inputs(self.encoded_inputs)

    @cached_property
    def puzzle_ids(self) -> list[str]:
        return decode_ids(self.encoded_ids)


_TASK = (
    *tasks.c["id", "batch_number", "start", "stop", "queue", "lost_attempts"],
    *tasks.c["ends_at", "is_out_of_room", "error", "analysis", "analysis_seconds", "count_id"],
    *tasks.c["team", "puzzle_ids", "inputs"],
    *(
        select(column).where(batches.c.number == literal_column("batch_number")).scalar_subquery()
        for column in (batches.c.id, ROOM)
    ),
)
FREE = tasks.c.is_leased == false()
LEASED = (tasks.c.id == bindparam("task_id")) & tasks.c.is_leased
NEW_LEASE = {"lease_until": CLOCK + bindparam("lease"), "term": bindparam("lease")}
_RENEW = update(tasks).where(LEASED).values(NEW_LEASE)
_STANDING = ("state", "is_leased", "had", "queued_at")
_NEW = ("batch_number", "team", *Span._fields, *_STANDING, "puzzle_id", "puzzle_ids", "inputs")


def claiming(which: ColumnElement[bool], *order: ColumnElement[object]) -> Update:
    """The statement that leases the first of some tasks."""
    first = select(tasks.c.id).where(which, FREE).order_by(*order).limit(1).with_for_update(skip_locked=True)
    return (
        update(tasks)
        .where(tasks.c.id == first.correlate(None).scalar_subquery())
        .values(state="running", is_leased=True, **NEW_LEASE)
        .returning(*_TASK)
    )


# Jobs near the start of their batch go first, so a small batch never waits for a large one to drain.
_CLAIM = claiming(
    (tasks.c.queue == bindparam("from_queue")) & (tasks.c.team == bindparam("of_team")),
    tasks.c.start,
    tasks.c.id,
)


def add_tasks(
    connection: Connection,
    batch_number: int,
    team: str,
    first: int,
    inputs: Sequence[JobInput],
    puzzle_ids: Sequence[str],
    spans: Iterable[Span],
) -> None:
    """`first` is the index in its batch of the first of `inputs`."""

    def row(span: Span) -> tuple[object, ...]:
        own = slice(span.start - first, span.stop - first)
        ids = puzzle_ids[own]
        had = None if span.queue == "fast" else 0.0
        return (
            batch_number,
            team,
            *span,
            "queued",
            False,
            had,
            time(),
            ids[0] if len(ids) == 1 else None,
            encode_ids(ids),
            encode_inputs(inputs[own]),
        )

    insert_rows(connection, tasks, _NEW, map(row, spans))


def claim(connection: Connection, queue: TaskQueue, seconds: float, team: str = NO_TEAM) -> Task | None:
    row = connection.execute(_CLAIM, {"from_queue": queue, "of_team": team, "lease": seconds}).first()
    return None if row is None else Task(*row)


def renew(connection: Connection, task: Task, seconds: float) -> bool:
    """False if the lease has passed on, or the batch was cancelled or deleted."""
    return connection.execute(_RENEW, {"task_id": task.id, "lease": seconds}).rowcount == 1


def locked_if_silent(connection: Connection, task_id: int, cutoff: float) -> Task | None:
    """None if its lease goes on past `cutoff`, or its worker holds its row while it stores the results."""
    silent = select(*_TASK).where(LEASED, tasks.c.lease_until < cutoff)
    row = connection.execute(silent.with_for_update(skip_locked=True, of=tasks), {"task_id": task_id}).first()
    return None if row is None else Task(*row)
