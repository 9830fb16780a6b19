"""Request bodies. Large ones wait on disk and are read one at a time, which bounds their memory."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, TypeVar, cast

from fastapi import Request
from starlette.datastructures import UploadFile

from edgematch._engine import Limits
from edgematch_service.api.context import Context
from edgematch_service.api.forms import form_file
from edgematch_service.errors import UnavailableError
from edgematch_service.settings import Settings

T = TypeVar("T")

_LARGE = 2**20


async def with_body(context: Context, request: Request, use: Callable[[bytes], T]) -> T:
    """Calls `use` on it, off the event loop."""
    async with body_of(request) as body:
        lane = context.large_inputs if (body.size or 0) > _LARGE else context.writes
        return await lane.run(lambda: use(body.file.read()))


def reading_limits(settings: Settings) -> Limits:
    return Limits(
        settings.max_problems, settings.max_pieces, settings.max_label_length, settings.max_name_length
    )


@asynccontextmanager
async def body_of(request: Request, **fields: bytearray) -> AsyncIterator[UploadFile]:
    """The raw body, or a form's `file`. The form's other parts fill `fields`."""
    is_form = request.headers.get("content-type", "").lower().startswith("multipart/form-data")
    try:
        with SpooledTemporaryFile(_LARGE) as spool:
            body = UploadFile(cast(BinaryIO, spool), size=0)
            async for chunk in form_file(request, fields) if is_form else request.stream():
                await body.write(chunk)
            await body.seek(0)
            yield body
    except OSError as error:
        raise UnavailableError(f"cannot hold the body in a temporary file: {error.strerror}") from error
