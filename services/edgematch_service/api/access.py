"""Keys, and what a team's key reaches. Every route under /v1 passes through `check_access`."""

from hmac import compare_digest
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from structlog.contextvars import bind_contextvars

from edgematch_service.api.context import AppContext
from edgematch_service.api.parameters import possible_id
from edgematch_service.store import batches, jobs, puzzles
from edgematch_service.store.database import Query
from edgematch_service.store.tables import NO_TEAM

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]

# Each raises `NotFoundError` unless the team holds the thing with this id, in the words used for no such id.
_LOOK_UPS: dict[str, Query[[str, str], object]] = {
    "batches": batches.get,
    "jobs": jobs.get,
    "puzzles": puzzles.check_held,
}


async def check_access(context: AppContext, request: Request, credentials: _Bearer) -> None:
    team = request.state.team = _team_of(context, credentials)
    if team != NO_TEAM:
        bind_contextvars(team=team)
    if team == NO_TEAM or not request.path_params:
        return
    # A route with another kind of id fails here for every team, until it has a look-up.
    ((name, its_id),) = request.path_params.items()
    kind = request.scope["route"].path.partition(f"/{{{name}}}")[0].rpartition("/")[2]
    await context.reads.run(context.database.read, _LOOK_UPS[kind], possible_id(its_id), team)


async def check_operator(context: AppContext, credentials: _Bearer) -> None:
    if _team_of(context, credentials) != NO_TEAM:
        raise HTTPException(403, "this is about every team's work, so it needs a key of EDGEMATCH_API_KEYS")


async def _team(request: Request) -> str:
    team: str = getattr(request.state, "team", NO_TEAM)
    return team


Team = Annotated[str, Depends(_team)]
"""For a route that lists or makes things. `NO_TEAM` reaches everything."""


def _team_of(context: AppContext, credentials: HTTPAuthorizationCredentials | None) -> str:
    sent, settings = credentials.credentials.encode("latin-1") if credentials else b"", context.settings
    keys = (*((NO_TEAM, key) for key in settings.api_keys), *settings.team_keys)
    # Every key is compared, so the time taken says nothing of which one came close.
    if teams := [team for team, key in keys if compare_digest(sent, key.encode())]:
        return teams[0]
    raise HTTPException(401, "send an API key as `Authorization: Bearer KEY`", {"WWW-Authenticate": "Bearer"})
