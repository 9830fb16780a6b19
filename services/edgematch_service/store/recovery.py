"""Taking work back from workers that have gone silent. Nothing here waits for another's lock."""

from time import time
from typing import NamedTuple

from sqlalchemy import Connection, select, update

from edgematch_service.store import searches, slices
from edgematch_service.store.dialects import CLOCK
from edgematch_service.store.endings import blame, finish, queue_again
from edgematch_service.store.locks import try_lock_batch
from edgematch_service.store.tables import parts, tasks
from edgematch_service.store.tasks import FREE, Task, locked_if_silent

_MAX_LOST_ATTEMPTS = 5
_KILLS_WORKERS = f"its worker died or stopped answering in each of {_MAX_LOST_ATTEMPTS} attempts"


class Lapsed(NamedTuple):
    """What had run out at `cutoff`, by the database's clock."""

    cutoff: float
    tasks: list[tuple[int, int]]
    """Each with its batch's number."""
    parts: list[tuple[int, str]]
    """Each with its puzzle's id."""
    has_idle_jobs: bool


def lapsed(connection: Connection, *, everything: bool) -> Lapsed:
    cutoff = 1e300 if everything else connection.execute(select(CLOCK)).scalar_one()
    rows = connection.execute(
        select(*tasks.c["id", "batch_number", "is_leased"]).where(tasks.c.lease_until < cutoff)
    ).all()
    held = connection.execute(select(*parts.c["id", "puzzle_id"]).where(parts.c.lease_until < cutoff))
    leased = [(row.id, row.batch_number) for row in rows if row.is_leased]
    return Lapsed(cutoff, leased, [(row.id, row.puzzle_id) for row in held], len(leased) < len(rows))


def take_back_task(connection: Connection, task_id: int, batch_number: int, cutoff: float) -> Task | None:
    """Only a job that is alone uses up its attempts."""
    if not try_lock_batch(connection, batch_number) or not (
        task := locked_if_silent(connection, task_id, cutoff)
    ):
        return None
    lost = task.lost_attempts + 1
    if task.stop - task.start > 1 or lost >= _MAX_LOST_ATTEMPTS:
        finish(connection, task, *blame(task, _KILLS_WORKERS))
    else:
        queue_again(connection, task, lost)
    return task


def take_back_part(connection: Connection, part_id: int, puzzle_id: str, cutoff: float) -> bool:
    if searches.lock(connection, puzzle_id, wait=False) is None:
        return False
    silent = select(parts.c.lost_attempts).where(parts.c.id == part_id, parts.c.lease_until < cutoff)
    if (lost := connection.scalar(silent.with_for_update(skip_locked=True))) is None:
        return False
    if lost + 1 < _MAX_LOST_ATTEMPTS:
        return slices.hand_back(connection, puzzle_id, part_id, lost + 1, None)
    return slices.hand_back(connection, puzzle_id, part_id, 0, _KILLS_WORKERS)


def show_idle_jobs_as_queued(connection: Connection, cutoff: float) -> None:
    idle = select(tasks.c.id).where(FREE, tasks.c.lease_until < cutoff).with_for_update(skip_locked=True)
    connection.execute(
        update(tasks).where(tasks.c.id.in_(idle)).values(state="queued", lease_until=None, queued_at=time())
    )
