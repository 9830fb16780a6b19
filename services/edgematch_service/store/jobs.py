"""Reading jobs. One that has ended has a row, and any other is inside its task."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from hmac import compare_digest
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Select, bindparam, func, select, tuple_

from edgematch import Analysis, Progress, Puzzle
from edgematch._engine import packed_judge_text, unpack
from edgematch_service.errors import NotFoundError
from edgematch_service.store import batches
from edgematch_service.store.batches import Batch
from edgematch_service.store.boards import ROW_BYTES
from edgematch_service.store.counts import COUNT_COLUMNS, Counts, stored_counts
from edgematch_service.store.dialects import looked_up
from edgematch_service.store.encoding import (
    RULE_COLUMNS,
    JobInput,
    decode_ids,
    decode_inputs,
    decode_progress,
    job_signature,
    rules_of_each,
)
from edgematch_service.store.matching import STATES_WITHOUT_ROWS, JobFilter, JobState, matching
from edgematch_service.store.searches import SEARCH, SEARCH_ID, progress_of
from edgematch_service.store.tables import NO_TEAM, cells_of, jobs, puzzles, searches, tasks

_Query = Select[*tuple[Any, ...]]

_JOB_ID = re.compile(r"[0-9a-f]{24}(?P<index>[0-7][0-9a-f]{7})(?P<tag>[0-9a-f]{1,16})")
# What a download reads at a time.
_PAGE_BYTES = 1 << 19
_MOST_IN_A_PAGE = 2000

_JOB = (
    *jobs.c["index", "name", "puzzle_id"],
    *jobs.c[COUNT_COLUMNS],
    *jobs.c["progress", "error", "analysed_in", "fingerprint", "difficulty", "listed_count", "large_count"],
)
_TASKS = select(
    *SEARCH,
    *tasks.c["start", "stop", "state", "puzzle_ids", "inputs"],
).outerjoin_from(tasks, searches, searches.c.puzzle_id == SEARCH_ID)


@dataclass(slots=True)
class Job:
    batch: Batch
    index: int
    name: str
    puzzle_id: str
    state: JobState
    counts: Counts | None = None
    progress: Progress | None = None
    error: str | None = None
    analysis: Analysis | None = None
    """None unless it asked for one."""
    listed_count: int | None = None
    """None unless it asked for a count, and has ended."""

    @property
    def boards(self) -> int:
        return self.listed_count or (self.counts.distinct_count if self.counts else 0)

    @property
    def id(self) -> str:
        return _job_id(self.batch, self.index)

    @property
    def finished(self) -> bool:
        return self.state not in ("queued", "running")


class JobResult(NamedTuple):
    job: Job
    puzzle: Puzzle
    first_boards: bytes


def get(connection: Connection, job_id: str, team: str = NO_TEAM) -> Job:
    """A team finds only its own."""
    parts = _JOB_ID.fullmatch(job_id)
    if parts and (batch := batches.find_by_tag(connection, parts["tag"])):
        index = int(parts["index"], 16)
        if (
            compare_digest(job_id, _job_id(batch, index))
            and index < batch.total
            and team in (NO_TEAM, batch.team)
        ):
            return _jobs(connection, batch, [index])[0]
    raise NotFoundError("there is no job with this id")


def page(connection: Connection, batch_id: str, where: JobFilter, *, start: int, limit: int) -> list[Job]:
    batch = batches.get(connection, batch_id)
    return _jobs(connection, batch, matching(connection, batch, where, start, limit))


def results_page(
    connection: Connection, batch_id: str, where: JobFilter, *, start: int, limit: int = _MOST_IN_A_PAGE
) -> tuple[list[JobResult], int | None]:
    """Jobs with their puzzles and first boards, as many as make a page, and where the next page starts."""
    batch = batches.get(connection, batch_id)
    limit = min(limit, _PAGE_BYTES // (batch.widest + ROW_BYTES // 2) + 1)
    indexes = matching(connection, batch, where, start, limit)
    found = {}
    rows = _rows(connection, _results_query, batch, indexes)
    for row, rules in zip(rows, rules_of_each(row[: len(RULE_COLUMNS)] for row in rows), strict=True):
        pieces, boards, *columns = row[len(RULE_COLUMNS) :]
        job = _ended(batch, columns)
        # The puzzle may have been searched further since, but a job shows only what it found.
        shown = job.boards * 2 * rules.size
        found[job.index] = JobResult(job, unpack(rules, pieces), boards[:shown])
    for job, given in _waiting(connection, batch, [index for index in indexes if index not in found]):
        found[job.index] = JobResult(job, given.puzzle, b"")
    return [found[index] for index in indexes], _next(batch, indexes, limit)


def judge_page(
    connection: Connection, batch: Batch, where: JobFilter, *, start: int
) -> tuple[Iterator[str], int | None]:
    """The judge text of a page of jobs that have ended, and where the next page starts.

    Such jobs change only by being deleted, which leaves the page short.
    Each text is made when it is asked for, since padding can make it thirty times the size of its row.
    """
    limit = min(_MOST_IN_A_PAGE, _PAGE_BYTES // (2 * batch.widest) + 1)
    indexes = matching(connection, batch, where, start, limit)
    rows = _rows(connection, _judge_query, batch, indexes)
    if len(rows) < min(limit, batch.total - start):
        batches.get(connection, batch.id)
    # Of the rules, only these change how a board is written.
    shapes = rules_of_each(
        (rows, cols, "", True, None, fixed, None, board) for _, _, _, rows, cols, fixed, board in rows
    )
    texts = (
        packed_judge_text(name, rules, pieces, memoryview(board or b"").cast("H").tolist(), None)
        for (name, pieces, board, _, _, _, _), rules in zip(rows, shapes, strict=True)
    )
    return texts, _next(batch, indexes, limit)


def with_result(connection: Connection, keys: Collection[tuple[int, int]]) -> set[tuple[int, int]]:
    """Those of the (batch number, index) pairs that have a result."""
    key = jobs.c.batch_number, jobs.c.index
    rows = connection.execute(select(*key).where(tuple_(*key).in_(list(keys)))) if keys else ()
    return {(batch_number, index) for batch_number, index in rows}


def _job_id(batch: Batch, index: int) -> str:
    return f"{job_signature(batch.id, index).hex()}{index:08x}{batch.tag}"


def _next(batch: Batch, indexes: Sequence[int], limit: int) -> int | None:
    return indexes[-1] + 1 if len(indexes) == limit and indexes[-1] + 1 < batch.total else None


def _jobs(connection: Connection, batch: Batch, indexes: Sequence[int]) -> list[Job]:
    found = {row[0]: _ended(batch, row) for row in _rows(connection, _jobs_query, batch, indexes)}
    missing = [index for index in indexes if index not in found]
    found |= {job.index: job for job, _ in _waiting(connection, batch, missing)}
    return [found[index] for index in indexes]


def _jobs_query(_dialect: str) -> _Query:
    return select(*_JOB)


def _results_query(dialect: str) -> _Query:
    source, puzzle = looked_up(dialect, jobs, puzzles, puzzles.c.id == jobs.c.puzzle_id)
    return select(*puzzle.c[RULE_COLUMNS], puzzle.c.pieces, puzzle.c.boards, *_JOB).select_from(source)


def _judge_query(dialect: str) -> _Query:
    source, puzzle = looked_up(dialect, jobs, puzzles, puzzles.c.id == jobs.c.puzzle_id)
    first = func.substr(puzzle.c.boards, 1, 2 * cells_of(puzzle))
    query = select(jobs.c.name, puzzle.c.pieces, first, *puzzle.c["rows", "cols", "fixed", "board"])
    return query.select_from(source).order_by(jobs.c.index)


def _rows(
    connection: Connection, query: Callable[[str], _Query], batch: Batch, indexes: Sequence[int]
) -> Sequence[Any]:
    """What `query` selects for those of the jobs at these indexes that have ended."""
    if not indexes:
        return []
    first, last = indexes[0], indexes[-1]
    statement = _narrowed(query, connection.dialect.name, unbroken=last - first < len(indexes))
    values = {"batch": batch.number, "first": first, "last": last, "indexes": indexes}
    return connection.execute(statement, values).all()


@cache
def _narrowed(query: Callable[[str], _Query], dialect: str, *, unbroken: bool) -> _Query:
    """For a small batch, building the statement takes several times as long as running it."""
    index = jobs.c.index
    these = (
        index.between(bindparam("first"), bindparam("last")) if unbroken else index.in_(bindparam("indexes"))
    )
    return query(dialect).where(jobs.c.batch_number == bindparam("batch"), these)


def _ended(batch: Batch, columns: Sequence[Any]) -> Job:
    index, name, puzzle_id, stopped_by, solution_count, distinct_count, text, error, *others = columns
    analysed_in, fingerprint, difficulty, listed_count, large_count = others
    counts = stored_counts(stopped_by, solution_count, large_count or distinct_count)
    state: JobState = "done" if counts else "failed"
    analysis = None if analysed_in is None else Analysis(fingerprint, difficulty)
    return Job(
        batch, index, name, puzzle_id, state, counts, decode_progress(text), error, analysis, listed_count
    )


def _waiting(connection: Connection, batch: Batch, indexes: Sequence[int]) -> Iterator[tuple[Job, JobInput]]:
    """The jobs at these indexes, none of which has a row."""
    for task in _tasks_holding(connection, batch, indexes):
        own = indexes[bisect_left(indexes, task.start) : bisect_left(indexes, task.stop)]
        ids, inputs = decode_ids(task.puzzle_ids), decode_inputs(task.inputs)
        has_search = task.is_complete is not None and task.state != "cancelled"
        progress = progress_of(task) if has_search else None
        for index in own:
            puzzle_id, given = ids[index - task.start], inputs[index - task.start]
            analysis = Analysis(None, None) if given.analyse else None
            yield Job(batch, index, given.name, puzzle_id, task.state, None, progress, None, analysis), given


def _tasks_holding(
    connection: Connection, batch: Batch, indexes: Sequence[int]
) -> Sequence[Row[*tuple[Any, ...]]]:
    """The indexes are a page, so in each state their tasks are among the next as many."""
    ids = []
    for state in STATES_WITHOUT_ROWS if indexes else ():
        if getattr(batch, state):
            query = select(*tasks.c["id", "start", "stop"]).order_by(tasks.c.stop).limit(len(indexes))
            following = (
                tasks.c.batch_number == batch.number,
                tasks.c.state == state,
                tasks.c.stop > indexes[0],
            )
            ids += [
                task_id
                for task_id, start, stop in connection.execute(query.where(*following))
                if bisect_left(indexes, start) < bisect_left(indexes, stop)
            ]
    return connection.execute(_TASKS.where(tasks.c.id.in_(ids))).all() if ids else []
