"""Results as judge text, JSON, CSV or a picture, streamed in bounded memory."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from fastapi import HTTPException, Response

from edgematch._engine import Board, csv_lines, judge_text, pack, result_chunks, svg_text, unpacked_boards
from edgematch_service.api.context import Context
from edgematch_service.api.errors import RETRY_SOON
from edgematch_service.api.negotiation import Format
from edgematch_service.api.streams import stream
from edgematch_service.api.views import batch_view, job_view, scalar_keys
from edgematch_service.store import boards, jobs
from edgematch_service.store.batches import Batch
from edgematch_service.store.counts import grades
from edgematch_service.store.database import Database
from edgematch_service.store.jobs import Job, JobResult
from edgematch_service.store.matching import JobFilter

_JOBS_NAMED = 20
_JOBS_PER_READ = 1000
_READ_AHEAD = ThreadPoolExecutor(2, "read ahead")


async def batch_results(
    context: Context,
    batch: Batch,
    where: JobFilter,
    format: Format,
    solutions: int,
    headers: Mapping[str, str] | None = None,
) -> Response:
    if batch.finished_at is None and where.state != "done":
        unfinished = batch.queued + batch.running
        raise HTTPException(409, f"{unfinished:,} of {batch.total:,} jobs have not finished", RETRY_SOON)
    parts = _batch_parts(context.database, batch, where, format, solutions, headers)
    return await stream(context, parts, format, headers)


async def job_result(
    context: Context, job: Job, format: Format, solutions: int, hint: int | None
) -> Response:
    if not job.finished:
        raise HTTPException(409, f"the job is still {job.state}", RETRY_SOON)
    return await stream(context, _job_parts(context.database, job, format, solutions, hint), format)


def _batch_parts(
    database: Database,
    batch: Batch,
    where: JobFilter,
    format: Format,
    solutions: int,
    headers: Mapping[str, str] | None,
) -> Iterator[bytes]:
    if format == "judge":
        _refuse_unanswered(_unanswered(database, batch, where), headers)
        yield from _judge_parts(database, batch, where)
        return
    if format == "csv":
        yield from map(
            str.encode, csv_lines(scalar_keys(batch), map(job_view, _jobs(database, batch, where)))
        )
        return
    if format == "json":
        yield b'{"batch":%b,"results":[' % batch_view(batch).model_dump_json().encode()
    for at, result in enumerate(_results(database, batch, where)):
        if at and format == "json":
            yield b","
        yield from _json(database, result, solutions, None)
        if format == "ndjson":
            yield b"\n"
    if format == "json":
        yield b"]}"


def _judge_parts(database: Database, batch: Batch, where: JobFilter) -> Iterator[bytes]:
    """The database reads each page while the one before it is written, and the two take about as long."""
    texts, start = database.read(jobs.judge_page, batch, where, start=0)
    while start is not None:
        coming = _READ_AHEAD.submit(database.read, jobs.judge_page, batch, where, start=start)
        yield from map(str.encode, texts)
        texts, start = coming.result()
    yield from map(str.encode, texts)


def _job_parts(
    database: Database, job: Job, format: Format, solutions: int, hint: int | None
) -> Iterator[bytes]:
    (result,), _ = database.read(jobs.results_page, job.batch.id, JobFilter(), start=job.index, limit=1)
    first = next(_boards(database, result), ())
    if format == "json":
        yield from _json(database, result, solutions, hint)
    elif format == "judge":
        _refuse_unanswered([] if job.counts and job.counts.outcome != "unknown" else [job])
        yield judge_text(job.name, result.puzzle, first, hint).encode()
    elif first:
        yield svg_text(job.name, result.puzzle, first, hint).encode()
    else:
        raise HTTPException(409, f"there is no solution to draw: {_describe(job)}")


def _results(database: Database, batch: Batch, where: JobFilter) -> Iterator[JobResult]:
    """A transaction for each page, so that a slow reader holds no connection.

    If the batch is deleted meanwhile this raises, and the download breaks off instead of looking whole.
    """
    start: int | None = 0
    while start is not None:
        page, start = database.read(jobs.results_page, batch.id, where, start=start)
        yield from page


def _jobs(database: Database, batch: Batch, where: JobFilter) -> Iterator[Job]:
    """As `_results`, without reading their puzzles."""
    start = 0
    while page := database.read(jobs.page, batch.id, where, start=start, limit=_JOBS_PER_READ):
        yield from page
        start = page[-1].index + 1


def _boards(database: Database, result: JobResult) -> Iterator[Board]:
    job, puzzle, first = result
    size, found = pack(puzzle)[0].size, job.boards
    yield from unpacked_boards(first, size)
    yield from boards.stream(database, job.puzzle_id, puzzle, len(first) // (2 * size), found)


def _json(database: Database, result: JobResult, solutions: int, hint: int | None) -> Iterator[bytes]:
    found = _boards(database, result)
    chunks = result_chunks(
        job_view(result.job), result.puzzle, found, solutions=solutions, hint=hint, spaced=False
    )
    return map(str.encode, chunks)


def _unanswered(database: Database, batch: Batch, where: JobFilter) -> list[Job]:
    """The first of the jobs that pass the filter and have neither a solution nor a "No Solution"."""
    filters = []
    if where.grades is None:
        filters += [JobFilter("failed")] if batch.failed and where.state in (None, "failed") else []
        filters += [JobFilter("cancelled")] if batch.cancelled and where.state in (None, "cancelled") else []
    unknown = grades("unknown")
    if batch.unknown and (where.grades is None or unknown.values[0] in where.grades.values):
        filters.append(JobFilter(where.state, unknown, unique=where.unique))
    pages = (database.read(jobs.page, batch.id, each, start=0, limit=_JOBS_NAMED + 1) for each in filters)
    return sorted(chain.from_iterable(pages), key=lambda job: job.index)


def _refuse_unanswered(unanswered: list[Job], headers: Mapping[str, str] | None = None) -> None:
    if unanswered:
        named = "; ".join(map(_describe, unanswered[:_JOBS_NAMED])) + "; and more" * (
            len(unanswered) > _JOBS_NAMED
        )
        detail = f"judge text cannot say what became of these jobs, but format=json can: {named}"
        raise HTTPException(409, detail, headers)


def _describe(job: Job) -> str:
    ending = job.counts.outcome if job.counts else job.state
    reason = job.counts.stopped_by if job.counts else job.error
    return f"problem {job.name} (job {job.id}) is {ending}" + (f" ({reason})" if reason else "")
