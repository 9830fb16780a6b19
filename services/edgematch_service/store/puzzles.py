"""Puzzles, each stored once however many jobs hold it.

Every write takes its rows in the order of their ids, so that overlapping batches queue and do not deadlock.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, select, tuple_, update

from edgematch import Puzzle
from edgematch_service.errors import NotFoundError
from edgematch_service.store.counts import COUNT_COLUMNS, Counts, stored_counts
from edgematch_service.store.dialects import insert_rows
from edgematch_service.store.encoding import decode_puzzle
from edgematch_service.store.tables import jobs, puzzles, searches, solutions

_STORED = select(*puzzles.c["id", "rules", "pieces"], *searches.c[COUNT_COLUMNS])


class StoredPuzzle(NamedTuple):
    id: str
    puzzle: Puzzle
    counts: Counts | None
    """None until a worker has searched it."""


class Position(NamedTuple):
    """A puzzle's place in the list of all of them."""

    rows: int
    cols: int
    grade: int
    id: str


def add(connection: Connection, encoded: Iterable[tuple[str, str, str]]) -> None:
    """Takes the encoded puzzle of each new job."""
    insert_rows(
        connection,
        puzzles,
        puzzles.c.keys(),
        (
            (*same[0], len(same))
            for _, group in groupby(sorted(encoded, key=itemgetter(0)), itemgetter(0))
            for same in [list(group)]
        ),
        "ON CONFLICT (id) DO UPDATE SET job_count = puzzles.job_count + excluded.job_count",
    )


def release(connection: Connection, batch_number: int) -> None:
    """Takes a batch's jobs off their puzzles' counts, and deletes the puzzles that are left with none."""
    ids = select(jobs.c.puzzle_id).where(jobs.c.batch_number == batch_number)
    held = select(puzzles.c.id).where(puzzles.c.id.in_(ids))
    connection.execute(
        select(func.count()).select_from(held.order_by(puzzles.c.id).with_for_update().subquery())
    )
    uses = ids.add_columns(func.count().label("count")).group_by(jobs.c.puzzle_id).subquery()
    connection.execute(
        update(puzzles)
        .where(puzzles.c.id == uses.c.puzzle_id)
        .values(job_count=puzzles.c.job_count - uses.c["count"])
    )
    unused = held.where(puzzles.c.job_count == 0).correlate(None)
    for column in (solutions.c.puzzle_id, searches.c.puzzle_id, puzzles.c.id):
        connection.execute(delete(column.table).where(column.in_(unused)))


def get(connection: Connection, puzzle_id: str) -> StoredPuzzle:
    with_search = puzzles.outerjoin(searches, searches.c.puzzle_id == puzzles.c.id)
    row = connection.execute(_STORED.select_from(with_search).where(puzzles.c.id == puzzle_id)).first()
    if row is None:
        raise NotFoundError("there is no puzzle with this id")
    return StoredPuzzle(row.id, decode_puzzle(row.rules, row.pieces), stored_counts(*row[3:]))


def searched(
    connection: Connection,
    *,
    rows: int | None,
    cols: int | None,
    grades: range,
    after: Position | None,
    limit: int,
) -> list[tuple[Position, StoredPuzzle]]:
    """Searched puzzles by board size, then by grade. Within a size, any filter is one index range."""
    with_puzzle = searches.outerjoin(puzzles, searches.c.puzzle_id == puzzles.c.id)
    order = searches.c.grade, searches.c.puzzle_id
    page: list[tuple[Position, StoredPuzzle]] = []
    for size in _sizes(connection, after[:2] if after else (0, 0)):
        if not grades or len(page) == limit:
            break
        if rows not in (None, size[0]) or cols not in (None, size[1]):
            continue
        start = max((grades[0], ""), after[2:]) if after and after[:2] == size else (grades[0], "")
        query = (
            _STORED.add_columns(searches.c.grade)
            .select_from(with_puzzle)
            .where(searches.c.rows == size[0], searches.c.cols == size[1])
            .where(tuple_(*order) > start, searches.c.grade <= grades[-1])
            .order_by(*order)
            .limit(limit - len(page))
        )
        for puzzle_id, rules, pieces, *counts, grade in connection.execute(query).all():
            stored = StoredPuzzle(puzzle_id, decode_puzzle(rules, pieces), stored_counts(*counts))
            page.append((Position(*size, grade, puzzle_id), stored))
    return page


def _sizes(connection: Connection, first: tuple[int, int]) -> Iterator[tuple[int, int]]:
    """The board sizes in the store from `first` on, with one step into the index for each."""
    size = searches.c.rows, searches.c.cols
    while row := connection.execute(
        select(*size).where(tuple_(*size) >= first).order_by(*size).limit(1)
    ).first():
        yield row.rows, row.cols
        first = row.rows, row.cols + 1
