from fastapi import APIRouter, Request

from edgematch._engine import Json, Photograph, reading_json
from edgematch_service.api.bodies import with_body
from edgematch_service.api.context import AppContext
from edgematch_service.api.errors import documented
from edgematch_service.api.forms import FILE, FILE_CONTENT, FORM_CONTENT
from edgematch_service.api.schemas import ReadingOut
from edgematch_service.errors import QueueFullError

router = APIRouter(tags=["photos"])

# Each holds its pixels, about 6 MB, while it waits.
_MOST_WAITING = 16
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
async def read_photo(context: AppContext, request: Request) -> Json:
    """Reads a photograph of cards in a few seconds, and stores nothing. If it is `sure`, submit `problem`."""
    told = bytearray()
    # Even a small file may hold many pixels. A bad one is refused here, without waiting behind readings.
    photograph = await with_body(
        context, request, context.large_inputs, lambda data: Photograph(data, bytes(told) or None), told=told
    )
    if context.photos.waiting >= _MOST_WAITING:
        raise QueueFullError("too many photographs are waiting to be read: try again shortly")
    return reading_json(await context.photos.run(photograph.read))
