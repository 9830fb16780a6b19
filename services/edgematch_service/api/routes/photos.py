from fastapi import APIRouter, Request

from edgematch._engine import Json, open_photo, read_pixels, reading_json
from edgematch_service.api.bodies import with_body
from edgematch_service.api.context import AppContext
from edgematch_service.api.errors import documented
from edgematch_service.api.forms import FILE_CONTENT
from edgematch_service.api.schemas import ReadingOut
from edgematch_service.errors import QueueFullError

router = APIRouter(tags=["photos"])

# Each holds its pixels, about 6 MB, while it waits.
_MOST_WAITING = 16
_BODY = {
    "required": True,
    "description": "A JPEG, PNG, WebP or HEIC file, as it is or as the field `file` of a multipart form.",
    # Given two kinds of body and no optional parameter, openapi-python-client writes code that cannot load.
    "content": FILE_CONTENT,
}


@router.post(
    "/photos",
    response_model=ReadingOut,
    openapi_extra={"requestBody": _BODY},
    responses=documented(400, 413, 429, 501),
)
async def read_photo(context: AppContext, request: Request) -> Json:
    """Reads a photograph of nine cards in a few seconds, and stores nothing. Submit `problem` to solve it."""
    # Even a small file may hold many pixels. A bad one is refused here, without waiting behind readings.
    pixels = await with_body(context, request, context.large_inputs, open_photo)
    if context.photos.waiting >= _MOST_WAITING:
        raise QueueFullError("too many photographs are waiting to be read: try again shortly")
    return reading_json(await context.photos.run(read_pixels, pixels))
