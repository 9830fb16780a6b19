"""How teams share a queue's workers: the next turn goes to the team that has had the fewest seconds.

Only turns that are taken while another team has work are counted.
"""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, case, func, select, update

from edgematch_service.store.inserts import insert_or_skip
from edgematch_service.store.spans import Queue
from edgematch_service.store.tables import batches, shares

# A team cannot save up its share: after a pause, it goes first for no more than these seconds of work.
_MOST_CREDIT = 5

_IN_QUEUE = shares.c.queue == bindparam("of_queue")
_HAD = select(shares.c.had).where(_IN_QUEUE, shares.c.team == batches.c.team).scalar_subquery()
_BUSY = (
    select(batches.c.team)
    .where(batches.c.finished_at.is_(None))
    .group_by(batches.c.team)
    .order_by(func.coalesce(_HAD, 0), batches.c.team)
)
_LEAST = select(func.max(shares.c.had) - _MOST_CREDIT).where(_IN_QUEUE).correlate(None).scalar_subquery()
_CHARGE = (
    update(shares)
    .where(_IN_QUEUE, shares.c.team == bindparam("of_team"))
    .values(had=case((shares.c.had < _LEAST, _LEAST), else_=shares.c.had) + bindparam("seconds"))
)


def busy_teams(connection: Connection, queue: Queue) -> Sequence[str]:
    """The teams that have unfinished batches, in the order of their turns."""
    return connection.scalars(_BUSY, {"of_queue": queue}).all()


def charge(connection: Connection, queue: Queue, team: str, seconds: float) -> None:
    connection.execute(insert_or_skip(connection, shares), {"queue": queue, "team": team, "had": 0})
    connection.execute(_CHARGE, {"of_queue": queue, "of_team": team, "seconds": seconds})
