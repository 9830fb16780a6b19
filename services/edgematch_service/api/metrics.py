"""What operators see of the API: Prometheus metrics, and a log line for each request."""

from datetime import UTC, datetime
from time import perf_counter

import structlog
from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Gauge, Histogram, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from edgematch_service.api.context import AppContext
from edgematch_service.store import batches

log = structlog.get_logger()
router = APIRouter(tags=["operations"])

_JOBS = Gauge("edgematch_jobs", "Jobs in the store.", ["state"])
_OLDEST = Gauge(
    "edgematch_oldest_waiting_job_age_seconds", "How long ago the oldest queued job was submitted."
)
_LATENCY = Histogram(
    "edgematch_request_duration_seconds", "Time to answer, with any `wait`.", ["operation", "status"]
)
_UNLOGGED = ("/healthz", "/readyz", "/metrics")


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(context: AppContext) -> Response:
    """In Prometheus's text format."""
    jobs_by_state, waiting_since = context.database.read(batches.backlog)
    for state, count in jobs_by_state.items():
        _JOBS.labels(state).set(count)
    _OLDEST.set((datetime.now(UTC) - waiting_since).total_seconds() if waiting_since else 0)
    return Response(generate_latest(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


class MeasureRequests:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = perf_counter(), 500

        async def send_and_note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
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
