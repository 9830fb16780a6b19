"""Answering a job from what is stored of its puzzle, if that reaches one of the job's limits."""

from collections.abc import Iterable
from dataclasses import replace

from edgematch._engine import Board, Kinds
from edgematch_service.errors import UnavailableError
from edgematch_service.store import boards
from edgematch_service.store.counts import Counts
from edgematch_service.store.database import Database
from edgematch_service.store.findings import Answer
from edgematch_service.store.searches import Furthest
from edgematch_service.store.tasks import Task
from edgematch_service.worker.lease import Lease


def stored_answer(database: Database, task: Task, stored: Furthest, lease: Lease) -> Answer | None:
    (job,), counts = task.inputs, stored.counts
    if stored.at_least > job.max_solutions:
        counts = Counts("max_solutions", _first_solutions(database, task, counts, lease), job.max_solutions)
    elif counts.stopped_by is None:
        return Answer(counts, None)
    elif task.is_out_of_room:
        counts = counts._replace(stopped_by="storage_limit")
    elif task.ends_at is None or stored.progress.seconds < task.ends_at:
        return None
    return Answer(counts, None, replace(stored.progress, distinct_count=counts.distinct_count))


def _first_solutions(database: Database, task: Task, counts: Counts, lease: Lease) -> int:
    """The solutions that the first `max_solutions` boards stand for."""
    (job,), (puzzle_id,) = task.inputs, task.puzzle_ids
    kinds, wanted = Kinds(job.rules, job.listing), job.max_solutions
    # Only a board that looks the same after a turn stands for fewer, and most puzzles have none.
    if kinds.rearrangements and counts.solution_count == counts.distinct_count * kinds.rearrangements:
        return wanted * kinds.rearrangements
    if wanted < counts.distinct_count - wanted:
        return _solutions(kinds, boards.stream(database, puzzle_id, job.puzzle, 0, wanted), lease)
    beyond = boards.stream(database, puzzle_id, job.puzzle, wanted, counts.distinct_count)
    return counts.solution_count - _solutions(kinds, beyond, lease)


def _solutions(kinds: Kinds, some: Iterable[Board], lease: Lease) -> int:
    count = 0
    for board in some:
        if not lease.keep():
            raise UnavailableError("the lease has ended")
        count += kinds.count_variants(board)
    return count
