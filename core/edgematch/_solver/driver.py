"""Taking one search to its end or its limits, in this process."""

import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from time import monotonic

from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.result import Progress, StoppedBy
from edgematch._solver.part import Run, Stage, Walked, whole
from edgematch._solver.progress import Effort
from edgematch._solver.search import STEP_SECONDS, Search, rest_of

OnProgress = Callable[[Progress], object]

_SECONDS_BEFORE_THREADS = 0.1
SECONDS_BETWEEN_REPORTS = 0.5


class Driver:
    def __init__(
        self,
        puzzle: Puzzle,
        opening: Walked | None,
        began: float,
        time_limit: float,
        stop: Callable[[], bool] | None = None,
        on_progress: OnProgress | None = None,
    ) -> None:
        """`opening` is what the kernel's short cut has done since `began`, if it applies."""
        self.effort = Effort()
        self.parts = [whole(pack(puzzle)[0])]
        self.puzzle, self._stop, self._on_progress = puzzle, stop, on_progress
        self.deadline = began + time_limit
        self._next_report = began + SECONDS_BETWEEN_REPORTS
        self._next_question = began
        self._stopped_by: StoppedBy | None = None
        self._opened = b""
        if opening:
            boards, count = opening[0], len(opening[0]) // (2 * len(self.parts[0].route))
            rest = rest_of(self.parts[0], opening)
            self._opened = self._take(Run(boards, count, *opening[1:3], monotonic() - began, rest))

    def boards(self, wanted: int, threads: int, races: bool = True) -> Iterator[bytes]:
        """Searches for so many, and gives them as they come. The caller's own time is not counted."""
        yield self._opened
        if self._goes_on(wanted):
            for boards in self._runs(Search(self.puzzle, races), wanted, threads):
                paused = monotonic()
                yield boards
                self.deadline += monotonic() - paused

    def count(self, counter: Search, until: float, threads: int) -> StoppedBy | None:
        """Goes on with a search that keeps no boards."""
        self.deadline, self._stopped_by = until, None
        deque(self._runs(counter, sys.maxsize, threads), 0)
        return self.stopped_by(sys.maxsize)

    def stopped_by(self, wanted: int) -> StoppedBy | None:
        """What kept it from the end of the tree."""
        if self.effort.distinct_count == wanted:
            return "max_solutions"
        return self._stopped_by if self.parts else None

    def _runs(self, search: Search, wanted: int, threads: int) -> Iterator[bytes]:
        while self._goes_on(wanted) and not (threads > 1 and self._is_long()):
            missing = wanted - self.effort.distinct_count
            yield self._take(search.run(self.parts[0], _SECONDS_BEFORE_THREADS, missing, self._is_stopped))
            self._report(search)
        if not self._goes_on(wanted):
            return
        # Thread pools take longer to import than a thousand small puzzles take to solve.
        from edgematch._solver.crew import Crew

        with closing(Crew(search, threads, self.effort)) as crew:
            while self._goes_on(wanted):
                if run := crew.run_first(self.parts, wanted - self.effort.distinct_count, self._is_stopped):
                    yield self._take(run)
                    self._report(search)

    def _take(self, run: Run) -> bytes:
        self.effort.add(run)
        self.parts[:1] = run.rest
        return run.boards

    def _goes_on(self, wanted: int) -> bool:
        if not self.parts or self.effort.distinct_count == wanted:
            return False
        # However short the limit, a small puzzle is solved.
        return not self.effort.nodes or not self._is_stopped()

    def _is_long(self) -> bool:
        return self.effort.seconds >= _SECONDS_BEFORE_THREADS and self.parts[0].stage > Stage.RACE

    def _is_stopped(self) -> bool:
        now = monotonic()
        if self._stopped_by is None and now > self.deadline:
            self._stopped_by = "time_limit"
        if self._stopped_by is None and self._stop and now >= self._next_question:
            self._stopped_by = "stop" if self._stop() else None
            # `stop` may have waited for a database, which is not time spent searching.
            self.deadline += monotonic() - now
            self._next_question = monotonic() + STEP_SECONDS / 2
        return self._stopped_by is not None

    def _report(self, search: Search) -> None:
        if self._on_progress and self.parts and monotonic() >= self._next_report:
            self._next_report = monotonic() + SECONDS_BETWEEN_REPORTS
            self._on_progress(self.effort.progress(sum(map(search.size, self.parts))))
