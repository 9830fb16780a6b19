"""Long searches. A puzzle has at most one, which its jobs join and leave, each at its own limits.

It may also have a *count*, which is a search under an id of its own that keeps no boards.

Whoever changes a search, its parts or the tasks that have joined it locks the search's row first.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, bindparam, func, insert, select, update

from edgematch import Progress
from edgematch._engine import Effort, Part, Stage
from edgematch_service.store import boards
from edgematch_service.store.counts import COUNT_COLUMNS, Counts, stored_counts
from edgematch_service.store.dialects import CLOCK
from edgematch_service.store.encoding import JobInput, count_id, decode_progress
from edgematch_service.store.inserts import insert_rows
from edgematch_service.store.tables import jobs, parts, puzzles, searches, tasks
from edgematch_service.store.tasks import Task

FIRST_TRY_SECONDS = 0.05
"""What a job of the slow queue gets before it has to join a long search."""

SECONDS_BETWEEN_STEPS = 0.4
"""A job counts as running for this long after one step, since the next normally follows at once."""

# Some trees have more nodes than a float can hold.
_MOST_NODES = 10**200

EFFORT = searches.c["distinct_count", "solution_count", "nodes", "seconds", "fraction"]
SEARCH = (*EFFORT, *searches.c["nodes_left", "is_complete", "counted_puzzle", "counted", "is_signed"])
SEARCH_ID = func.coalesce(tasks.c.count_id, tasks.c.puzzle_id)
"""Of a row of `tasks`."""
# The first condition is implied by the second, and lets indexes serve.
JOINED = (
    ((tasks.c.puzzle_id == bindparam("puzzle")) | (tasks.c.count_id == bindparam("puzzle")))
    & (bindparam("puzzle", type_=tasks.c.puzzle_id.type) == SEARCH_ID)
    & (tasks.c.queue == "search")
)

_OF_PUZZLE = searches.c.puzzle_id == bindparam("puzzle")
_SEARCH = select(*SEARCH).where(_OF_PUZZLE)
_SHOWN = select(*puzzles.c[COUNT_COLUMNS]).where(puzzles.c.id == bindparam("puzzle"))
_PROGRESS_AT_COUNT = (
    select(jobs.c.progress)
    .where(jobs.c.puzzle_id == bindparam("puzzle"), jobs.c.distinct_count == bindparam("count"))
    .where(jobs.c.progress.is_not(None), jobs.c.listed_count.is_(None))
    .limit(1)
)
_REACHED = (
    select(searches.c.puzzle_id)
    .where(_OF_PUZZLE)
    .where(
        searches.c.is_complete
        | (searches.c.distinct_count > tasks.c.max_solutions)
        | (searches.c.seconds >= tasks.c.ends_at)
    )
    .correlate(tasks)
    .exists()
)


class Furthest(NamedTuple):
    """All that is stored of a puzzle's solutions, whether or not a job has reached it."""

    counts: Counts
    at_least: int
    """The distinct solutions that are known to exist."""
    progress: Progress
    is_long: bool


def furthest(connection: Connection, puzzle_id: str) -> Furthest | None:
    row = connection.execute(_SHOWN, {"puzzle": puzzle_id}).first()
    if row is None:
        return None
    shown = stored_counts(*row)
    at_least = shown.distinct_count + (shown.stopped_by == "max_solutions") if shown else 0
    if search := connection.execute(_SEARCH, {"puzzle": puzzle_id}).first():
        counts = Counts(
            None if search.is_complete else "time_limit", search.solution_count, search.distinct_count
        )
        return Furthest(counts, max(at_least, counts.distinct_count), progress_of(search), True)
    if shown is None:
        return None
    return Furthest(shown, at_least, _progress_shown(connection, puzzle_id, shown), False)


def _progress_shown(connection: Connection, puzzle_id: str, shown: Counts) -> Progress:
    """Before a long search, only the job that came furthest knows how far that was."""
    if shown.stopped_by is None:
        return Progress(1.0, shown.distinct_count, 0.0, 0.0)
    text = connection.scalar(_PROGRESS_AT_COUNT, {"puzzle": puzzle_id, "count": shown.distinct_count})
    return decode_progress(text) or Progress(0.0, shown.distinct_count, 0.0, None)


def progress_of(search: Row[*tuple[Any, ...]]) -> Progress:
    found = max(search.distinct_count, 0 if search.is_signed else search.counted or 0)
    if search.is_complete:
        return Progress(1.0, found, search.seconds, 0.0)
    if not search.nodes:
        return Progress(search.fraction, found, search.seconds, None)
    return Effort(found, *search[1 : len(EFFORT)]).progress(search.nodes_left)


class StoredCount(NamedTuple):
    sums: tuple[int, int]
    """Of all solutions, and of the distinct ones."""
    is_signed: bool
    is_complete: bool
    progress: Progress


def count_of(connection: Connection, puzzle_id: str) -> StoredCount | None:
    row = connection.execute(_SEARCH, {"puzzle": count_id(puzzle_id)}).first()
    if row is None:
        return None
    return StoredCount((row.solution_count, row.counted), row.is_signed, row.is_complete, progress_of(row))


def lock(connection: Connection, puzzle_id: str, *, wait: bool = True) -> Row[*tuple[Any, ...]] | None:
    return connection.execute(_SEARCH.with_for_update(skip_locked=not wait), {"puzzle": puzzle_id}).first()


def join(connection: Connection, task: Task, seconds: float) -> None:
    """Makes a new task for the job, which waits so long for the search. The puzzle's row must be locked."""
    (puzzle_id,), (job,) = task.puzzle_ids, task.inputs
    search = lock(connection, puzzle_id)
    spent = search.seconds if search else _begin(connection, puzzle_id, job)
    _add_task(connection, task, ends_at=spent + seconds, max_solutions=job.max_solutions)
    release_jobs(connection, puzzle_id)


def join_count(connection: Connection, task: Task, first: Part, seconds: float) -> None:
    """As `join`. If the puzzle has no count yet, `first` is all of it."""
    (puzzle_id,), (job,) = task.puzzle_ids, task.inputs
    search = lock(connection, its_id := count_id(puzzle_id))
    if search is None:
        nothing = dict.fromkeys(
            ("solution_count", "counted", "seconds", "fraction", "nodes", "nodes_left"), 0
        )
        connection.execute(
            insert(searches).values(
                puzzle_id=its_id,
                counted_puzzle=puzzle_id,
                is_signed=first.stage is Stage.SIGNS,
                is_complete=False,
                distinct_count=job.max_solutions,
                **nothing,
            )
        )
        add_parts(connection, its_id, [(first, 0)])
    _add_task(connection, task, ends_at=(search.seconds if search else 0) + seconds, count_id=its_id)
    release_jobs(connection, its_id)


def _add_task(connection: Connection, task: Task, **limits: object) -> None:
    connection.execute(
        insert(tasks).values(
            batch_number=task.batch_number,
            team=task.team,
            start=task.start,
            stop=task.stop,
            queue="search",
            state="running",
            is_leased=False,
            lease_until=CLOCK + SECONDS_BETWEEN_STEPS,
            term=SECONDS_BETWEEN_STEPS,
            lost_attempts=0,
            had=FIRST_TRY_SECONDS,
            puzzle_id=task.puzzle_ids[0],
            analysis=task.analysis,
            analysis_seconds=task.analysis_seconds,
            puzzle_ids=task.encoded_ids,
            inputs=task.encoded_inputs,
            **limits,
        )
    )


def release_jobs(
    connection: Connection, puzzle_id: str, which: ColumnElement[bool] = _REACHED, **why: object
) -> None:
    """Makes jobs of the search due: by default, those whose limits it has reached."""
    due = update(tasks).where(JOINED, which).values(queue="due", had=None, **why)
    connection.execute(due, {"puzzle": puzzle_id})


def add_parts(connection: Connection, puzzle_id: str, sized: Iterable[tuple[Part, int]]) -> None:
    """Takes parts in order, each with its nodes. Workers take the newest row, so the first goes in last."""
    rows = [(puzzle_id, part.as_text(), float(min(nodes, _MOST_NODES)), 0) for part, nodes in sized]
    insert_rows(connection, parts, ("puzzle_id", "part", "nodes", "lost_attempts"), rows[::-1])


def _begin(connection: Connection, puzzle_id: str, job: JobInput) -> float:
    """A search that goes on from the last board that the puzzle lists. Returns its seconds so far."""
    shown = stored_counts(*connection.execute(_SHOWN, {"puzzle": puzzle_id}).one()) or Counts(
        "time_limit", 0, 0
    )
    is_complete, size = shown.stopped_by is None, job.rules.size
    progress = _progress_shown(connection, puzzle_id, shown)
    connection.execute(
        insert(searches).values(
            puzzle_id=puzzle_id,
            is_complete=is_complete,
            distinct_count=shown.distinct_count,
            solution_count=shown.solution_count,
            seconds=progress.seconds,
            fraction=progress.fraction,
            nodes=0,
            nodes_left=0,
        )
    )
    connection.execute(update(puzzles).where(puzzles.c.id == puzzle_id).values(in_usual_order=False))
    if is_complete:
        return progress.seconds
    count = shown.distinct_count
    last = boards.read(connection, puzzle_id, size, count - 1, count) if count else b""
    add_parts(connection, puzzle_id, [(Part.after(job.rules, last), 0)])
    return progress.seconds
