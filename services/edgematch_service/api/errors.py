"""Every refusal as RFC 9457 `application/problem+json`."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from structlog.contextvars import get_contextvars

from edgematch import InputError
from edgematch._engine import NoBoardError, NoPhotoExtraError, TooLargeError
from edgematch_service.api.schemas import ErrorOut
from edgematch_service.errors import (
    KeyReusedError,
    NotFoundError,
    OutOfRoomError,
    QueueFullError,
    UnavailableError,
)

PROBLEM_JSON = "application/problem+json"
RETRY_SOON = {"Retry-After": "1"}

_MEANINGS = {
    400: "The body is not the multipart form that it claims to be.",
    401: "The server has API keys, and none of them was sent.",
    403: "A foreign `Host`, a write from another site's page, or a team's key at `/metrics`.",
    404: "Nothing has this id, or nothing that the key's team holds.",
    409: "The work has not finished (see `Retry-After`), or has no result of the kind asked for.",
    413: "The body is too large, or holds too many problems or pixels.",
    422: "Bad input: `errors` names places and causes. Nothing was stored.",
    429: "Too many jobs, or requests of this kind, are waiting. Try again after `Retry-After`.",
    501: "The server was installed without `edgematch[photo]`.",
    503: "The database, or for `/readyz` any part, is unavailable. Try again after `Retry-After`.",
    507: "The team's stored solutions fill its budget. Deleting batches gives the room back.",
}
# Each with the seconds after which to try again, if that may help.
_STATUSES = {
    NotFoundError: (404, None),
    QueueFullError: (429, 30),
    NoPhotoExtraError: (501, None),
    UnavailableError: (503, 2),
    OutOfRoomError: (507, None),
}


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """The OpenAPI description of these refusals."""
    content = {PROBLEM_JSON: {"schema": {"$ref": "#/components/schemas/ErrorOut"}}}
    return {status: {"description": _MEANINGS[status], "content": content} for status in statuses}


def refusal(status: int, detail: str, headers: Mapping[str, str] | None = None, **more: object) -> Response:
    body = ErrorOut.model_validate(
        {"title": HTTPStatus(status).phrase, "status": status, "detail": detail, **more}
    )
    return Response(
        body.model_dump_json(exclude={"errors", "cards"} - set(more)), status, headers, PROBLEM_JSON
    )


def handle_errors(app: FastAPI) -> None:
    known = (HTTPException, RequestValidationError, InputError, ClientDisconnect)
    for kind in (*known, *_STATUSES, KeyReusedError, Exception):
        app.add_exception_handler(kind, _refuse)


async def _refuse(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return refusal(error.status_code, error.detail, error.headers)
        case RequestValidationError():
            return _bad_input(InputError(*(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())))
        case InputError():
            return _bad_input(error)
        case KeyReusedError():
            return _bad_input(InputError(str(error)))
        case ClientDisconnect():
            return refusal(400, "the client hung up")
    for kind, (status, seconds) in _STATUSES.items():
        if isinstance(error, kind):
            return refusal(status, str(error), {"Retry-After": str(seconds)} if seconds else None)
    # This reply is sent from outside all of our middleware.
    headers = {"X-Request-ID": get_contextvars().get("request_id", "")}
    return refusal(500, "the server met a fault of its own, and has logged it", headers)


def _bad_input(error: InputError) -> Response:
    status = 413 if isinstance(error, TooLargeError) else 422
    cards = {"cards": error.cards} if isinstance(error, NoBoardError) else {}
    return refusal(status, str(error.errors[0]), None, errors=error.errors, **cards)
