"""What the routes of one API process share."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from edgematch_service.api.lanes import Desk, Lane
from edgematch_service.api.waiting import Watcher
from edgematch_service.errors import UnavailableError
from edgematch_service.settings import Settings
from edgematch_service.store.database import Database
from edgematch_service.worker.embedded import Slot, default_concurrency
from edgematch_service.worker.runtime import Runtime
from edgematch_service.worker.sweeper import Sweeper, take_back_leases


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
    searches: Desk
    photos: Desk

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
        searches=Desk("searches"),
        photos=Desk("photographs"),
    )


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


AppContext = Annotated[Context, Depends(_context)]
