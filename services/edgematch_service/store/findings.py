"""Storing what jobs have found in the rows of their puzzles. A puzzle shows its furthest job."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select, update

from edgematch import Analysis, Progress
from edgematch._engine import RuleColumns, view_layout
from edgematch_service.store import boards, searches
from edgematch_service.store.counts import COUNT_COLUMNS, Counts
from edgematch_service.store.encoding import RULE_COLUMNS, JobInput
from edgematch_service.store.inserts import insert_or_lock
from edgematch_service.store.tables import puzzles, solutions


class Answer(NamedTuple):
    """How a job ends: with counts, or with the reason why it failed."""

    counts: Counts | None = None
    boards: bytes | None = b""
    """Those of a search in the usual order. None if the counts are of boards that are stored already."""
    progress: Progress | None = None
    error: str | None = None
    analysis: Analysis | None = None
    counted: Counts | None = None
    """What the job shows in place of `counts`, if it went on counting."""

    @property
    def reach(self) -> tuple[int, bool]:
        return (self.counts.distinct_count, self.counts.stopped_by is None) if self.counts else (-1, False)


class Saved(NamedTuple):
    refused: set[str]
    """The puzzles that a long search has listed in another order. Their jobs must go by that search."""
    new_bytes: Counter[str]
    """By the team that pays for them."""


_IDS_PER_READ = 10_000
_NO_COUNTS = (None, None, None)
_COLUMNS = (
    "id",
    *RULE_COLUMNS,
    "layout",
    "pieces",
    "in_usual_order",
    *COUNT_COLUMNS,
    "boards",
    "fingerprint",
    "team",
)
_STORED = select(*puzzles.c["id", "team", "in_usual_order", "distinct_count", "stopped_by"])


def save(connection: Connection, team: str, found: Mapping[str, tuple[JobInput, Answer]]) -> Saved:
    """Takes the furthest new answer for each puzzle id. Every one of the puzzles is then locked."""
    rows, overflowing = [], set()
    # In the order of their ids, so that workers with the same puzzles queue and do not deadlock.
    for rules, ids in groupby(sorted(found), lambda puzzle_id: found[puzzle_id][0].rules):
        columns, length = (*RuleColumns.of(rules), view_layout(rules)), boards.row_bytes(rules.size)
        for puzzle_id in ids:
            job, answer = found[puzzle_id]
            packed = answer.boards or b""
            counts, fingerprint = answer.counts or _NO_COUNTS, answer.analysis and answer.analysis.fingerprint
            rows.append((puzzle_id, *columns, job.listing, True, *counts, packed[:length], fingerprint, team))
            if len(packed) > length:
                overflowing.add(puzzle_id)
    known = insert_or_lock(connection, puzzles, _COLUMNS, rows)
    new = found.keys() - known
    for puzzle_id in overflowing & new:
        _save_further_boards(connection, puzzle_id, *found[puzzle_id])

    saved = Saved(set(), Counter({team: sum([len(found[puzzle_id][1].boards or b"") for puzzle_id in new])}))
    for at in range(0, len(known), _IDS_PER_READ):
        for row in connection.execute(_STORED.where(puzzles.c.id.in_(known[at : at + _IDS_PER_READ]))).all():
            job, answer = found[row.id]
            reach = (-1, False) if row.distinct_count is None else (row.distinct_count, not row.stopped_by)
            if not row.in_usual_order:
                if not (reach[1] and answer.reach[1]):
                    saved.refused.add(row.id)
            elif answer.reach > reach:
                _replace(connection, row.id, job, answer)
                saved.new_bytes[row.team] += (answer.reach[0] - max(reach[0], 0)) * 2 * job.rules.size
    return saved


def _replace(connection: Connection, puzzle_id: str, job: JobInput, answer: Answer) -> None:
    values = dict(zip(COUNT_COLUMNS, answer.counts or _NO_COUNTS, strict=True))
    first = (answer.boards or b"")[: boards.row_bytes(job.rules.size)]
    connection.execute(update(puzzles).where(puzzles.c.id == puzzle_id).values(**values, boards=first))
    connection.execute(delete(solutions).where(solutions.c.puzzle_id == puzzle_id))
    _save_further_boards(connection, puzzle_id, job, answer)


def _save_further_boards(connection: Connection, puzzle_id: str, job: JobInput, answer: Answer) -> None:
    size = job.rules.size
    first = boards.row_bytes(size)
    boards.append(connection, puzzle_id, size, first // (2 * size), (answer.boards or b"")[first:])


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


def add_unsearched(connection: Connection, team: str, puzzle_id: str, job: JobInput) -> None:
    """Makes sure that the puzzle has a row, and locks it."""
    save(connection, team, {puzzle_id: (job, Answer())})
