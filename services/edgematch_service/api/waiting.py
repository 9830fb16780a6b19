"""Requests that wait for work to finish. One poll of the database serves all of them."""

import asyncio
import threading
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field

from anyio import to_thread

from edgematch_service.errors import NotFoundError, UnavailableError
from edgematch_service.store import batches, jobs
from edgematch_service.store.batches import Batch
from edgematch_service.store.database import Database
from edgematch_service.store.jobs import Job

# Most work is done within milliseconds, so polls start close together and spread out. But none is done at
# once, and a poll just after a submit would hold up the thread that announces the work.
_HEAD_START = 0.008
_FIRST_PAUSE = 0.001
_LONGEST_PAUSE = 0.05


@dataclass(eq=False)
class _Waiter:
    batch: Batch
    """As it was last seen."""
    job_index: int | None = None
    is_deleted: bool = False
    over: asyncio.Event = field(default_factory=asyncio.Event)


class Watcher:
    def __init__(self, database: Database, shutdown: threading.Event) -> None:
        self._database = database
        self._shutdown = shutdown
        self._waiters: set[_Waiter] = set()
        self._poller: asyncio.Task[None] | None = None
        self._pause = _FIRST_PAUSE

    async def wait_for_batch(self, batch: Batch, seconds: float | None) -> Batch:
        """The batch as last seen, so a client that has just submitted it learns its id even in an outage."""
        waiter = _Waiter(batch)
        if seconds and batch.finished_at is None:
            await self._wait(waiter, seconds)
        if waiter.is_deleted:
            raise NotFoundError(batches.NO_SUCH_BATCH)
        return waiter.batch

    async def wait_for_job(self, job: Job, seconds: float) -> bool:
        """Returns whether it waited, and so whether `job` is out of date."""
        if job.finished or not seconds:
            return False
        await self._wait(_Waiter(job.batch, job.index), seconds)
        return True

    async def _wait(self, waiter: _Waiter, seconds: float) -> None:
        self._waiters.add(waiter)
        self._pause = _FIRST_PAUSE
        if self._poller is None or self._poller.done():
            self._poller = asyncio.create_task(self._poll())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(waiter.over.wait(), seconds)
        finally:
            self._waiters.discard(waiter)

    async def _poll(self) -> None:
        await asyncio.sleep(_HEAD_START)
        while self._waiters:
            await asyncio.sleep(self._pause)
            self._pause = min(1.1 * self._pause, _LONGEST_PAUSE)
            waiters = list(self._waiters)
            done = await to_thread.run_sync(self._refresh, waiters)
            for waiter in waiters if self._shutdown.is_set() else done:
                self._waiters.discard(waiter)
                waiter.over.set()

    def _refresh(self, waiters: Collection[_Waiter]) -> list[_Waiter]:
        """Returns those that have nothing more to wait for."""
        keys = {(each.batch.number, each.job_index) for each in waiters if each.job_index is not None}
        try:
            found = self._database.read(batches.by_ids, {each.batch.id for each in waiters})
            ended_jobs = self._database.read(jobs.with_result, keys) if keys else set()
        except UnavailableError:
            # The work goes on when the database is back, so the wait does too.
            return []
        for each in waiters:
            each.batch = found.get(each.batch.id, each.batch)
            each.is_deleted = each.batch.id not in found
        return [
            each
            for each in waiters
            if each.is_deleted or each.batch.finished_at or (each.batch.number, each.job_index) in ended_jobs
        ]
