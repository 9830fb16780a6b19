"""Going on with the count of a job that asks for one, once it has listed its solutions."""

from typing import NamedTuple

from edgematch._engine import (
    Count,
    CountProgress,
    Deadline,
    Part,
    count_within,
    estimate_of,
    seconds_to_estimate,
)
from edgematch_service.store import searches
from edgematch_service.store.counts import Counts
from edgematch_service.store.database import Database
from edgematch_service.store.encoding import JobInput
from edgematch_service.store.findings import Answer
from edgematch_service.store.searches import Furthest
from edgematch_service.store.tasks import Task
from edgematch_service.worker.lease import Lease


class Joining(NamedTuple):
    first: Part
    seconds: float


def goes_on_counting(job: JobInput, answer: Answer) -> bool:
    return job.counted and answer.counts is not None and answer.counts.stopped_by == "max_solutions"


def listing_seconds(job: JobInput) -> float:
    return job.time_limit - (seconds_to_estimate(job.time_limit) if job.counted else 0)


def quickly_counted(job: JobInput, answer: Answer, seconds: float) -> Answer | None:
    found = count_within(job.puzzle, min(seconds, job.time_limit))
    return _exact(answer, *found) if found else None


def counted(database: Database, task: Task, answer: Answer, listing: Furthest | None) -> Answer | Joining:
    """From what is stored, if that is exact or the job's time is up."""
    (job,), (puzzle_id,) = task.inputs, task.puzzle_ids
    if listing and listing.counts.stopped_by is None:
        return _exact(answer, *listing.counts[1:])
    counter, stored = Count(job.puzzle), database.read(searches.count_of, puzzle_id)
    if stored and stored.is_complete:
        return _exact(answer, *counter.totals(*stored.sums) if stored.is_signed else stored.sums)
    if stored and task.count_id and answer.counts:
        least = max(answer.counts[1:], (0, 0) if stored.is_signed else stored.sums, key=lambda sums: sums[1])
        return answer._replace(counted=Counts("time_limit", *least), progress=stored.progress)
    left = job.time_limit
    if listing and task.ends_at is not None:
        left = max(task.ends_at - listing.progress.seconds, 0) + job.time_limit - listing_seconds(job)
    signs, needed = counter.quickest([whole := Part.after(job.rules, b"")])
    needed *= 1 - (stored.progress.fraction if stored else 0)
    return Joining(signs or whole, left - seconds_to_estimate(left, needed))


def with_estimate(job: JobInput, answer: Answer, lease: Lease) -> Answer:
    counts, progress = answer.counted or answer.counts, answer.progress
    if not (job.counted and counts and progress and counts.stopped_by == "time_limit"):
        return answer
    needed = float("inf") if progress.seconds_left is None else progress.seconds_left
    seconds = seconds_to_estimate(job.time_limit, needed if answer.counted else 0)
    estimate = estimate_of(
        job.puzzle, counts.distinct_count, Deadline.after(seconds, lambda: not lease.keep())
    )
    shown = progress.fraction, counts.distinct_count, progress.seconds, progress.seconds_left
    return answer._replace(progress=CountProgress(*shown, estimate=estimate))


def _exact(answer: Answer, solution_count: int, distinct_count: int) -> Answer:
    return answer._replace(counted=Counts(None, solution_count, distinct_count), progress=None)
