"""A puzzle's list of distinct solutions, which only ever grows at its end.

A board is two bytes for each cell, row by row: its tile, low byte first. For squares without backs that is
`4 * piece + turns`, where the first piece is 0.

The first few are in the puzzle's own row, and the others in `solutions`. This is a stored format.
"""

from collections.abc import Iterator

from sqlalchemy import Connection, bindparam, func, select

from edgematch import Puzzle
from edgematch._engine import Board, pack, unpacked_boards
from edgematch_service.errors import NotFoundError
from edgematch_service.store.database import Database
from edgematch_service.store.inserts import insert_rows
from edgematch_service.store.tables import puzzles, solutions

# PostgreSQL keeps a row of this size whole and uncompressed, so a view can pick out its bytes cheaply.
ROW_BYTES = 1536
_READ_BYTES = 1 << 17

_OF_PUZZLE = solutions.c.puzzle_id == bindparam("id")
_FIRST_ROW = select(func.max(solutions.c.start)).where(_OF_PUZZLE, solutions.c.start <= bindparam("low"))
_ROWS = (
    select(solutions.c.start, solutions.c.boards)
    .where(_OF_PUZZLE, solutions.c.start >= _FIRST_ROW.correlate(None).scalar_subquery())
    .where(solutions.c.start < bindparam("high"))
    .order_by(solutions.c.start)
)
_FIRST_BOARDS = select(puzzles.c.boards).where(puzzles.c.id == bindparam("id"))


def row_bytes(size: int) -> int:
    """The whole boards of `size` cells that fit in a row."""
    return ROW_BYTES - ROW_BYTES % (2 * size)


def append(connection: Connection, puzzle_id: str, size: int, start: int, boards: bytes) -> None:
    """`start` is the number of the first of them."""
    length = row_bytes(size)
    rows = (
        (puzzle_id, start + at // (2 * size), boards[at : at + length])
        for at in range(0, len(boards), length)
    )
    insert_rows(connection, solutions, solutions.c.keys(), rows)


def read(connection: Connection, puzzle_id: str, size: int, start: int, stop: int) -> bytes:
    width = 2 * size
    found: bytes = (connection.scalar(_FIRST_BOARDS, {"id": puzzle_id}) or b"")[start * width : stop * width]
    start += len(found) // width
    if start < stop and (
        rows := connection.execute(_ROWS, {"id": puzzle_id, "low": start, "high": stop}).all()
    ):
        first = rows[0].start
        found += b"".join([row.boards for row in rows])[(start - first) * width : (stop - first) * width]
    return found


def stream(database: Database, puzzle_id: str, puzzle: Puzzle, start: int, stop: int) -> Iterator[Board]:
    """Boards that are known to be stored, in bounded memory and with no connection held between reads."""
    size = pack(puzzle)[0].size
    count = _READ_BYTES // (2 * size)
    for first in range(start, stop, count):
        last = min(first + count, stop)
        some = database.read(read, puzzle_id, size, first, last)
        if len(some) < (last - first) * 2 * size:
            raise NotFoundError("the puzzle was deleted while its solutions were being read")
        yield from unpacked_boards(some, size)
