"""Reading puzzles, and deleting those that no batch holds any more."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, delete, exists, func, select, tuple_, union

from edgematch import Puzzle
from edgematch._engine import RuleColumns, unpack
from edgematch_service.errors import NotFoundError
from edgematch_service.store import teams
from edgematch_service.store.budgets import HELD_BYTES
from edgematch_service.store.counts import COUNT_COLUMNS, Counts, Grades, stored_counts
from edgematch_service.store.dialects import holds_bytes
from edgematch_service.store.encoding import RULE_COLUMNS, decode_ids, decode_inputs, encode_ids
from edgematch_service.store.tables import jobs, parts, puzzles, searches, solutions, tasks

_ID = re.compile("[0-9a-f]{32}")
_CELLS_PER_READ = 10_000

_NO_SUCH_PUZZLE = "there is no puzzle with this id"

_COLUMNS = (*RULE_COLUMNS, "pieces", "id", "grade", "fingerprint", *COUNT_COLUMNS)
_BY_ID = select(*puzzles.c[_COLUMNS]).where(puzzles.c.id == bindparam("id"))


class StoredPuzzle(NamedTuple):
    id: str
    puzzle: Puzzle
    counts: Counts | None
    """None until a worker has searched it."""
    fingerprint: str | None = None


class PuzzleFilter(NamedTuple):
    team: str
    rows: int | None
    cols: int | None
    grades: Grades
    fingerprint: str | None


class Position(NamedTuple):
    """A puzzle's place in the list of all of them."""

    rows: int
    cols: int
    grade: int
    id: str


def get(connection: Connection, puzzle_id: str) -> StoredPuzzle:
    """Needs a snapshot, since a worker moves a puzzle from its task to a row of its own."""
    if _ID.fullmatch(puzzle_id):
        if row := connection.execute(_BY_ID, {"id": puzzle_id}).first():
            return _stored(row)
        # This reads 16 bytes for each job that has not ended, which spares every submit an index.
        holds = holds_bytes(connection, tasks.c.puzzle_ids, encode_ids([puzzle_id]))
        for ids, inputs in connection.execute(select(*tasks.c["puzzle_ids", "inputs"]).where(holds).limit(1)):
            for its_id, job in zip(decode_ids(ids), decode_inputs(inputs), strict=True):
                if its_id == puzzle_id:
                    return StoredPuzzle(puzzle_id, job.puzzle, None)
    raise NotFoundError(_NO_SUCH_PUZZLE)


def check_held(connection: Connection, puzzle_id: str, team: str) -> None:
    if not (_ID.fullmatch(puzzle_id) and teams.holds_puzzle(connection, team, puzzle_id)):
        raise NotFoundError(_NO_SUCH_PUZZLE)


def is_awaited(connection: Connection, puzzle_id: str) -> bool:
    """Whether an unfinished job holds the puzzle."""
    holds = holds_bytes(connection, tasks.c.puzzle_ids, encode_ids([puzzle_id]))
    return bool(connection.scalar(select(exists().where(tasks.c.state != "cancelled", holds))))


def searched(
    connection: Connection, wanted: PuzzleFilter, *, after: Position | None, limit: int
) -> tuple[list[tuple[Position, StoredPuzzle]], bool]:
    """Searched puzzles by board size, then by grade. Within a size, any filter is one index range.

    It reads fewer than `limit` if they are large, so it also says whether there may be more.
    """
    puzzle, is_held = teams.listed_puzzles(connection, wanted.team)
    grades, order = wanted.grades, (puzzle.c.grade, puzzle.c.id)
    passing = select(*puzzle.c[_COLUMNS]).where(grades.beyond_grade(puzzle), is_held)
    if wanted.fingerprint:
        passing = passing.where(puzzle.c.fingerprint == wanted.fingerprint)
    page: list[tuple[Position, StoredPuzzle]] = []
    cells = _CELLS_PER_READ
    for size in _sizes(connection, after[:2] if after else (0, 0)) if grades.values else ():
        rows, cols = size
        if wanted.rows not in (None, rows) or wanted.cols not in (None, rows and cols):
            continue
        query = passing.where(puzzle.c.rows == rows, puzzle.c.cols == cols)
        if after and after[:2] == size and after.grade >= grades.values[0]:
            query = query.where(tuple_(*order) > after[2:], puzzle.c.grade <= grades.values[-1])
        else:
            query = query.where(puzzle.c.grade.between(grades.values[0], grades.values[-1]))
        most = min(limit - len(page), cells // ((rows or 1) * cols) + 1)
        found = connection.execute(query.order_by(*order).limit(most)).all()
        page += [(Position(*size, row.grade, row.id), _stored(row)) for row in found]
        if len(found) == most:
            return page, True
        cells -= len(found) * (rows or 1) * cols
    return page, False


def release(connection: Connection, batch_number: int) -> dict[str, int]:
    """Deletes the puzzles that only this batch holds. Returns the bytes of their solutions, by team."""
    holders = jobs, tasks
    ours = union(*(select(each.c.puzzle_id).where(each.c.batch_number == batch_number) for each in holders))
    # Once the puzzles are locked, a job that the next statement cannot see yet cannot come to rely on them.
    # Locking the searches waits out a slice that is being stored, whose rows the next statements then see.
    for key in (puzzles.c.id, searches.c.puzzle_id, searches.c.counted_puzzle):
        held = select(key).where(key.in_(ours)).order_by(key)
        connection.execute(select(func.count()).select_from(held.with_for_update().subquery()))
    shared = (
        exists().where(each.c.puzzle_id == puzzles.c.id, each.c.batch_number != batch_number)
        for each in holders
    )
    only_ours = puzzles.c.id.in_(ours), *(~each for each in shared)
    by_team = select(puzzles.c.team, func.sum(HELD_BYTES)).where(*only_ours).group_by(puzzles.c.team)
    freed = {team: int(count) for team, count in connection.execute(by_team)}
    connection.execute(delete(puzzles).where(*only_ours))
    is_gone = searches.c.counted_puzzle.in_(ours), ~exists().where(puzzles.c.id == searches.c.counted_puzzle)
    connection.execute(
        delete(parts).where(parts.c.puzzle_id.in_(select(searches.c.puzzle_id).where(*is_gone)))
    )
    connection.execute(delete(searches).where(*is_gone))
    for table in (searches, parts, solutions):
        kept = exists().where(puzzles.c.id == table.c.puzzle_id)
        connection.execute(delete(table).where(table.c.puzzle_id.in_(ours), ~kept))
    return freed


def _stored(row: Row[*tuple[Any, ...]]) -> StoredPuzzle:
    puzzle = unpack(RuleColumns(*row[: len(RULE_COLUMNS)]).rules(), row.pieces)
    return StoredPuzzle(row.id, puzzle, stored_counts(*row[-len(COUNT_COLUMNS) :]), row.fingerprint)


def _sizes(connection: Connection, first: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """The board sizes in the store from `first` on, with one step into the index for each."""
    size = puzzles.c.rows, puzzles.c.cols
    while row := connection.execute(
        select(*size).where(tuple_(*size) >= first).order_by(*size).limit(1)
    ).first():
        yield row.rows, row.cols
        first = row.rows, row.cols + 1
