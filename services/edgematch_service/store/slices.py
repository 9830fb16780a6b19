"""A slice is a worker's short lease on one part of a search.

As with a task, the part's row is deleted in the transaction that stores the slice's solutions, its counts
and the parts that are left. So a crash costs one slice, and nothing is listed twice.
"""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, delete, func, insert, select, true, update

from edgematch import Puzzle
from edgematch._engine import Effort, Part, RuleColumns, Run, pack, unpack
from edgematch_service.store import boards, budgets, searches
from edgematch_service.store.budgets import ROOM
from edgematch_service.store.dialects import CLOCK
from edgematch_service.store.encoding import RULE_COLUMNS
from edgematch_service.store.searches import EFFORT, JOINED, SECONDS_BETWEEN_STEPS
from edgematch_service.store.tables import batches, parts, puzzles, tasks
from edgematch_service.store.tables import searches as search_rows
from edgematch_service.store.tasks import NEW_LEASE

# With the commit, that is two seconds.
SLICE_SECONDS = 1.9
# A slice is short after a crash, so that a search gets on between frequent restarts. It is short too if it
# takes the last spare part, because another worker may be idle until that is divided.
_SHORT_SECONDS = 0.1
_MOST_BYTES = 1 << 22


class Slice(NamedTuple):
    part_id: int
    part: Part
    puzzle_id: str
    puzzle: Puzzle
    batch_number: int
    """The batch whose turn it is, and whose budget its solutions count against."""
    seconds: float
    wanted: int | None
    """None in a count."""
    has_spare_part: bool


class Standing(NamedTuple):
    is_wanted: bool
    has_spare_part: bool


_OF_PUZZLE = parts.c.puzzle_id == bindparam("puzzle")
_SPARE = select(parts.c.id).where(_OF_PUZZLE, parts.c.lease_until.is_(None)).correlate(None)
_NEXT_PART = _SPARE.add_columns(parts.c.part, parts.c.lost_attempts).order_by(parts.c.id.desc()).limit(2)
_RESERVED = select(func.coalesce(func.sum(parts.c.seconds), 0)).where(_OF_PUZZLE)
_NEAREST_LIMITS = select(func.min(tasks.c.ends_at), func.min(tasks.c.max_solutions)).where(
    JOINED, tasks.c.ends_at > bindparam("spoken_for")
)
_PUZZLE = select(*puzzles.c[RULE_COLUMNS], puzzles.c.pieces).where(puzzles.c.id == bindparam("puzzle"))
_THIS = parts.c.id == bindparam("part_id")
_LEASE = update(parts).where(_THIS).values(NEW_LEASE)
_SHOWN_UNTIL = CLOCK + bindparam("given") + SECONDS_BETWEEN_STEPS
_GIVE_TURN = (
    update(tasks)
    .where(JOINED)
    .values(
        state="running",
        had=tasks.c.had + bindparam("given"),
        lease_until=case((tasks.c.lease_until > _SHOWN_UNTIL, tasks.c.lease_until), else_=_SHOWN_UNTIL),
        term=SLICE_SECONDS + SECONDS_BETWEEN_STEPS,
    )
)
_STANDING = select(select(tasks.c.id).where(JOINED).exists(), _SPARE.exists())
_LEFT = select(func.count(), func.coalesce(func.sum(parts.c.nodes), 0)).where(_OF_PUZZLE)


def claim(connection: Connection, puzzle_id: str, batch_number: int, lease: float) -> Slice | None:
    """None if the search has no part or no time to give, or if someone else is changing it just now."""
    puzzle = {"puzzle": puzzle_id}
    search = searches.lock(connection, puzzle_id, wait=False)
    if search is None or not (spare := connection.execute(_NEXT_PART, puzzle).all()):
        return None
    spoken_for = search.seconds + connection.execute(_RESERVED, puzzle).scalar_one()
    ends_at, max_solutions = connection.execute(_NEAREST_LIMITS, puzzle | {"spoken_for": spoken_for}).one()
    if ends_at is None:
        return None
    part_id, part = spare[0].id, Part.from_text(spare[0].part)
    is_short = spare[0].lost_attempts or len(spare) == 1
    seconds = min(ends_at - spoken_for, _SHORT_SECONDS if is_short else SLICE_SECONDS)
    connection.execute(_LEASE.values(seconds=seconds), {"part_id": part_id, "lease": lease})
    connection.execute(_GIVE_TURN, puzzle | {"given": seconds})

    *columns, pieces = connection.execute(_PUZZLE, {"puzzle": search.counted_puzzle or puzzle_id}).one()
    rules, most_bytes = RuleColumns(*columns).rules(), min(_room(connection, batch_number), _MOST_BYTES)
    # One more than the limit tells a puzzle with exactly that many solutions from one with more.
    wanted = max_solutions and max(
        1, min(max_solutions + 1 - search.distinct_count, -(-most_bytes // (2 * rules.size)))
    )
    return Slice(
        part_id, part, puzzle_id, unpack(rules, pieces), batch_number, seconds, wanted, len(spare) > 1
    )


def renew(connection: Connection, held: Slice, lease: float) -> bool:
    """False if the lease has passed on, or the puzzle was deleted."""
    return bool(connection.execute(_LEASE, {"part_id": held.part_id, "lease": lease}).rowcount)


def standing(connection: Connection, held: Slice) -> Standing:
    return Standing(*connection.execute(_STANDING, {"puzzle": held.puzzle_id}).one())


def commit(connection: Connection, held: Slice, run: Run, rest: Sequence[tuple[Part, int]]) -> bool:
    """Stores a run with the parts that are left, each with its nodes, unless the lease is gone."""
    puzzle_id, size = held.puzzle_id, pack(held.puzzle)[0].size
    search = searches.lock(connection, puzzle_id)
    if search is None or not connection.execute(delete(parts).where(parts.c.id == held.part_id)).rowcount:
        return False
    boards.append(connection, puzzle_id, size, search.distinct_count, run.boards)
    searches.add_parts(connection, puzzle_id, rest)
    forgiven = update(parts).where(_OF_PUZZLE, parts.c.lost_attempts > 0).values(lost_attempts=0)
    connection.execute(forgiven, {"puzzle": puzzle_id})

    effort = Effort(*search[: len(EFFORT)])
    effort.add(run)
    count, nodes_left = connection.execute(_LEFT, {"puzzle": puzzle_id}).one()
    effort.progress(nodes_left)
    values = {column.name: getattr(effort, column.name) for column in EFFORT}
    if search.counted_puzzle:
        values |= {"distinct_count": search.distinct_count, "counted": search.counted + run.distinct_count}
    this = update(search_rows).where(search_rows.c.puzzle_id == puzzle_id)
    connection.execute(this.values(**values, nodes_left=nodes_left, is_complete=not count))
    searches.release_jobs(connection, puzzle_id)
    if run.boards:
        _charge(connection, held, len(run.boards))
    return True


def hand_back(
    connection: Connection, puzzle_id: str, part_id: int, lost_attempts: int, error: str | None
) -> bool:
    """Ends a lease with nothing done. With an `error`, the jobs of the search fail."""
    if searches.lock(connection, puzzle_id) is None:
        return False
    gone = delete(parts).where(parts.c.id == part_id).returning(*parts.c["puzzle_id", "part", "nodes"])
    if (row := connection.execute(gone).first()) is None:
        return False
    connection.execute(insert(parts).values(**row._asdict(), lost_attempts=lost_attempts))
    if error:
        searches.release_jobs(connection, puzzle_id, true(), error=error)
    return True


def _room(connection: Connection, batch_number: int) -> int:
    """A batch that has been deleted has none."""
    return connection.scalar(select(ROOM).where(batches.c.number == batch_number)) or 0


def _charge(connection: Connection, held: Slice, count: int) -> None:
    if _room(connection, held.batch_number) <= count:
        searches.release_jobs(
            connection, held.puzzle_id, tasks.c.batch_number == held.batch_number, is_out_of_room=True
        )
    team = connection.execute(select(puzzles.c.team).where(puzzles.c.id == held.puzzle_id)).scalar_one()
    # After the tasks, which is the order in which a cancel locks them.
    batch = update(batches).where(batches.c.number == held.batch_number)
    connection.execute(batch.values(stored_bytes=batches.c.stored_bytes + count))
    budgets.charge(connection, {team: count})
