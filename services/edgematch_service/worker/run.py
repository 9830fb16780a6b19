"""What a worker does with a message: take the next work of that queue, whatever it is."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from time import monotonic

import structlog

from edgematch_service.errors import UnavailableError
from edgematch_service.store import shares, turns
from edgematch_service.store.slices import Slice
from edgematch_service.store.spans import Queue
from edgematch_service.store.tasks import Task
from edgematch_service.worker.messages import top_up
from edgematch_service.worker.runtime import Runtime
from edgematch_service.worker.slice import run_slice
from edgematch_service.worker.task import run_task

log = structlog.get_logger()

_PAUSE_SECONDS = 1
# Messages are all alike, so a queue needs only enough of them to last until the next sweep.
_MAX_MESSAGES = 1000


def run_next(runtime: Runtime, queue: Queue, shutdown: threading.Event) -> None:
    try:
        turn = runtime.database.attempt(turns.claim_next, queue, runtime.settings.lease_seconds)
    except UnavailableError as error:
        log.warning("cannot claim a task", reason=str(error))
        shutdown.wait(_PAUSE_SECONDS)
        return
    if turn:
        work, team, is_contested = turn
        charged = _charged(runtime, queue, team, turns.seconds_given(work)) if is_contested else nullcontext()
        with charged, structlog.contextvars.bound_contextvars(**{"team": team} if team else {}):
            _run(runtime, work, shutdown)


def announce(runtime: Runtime) -> int:
    """Publishes the messages that are missing, and returns how many that were."""
    return top_up(runtime.celery, runtime.database.read(turns.count_waiting, _MAX_MESSAGES))


@contextmanager
def _charged(runtime: Runtime, queue: Queue, team: str, expected: float) -> Iterator[None]:
    """A team pays in advance, so that the next worker sees it, and then what the turn really took."""

    def charge(seconds: float) -> None:
        with suppress(UnavailableError):
            runtime.database.attempt(shares.charge, queue, team, seconds)

    charge(expected)
    began = monotonic()
    yield
    charge(monotonic() - began - expected)


def _run(runtime: Runtime, work: Task | Slice, shutdown: threading.Event) -> None:
    if isinstance(work, Slice):
        if work.has_spare_part:
            _try_to_announce(runtime)
        run_slice(runtime, work, shutdown)
        _try_to_announce(runtime)
    elif run_task(runtime, work, shutdown):
        _try_to_announce(runtime)


def _try_to_announce(runtime: Runtime) -> None:
    """So a search goes on at once, and without the API. If this fails, the sweeper does it."""
    with suppress(UnavailableError):
        announce(runtime)
