"""What operators see of the API: Prometheus metrics, and an id and a log line for each request."""

import re
from time import perf_counter
from uuid import uuid4

import structlog
from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Gauge, Histogram, generate_latest
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from edgematch_service.api.context import AppContext, Context
from edgematch_service.errors import UnavailableError
from edgematch_service.store.backlog import backlog
from edgematch_service.store.spans import Queue
from edgematch_service.worker.presence import live_processes

log = structlog.get_logger()
router = APIRouter(tags=["operations"])

_JOBS = Gauge("edgematch_jobs", "Jobs in the store.", ["state"])
_WAITING = Gauge("edgematch_waiting_jobs", "Jobs that wait for a worker.", ["queue"])
_WORKERS = Gauge("edgematch_workers", "Live processes that solve.", ["queue"])
_OLDEST = Gauge("edgematch_oldest_waiting_job_age_seconds", "The longest that a job has waited for a turn.")
_LATENCY = Histogram(
    "edgematch_request_duration_seconds", "Time to answer, with any `wait`.", ["operation", "status"]
)
_REQUEST_ID = re.compile(r"[!-~]{1,200}")
_UNLOGGED = ("/healthz", "/readyz", "/metrics")


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(context: AppContext) -> Response:
    """In Prometheus's text format."""
    jobs_by_state, waiting_by_queue, longest_wait = context.database.read(backlog)
    for state, count in jobs_by_state.items():
        _JOBS.labels(state).set(count)
    for queue, count in waiting_by_queue.items():
        _WAITING.labels(queue).set(count)
        _WORKERS.labels(queue).set(_workers(context, queue))
    _OLDEST.set(longest_wait)
    return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _workers(context: Context, queue: Queue) -> int:
    if context.settings.embedded:
        return sum(slot.queue == queue and slot.is_alive() for slot in context.slots)
    try:
        return live_processes(context.runtime.celery, queue)
    except UnavailableError:
        return 0


class MeasureRequests:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = perf_counter(), 500
        given = Headers(scope=scope).get("x-request-id", "")
        request_id = given if _REQUEST_ID.fullmatch(given) else uuid4().hex
        structlog.contextvars.clear_contextvars()
        structlog.contextvars.bind_contextvars(request_id=request_id)

        async def send_and_note_status(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message)["X-Request-ID"] = request_id
            await send(message)

        try:
            return await self._app(scope, receive, send_and_note_status)
        finally:
            seconds = perf_counter() - started
            # A label made from the path would let any client add series without end.
            _LATENCY.labels(getattr(scope.get("route"), "name", "other"), status).observe(seconds)
            if scope["path"] not in _UNLOGGED:
                # The raw path is still percent-encoded, so it cannot carry escapes to a terminal.
                path = scope["raw_path"].decode("ascii", "backslashreplace")
                log.info(
                    "request", method=scope["method"], path=path, status=status, seconds=round(seconds, 4)
                )
