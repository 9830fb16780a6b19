"""Storing a new batch."""

import secrets
from datetime import UTC, datetime
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, select

from edgematch._engine import Batch as Problems
from edgematch._engine import RuleColumns
from edgematch_service.errors import KeyReusedError, OutOfRoomError, QueueFullError
from edgematch_service.settings import Settings
from edgematch_service.store import batches, callbacks
from edgematch_service.store.batches import Batch
from edgematch_service.store.budgets import TEAM_ROOM
from edgematch_service.store.callbacks import Callback
from edgematch_service.store.charset import refuse_unstorable
from edgematch_service.store.encoding import hash_puzzles, inputs_of
from edgematch_service.store.endings import ENDED_JOBS
from edgematch_service.store.inserts import insert_or_skip
from edgematch_service.store.spans import plan_tasks
from edgematch_service.store.tables import NO_TEAM
from edgematch_service.store.tables import batches as batch_rows
from edgematch_service.store.tasks import add_tasks


class Idempotency(NamedTuple):
    key: str
    request_hash: str


class Order(NamedTuple):
    """All of a submit but its problems. The first four are for problems without their own."""

    time_limit: float
    max_solutions: int
    analyse: bool = False
    counted: bool = False
    name: str | None = None
    team: str = NO_TEAM
    callback_url: str | None = None
    idempotency: Idempotency | None = None


_WAITING_JOBS = select(func.coalesce(func.sum(batch_rows.c.total - ENDED_JOBS), 0)).where(
    batch_rows.c.finished_at.is_(None), batch_rows.c.team == bindparam("team")
)
_STANDING = select(_WAITING_JOBS.correlate(None).scalar_subquery(), TEAM_ROOM).where(
    batch_rows.c.number == bindparam("batch")
)


def submit(connection: Connection, problems: Problems, settings: Settings, order: Order) -> Batch:
    """Stores a batch with its jobs, as tasks."""
    refuse_unstorable(connection, problems, order.name)
    inputs = inputs_of(problems, order.time_limit, order.max_solutions, order.analyse, order.counted)
    key, request_hash = order.idempotency or (None, None)
    if key and order.team != NO_TEAM:
        # Neither a key nor a team's name can hold a tab, so two teams' keys never meet.
        key = f"{order.team}\t{key}"
    widest = max(map(len, problems.listings)) + max(
        len(columns.pairs) + len(columns.board or "")
        for columns in (RuleColumns.of(rules) for rules, _ in groupby(problems.rules))
    )
    shown: dict[str, Any] = {
        "id": secrets.token_hex(16),
        "created_at": datetime.now(UTC),
        "total": len(problems),
        "widest": widest,
        "name": order.name,
        "is_analysed": any(job.analyse for job in inputs),
        "is_counted": any(job.counted for job in inputs),
        "team": order.team,
        "tag": secrets.token_hex(8),
    }
    budgets = {"max_bytes": settings.max_batch_bytes, "max_team_bytes": settings.max_team_bytes}
    # A retry that overlaps the first request waits here for it to commit.
    number = connection.scalar(
        insert_or_skip(connection, batch_rows).returning(batch_rows.c.number),
        shown | budgets | {"idempotency_key": key, "request_hash": request_hash},
    )
    if number is None:
        return _submitted_before(connection, key, request_hash)
    waiting, room = connection.execute(_STANDING, {"team": order.team, "batch": number}).one()
    if room <= 0:
        raise OutOfRoomError(
            f"the stored solutions fill the {settings.max_team_bytes:,} bytes of EDGEMATCH_MAX_TEAM_BYTES: "
            "delete batches, or have the server's operator run `edgematch prune`"
        )
    if waiting > settings.max_waiting_jobs:
        raise QueueFullError(
            f"{waiting - len(problems):,} jobs are waiting, and {len(problems):,} more would pass "
            f"the limit of {settings.max_waiting_jobs:,}"
        )

    spans = plan_tasks(inputs, settings.jobs_per_message)
    add_tasks(connection, number, order.team, 0, inputs, hash_puzzles(inputs, order.team), spans)
    if order.callback_url:
        callbacks.add(connection, number, order.callback_url)
    return Batch(number, **shown, callback=Callback() if order.callback_url else None)


def _submitted_before(connection: Connection, key: str | None, request_hash: str | None) -> Batch:
    same = batch_rows.c.idempotency_key == key, batch_rows.c.request_hash == request_hash
    batch_id = connection.scalar(select(batch_rows.c.id).where(*same))
    if batch_id is None:
        raise KeyReusedError("this Idempotency-Key was used for another request; use a new key")
    return batches.get(connection, batch_id)
