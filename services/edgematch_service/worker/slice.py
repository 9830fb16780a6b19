"""Running one slice: search a part for up to two seconds, and store all that came of it."""

import threading

import structlog

from edgematch._engine import Part, Run, Search
from edgematch_service.store import slices
from edgematch_service.store.slices import Renewal, Slice
from edgematch_service.worker.causes import cause_of
from edgematch_service.worker.lease import Lease
from edgematch_service.worker.runtime import Runtime

log = structlog.get_logger()

_HALVINGS = 2
_SMALLEST_PART_SECONDS = 0.2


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
        self._standing = Renewal(is_wanted=True, has_spare_part=held.has_spare_part)
        self.lease = Lease(runtime, shutdown, self._renew)

    def search(self) -> tuple[Run, list[tuple[Part, int]]]:
        """Gives the run, and the parts that are left, each with its nodes."""
        held = self._held
        search = Search(held.puzzle)
        # Once another worker has taken the last spare part, a third may be idle.
        may_be_asked = held.has_spare_part and held.part.will_divide

        def stopped() -> bool:
            is_held = self.lease.keep()
            is_wanted, has_spare_part = self._standing
            return not is_held or not is_wanted or (may_be_asked and not has_spare_part)

        run = search.run(held.part, held.seconds, held.wanted, stopped)
        rest = list(run.rest)
        if len(rest) == 1 and not self._standing.has_spare_part:
            least = int(run.nodes * _SMALLEST_PART_SECONDS / max(run.seconds, 0.001))
            for _ in range(_HALVINGS):
                rest = [half for each in rest for half in search.divide(each, least)]
        return run, [(each, search.size(each)) for each in rest]

    def _renew(self, seconds: float) -> bool:
        renewal = self._database.attempt(slices.renew, self._held, seconds)
        self._standing = renewal or self._standing
        return renewal is not None
