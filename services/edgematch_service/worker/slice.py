"""Running one slice: search a part for up to two seconds, and store all that came of it."""

import sys
import threading
from contextlib import suppress
from time import monotonic

import structlog

from edgematch._engine import Count, Part, Run, Search
from edgematch_service.errors import UnavailableError
from edgematch_service.store import slices
from edgematch_service.store.slices import Slice, Standing
from edgematch_service.worker.causes import cause_of
from edgematch_service.worker.lease import Lease
from edgematch_service.worker.runtime import Runtime

log = structlog.get_logger()

_HALVINGS = 2
_SMALLEST_PART_SECONDS = 0.1
_SECONDS_BETWEEN_LOOKS = 0.15


def run_slice(runtime: Runtime, held: Slice, shutdown: threading.Event) -> None:
    searcher = _Searcher(runtime, held, shutdown)
    try:
        run, rest = searcher.search()
        stored = searcher.lease.end(slices.commit, held, run, rest)
    except Exception as error:
        log.exception("slice failed", puzzle_id=held.puzzle_id)
        cause = cause_of(error)
    else:
        event = "slice finished" if stored else "slice dropped"
        log.info(event, puzzle_id=held.puzzle_id, parts_left=len(rest), seconds=round(run.seconds, 3))
        return
    searcher.lease.end(slices.hand_back, held.puzzle_id, held.part_id, 0, cause)


class _Searcher:
    def __init__(self, runtime: Runtime, held: Slice, shutdown: threading.Event) -> None:
        self._database, self._held = runtime.database, held
        self._standing = Standing(is_wanted=True, has_spare_part=held.has_spare_part)
        self._next_look, self._ends = monotonic() + _SECONDS_BETWEEN_LOOKS, monotonic() + slices.SLICE_SECONDS
        self.lease = Lease(
            runtime, shutdown, lambda seconds: self._database.attempt(slices.renew, held, seconds)
        )

    def search(self) -> tuple[Run, list[tuple[Part, int]]]:
        """Gives the run, and the parts that are left, each with its nodes."""
        held = self._held
        search = Search(held.puzzle) if held.wanted else Count(held.puzzle)
        run = search.run(held.part, held.seconds, held.wanted or sys.maxsize, self._is_stopped)
        rest = list(run.rest)
        if len(rest) == 1 and not self._standing.has_spare_part:
            least = int(run.nodes * _SMALLEST_PART_SECONDS / max(run.seconds, 0.001))
            for _ in range(_HALVINGS):
                rest = [half for each in rest for half in search.divide(each, least)]
        return run, [(each, search.size(each)) for each in rest]

    def _is_stopped(self) -> bool:
        if monotonic() >= self._next_look:
            with suppress(UnavailableError):
                self._standing = self._database.read(slices.standing, self._held)
            self._next_look = monotonic() + _SECONDS_BETWEEN_LOOKS
        is_wanted, has_spare_part = self._standing
        # Once another worker has taken the last spare part, a third may be idle.
        is_asked = self._held.has_spare_part and not has_spare_part
        return not self.lease.keep() or not is_wanted or is_asked or monotonic() >= self._ends
