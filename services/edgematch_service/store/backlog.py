"""How much work the store holds, and how long it has waited."""

from time import time
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from edgematch_service.store.spans import QUEUES, Queue
from edgematch_service.store.tables import batches, tasks

_DONE = batches.c.solved + batches.c.unsolvable + batches.c.unknown
_ENDED = select(*(func.coalesce(func.sum(each), 0) for each in (_DONE, *batches.c["failed", "cancelled"])))
_UNFINISHED = (
    select(tasks.c.state, tasks.c.queue, func.sum(tasks.c.stop - tasks.c.start), func.min(tasks.c.queued_at))
    .where(tasks.c.queue != "none")
    .group_by(tasks.c.state, tasks.c.queue)
)


class Backlog(NamedTuple):
    jobs_by_state: dict[str, int]
    waiting_by_queue: dict[Queue, int]
    longest_wait: float
    """In seconds since a job's last turn, or since it was submitted."""


def backlog(connection: Connection) -> Backlog:
    ended = zip(("done", "failed", "cancelled"), connection.execute(_ENDED).one(), strict=True)
    states, waiting, longest = dict(ended, queued=0, running=0), dict.fromkeys(QUEUES, 0), 0.0
    for state, queue, count, since in connection.execute(_UNFINISHED):
        states[state] += count
        if state == "queued":
            waiting["fast" if queue == "fast" else "slow"] += count
            longest = max(longest, time() - since)
    return Backlog(states, waiting, longest)
