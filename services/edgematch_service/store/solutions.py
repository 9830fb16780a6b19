"""Searches, and their distinct solutions. A puzzle keeps only its furthest search."""

from collections.abc import Iterator, Mapping

from sqlalchemy import Connection, bindparam, select

from edgematch import Result
from edgematch._solver.geometry import Board
from edgematch_service.errors import NotFoundError
from edgematch_service.store.counts import COUNT_COLUMNS
from edgematch_service.store.database import Database
from edgematch_service.store.dialects import insert_rows
from edgematch_service.store.encoding import BOARDS_PER_ROW, decode_boards, encode_boards
from edgematch_service.store.tables import searches, solutions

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
# A further search has at least as many solutions, but another release may have found them in another order.
_REPLACING = "ON CONFLICT (puzzle_id, start) DO UPDATE SET boards = excluded.boards"
_ROWS = (
    select(solutions.c.boards)
    .where(solutions.c.puzzle_id == bindparam("id"))
    .where(solutions.c.start >= bindparam("low"), solutions.c.start < bindparam("high"))
    .order_by(solutions.c.start)
)


def save(connection: Connection, found: Mapping[str, Result]) -> None:
    """Takes searches by puzzle id, and stores those that went further than the stored ones."""
    # In the order of their ids, so that workers with the same puzzles queue and do not deadlock.
    rows = (
        (
            puzzle_id,
            each.puzzle.rows,
            each.puzzle.cols,
            each.stopped_by,
            str(each.solution_count),
            each.distinct_count,
        )
        for puzzle_id in sorted(found)
        for each in [found[puzzle_id]]
    )
    further = insert_rows(
        connection, searches, ("puzzle_id", "rows", "cols", *COUNT_COLUMNS), rows, _IF_FURTHER
    )
    boards = (
        (puzzle_id, start, encode_boards(found[puzzle_id], start))
        for puzzle_id in further
        for start in range(0, found[puzzle_id].distinct_count, BOARDS_PER_ROW)
    )
    insert_rows(connection, solutions, solutions.c.keys(), boards, _REPLACING)


def between(connection: Connection, puzzle_id: str, start: int, stop: int) -> list[Board]:
    low = start - start % BOARDS_PER_ROW
    text = "\n".join(connection.scalars(_ROWS, {"id": puzzle_id, "low": low, "high": stop}).all())
    return decode_boards(text, start - low, stop - low)


def stream(database: Database, puzzle_id: str, start: int, stop: int) -> Iterator[Board]:
    """Boards that are known to be stored, in bounded memory and with no connection held between reads."""
    for first in range(start, stop, _BOARDS_PER_READ):
        some = database.peek(between, puzzle_id, first, min(first + _BOARDS_PER_READ, stop))
        if not some:
            raise NotFoundError("the puzzle was deleted while its solutions were being read")
        yield from some
