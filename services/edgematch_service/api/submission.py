"""From a request to a committed batch."""

import json
from dataclasses import asdict
from hashlib import sha256
from typing import Annotated, Any, Literal, NamedTuple
from urllib.parse import quote

import structlog
from fastapi import Depends, Header, Query, Request
from starlette.datastructures import UploadFile

from edgematch import Fault, InputError, Problem
from edgematch._errors import quoted
from edgematch._read import Limits, Options, read_input
from edgematch_service.api.context import Context, Lane
from edgematch_service.settings import Settings
from edgematch_service.store import batches
from edgematch_service.store.batches import Batch, Idempotency

log = structlog.get_logger()

_LARGE_BODY = 2**20
_MAX_NOTES_LENGTH = 2000
_HEADER_SAFE = "".join(chr(code) for code in range(32, 127) if chr(code) != "%")
_PARAMETERS = ("rows", "cols", "match", "pairs", "border", "rotate", "time_limit", "max_solutions")
_REPLY_PARAMETERS = ("wait", "format", "solutions")

_PLANES = ["bwBY", "ygBW", "wGBy", "byGW", "gyGW", "bwGY", "BYgw", "gwBY", "wyBG"]
BODY_DESCRIPTION: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "description": "Judge text, a list of pieces or JSON. The content decides, not the `Content-Type`.",
        "content": {
            "text/plain": {"schema": {"type": "string"}, "example": "\n".join(_PLANES)},
            "application/json": {
                "schema": {"type": ["object", "array"]},
                "example": {"problems": [{"name": "planes", "pieces": [list(piece) for piece in _PLANES]}]},
            },
            "multipart/form-data": {
                "schema": {
                    "type": "object",
                    "required": ["file"],
                    "properties": {"file": {"type": "string", "format": "binary"}},
                }
            },
        },
    }
}


class Submission(NamedTuple):
    options: Options
    time_limit: float | None
    max_solutions: int | None
    idempotency_key: str | None


class Submitted(NamedTuple):
    batch: Batch
    was_json: bool
    headers: dict[str, str]


async def _submission(
    request: Request,
    rows: Annotated[int | None, Query(ge=1)] = None,
    cols: Annotated[int | None, Query(ge=1)] = None,
    match: Annotated[
        Literal["halves", "equal"] | None, Query(description="How labels fit, without `pairs`.")
    ] = None,
    pairs: Annotated[str | None, Query(description="The labels that fit each other, as `1:9,2:8`.")] = None,
    border: Annotated[str | None, Query(description="The label that every outer edge must show.")] = None,
    rotate: Annotated[bool | None, Query(description="Whether pieces may turn; true unless given.")] = None,
    time_limit: Annotated[
        float | None, Query(gt=0, description="Seconds for each job; 60 unless given.")
    ] = None,
    max_solutions: Annotated[
        int | None, Query(ge=1, description="Distinct solutions for each job; 100,000 unless given.")
    ] = None,
    idempotency_key: Annotated[
        str | None,
        Header(pattern="^[ -~]{1,255}$", description="The same key and request give the same batch."),
    ] = None,
) -> Submission:
    # A misspelt option would otherwise give a confident answer to another question.
    for name in request.query_params:
        if name not in _PARAMETERS + _REPLY_PARAMETERS:
            raise InputError(f"there is no option {quoted(name)}; the options are {', '.join(_PARAMETERS)}")
    options = Options(rows=rows, cols=cols, match=match, pairs=pairs, border=border, rotate=rotate)
    return Submission(options, time_limit, max_solutions, idempotency_key)


Asked = Annotated[Submission, Depends(_submission)]


async def submit(context: Context, request: Request, asked: Submission) -> Submitted:
    _check_ceilings(context.settings, asked)
    body = await _file(request)
    submitted = await lane_for(context, body, context.writes).run(_read_and_store, context, body, asked)
    context.sweeper.wake()
    return submitted


def lane_for(context: Context, body: bytes, usual: Lane) -> Lane:
    """Large inputs are read one at a time, which bounds the memory that they take."""
    return context.large_inputs if len(body) > _LARGE_BODY else usual


def reading_limits(settings: Settings) -> Limits:
    return Limits(
        settings.max_problems, settings.max_pieces, settings.max_label_length, settings.max_name_length
    )


async def _file(request: Request) -> bytes:
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return await request.body()
    async with request.form(max_files=1, max_fields=1) as form:
        if list(form) != ["file"] or len(form.getlist("file")) != 1:
            raise InputError("a multipart form must have just the field `file`; options go in the query")
        file = form["file"]
        return await file.read() if isinstance(file, UploadFile) else file.encode()


def _read_and_store(context: Context, body: bytes, asked: Submission) -> Submitted:
    settings = context.settings
    reading = read_input(body, asked.options, reading_limits(settings))
    for problem in reading.problems:
        if problem.time_limit or problem.max_solutions:
            _check_ceilings(settings, problem, problem.name)
    batch = context.database.write(
        batches.submit,
        reading.problems,
        settings,
        time_limit=asked.time_limit or settings.time_limit,
        max_solutions=asked.max_solutions or settings.max_solutions,
        idempotency=_idempotency(body, asked),
    )
    log.info("batch submitted", batch_id=batch.id, total=batch.total)
    headers = {"Location": f"/v1/batches/{batch.id}"}
    if reading.notes:
        headers["Edgematch-Read-As"] = quote(
            "; ".join(reading.notes)[:_MAX_NOTES_LENGTH].strip(), _HEADER_SAFE
        )
    return Submitted(batch, reading.format == "json", headers)


def _check_ceilings(settings: Settings, limits: Submission | Problem, name: str | None = None) -> None:
    for option, value, ceiling in (
        ("time_limit", limits.time_limit, settings.time_limit_ceiling),
        ("max_solutions", limits.max_solutions, settings.max_solutions_ceiling),
    ):
        if value is not None and not value <= ceiling:
            raise InputError(Fault(f"{option} may be at most {ceiling:,.10g}", problem=name))


def _idempotency(body: bytes, asked: Submission) -> Idempotency | None:
    if asked.idempotency_key is None:
        return None
    # Only the options that were given count, so that a later release's new options change no hash.
    given = asdict(asked.options) | {"time_limit": asked.time_limit, "max_solutions": asked.max_solutions}
    options = {name: value for name, value in given.items() if value is not None}
    request_hash = sha256(json.dumps(options, sort_keys=True).encode())
    request_hash.update(body)
    return Idempotency(asked.idempotency_key, request_hash.hexdigest())
