"""The sweeper, a thread in every API process: it takes back expired leases and publishes what is missing."""

import threading
from contextlib import suppress
from math import ceil
from queue import Empty, SimpleQueue
from time import monotonic

import structlog
from prometheus_client import Counter

from edgematch_service.errors import LockedError, UnavailableError
from edgematch_service.store import clock, recovery
from edgematch_service.worker.messages import publish
from edgematch_service.worker.run import announce
from edgematch_service.worker.runtime import Runtime

log = structlog.get_logger()

REDELIVERIES = Counter(
    "edgematch_redeliveries", "Tasks and slices taken back from a worker whose lease expired."
)
PUBLISHED = Counter(
    "edgematch_messages_published", "Messages published, for new tasks and for lost messages."
)

_SWEEP_SECONDS = 0.25
_MAX_BACK_OFF_SECONDS = 2
_SECONDS_BETWEEN_REPAIRS = 2


class Sweeper:
    def __init__(self, runtime: Runtime, shutdown: threading.Event) -> None:
        self._runtime = runtime
        self._shutdown = shutdown
        self._new_tasks = SimpleQueue[int]()
        self._repairs_due = 0.0
        threading.Thread(target=self._run, name="sweeper", daemon=True).start()

    def announce_batch(self, jobs: int) -> None:
        """Once it is committed. The caller does not wait, so a dead broker cannot hold it up."""
        self._new_tasks.put(ceil(jobs / self._runtime.settings.jobs_per_message))

    def _run(self) -> None:
        pause, trouble = _SWEEP_SECONDS, None
        while not self._shutdown.is_set():
            try:
                self._publish_new_tasks(pause)
                self._sweep()
            except Exception as error:
                # Nothing may end this thread: without it, work would stay queued for good.
                if str(error) != trouble:
                    log.warning(
                        "cannot sweep", reason=str(error), exc_info=not isinstance(error, UnavailableError)
                    )
                pause, trouble = min(2 * pause, _MAX_BACK_OFF_SECONDS), str(error)
            else:
                pause, trouble = _SWEEP_SECONDS, None

    def _publish_new_tasks(self, seconds: float) -> None:
        """A batch of one task gets its message at once, since a spare one costs nothing.

        A larger one ends the pause instead: a sweep may have counted it already, and must not be doubled.
        """
        end = monotonic() + seconds
        with suppress(Empty):
            while (left := end - monotonic()) > 0 and self._new_tasks.get(timeout=left) == 1:
                publish(self._runtime.celery, "fast", 1)
                PUBLISHED.inc()

    def _sweep(self) -> None:
        # The count includes every batch that has been committed so far.
        self._new_tasks = SimpleQueue()
        PUBLISHED.inc(announce(self._runtime))
        take_back_leases(self._runtime)
        if monotonic() >= self._repairs_due:
            self._repairs_due = monotonic() + _SECONDS_BETWEEN_REPAIRS
            self._repair()

    def _repair(self) -> None:
        """After faults that are too rare to look for at every sweep."""
        database = self._runtime.database
        database.end_frozen_sessions()
        if database.read(clock.has_stepped_back):
            log.warning("the database's clock has stepped back")
            database.attempt(clock.restart_terms)


def take_back_leases(runtime: Runtime, *, everything: bool = False) -> None:
    database = runtime.database
    lapsed = database.read(recovery.lapsed, everything=everything)
    if (lapsed.tasks or lapsed.parts) and not everything:
        # SQLite has one writer at a time. If we have to wait for it, so did the workers that wanted to renew.
        began = monotonic()
        database.write(lambda _: None)
        if monotonic() - began > _SWEEP_SECONDS:
            return
    # What is locked is left for the next sweep.
    for task_id, batch_number in lapsed.tasks:
        with suppress(LockedError):
            if task := database.attempt(recovery.take_back_task, task_id, batch_number, lapsed.cutoff):
                REDELIVERIES.inc()
                log.warning("task taken back", batch_id=task.batch_id, start=task.start, stop=task.stop)
    for part_id, puzzle_id in lapsed.parts:
        with suppress(LockedError):
            if database.attempt(recovery.take_back_part, part_id, puzzle_id, lapsed.cutoff):
                REDELIVERIES.inc()
                log.warning("slice taken back", puzzle_id=puzzle_id)
    if lapsed.has_idle_jobs:
        database.attempt(recovery.show_idle_jobs_as_queued, lapsed.cutoff)
