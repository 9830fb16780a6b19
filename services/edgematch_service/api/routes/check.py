import msgspec
from fastapi import APIRouter, Request, Response

import edgematch
from edgematch import InputError, Problem
from edgematch._engine import read_input
from edgematch_service.api.access import Team
from edgematch_service.api.bodies import body_of, reading_limits
from edgematch_service.api.context import AppContext
from edgematch_service.api.errors import documented
from edgematch_service.api.lanes import Stop
from edgematch_service.api.request_schemas import CheckIn, ref
from edgematch_service.api.schemas import CheckOut
from edgematch_service.settings import Settings

router = APIRouter(tags=["check"])

_EXAMPLE = {"input": '{"name": "7", "pieces": [["a", "b", "c", "d"]]}', "output": "7:\n  a\nd 1 b\n  c\n"}
_BODY = {"application/json": {"schema": ref("CheckIn"), "example": _EXAMPLE}}


@router.post(
    "/check",
    response_model=CheckOut,
    openapi_extra={"requestBody": {"required": True, "content": _BODY}},
    responses=documented(413, 429),
)
async def check(context: AppContext, team: Team, request: Request) -> Response:
    """The special judge: accepts any valid solution, and names the problem and cell of a wrong one."""
    # The body is taken raw so that it is parsed off the event loop, whatever its Content-Type.
    settings = context.settings
    with context.searches.place(team):
        async with body_of(request) as body:

            def report(stop: Stop) -> bytes:
                problems, output = _read(body.file.read(), settings)
                return msgspec.json.encode(
                    edgematch.check(problems, output, time_limit=settings.request_time_limit, stop=stop)
                )

            return Response(
                await context.searches.serve(request, team, report), media_type="application/json"
            )


def _read(body: bytes, settings: Settings) -> tuple[list[Problem], str]:
    try:
        asked = msgspec.json.decode(body, type=CheckIn)
    except (msgspec.DecodeError, UnicodeError) as error:
        cause = repr(str(error)[:200])
        raise InputError(f'the body must be {{"input": TEXT, "output": TEXT}}: {cause}') from None
    return list(
        read_input(asked.input, limits=reading_limits(settings), as_it_stands=True).batch
    ), asked.output
