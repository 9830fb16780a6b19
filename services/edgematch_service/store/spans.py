"""How a batch is cut into tasks, and where each of them waits.

fast    Small boards, many to a task.
slow    One larger board, or a small one that proved slow.
search  A job that has joined its puzzle's long search. Workers take the search's parts, not the task.
due     Such a job, once the search has reached one of its limits or its end.
none    Cancelled jobs.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, get_args

from edgematch_service.store.encoding import JobInput

Queue = Literal["fast", "slow"]
"""As workers know them. Those of the slow queue also take the parts of searches, and jobs that are due."""
QUEUES: tuple[Queue, ...] = get_args(Queue)

TaskQueue = Queue | Literal["search", "due", "none"]

_MAX_FAST_PIECES = 9


class Span(NamedTuple):
    """A task that is yet to be stored."""

    start: int
    stop: int
    queue: TaskQueue
    lost_attempts: int = 0


def plan_tasks(inputs: Sequence[JobInput], jobs_per_message: int) -> Iterator[Span]:
    start = 0
    for fast, run in groupby(job.rules.size <= _MAX_FAST_PIECES for job in inputs):
        stop = start + len(list(run))
        yield from _cut(start, stop, jobs_per_message if fast else 1, "fast" if fast else "slow")
        start = stop


def divide(start: int, stop: int, parts: int, queue: TaskQueue) -> list[Span]:
    return _cut(start, stop, max(1, -((start - stop) // parts)), queue)


def _cut(start: int, stop: int, size: int, queue: TaskQueue) -> list[Span]:
    return [Span(first, min(first + size, stop), queue) for first in range(start, stop, size)]
