"""Whose turn it is, and how much work the queues hold.

Within a team (see shares.py), the next slow turn goes to the batch that has had the fewest seconds, and
within it to the job that has. So new work is next however long the searches are that came before it.
"""

from typing import NamedTuple

from sqlalchemy import Connection, Select, bindparam, func, select, update

from edgematch_service.store import shares, slices, tasks
from edgematch_service.store.searches import FIRST_TRY_SECONDS, SEARCH_ID
from edgematch_service.store.slices import Slice
from edgematch_service.store.spans import Queue, TaskQueue
from edgematch_service.store.tables import NO_TEAM, batches, parts, searches
from edgematch_service.store.tables import tasks as task_rows
from edgematch_service.store.tasks import FREE, Task

# Others may be taking the same turn at the same moment.
_BATCHES_TRIED = 4

_OF_TASK = parts.c.puzzle_id == SEARCH_ID
_IS_SPARE = _OF_TASK & parts.c.lease_until.is_(None)
_RESERVED = select(func.coalesce(func.sum(parts.c.seconds), 0)).where(_OF_TASK).correlate(task_rows)
_SPENT = select(searches.c.seconds).where(searches.c.puzzle_id == SEARCH_ID).correlate(task_rows)
_HAS_TIME = (task_rows.c.queue == "search") & (
    task_rows.c.ends_at > _SPENT.scalar_subquery() + _RESERVED.scalar_subquery()
)
_SPARE_PART = select(parts.c.id).where(_IS_SPARE).limit(1).correlate(task_rows).scalar_subquery()
_IS_READY = (
    (task_rows.c.had >= 0) & FREE & ((task_rows.c.queue == "slow") | _HAS_TIME & _SPARE_PART.is_not(None))
)
_ORDER = task_rows.c.had, task_rows.c.start

_FIRST_READY = select(task_rows.c.id).where(_IS_READY).order_by(*_ORDER).limit(1)
_BATCHES = (
    select(batches.c.number)
    .where(batches.c.finished_at.is_(None), batches.c.team == bindparam("team"))
    .where(_FIRST_READY.where(task_rows.c.batch_number == batches.c.number).scalar_subquery().is_not(None))
    .order_by(batches.c.had, batches.c.number)
    .limit(_BATCHES_TRIED)
)
_IN_BATCH = task_rows.c.batch_number == bindparam("batch")
_NEXT_JOBS = _FIRST_READY.with_only_columns(task_rows.c.queue, SEARCH_ID).where(_IN_BATCH).limit(2)
_CLAIM_NEW = tasks.claiming(_IN_BATCH & (task_rows.c.had >= 0) & (task_rows.c.queue == "slow"), *_ORDER)
# A busy row goes uncharged. That makes one turn a little less fair, and holds up nobody.
_UNLOCKED = (
    select(batches.c.number)
    .where(batches.c.number == bindparam("batch"))
    .with_for_update(skip_locked=True, key_share=True)
)
_CHARGE = (
    update(batches)
    .where(batches.c.number == _UNLOCKED.correlate(None).scalar_subquery())
    .values(had=batches.c.had + bindparam("given"))
)


def _waiting(queue: TaskQueue) -> Select[int]:
    return select(task_rows.c.id).where(task_rows.c.queue == queue, FREE)


_COUNT = select(
    *(
        select(func.count()).select_from(rows.limit(bindparam("most")).subquery()).scalar_subquery()
        for rows in (
            _waiting("fast"),
            _waiting("slow"),
            _waiting("due"),
            select(task_rows.c.id).where(_HAS_TIME, FREE, _SPARE_PART.is_not(None)),
        )
    )
)


class Turn(NamedTuple):
    work: Task | Slice
    team: str
    is_contested: bool
    """Whether another team has work too."""


def claim_next(connection: Connection, queue: Queue, lease: float) -> Turn | None:
    teams = shares.busy_teams(connection, queue)
    for team in teams:
        work = (
            tasks.claim(connection, queue, lease, team)
            if queue == "fast"
            else claim_slow_work(connection, lease, team)
        )
        if work:
            return Turn(work, team, len(teams) > 1)
    return None


def claim_slow_work(connection: Connection, lease: float, team: str = NO_TEAM) -> Task | Slice | None:
    # A job that is due has had its turns, and needs only to be written down.
    if task := tasks.claim(connection, "due", lease, team):
        return task
    for batch in connection.scalars(_BATCHES, {"team": team}).all():
        for queue, puzzle_id in connection.execute(_NEXT_JOBS, {"batch": batch}).all():
            work: Task | Slice | None
            if queue == "search":
                work = slices.claim(connection, puzzle_id, batch, lease)
            else:
                row = connection.execute(_CLAIM_NEW, {"batch": batch, "lease": lease}).first()
                work = Task(*row) if row else None
            if work:
                connection.execute(_CHARGE, {"batch": batch, "given": seconds_given(work)})
                return work
    return None


def seconds_given(work: Task | Slice) -> float:
    if isinstance(work, Slice):
        return work.seconds
    return FIRST_TRY_SECONDS if work.analysis is None else slices.SLICE_SECONDS


def count_waiting(connection: Connection, most: int) -> dict[Queue, int]:
    """A search counts once, however many parts it has: whoever takes one says if there is another."""
    fast, *slow = connection.execute(_COUNT, {"most": most}).one()
    return {"fast": fast, "slow": min(sum(slow), most)}
