"""What a team holds: the batches that it submitted, their jobs, and the puzzles of those jobs."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, FromClause, func, select, true

from edgematch_service.store.dialects import holds_bytes, looked_up
from edgematch_service.store.encoding import encode_ids
from edgematch_service.store.tables import NO_TEAM, batches, jobs, puzzles, tasks

# With more jobs than this, a page of a team's puzzles is found sooner in the list of all than from its jobs.
_FEW_JOBS = 5000


def holds_puzzle(connection: Connection, team: str, puzzle_id: str) -> bool:
    """Needs a snapshot, since a worker moves a job from its task to a row of its own."""
    waits = tasks.c.team == team, holds_bytes(connection, tasks.c.puzzle_ids, encode_ids([puzzle_id]))
    return bool(
        connection.scalar(select(_has_job_for(team, puzzle_id)))
        or connection.scalar(select(tasks.c.id).where(*waits).limit(1))
    )


def listed_puzzles(connection: Connection, team: str) -> tuple[FromClause, ColumnElement[bool]]:
    """What stands for `puzzles`, and a condition on it, to give those of a team's ended jobs."""
    if team == NO_TEAM:
        return puzzles, true()
    numbers = _batches_if_small(connection, team)
    if numbers is None:
        return puzzles, _has_job_for(team, puzzles.c.id)
    held = select(jobs.c.puzzle_id).where(jobs.c.batch_number.in_(numbers)).distinct().subquery()
    source, puzzle = looked_up(connection.dialect.name, held, puzzles, puzzles.c.id == held.c.puzzle_id)
    # The limit is never reached. It keeps SQLite from starting at the index of all puzzles.
    return select(puzzle).select_from(source).limit(_FEW_JOBS).subquery(), true()


def _batches_if_small(connection: Connection, team: str) -> Sequence[int] | None:
    some = select(*batches.c["number", "total"]).where(batches.c.team == team).limit(_FEW_JOBS + 1).subquery()
    if connection.execute(select(func.coalesce(func.sum(some.c.total), 0))).scalar_one() > _FEW_JOBS:
        return None
    return connection.scalars(select(some.c.number)).all()


def _has_job_for(team: str, puzzle_id: ColumnElement[str] | str) -> ColumnElement[bool]:
    """As scalar subqueries, these are looked up by key, whatever the planner believes of their sizes."""
    its_team = select(batches.c.team).where(batches.c.number == jobs.c.batch_number).scalar_subquery()
    job = select(jobs.c.index).where(jobs.c.puzzle_id == puzzle_id, its_team == team).limit(1)
    return job.scalar_subquery().is_not(None)
