"""What the routes of one API process share."""

import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from typing import Annotated, ParamSpec, TypeVar

from anyio import CapacityLimiter, Lock, to_thread
from fastapi import Depends, Request

from edgematch_service.api.waiting import Watcher
from edgematch_service.errors import UnavailableError
from edgematch_service.settings import Settings
from edgematch_service.store.database import Database
from edgematch_service.store.tables import NO_TEAM
from edgematch_service.worker.embedded import Slot, default_concurrency
from edgematch_service.worker.runtime import Runtime
from edgematch_service.worker.sweeper import Sweeper, take_back_leases

P = ParamSpec("P")
T = TypeVar("T")


class Lane:
    """A few threads for one kind of blocking work, so that a pile of one kind cannot hold up another."""

    def __init__(self, threads: int) -> None:
        self._limiter = CapacityLimiter(threads)
        self._turns = defaultdict[str, Lock](Lock)

    @property
    def waiting(self) -> int:
        return self._limiter.statistics().tasks_waiting

    async def run(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await to_thread.run_sync(partial(function, *args, **kwargs), limiter=self._limiter)

    async def run_for(self, team: str, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """A team has one piece of work in the lane at a time, so it cannot fill it."""
        async with nullcontext() if team == NO_TEAM else self._turns[team]:
            return await self.run(function, *args, **kwargs)


@dataclass(frozen=True)
class Context:
    runtime: Runtime
    shutdown: threading.Event
    sweeper: Sweeper
    slots: list[Slot]
    watcher: Watcher
    reads: Lane
    writes: Lane
    deletes: Lane
    large_inputs: Lane
    downloads: Lane
    searches: Lane
    photos: Lane

    @property
    def settings(self) -> Settings:
        return self.runtime.settings

    @property
    def database(self) -> Database:
        return self.runtime.database


def start_context(runtime: Runtime) -> Context:
    shutdown = threading.Event()
    slots = []
    if runtime.settings.embedded:
        # Whatever was running belonged to this server before it died. If the database is read-only just
        # now, the sweeper takes those leases back later.
        with suppress(UnavailableError):
            take_back_leases(runtime, everything=True)
        # Fast work is mostly Python, so a second thread would add nothing; slow work is outside the GIL.
        slots.append(Slot(runtime, "fast", shutdown))
        slots += [Slot(runtime, "slow", shutdown) for _ in range(default_concurrency())]
    return Context(
        runtime,
        shutdown,
        Sweeper(runtime, shutdown),
        slots,
        Watcher(runtime.database, shutdown),
        reads=Lane(4),
        writes=Lane(4),
        deletes=Lane(1),
        large_inputs=Lane(1),
        downloads=Lane(2),
        searches=Lane(2),
        photos=Lane(2),
    )


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


AppContext = Annotated[Context, Depends(_context)]
