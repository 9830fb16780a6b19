"""Which of a batch's jobs pass a filter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import merge
from itertools import chain, islice
from math import isqrt
from typing import Literal

from sqlalchemy import ColumnElement, Connection, func, select

from edgematch_service.store.batches import Batch
from edgematch_service.store.counts import Grades, grades
from edgematch_service.store.tables import FAILED, GRADES_PER_BATCH, jobs, tasks

JobState = Literal["queued", "running", "done", "failed", "cancelled"]
STATES_WITHOUT_ROWS: tuple[JobState, ...] = ("queued", "running", "cancelled")

_twins = jobs.alias("twins")
_FIRST_TWIN = (
    select(_twins.c.index)
    .where(_twins.c.fingerprint == jobs.c.fingerprint, _twins.c.analysed_in == jobs.c.analysed_in)
    .order_by(_twins.c.index)
    .limit(1)
)
_IS_NO_REPEAT = jobs.c.fingerprint.is_(None) | (jobs.c.index == _FIRST_TWIN.scalar_subquery())


@dataclass(frozen=True)
class JobFilter:
    state: JobState | None = None
    grades: Grades | None = None
    difficulty: tuple[float, float] | None = None
    """The least and the most. It comes with `grades`."""
    unique: bool = False


def matching(connection: Connection, batch: Batch, where: JobFilter, start: int, limit: int) -> Sequence[int]:
    """The indexes of the first `limit` jobs from `start` on that pass the filter."""
    if where.state == "done" or (where.state is None and where.grades is not None):
        return _graded(connection, batch, where, start, limit)
    if where.grades is not None:
        return ()
    if where.state == "failed":
        return _graded(connection, batch, JobFilter(grades=Grades(range(FAILED, FAILED + 1))), start, limit)
    if where.state is not None:
        return list(islice(_in_tasks(connection, batch, where.state, start, limit), limit))
    if where.unique and batch.is_analysed:
        query = select(jobs.c.index).where(jobs.c.batch_number == batch.number, jobs.c.index >= start)
        ended = connection.scalars(query.where(_IS_NO_REPEAT).order_by(jobs.c.index).limit(limit)).all()
        others = (_in_tasks(connection, batch, state, start, limit) for state in STATES_WITHOUT_ROWS)
        return list(islice(merge(ended, *others), limit))
    return range(start, min(start + limit, batch.total))


def _in_tasks(connection: Connection, batch: Batch, state: JobState, start: int, limit: int) -> Iterator[int]:
    query = (
        select(tasks.c.start, tasks.c.stop)
        .where(tasks.c.batch_number == batch.number, tasks.c.state == state, tasks.c.stop > start)
        .order_by(tasks.c.stop)
        .limit(limit)
    )
    spans = connection.execute(query).all() if getattr(batch, state) else ()
    return chain.from_iterable(range(max(first, start), stop) for first, stop in spans)


def _graded(connection: Connection, batch: Batch, where: JobFilter, start: int, limit: int) -> Sequence[int]:
    """Looks a little way ahead in input order, and turns to the filter's own index if matches prove rare.

    The planner cannot know which way is quicker, so `+ 0` and `coalesce` keep it off the other indexes.
    """
    wanted = grades() if where.grades is None else where.grades
    if not wanted.values:
        return ()
    index, grade = jobs.c.index, jobs.c.batch_grade
    low, high = (batch.number * GRADES_PER_BATCH + each for each in (wanted.values[0], wanted.values[-1]))
    conditions = [wanted.beyond_grade(jobs), *([_IS_NO_REPEAT] if where.unique else [])]
    graded: ColumnElement[bool] = (grade + 0).between(low, high)
    checked, indexed = graded, grade == low if low == high else grade.between(low, high)
    if where.difficulty:
        least, most = where.difficulty
        checked = graded & func.coalesce(jobs.c.difficulty, -1.0).between(least, most)
        indexed = graded & (jobs.c.analysed_in == batch.number) & jobs.c.difficulty.between(least, most)

    def first(count: int, *which: ColumnElement[bool]) -> list[int]:
        return list(connection.scalars(select(index).where(*which, *conditions).order_by(index).limit(count)))

    in_order = jobs.c.batch_number == batch.number, index >= start, checked
    # These two have indexes that are in input order.
    if low == high and not where.difficulty and wanted.complete is not False:
        return first(limit, indexed, index >= start)
    if wanted.complete is False:
        return first(limit, *in_order)
    # At this distance, the worst case of either way reads about as many rows as that of the other.
    horizon = min(start + 2 * isqrt(limit * batch.total), batch.total)
    found = first(limit, *in_order, index < horizon)
    if len(found) < limit and horizon < batch.total:
        found += first(limit - len(found), indexed, index >= horizon)
    return found
