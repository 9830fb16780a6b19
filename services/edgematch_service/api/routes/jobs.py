from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from edgematch_service.api.context import AppContext, Context
from edgematch_service.api.errors import documented
from edgematch_service.api.negotiation import accepted_format, other_formats
from edgematch_service.api.parameters import Hint, Id, Solutions, Wait
from edgematch_service.api.results import job_result
from edgematch_service.api.schemas import JobOut, ResultOut
from edgematch_service.api.views import job_view
from edgematch_service.store import jobs
from edgematch_service.store.jobs import Job

router = APIRouter(tags=["jobs"], responses=documented(404))


@router.get("/jobs/{id}", response_model=JobOut, response_model_exclude_unset=True)
async def get_job(context: AppContext, id: Id, wait: Wait) -> object:
    """The job's state, and its counts once it is done."""
    return job_view(await _awaited(context, id, wait))


@router.get(
    "/jobs/{id}/result", response_model=ResultOut, responses=other_formats("judge", "svg") | documented(409)
)
async def get_result(
    context: AppContext,
    request: Request,
    id: Id,
    wait: Wait,
    format: Annotated[
        Literal["judge", "json", "svg"] | None, Query(description="Else `Accept` decides.")
    ] = None,
    solutions: Solutions = 10,
    hint: Hint = None,
) -> Response:
    """The job with its puzzle and first solutions, or its first solution as judge text or a picture."""
    chosen = format or accepted_format(request, "json", "judge", "svg")
    return await job_result(context, await _awaited(context, id, wait), chosen, solutions, hint)


async def _awaited(context: Context, job_id: str, seconds: float | None) -> Job:
    job = await context.reads.run(context.database.read, jobs.get, job_id)
    if await context.watcher.wait_for_job(job, seconds or 0):
        return await context.reads.run(context.database.read, jobs.get, job_id)
    return job
