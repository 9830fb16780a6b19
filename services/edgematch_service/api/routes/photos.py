from fastapi import APIRouter, Request
from starlette.requests import ClientDisconnect

from edgematch._engine import Json, Photograph, reading_json
from edgematch_service.api.access import Team
from edgematch_service.api.bodies import body_of
from edgematch_service.api.context import AppContext
from edgematch_service.api.errors import documented
from edgematch_service.api.forms import FILE, FILE_CONTENT, FORM_CONTENT
from edgematch_service.api.lanes import Stop
from edgematch_service.api.schemas import ReadingOut

router = APIRouter(tags=["photos"])

_TOLD = {
    "type": "string",
    "description": "What a person knows, as JSON: `match`, `lost`, `cards`, `fits` and `misfits`.",
    "example": '{"match": "equal"}',
}
_FORM = FORM_CONTENT["multipart/form-data"]["schema"]
_BODY = {
    "required": True,
    "description": "A JPEG, PNG, WebP or HEIC file, as it is or as the field `file` of a multipart form.",
    "content": FILE_CONTENT
    | {"multipart/form-data": {"schema": _FORM | {"properties": {"file": FILE, "told": _TOLD}}}},
}
# Given two kinds of body and no optional parameter, openapi-python-client writes code that cannot load.
_REQUEST_ID = {"name": "X-Request-ID", "in": "header", "schema": {"type": "string"}}


@router.post(
    "/photos",
    response_model=ReadingOut,
    openapi_extra={"requestBody": _BODY, "parameters": [_REQUEST_ID]},
    responses=documented(400, 413, 429, 501),
)
async def read_photo(context: AppContext, team: Team, request: Request) -> Json:
    """Reads a photograph of cards in a few seconds, and stores nothing. If it is `sure`, submit `problem`."""
    told = bytearray()
    with context.photos.place(team):
        async with body_of(request, told=told) as body:

            def read(stop: Stop) -> Json:
                def checkpoint() -> None:
                    if stop():
                        raise ClientDisconnect

                return reading_json(Photograph(body.file.read(), bytes(told) or None).read(checkpoint))

            return await context.photos.serve(request, team, read)
