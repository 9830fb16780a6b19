from time import monotonic
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError

import edgematch
from edgematch import GaveUpError, InputError
from edgematch_service.api.access import Team
from edgematch_service.api.bodies import body_of
from edgematch_service.api.context import AppContext
from edgematch_service.api.errors import documented
from edgematch_service.api.lanes import Stop
from edgematch_service.api.schemas import ProblemsOut
from edgematch_service.api.submission import notes_header

router = APIRouter(tags=["generate"])

_MOST_PUZZLES = 1000
_LARGEST_BODY = 2**21


class _Asked(BaseModel):
    """The options of `edgematch generate`."""

    model_config = ConfigDict(extra="forbid", strict=True, title="GenerateIn")

    count: Annotated[int, Field(ge=1, le=_MOST_PUZZLES)] = 1
    size: Annotated[str | None, Field(pattern="^[0-9]{1,3}x[0-9]{1,3}$")] = None
    rows: int | None = None
    cols: int | None = None
    board: str | dict[str, Any] | None = None
    shape: Literal["triangles", "squares", "hexagons"] | None = None
    pictures: int | None = None
    distinct: int = 1
    border: str | None = None
    min_difficulty: float | None = None
    max_difficulty: float | None = None
    words: Annotated[list[list[str | int]] | str | None, Field(description="Pairs, or a table as text.")] = (
        None
    )
    seed: int | None = None
    time_limit: float | None = None


_BODY = {"schema": _Asked.model_json_schema(), "example": {"min_difficulty": 1000, "seed": 1}}


@router.post(
    "/generate",
    response_model=ProblemsOut,
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": _BODY}}},
    responses=documented(409, 413, 429),
)
async def generate(context: AppContext, team: Team, request: Request) -> Response:
    """Makes new puzzles within the server's time limit, and stores nothing. The reply can be submitted."""
    with context.searches.place(team):
        async with body_of(request) as body:
            if (body.size or 0) > _LARGEST_BODY:
                raise HTTPException(413, f"the body is larger than {_LARGEST_BODY:,} bytes")
            seconds = context.settings.request_time_limit
            return await context.searches.serve(
                request, team, lambda stop: _made(body.file.read(), seconds, stop)
            )


def _made(body: bytes, seconds: float, has_gone: Stop) -> Response:
    try:
        options = _Asked.model_validate_json(body).model_dump(exclude_none=True)
    except ValidationError as error:
        raise RequestValidationError(
            [each | {"loc": each["loc"][:1] or ("body",)} for each in error.errors()]
        ) from None
    if size := options.pop("size", None):
        if options.keys() & {"rows", "cols", "board"}:
            raise InputError("size gives the board: leave out rows, cols and board")
        options["board"] = f"rectangle:{size}"
    options["time_limit"] = min(options.get("time_limit", seconds), seconds)
    notes, ends = list[str](), monotonic() + seconds
    try:
        problems = edgematch.generate(
            **options, on_note=notes.append, stop=lambda: has_gone() or monotonic() > ends
        )
        return Response(
            edgematch.to_input(problems), headers=notes_header(notes), media_type="application/json"
        )
    except GaveUpError as error:
        raise HTTPException(409, str(error)) from None
