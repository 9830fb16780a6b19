"""What the store returns, as the JSON of `schemas.py`."""

from dataclasses import asdict

from edgematch._engine import ANALYSIS_KEYS, COUNT_KEYS, Json, counts_json, problem_json
from edgematch_service.api.schemas import BatchOut, CallbackOut, JobCounts, OutcomeCounts, SearchOut
from edgematch_service.store.batches import Batch
from edgematch_service.store.counts import Counts
from edgematch_service.store.jobs import Job
from edgematch_service.store.puzzles import StoredPuzzle

_NO_COUNTS: Json = dict.fromkeys(SearchOut.model_fields)


def batch_view(batch: Batch) -> BatchOut:
    return BatchOut(
        id=batch.id,
        name=batch.name,
        state=batch.state,
        total=batch.total,
        created_at=batch.created_at,
        finished_at=batch.finished_at,
        counts=JobCounts.model_validate(batch),
        outcomes=OutcomeCounts.model_validate(batch),
        callback=CallbackOut.model_validate(batch.callback) if batch.callback else None,
        team=batch.team,
    )


def job_view(job: Job) -> Json:
    view = {
        "id": job.id,
        "batch_id": job.batch.id,
        "index": job.index,
        "name": job.name,
        "state": job.state,
        "error": job.error,
        "puzzle_id": job.puzzle_id,
        **_counts_view(job.counts),
        "progress": job.progress and asdict(job.progress),
    }
    if job.listed_count is not None:
        view["listed_count"] = job.listed_count
    if job.analysis:
        view |= {"fingerprint": job.analysis.fingerprint, "difficulty": job.analysis.difficulty}
    return view


def scalar_keys(batch: Batch) -> tuple[str, ...]:
    """Those of its jobs' keys that fit a cell of a table."""
    keys = "id", "batch_id", "index", "name", "state", "error", "puzzle_id", *COUNT_KEYS
    return keys + ANALYSIS_KEYS * batch.is_analysed + ("listed_count",) * batch.is_counted


def puzzle_view(stored: StoredPuzzle) -> Json:
    # Names belong to jobs; a stored puzzle may have had many.
    problem = problem_json(stored.id, stored.puzzle)
    size = {"rows": stored.puzzle.rows, "cols": stored.puzzle.cols}
    fingerprint = {"fingerprint": stored.fingerprint} if stored.fingerprint else {}
    return {"id": stored.id, **size, **_counts_view(stored.counts), **fingerprint, "puzzle": problem}


def _counts_view(counts: Counts | None) -> Json:
    return _NO_COUNTS if counts is None else counts_json(*counts)
