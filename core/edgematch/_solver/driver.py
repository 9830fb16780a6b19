"""Taking one search to its end or its limits, in this process."""

from collections.abc import Callable
from contextlib import closing
from time import monotonic

from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.result import Progress, StoppedBy
from edgematch._solver.part import Run, Stage, Walked, whole
from edgematch._solver.progress import Effort
from edgematch._solver.search import STEP_SECONDS, Search, rest_of

OnProgress = Callable[[Progress], object]

_SECONDS_BEFORE_THREADS = 0.1
_SECONDS_BETWEEN_REPORTS = 0.5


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
        self.boards = bytearray()
        self.effort = Effort()
        self.parts = [whole(pack(puzzle)[0])]
        self._puzzle, self._stop, self._on_progress = puzzle, stop, on_progress
        self._deadline = began + time_limit
        self._next_report = began + _SECONDS_BETWEEN_REPORTS
        self._next_question = began
        self._stopped_by: StoppedBy | None = None
        if opening:
            self._take(Run(*opening[:3], monotonic() - began, rest_of(self.parts[0], opening)))

    def finish(self, wanted: int, threads: int, races: bool = True) -> StoppedBy | None:
        """Searches for `wanted` boards, and says what kept it from the end of the tree."""
        if self._goes_on(wanted):
            search = Search(self._puzzle, races)
            while self._goes_on(wanted) and not (threads > 1 and self._is_long()):
                missing = wanted - self.effort.distinct_count
                self._take(search.run(self.parts[0], _SECONDS_BEFORE_THREADS, missing, self._is_stopped))
                self._report(search)
            if self._goes_on(wanted):
                self._share(search, wanted, threads)
        if self.effort.distinct_count == wanted:
            return "max_solutions"
        return self._stopped_by if self.parts else None

    def _share(self, search: Search, wanted: int, threads: int) -> None:
        # Thread pools take longer to import than a thousand small puzzles take to solve.
        from edgematch._solver.crew import Crew

        with closing(Crew(search, threads, self.effort)) as crew:
            while self._goes_on(wanted):
                if run := crew.run_first(self.parts, wanted - self.effort.distinct_count, self._is_stopped):
                    self._take(run)
                    self._report(search)

    def _take(self, run: Run) -> None:
        self.effort.add(run, len(self.parts[0].route))
        self.boards += run.boards
        self.parts[:1] = run.rest

    def _goes_on(self, wanted: int) -> bool:
        if not self.parts or self.effort.distinct_count == wanted:
            return False
        # However short the limit, a small puzzle is solved.
        return not self.effort.nodes or not self._is_stopped()

    def _is_long(self) -> bool:
        return self.effort.seconds >= _SECONDS_BEFORE_THREADS and self.parts[0].stage > Stage.RACE

    def _is_stopped(self) -> bool:
        now = monotonic()
        if self._stopped_by is None and now > self._deadline:
            self._stopped_by = "time_limit"
        if self._stopped_by is None and self._stop and now >= self._next_question:
            self._stopped_by = "stop" if self._stop() else None
            # `stop` may have waited for a database, which is not time spent searching.
            self._deadline += monotonic() - now
            self._next_question = monotonic() + STEP_SECONDS / 2
        return self._stopped_by is not None

    def _report(self, search: Search) -> None:
        if self._on_progress and self.parts and monotonic() >= self._next_report:
            self._next_report = monotonic() + _SECONDS_BETWEEN_REPORTS
            self._on_progress(self.effort.progress(sum(map(search.size, self.parts))))
