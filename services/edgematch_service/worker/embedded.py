"""The workers of a server that has no broker: Celery workers in threads, on queues in memory."""

import threading

from edgematch_service.cores import core_count
from edgematch_service.store.spans import Queue
from edgematch_service.worker.messages import celery_app, name_of
from edgematch_service.worker.run import run_next
from edgematch_service.worker.runtime import STOP_SECONDS, Runtime


class Slot:
    """One worker with the solo pool. A search releases the GIL, so each slot can use a core."""

    def __init__(self, runtime: Runtime, queue: Queue, shutdown: threading.Event) -> None:
        self._runtime = runtime
        self.queue = queue
        self._shutdown = shutdown
        self._busy = threading.Lock()
        self._thread = threading.Thread(target=self._consume, name=f"{queue} slot", daemon=True)
        self._thread.start()

    def is_alive(self) -> bool:
        return self._thread.is_alive()

    def wait_until_idle(self) -> None:
        """After `shutdown` is set: gives running work the time to be stored."""
        if self._busy.acquire(timeout=STOP_SECONDS):
            self._busy.release()

    def _consume(self) -> None:
        # Which queue a worker reads is a property of its app, so slots cannot share one.
        app = celery_app(None)

        @app.task(name=name_of(self.queue), shared=False)
        def run() -> None:
            with self._busy:
                if not self._shutdown.is_set():
                    run_next(self._runtime, self.queue, self._shutdown)

        app.set_current()
        app.WorkController(
            pool_cls="solo",
            concurrency=1,
            queues=[name_of(self.queue)],
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()


def default_concurrency() -> int:
    """One for each core, but so few that several workers fit in PostgreSQL's default 100 connections."""
    return min(core_count(), 8)
