"""Requests that wait for work to finish. One poll of the database serves all of them."""

import asyncio
import threading
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from anyio import to_thread

from edgematch_service.errors import UnavailableError
from edgematch_service.store import batches, jobs
from edgematch_service.store.batches import Batch
from edgematch_service.store.database import Database
from edgematch_service.store.jobs import Job

# Most work is done within milliseconds, so polls start close together and spread out.
_FIRST_PAUSE = 0.002
_LONGEST_PAUSE = 0.05


class _Awaited(NamedTuple):
    batch_number: int
    job_index: int | None


class Watcher:
    def __init__(self, database: Database, shutdown: threading.Event) -> None:
        self._database = database
        self._shutdown = shutdown
        self._waiters: dict[asyncio.Event, _Awaited] = {}
        self._poller: asyncio.Task[None] | None = None
        self._pause = _FIRST_PAUSE

    async def wait_for_batch(self, batch: Batch, seconds: float) -> bool:
        """Returns whether it waited, and so whether `batch` is out of date."""
        return batch.finished_at is None and await self._wait(_Awaited(batch.number, None), seconds)

    async def wait_for_job(self, job: Job, seconds: float) -> bool:
        return not job.finished and await self._wait(_Awaited(job.batch.number, job.index), seconds)

    async def _wait(self, awaited: _Awaited, seconds: float) -> bool:
        if not seconds:
            return False
        over = asyncio.Event()
        self._waiters[over] = awaited
        self._pause = _FIRST_PAUSE
        if self._poller is None or self._poller.done():
            self._poller = asyncio.create_task(self._poll())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(over.wait(), seconds)
        finally:
            self._waiters.pop(over, None)
        return True

    async def _poll(self) -> None:
        while self._waiters:
            await asyncio.sleep(self._pause)
            self._pause = min(1.08 * self._pause, _LONGEST_PAUSE)
            waiters = dict(self._waiters)
            unfinished = await to_thread.run_sync(self._unfinished, set(waiters.values()))
            for over, awaited in waiters.items():
                if awaited not in unfinished or self._shutdown.is_set():
                    self._waiters.pop(over, None)
                    over.set()

    def _unfinished(self, awaited: Collection[_Awaited]) -> Collection[_Awaited]:
        keys = [(number, index) for number, index in awaited if index is not None]
        try:
            open_batches = self._database.peek(batches.unfinished_among, {number for number, _ in awaited})
            ended_jobs = self._database.peek(jobs.with_result, keys) if keys else set()
        except UnavailableError:
            # The work goes on when the database is back, so the wait does too.
            return awaited
        return {each for each in awaited if each.batch_number in open_batches and each not in ended_jobs}
