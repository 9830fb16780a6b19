from datetime import datetime
from typing import Annotated, Literal, NamedTuple

import msgspec
import structlog
from fastapi import APIRouter, Query, Request, Response

from edgematch._engine import checked_text, limits
from edgematch_service.api.access import Team
from edgematch_service.api.context import AppContext, Context
from edgematch_service.api.cursors import StoredInt, read_cursor, write_cursor
from edgematch_service.api.errors import RETRY_SOON, documented
from edgematch_service.api.filters import Where
from edgematch_service.api.negotiation import accepted_format, other_formats
from edgematch_service.api.openapi import BODY_DESCRIPTION
from edgematch_service.api.parameters import Cursor, Id, Limit, Solutions, Wait
from edgematch_service.api.results import batch_results
from edgematch_service.api.schemas import BatchOut, JobOut, Page, ResultsOut
from edgematch_service.api.submission import Asked, submit
from edgematch_service.api.views import batch_view, job_view
from edgematch_service.store import batches, jobs
from edgematch_service.store.batches import Batch, BatchState
from edgematch_service.store.matching import JobFilter

log = structlog.get_logger()
router = APIRouter(tags=["batches"])

_SOLVE_WAIT = 30
_Name = Annotated[str | None, Query(description="Only batches with exactly this name.")]
BatchFormat = Annotated[
    Literal["judge", "json", "ndjson", "csv"] | None, Query(description="Else `Accept` decides.")
]


class _BatchCursor(NamedTuple):
    created_at: Annotated[datetime, msgspec.Meta(tz=True)]
    tag: Annotated[str, msgspec.Meta(pattern="^[0-9a-f]{1,16}\\Z")]


@router.post(
    "/batches", status_code=202, openapi_extra=BODY_DESCRIPTION, responses=documented(400, 404, 413, 429, 507)
)
async def submit_batch(
    context: AppContext, request: Request, response: Response, asked: Asked, wait: Wait
) -> BatchOut:
    """Stores the problems and queues a job for each. `Edgematch-Read-As` notes what was worked out."""
    submitted = await submit(context, request, asked)
    response.headers.update(submitted.headers)
    return batch_view(await context.watcher.wait_for_batch(submitted.batch, wait))


@router.post(
    "/solve",
    response_model=ResultsOut,
    openapi_extra=BODY_DESCRIPTION,
    responses={202: {"model": BatchOut, "description": "The wait ran out; the work goes on."}}
    | other_formats("judge", "ndjson", "csv")
    | documented(400, 404, 409, 413, 429, 507),
)
async def solve(
    context: AppContext,
    request: Request,
    asked: Asked,
    wait: Wait,
    format: BatchFormat = None,
    solutions: Solutions = 10,
) -> Response:
    """Submits a batch and waits for its results, by default for 30 s. Text is answered in judge text."""
    submitted = await submit(context, request, asked)
    batch = await context.watcher.wait_for_batch(submitted.batch, _SOLVE_WAIT if wait is None else wait)
    headers = submitted.headers
    if batch.finished_at is None:
        return Response(batch_view(batch).model_dump_json(), 202, headers | RETRY_SOON, "application/json")
    chosen = format or accepted_format(
        request, "json" if submitted.was_json else "judge", "judge", "json", "ndjson", "csv"
    )
    return await batch_results(context, batch, JobFilter(), chosen, solutions, headers)


@router.get("/batches")
async def list_batches(
    context: AppContext,
    team: Team,
    name: _Name = None,
    state: BatchState | None = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[BatchOut]:
    """Newest first."""
    name = None if name is None else checked_text(name, "name", limits.MAX_NAME_LENGTH)
    before = read_cursor("batches", cursor, _BatchCursor) if cursor else None
    found = await context.reads.run(
        context.database.read,
        batches.newest,
        team=team,
        name=name,
        state=state,
        before=before,
        limit=limit + 1,
    )
    last = found[limit - 1] if len(found) > limit else None
    next_cursor = write_cursor("batches", [last.created_at, last.tag]) if last else None
    return Page(items=[batch_view(batch) for batch in found[:limit]], next_cursor=next_cursor)


@router.get("/batches/{id}", responses=documented(404))
async def get_batch(context: AppContext, id: Id, wait: Wait) -> BatchOut:
    """The batch's state, with live counts."""
    return batch_view(await context.watcher.wait_for_batch(await _get(context, id), wait))


@router.get(
    "/batches/{id}/jobs",
    response_model=Page[JobOut],
    response_model_exclude_unset=True,
    responses=documented(404),
)
async def list_jobs(
    context: AppContext, id: Id, where: Where, wait: Wait, limit: Limit = 100, cursor: Cursor = None
) -> object:
    """In input order, finished or not."""
    start = read_cursor("jobs", cursor, tuple[StoredInt])[0] if cursor else 0
    if wait:
        await context.watcher.wait_for_batch(await _get(context, id), wait)
    found = await context.reads.run(context.database.read, jobs.page, id, where, start=start, limit=limit + 1)
    next_cursor = write_cursor("jobs", [found[limit].index]) if len(found) > limit else None
    return {"items": [job_view(job) for job in found[:limit]], "next_cursor": next_cursor}


@router.get(
    "/batches/{id}/results",
    response_model=ResultsOut,
    responses=other_formats("judge", "ndjson", "csv") | documented(404, 409),
)
async def get_results(
    context: AppContext,
    request: Request,
    id: Id,
    where: Where,
    wait: Wait,
    format: BatchFormat = None,
    solutions: Solutions = 10,
) -> Response:
    """Streams a finished or cancelled batch's results in input order, or with `state=done` those so far."""
    batch = await context.watcher.wait_for_batch(await _get(context, id), wait)
    chosen = format or accepted_format(request, "json", "judge", "ndjson", "csv")
    return await batch_results(context, batch, where, chosen, solutions)


@router.post("/batches/{id}/cancel", responses=documented(404))
async def cancel_batch(context: AppContext, id: Id) -> BatchOut:
    """Stops the unfinished jobs and keeps the results of the others. A finished batch stays as it is."""
    batch = await context.writes.run(context.database.write, batches.cancel, id)
    log.info("batch cancelled", batch_id=id, jobs=batch.cancelled)
    return batch_view(batch)


@router.delete("/batches/{id}", status_code=204, responses=documented(404))
async def delete_batch(context: AppContext, id: Id) -> None:
    """Stops and deletes the batch's jobs, and deletes the puzzles that no other batch holds."""
    await context.deletes.run(context.database.write, batches.remove, id)
    log.info("batch deleted", batch_id=id)


async def _get(context: Context, batch_id: str) -> Batch:
    return await context.reads.run(context.database.read, batches.get, batch_id)
