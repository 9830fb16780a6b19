"""Where the API's blocking work runs."""

import asyncio
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import ParamSpec, TypeVar

from anyio import CancelScope, CapacityLimiter, Lock, to_thread
from fastapi import Request
from starlette.requests import ClientDisconnect

from edgematch_service.errors import QueueFullError
from edgematch_service.store.tables import NO_TEAM

P = ParamSpec("P")
T = TypeVar("T")

Stop = Callable[[], bool]

_DESK_THREADS, _DESK_PLACES = 2, 32


class Lane:
    """A few threads for one kind of blocking work, so that a pile of one kind cannot hold up another."""

    def __init__(self, threads: int) -> None:
        self._limiter = CapacityLimiter(threads)

    async def run(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await to_thread.run_sync(partial(function, *args, **kwargs), limiter=self._limiter)


class Desk:
    """A lane for work that takes seconds, and that is of use only to a client who waits for it."""

    def __init__(self, work: str) -> None:
        self._work, self._lane = work, Lane(_DESK_THREADS)
        self._held = Counter[str]()
        self._turns = defaultdict[str, Lock](Lock)

    @contextmanager
    def place(self, team: str) -> Iterator[None]:
        """A team gets one only while it has fewer than are free, so there are always some for the next."""
        if self._held[team] >= _DESK_PLACES - self._held.total():
            raise QueueFullError(f"too many {self._work} are waiting: try again shortly")
        self._held[team] += 1
        try:
            yield
        finally:
            self._held[team] -= 1

    async def serve(self, request: Request, team: str, work: Callable[[Stop], T]) -> T:
        """`work` is told to stop, or never starts, if the client hangs up. The body must have been read."""
        has_gone, waiting = threading.Event(), CancelScope()

        async def watch() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            has_gone.set()
            waiting.cancel()

        watcher = asyncio.create_task(watch())
        try:
            with waiting:
                # A team has one piece of work in the lane at a time, so it cannot fill it.
                async with nullcontext() if team == NO_TEAM else self._turns[team]:
                    return await self._lane.run(work, has_gone.is_set)
        finally:
            watcher.cancel()
        raise ClientDisconnect
