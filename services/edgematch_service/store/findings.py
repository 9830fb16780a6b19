"""Storing what jobs have found in the rows of their puzzles. A puzzle shows its furthest job."""

from collections.abc import Collection, Iterable, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select, update

from edgematch import Analysis, Progress
from edgematch_service.store import boards, searches
from edgematch_service.store.counts import COUNT_COLUMNS, Counts
from edgematch_service.store.dialects import insert_rows
from edgematch_service.store.encoding import RULE_COLUMNS, JobInput, rule_columns
from edgematch_service.store.tables import puzzles, solutions


class Answer(NamedTuple):
    """How a job ends: with counts, or with the reason why it failed."""

    counts: Counts | None = None
    boards: bytes | None = b""
    """Those of a search in the usual order. None if the counts are of boards that are stored already."""
    progress: Progress | None = None
    error: str | None = None
    analysis: Analysis | None = None

    @property
    def reach(self) -> tuple[int, bool]:
        return (self.counts.distinct_count, self.counts.stopped_by is None) if self.counts else (-1, False)


_IDS_PER_READ = 10_000
_NO_COUNTS = (None, None, None)
_COLUMNS = ("id", *RULE_COLUMNS, "pieces", "in_usual_order", *COUNT_COLUMNS, "boards", "fingerprint")
# This locks the row even if it changes nothing, so a delete cannot take the puzzle from under the job.
_IF_FURTHER = """
    ON CONFLICT (id) DO UPDATE SET
        stopped_by = excluded.stopped_by,
        solution_count = excluded.solution_count,
        distinct_count = excluded.distinct_count,
        boards = excluded.boards
    WHERE puzzles.in_usual_order AND (
        excluded.distinct_count > coalesce(puzzles.distinct_count, -1)
        OR excluded.distinct_count = puzzles.distinct_count
            AND excluded.stopped_by IS NULL AND puzzles.stopped_by IS NOT NULL)
"""


def save(connection: Connection, found: Mapping[str, tuple[JobInput, Answer]]) -> Collection[str]:
    """Takes the furthest new answer for each puzzle id.

    Returns the puzzles that a long search has listed in another order. Their jobs must go by that search.
    """
    rows, overflowing = [], set()
    # In the order of their ids, so that workers with the same puzzles queue and do not deadlock.
    for rules, ids in groupby(sorted(found), lambda puzzle_id: found[puzzle_id][0].rules):
        columns, length = rule_columns(rules), boards.row_bytes(rules.rows * rules.cols)
        for puzzle_id in ids:
            job, answer = found[puzzle_id]
            packed = answer.boards or b""
            counts, fingerprint = answer.counts or _NO_COUNTS, answer.analysis and answer.analysis.fingerprint
            rows.append((puzzle_id, *columns, job.listing, True, *counts, packed[:length], fingerprint))
            if len(packed) > length:
                overflowing.add(puzzle_id)
    passed_over: dict[str, Any] = {}
    if insert_rows(connection, puzzles, _COLUMNS, rows, _IF_FURTHER) < len(rows):
        stored = select(*puzzles.c["id", "in_usual_order", "distinct_count", "stopped_by"])
        for at in range(0, len(rows), _IDS_PER_READ):
            these = puzzles.c.id.in_([row[0] for row in rows[at : at + _IDS_PER_READ]])
            passed_over |= {row.id: row for row in connection.execute(stored.where(these))}

    refused = []
    for puzzle_id in passed_over.keys() | overflowing:
        job, answer = found[puzzle_id]
        row = passed_over.get(puzzle_id)
        if row and not row.in_usual_order:
            is_complete = row.distinct_count is not None and row.stopped_by is None
            if not (is_complete and answer.reach[1]):
                refused.append(puzzle_id)
        elif puzzle_id in overflowing and (not row or row.distinct_count == answer.reach[0]):
            _save_further_boards(connection, puzzle_id, job.rules.rows * job.rules.cols, answer.boards or b"")
    return refused


def _save_further_boards(connection: Connection, puzzle_id: str, size: int, packed: bytes) -> None:
    first = boards.row_bytes(size)
    connection.execute(delete(solutions).where(solutions.c.puzzle_id == puzzle_id))
    boards.append(connection, puzzle_id, size, first // (2 * size), packed[first:])


def show(connection: Connection, puzzle_id: str, size: int, counts: Counts) -> bool:
    """Lets a puzzle show the stored boards that a job has reached. False if they have been deleted."""
    this = puzzles.c.id == puzzle_id
    connection.execute(select(puzzles.c.id).where(this).with_for_update())
    stored = searches.furthest(connection, puzzle_id)
    if stored is None or stored.counts.distinct_count < counts.distinct_count:
        return False
    reach = func.coalesce(puzzles.c.distinct_count, -1)
    further = reach <= counts.distinct_count if counts.stopped_by is None else reach < counts.distinct_count
    first = min(counts.distinct_count, boards.row_bytes(size) // (2 * size))
    values = counts._asdict() | {"boards": boards.read(connection, puzzle_id, size, 0, first)}
    connection.execute(update(puzzles).where(this, further).values(values))
    return True


def add_fingerprints(connection: Connection, answers: Iterable[tuple[str, Answer]]) -> None:
    """To the puzzles that were stored without one. Their rows must be locked."""
    known = {
        id_: each.analysis.fingerprint for id_, each in answers if each.analysis and each.analysis.fingerprint
    }
    ids = list(known)
    for at in range(0, len(ids), _IDS_PER_READ):
        lacking = puzzles.c.id.in_(ids[at : at + _IDS_PER_READ]), puzzles.c.fingerprint.is_(None)
        if found := connection.scalars(select(puzzles.c.id).where(*lacking)).all():
            add = update(puzzles).where(puzzles.c.id == bindparam("puzzle"))
            connection.execute(add, [{"puzzle": id_, "fingerprint": known[id_]} for id_ in found])


def add_unsearched(connection: Connection, puzzle_id: str, job: JobInput) -> None:
    """Makes sure that the puzzle has a row, and locks it."""
    save(connection, {puzzle_id: (job, Answer())})
