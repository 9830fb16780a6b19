"""From a request to a committed batch."""

import json
from dataclasses import asdict
from hashlib import sha256
from typing import Annotated, Literal, NamedTuple
from urllib.parse import quote

import structlog
from fastapi import Depends, Header, Query, Request

from edgematch import Fault, InputError
from edgematch._engine import Options, checked_text, read_input
from edgematch_service.api.access import Team
from edgematch_service.api.bodies import reading_limits, with_body
from edgematch_service.api.context import Context
from edgematch_service.api.request_schemas import BOARD
from edgematch_service.receivers import receiver_of
from edgematch_service.settings import Callbacks, Settings
from edgematch_service.store import submitting
from edgematch_service.store.batches import Batch
from edgematch_service.store.submitting import Idempotency, Order

log = structlog.get_logger()

_MAX_NOTES_LENGTH = 2200
_HEADER_SAFE = "".join(chr(code) for code in range(32, 127) if chr(code) != "%")


class SubmitOptions(NamedTuple):
    options: Options
    time_limit: float | None
    max_solutions: int | None
    analyse: bool
    counted: bool
    name: str | None
    callback: str | None
    idempotency_key: str | None
    team: str


class Submitted(NamedTuple):
    batch: Batch
    was_json: bool
    notes: list[str]

    @property
    def headers(self) -> dict[str, str]:
        return {"Location": f"/v1/batches/{self.batch.id}"} | notes_header(self.notes)


def notes_header(notes: list[str]) -> dict[str, str]:
    text = "; ".join(notes)[:_MAX_NOTES_LENGTH].strip()
    return {"Edgematch-Read-As": quote(text, _HEADER_SAFE)} if notes else {}


async def _submit_options(
    team: Team,
    rows: Annotated[int | None, Query(ge=1)] = None,
    cols: Annotated[int | None, Query(ge=1)] = None,
    match: Annotated[
        Literal["halves", "equal"] | None, Query(description="How labels fit, without `pairs`.")
    ] = None,
    pairs: Annotated[str | None, Query(description="The labels that fit each other, as `1:9,2:8`.")] = None,
    border: Annotated[
        str | None, Query(description="The label that every outer edge must show; empty for none.")
    ] = None,
    rotate: Annotated[bool | None, Query(description="Whether pieces may turn; true unless given.")] = None,
    sides: Annotated[
        str | None, Query(description="The order of a piece's labels, in the letters `TRBL` or `NESW`.")
    ] = None,
    fixed: Annotated[
        str | None,
        Query(description="Pieces in given cells, as `id@row:col` or `id@row:col:turns`: `7@2:3:0,1@1:1`."),
    ] = None,
    wild: Annotated[str | None, Query(description="A label that fits every label, and the border.")] = None,
    board: Annotated[str | None, Query(description=BOARD)] = None,
    frame: Annotated[
        str | None, Query(description="What a frame shows to the rim, clockwise, as `CL,DL,...`.")
    ] = None,
    spare: Annotated[bool | None, Query(description="Whether there may be more pieces than cells.")] = None,
    flip: Annotated[
        bool | None, Query(description="Whether each piece has its front in reverse on its back.")
    ] = None,
    time_limit: Annotated[
        float | None, Query(gt=0, description="Seconds for each job; 60 unless given.")
    ] = None,
    max_solutions: Annotated[
        int | None, Query(ge=1, description="Distinct solutions for each job; 100,000 unless given.")
    ] = None,
    analyse: Annotated[bool, Query(description="Gives each job a `fingerprint` and a `difficulty`.")] = False,
    count: Annotated[bool, Query(description="Goes on counting once `max_solutions` are listed.")] = False,
    name: Annotated[str | None, Query(description="Of the batch.")] = None,
    callback: Annotated[
        str | None, Query(description="A URL that gets one signed POST when the batch has finished.")
    ] = None,
    idempotency_key: Annotated[
        str | None,
        Header(pattern="^[ -~]{1,255}$", description="The same key and request give the same batch."),
    ] = None,
) -> SubmitOptions:
    options = Options(rows, cols, match, pairs, border, rotate, sides, fixed, wild, board, frame, spare, flip)
    return SubmitOptions(
        options, time_limit, max_solutions, analyse, count, name, callback, idempotency_key, team
    )


Asked = Annotated[SubmitOptions, Depends(_submit_options)]


async def submit(context: Context, request: Request, asked: SubmitOptions) -> Submitted:
    _check_ceilings(context.settings, asked.time_limit, asked.max_solutions)
    order = _order(context.settings, asked)
    submitted = await with_body(context, request, lambda body: _read_and_store(context, body, asked, order))
    context.sweeper.announce_batch(submitted.batch.total)
    return submitted


def _order(settings: Settings, asked: SubmitOptions) -> Order:
    return Order(
        asked.time_limit or settings.time_limit,
        asked.max_solutions or settings.max_solutions,
        asked.analyse,
        asked.counted,
        None if asked.name is None else checked_text(asked.name, "name", settings.max_name_length),
        asked.team,
        None if asked.callback is None else _allowed_url(settings.callbacks_of(asked.team), asked.callback),
    )


def _allowed_url(allowed: Callbacks, url: str) -> str:
    try:
        receiver = receiver_of(url)
    except ValueError as error:
        raise InputError(f"callback: the URL {error}") from None
    if not receiver.entry_among(allowed.entries):
        raise InputError(f"callback: the URL lies under no entry of {allowed.setting}")
    return receiver.url


def _read_and_store(context: Context, body: bytes, asked: SubmitOptions, order: Order) -> Submitted:
    settings = context.settings
    given = read_input(body, asked.options, reading_limits(settings))
    problems = given.batch
    for position, (time_limit, max_solutions, *_) in problems.own_options.items():
        _check_ceilings(settings, time_limit, max_solutions, problems.names[position])
    order = order._replace(idempotency=_idempotency(body, asked))
    batch = context.database.write(submitting.submit, problems, settings, order)
    log.info("batch submitted", batch_id=batch.id, total=batch.total)
    return Submitted(batch, given.format == "json", given.notes)


def _check_ceilings(
    settings: Settings, time_limit: float | None, max_solutions: int | None, name: str | None = None
) -> None:
    for option, value, ceiling in (
        ("time_limit", time_limit, settings.time_limit_ceiling),
        ("max_solutions", max_solutions, settings.max_solutions_ceiling),
    ):
        if value is not None and not value <= ceiling:
            raise InputError(Fault(f"{option} may be at most {ceiling:,.10g}", problem=name))


def _idempotency(body: bytes, asked: SubmitOptions) -> Idempotency | None:
    if asked.idempotency_key is None:
        return None
    # Only the options that were given count, so that a later release's new options change no hash.
    given = asdict(asked.options) | {"time_limit": asked.time_limit, "max_solutions": asked.max_solutions}
    given |= {"analyse": asked.analyse or None, "count": asked.counted or None}
    given |= {"name": asked.name, "callback": asked.callback}
    options = {name: value for name, value in given.items() if value is not None}
    request_hash = sha256(json.dumps(options, sort_keys=True).encode())
    request_hash.update(body)
    return Idempotency(asked.idempotency_key, request_hash.hexdigest())
