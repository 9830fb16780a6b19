"""Batches: finding, cancelling and deleting them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import Connection, Row, bindparam, delete, func, select, tuple_, update

from edgematch_service.errors import NotFoundError
from edgematch_service.store import budgets, puzzles
from edgematch_service.store.callbacks import Callback
from edgematch_service.store.charset import refuse_unstorable
from edgematch_service.store.endings import ENDED_JOBS
from edgematch_service.store.locks import lock_batch, lock_deletion
from edgematch_service.store.tables import NO_TEAM, batches, callbacks, jobs, tasks

BatchState = Literal["queued", "running", "done", "cancelled"]
NO_SUCH_BATCH = "there is no batch with this id"


@dataclass(frozen=True, slots=True)
class Batch:
    number: int
    id: str
    created_at: datetime
    total: int
    widest: int
    name: str | None
    is_analysed: bool
    is_counted: bool
    team: str
    tag: str
    finished_at: datetime | None = None
    solved: int = 0
    unsolvable: int = 0
    unknown: int = 0
    failed: int = 0
    cancelled: int = 0
    running: int = 0
    callback: Callback | None = None

    @property
    def done(self) -> int:
        return self.solved + self.unsolvable + self.unknown

    @property
    def queued(self) -> int:
        return self.total - self.running - self.done - self.failed - self.cancelled

    @property
    def state(self) -> BatchState:
        if self.finished_at is not None:
            return "cancelled" if self.cancelled else "done"
        return "queued" if self.queued == self.total else "running"


_RUNNING_JOBS = select(func.coalesce(func.sum(tasks.c.stop - tasks.c.start), 0)).where(
    tasks.c.state == "running"
)
_OWN_RUNNING = _RUNNING_JOBS.where(tasks.c.batch_number == batches.c.number).scalar_subquery()
_IN_STATE = {
    "queued": batches.c.finished_at.is_(None) & (ENDED_JOBS + _OWN_RUNNING == 0),
    "running": batches.c.finished_at.is_(None) & (ENDED_JOBS + _OWN_RUNNING > 0),
    "done": batches.c.finished_at.is_not(None) & (batches.c.cancelled == 0),
    "cancelled": batches.c.cancelled > 0,
}
_BATCHES = select(
    *batches.c["number", "id", "created_at", "total", "widest", "name", "is_analysed", "is_counted"],
    *batches.c["team", "tag", "finished_at", "solved", "unsolvable", "unknown", "failed", "cancelled"],
    _OWN_RUNNING,
    *callbacks.c[Callback._fields],
).outerjoin_from(batches, callbacks)
_BY_ID = _BATCHES.where(batches.c.id == bindparam("id"))
_BY_IDS = _BATCHES.where(batches.c.id.in_(bindparam("ids")))
_BY_TAG = _BATCHES.where(batches.c.tag == bindparam("tag"))


def get(connection: Connection, batch_id: str, team: str = NO_TEAM) -> Batch:
    """A team finds only its own."""
    row = connection.execute(_BY_ID, {"id": batch_id}).first()
    if row is None or team not in (NO_TEAM, row.team):
        raise NotFoundError(NO_SUCH_BATCH)
    return _batch(row)


def find_by_tag(connection: Connection, tag: str) -> Batch | None:
    row = connection.execute(_BY_TAG, {"tag": tag}).first()
    return None if row is None else _batch(row)


def newest(
    connection: Connection,
    *,
    team: str,
    name: str | None,
    state: BatchState | None,
    before: tuple[datetime, str] | None,
    limit: int,
) -> list[Batch]:
    """`before` is the time and the tag of a batch, which need not exist any more."""
    order = batches.c.created_at, batches.c.tag
    page = _BATCHES.order_by(*(column.desc() for column in order)).limit(limit)
    if team != NO_TEAM:
        page = page.where(batches.c.team == team)
    if name is not None:
        refuse_unstorable(connection, (), name)
        page = page.where(batches.c.name == name)
    if state is not None:
        page = page.where(_IN_STATE[state])
    if before is not None:
        page = page.where(tuple_(*order) < before)
    return [_batch(row) for row in connection.execute(page)]


def by_ids(connection: Connection, ids: Collection[str]) -> dict[str, Batch]:
    return {row.id: _batch(row) for row in connection.execute(_BY_IDS, {"ids": list(ids)})}


def finished_before(connection: Connection, moment: datetime) -> list[tuple[str, bool]]:
    """The id of each, and whether its callback is still waiting."""
    old = select(batches.c.id, callbacks.c.state).outerjoin_from(batches, callbacks)
    rows = connection.execute(old.where(batches.c.finished_at < moment))
    return [(batch_id, state == "waiting") for batch_id, state in rows]


def cancel(connection: Connection, batch_id: str) -> Batch:
    """Ends the jobs that have no result. Their workers find out when they next renew their leases."""
    batch = _locked(connection, batch_id)
    if batch.finished_at is None:
        connection.execute(
            update(tasks)
            .where(tasks.c.batch_number == batch.number)
            .values(state="cancelled", queue="none", is_leased=False, lease_until=None, had=None)
        )
        connection.execute(
            update(batches)
            .where(batches.c.number == batch.number)
            .values(cancelled=batches.c.total - ENDED_JOBS, finished_at=datetime.now(UTC))
        )
    return get(connection, batch_id)


def remove(connection: Connection, batch_id: str) -> None:
    """Deletes the batch, and those of its puzzles that no other batch holds."""
    lock_deletion(connection)
    number = _locked(connection, batch_id).number
    freed = puzzles.release(connection, number)
    for table in (tasks, jobs, callbacks):
        connection.execute(delete(table).where(table.c.batch_number == number))
    connection.execute(delete(batches).where(batches.c.number == number))
    budgets.charge(connection, {team: -count for team, count in freed.items()})


def _locked(connection: Connection, batch_id: str) -> Batch:
    lock_batch(connection, get(connection, batch_id).number, shared=False)
    # It may have finished, or been deleted, while we waited.
    return get(connection, batch_id)


def _batch(row: Row[*tuple[Any, ...]]) -> Batch:
    *values, state, attempts, error = row
    values = [_utc(value) if isinstance(value, datetime) else value for value in values]
    values.append(state and Callback(state, attempts, error))
    return Batch(*values)


def _utc(moment: datetime) -> datetime:
    # SQLite keeps no time zone, and PostgreSQL answers in its own.
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
