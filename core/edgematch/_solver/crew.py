"""Searching on several threads, with the solutions in the order that one thread would find them.

The threads take short parts from the front of what is left, and their runs are handed on in order. So they
work on nothing that a limit on solutions would make needless, and hold few boards that must wait.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Event, local

from edgematch._solver.part import Part, Run, Stage
from edgematch._solver.progress import Effort
from edgematch._solver.search import STEP_SECONDS, Search
from edgematch._solver.survey import Survey

_MOST_THREADS = 256
_PART_SECONDS = 0.04
_PARTS_FOR_EACH_THREAD = 4
# A part that was estimated far too small comes back after this, to be cut again.
_LONGEST_RUN_SECONDS = 0.15


class Crew:
    def __init__(self, search: Search, threads: int, effort: Effort) -> None:
        """`effort`, which the caller keeps up, says how fast this machine searches."""
        self._effort = effort
        self._search, self._threads = search, min(threads, _MOST_THREADS)
        self._pool = ThreadPoolExecutor(self._threads, "edgematch", self._begin_thread)
        self._own = local()
        self._runs: dict[Part, Future[Run]] = {}
        self._closed = Event()

    def run_first(self, parts: list[Part], wanted: int, stopped: Callable[[], bool]) -> Run | None:
        """Cuts up the front of `parts`, and gives the run of the first unless it is stopped before that."""
        while True:
            if parts[0].stage is Stage.RESTARTS:
                self._hand_out_restarts(parts[0])
            else:
                self._hand_out(parts, wanted)
            while not wait([self._runs[parts[0]]], STEP_SECONDS).done:
                if stopped():
                    return None
            run = self._runs.pop(parts[0]).result()
            # If more were wanted when it began, it is searched again, to end in the right place.
            if run.distinct_count <= wanted:
                return run

    def close(self) -> None:
        self._closed.set()
        self._pool.shutdown(cancel_futures=True)

    def _hand_out(self, parts: list[Part], wanted: int) -> None:
        nodes, at = int(_PART_SECONDS * self._effort.nodes / max(self._effort.seconds, 1e-6)), 0
        while at < min(len(parts), _PARTS_FOR_EACH_THREAD * self._threads):
            if parts[at] not in self._runs:
                survey = Survey(self._search.tree, parts[at])
                if survey.nodes > 2 * nodes and len(halves := survey.cut(nodes)) > 1:
                    parts[at : at + 1] = halves
                    continue
                self._runs[parts[at]] = self._pool.submit(self._run, parts[at], _LONGEST_RUN_SECONDS, wanted)
            at += 1

    def _hand_out_restarts(self, part: Part) -> None:
        """One each, in case those before it find nothing. If one does, the later ones are never used."""
        for left in range(part.left, 0, -1)[: _PARTS_FOR_EACH_THREAD * self._threads]:
            if (restart := part._replace(left=left)) not in self._runs:
                self._runs[restart] = self._pool.submit(self._run, restart, 0, 1)

    def _begin_thread(self) -> None:
        self._own.search = Search(self._search.puzzle, keeps=self._search.keeps)

    def _run(self, part: Part, seconds: float, wanted: int) -> Run:
        search: Search = self._own.search
        return search.run(part, seconds, wanted, self._closed.is_set)
