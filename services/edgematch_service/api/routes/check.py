import msgspec
from fastapi import APIRouter, Request, Response

from edgematch import InputError
from edgematch._check import check_problems
from edgematch._read import read_input
from edgematch_service.api.context import AppContext
from edgematch_service.api.errors import documented
from edgematch_service.api.schemas import CheckOut
from edgematch_service.api.submission import lane_for, reading_limits
from edgematch_service.settings import Settings

router = APIRouter(tags=["check"])


class CheckIn(msgspec.Struct, forbid_unknown_fields=True):
    """`input` holds problems in any format of a batch; `output` holds their answers as judge text."""

    input: str
    output: str


_SCHEMA = msgspec.json.schema(CheckIn)["$defs"]["CheckIn"]
_EXAMPLE = {"input": '{"name": "7", "pieces": [["a", "b", "c", "d"]]}', "output": "7:\n  a\nd 1 b\n  c\n"}
_BODY = {"application/json": {"schema": _SCHEMA, "example": _EXAMPLE}}


@router.post(
    "/check",
    response_model=CheckOut,
    openapi_extra={"requestBody": {"required": True, "content": _BODY}},
    responses=documented(413),
)
async def check(context: AppContext, request: Request) -> Response:
    """The special judge: accepts any valid solution, and names the problem and cell of a wrong one."""
    # The body is taken raw so that it is parsed off the event loop, whatever its Content-Type.
    body = await request.body()
    report = await lane_for(context, body, context.searches).run(_check, body, context.settings)
    return Response(report, media_type="application/json")


def _check(body: bytes, settings: Settings) -> bytes:
    try:
        asked = msgspec.json.decode(body, type=CheckIn)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(
            f'the body must be {{"input": TEXT, "output": TEXT}}: {str(error)[:200]!r}'
        ) from None
    problems = read_input(asked.input, limits=reading_limits(settings)).problems
    return msgspec.json.encode(check_problems(problems, asked.output, time_limit=settings.request_time_limit))
