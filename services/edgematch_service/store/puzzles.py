"""Puzzles, each stored once, with its furthest search and that search's solutions.

Every write takes its rows in the order of their ids, so that overlapping batches queue and do not deadlock.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select, tuple_, update

from edgematch import Puzzle, Result
from edgematch._result import boards_of
from edgematch._solver.geometry import Board
from edgematch_service.errors import NotFoundError
from edgematch_service.store.counts import COUNT_COLUMNS, Counts, stored_counts
from edgematch_service.store.database import Database
from edgematch_service.store.dialects import insert_rows
from edgematch_service.store.encoding import decode_board, decode_puzzle, encode_board
from edgematch_service.store.tables import jobs, puzzles, searches, solutions

_BOARDS_PER_READ = 1000

_IF_FURTHER = """
    ON CONFLICT (puzzle_id) DO UPDATE SET
        stopped_by = excluded.stopped_by,
        solution_count = excluded.solution_count,
        distinct_count = excluded.distinct_count
    WHERE searches.stopped_by IS NOT NULL
        AND (excluded.stopped_by IS NULL OR excluded.distinct_count > searches.distinct_count)
    RETURNING puzzle_id
"""
_DELETE_SOLUTIONS = delete(solutions).where(solutions.c.puzzle_id.in_(bindparam("ids")))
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


def add(connection: Connection, job_counts: Mapping[tuple[str, str, str], int]) -> None:
    """Takes encoded puzzles, each with the number of new jobs that hold it."""
    insert_rows(
        connection,
        puzzles,
        puzzles.c.keys(),
        ((*puzzle, job_counts[puzzle]) for puzzle in sorted(job_counts, key=lambda puzzle: puzzle[0])),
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


def save_searches(connection: Connection, found: Mapping[str, Result]) -> None:
    """Stores each search that went further than its puzzle's stored one."""
    further = insert_rows(
        connection,
        searches,
        ("puzzle_id", "rows", "cols", *COUNT_COLUMNS),
        (
            (
                puzzle_id,
                each.puzzle.rows,
                each.puzzle.cols,
                each.stopped_by,
                str(each.solution_count),
                each.distinct_count,
            )
            for puzzle_id, each in sorted(found.items())
        ),
        _IF_FURTHER,
    )
    solved = [puzzle_id for puzzle_id in further if found[puzzle_id].distinct_count]
    if not solved:
        return
    # A shorter search by another release may have found its solutions in another order.
    connection.execute(_DELETE_SOLUTIONS, {"ids": solved})
    insert_rows(
        connection,
        solutions,
        solutions.c.keys(),
        (
            (puzzle_id, number, encode_board(board))
            for puzzle_id in solved
            for number, board in enumerate(boards_of(found[puzzle_id]))
        ),
    )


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


def boards(connection: Connection, puzzle_id: str, start: int, stop: int) -> list[Board]:
    query = (
        select(solutions.c.board)
        .where(solutions.c.puzzle_id == puzzle_id, solutions.c.number >= start, solutions.c.number < stop)
        .order_by(solutions.c.number)
    )
    return [decode_board(text) for text in connection.scalars(query).all()]


def stream_boards(database: Database, puzzle_id: str, start: int, stop: int) -> Iterator[Board]:
    """Boards that are known to be stored, in bounded memory and with no connection held between reads."""
    for first in range(start, stop, _BOARDS_PER_READ):
        some = database.read(boards, puzzle_id, first, min(first + _BOARDS_PER_READ, stop))
        if not some:
            raise NotFoundError("the puzzle was deleted while its solutions were being read")
        yield from some
