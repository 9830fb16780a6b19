"""How a batch is cut into tasks, and where each of them waits.

fast    Every new job, many to a task. Each gets a short search.
slow    One job for which that was not enough.
search  A job that has joined its puzzle's long search. Workers take the search's parts, not the task.
due     Such a job, once the search has reached one of its limits or its end.
none    Cancelled jobs.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from edgematch_service.store.encoding import JobInput

Queue = Literal["fast", "slow"]
"""As workers know them. Those of the slow queue also take the parts of searches, and jobs that are due."""
QUEUES: tuple[Queue, ...] = get_args(Queue)

TaskQueue = Queue | Literal["search", "due", "none"]

# A worker holds a task's puzzles in memory, and writes those that it has not reached back.
_MOST_PIECES = 1 << 15


class Span(NamedTuple):
    """A task that is yet to be stored."""

    start: int
    stop: int
    queue: TaskQueue
    lost_attempts: int = 0


def plan_tasks(inputs: Sequence[JobInput], jobs_per_message: int) -> Iterator[Span]:
    start = pieces = 0
    for stop, job in enumerate(inputs, 1):
        pieces += job.rules.geometry.size
        if stop - start == jobs_per_message or pieces >= _MOST_PIECES or stop == len(inputs):
            yield Span(start, stop, "fast")
            start, pieces = stop, 0


def divide(start: int, stop: int, parts: int, queue: TaskQueue) -> list[Span]:
    size = max(1, -((start - stop) // parts))
    return [Span(first, min(first + size, stop), queue) for first in range(start, stop, size)]
