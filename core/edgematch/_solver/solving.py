"""One puzzle within its limits: its boards as they are found, and then its counts."""

from collections.abc import Callable, Iterator
from dataclasses import astuple
from functools import partial
from typing import NamedTuple

from edgematch._model.kinds import Kinds
from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.result import CountProgress, Progress, Result, StoppedBy
from edgematch._solver.counting.count import estimate_of, seconds_to_estimate
from edgematch._solver.deadline import Deadline, Stop
from edgematch._solver.driver import Driver, OnProgress
from edgematch._solver.part import Walked
from edgematch._solver.progress import progress_of


class Asked(NamedTuple):
    wanted: int
    """One more than the limit, which tells a puzzle with exactly that many solutions from one with more."""
    seconds: float
    counted: bool = False
    races: bool = True
    """If false, solutions come in the order of the usual route, so a search can go on after the last."""
    threads: int = 1
    stop: Stop | None = None
    on_progress: OnProgress | None = None


class Solving:
    def __init__(self, puzzle: Puzzle, asked: Asked, opening: Walked | None, began: float) -> None:
        self._puzzle, self._asked, self._spare = puzzle, asked, b""
        self._reserve = seconds_to_estimate(asked.seconds) if asked.counted else 0
        self._driver = Driver(
            puzzle, opening, began, asked.seconds - self._reserve, asked.stop, asked.on_progress
        )

    @property
    def has_variants(self) -> bool:
        """Whether any board so far stands for several solutions."""
        return self._driver.effort.solution_count > self._driver.effort.distinct_count

    def boards(self) -> Iterator[bytes]:
        asked, width = self._asked, 2 * pack(self._puzzle)[0].size
        for boards in self._driver.boards(asked.wanted, asked.threads, asked.races):
            if self._driver.effort.distinct_count == asked.wanted:
                boards, self._spare = boards[:-width], boards[-width:]
            yield boards

    def result(self, boards: bytes | bytearray) -> Result:
        """Once `boards()` has ended, or been left. It holds those that the caller has kept."""
        driver, effort = self._driver, self._driver.effort
        stopped_by = driver.stopped_by(self._asked.wanted) or ("stop" if driver.parts else None)
        listed = effort.distinct_count - bool(self._spare)
        if self._asked.counted:
            return Result(self._puzzle, *self._counted(stopped_by, boards), listed)
        if self._spare:
            last = memoryview(self._spare).cast("H")
            effort.solution_count -= (
                Kinds(*pack(self._puzzle)).count_variants(last) if self.has_variants else 1
            )
            effort.distinct_count = listed
        progress = partial(progress_of, self._puzzle, effort, driver.parts) if stopped_by else None
        return Result(self._puzzle, stopped_by, effort.solution_count, listed, boards, progress)

    def _counted(
        self, stopped_by: StoppedBy | None, boards: bytes | bytearray
    ) -> tuple[StoppedBy | None, int, int, bytes | bytearray, Callable[[], Progress] | None]:
        from edgematch._solver.counting.finish import count_the_rest

        driver, asked, effort = self._driver, self._asked, self._driver.effort
        deadline = Deadline(driver.deadline + self._reserve, asked.stop)
        if not driver.parts:
            return None, effort.solution_count, effort.distinct_count, boards, None
        if stopped_by == "max_solutions":
            stopped_by, solutions, distinct, progress = count_the_rest(
                driver, deadline, asked.threads, asked.on_progress
            )
        else:
            solutions, distinct = effort.solution_count, effort.distinct_count
            progress = progress_of(self._puzzle, effort, driver.parts)
        if stopped_by is None:
            return None, solutions, distinct, boards, None
        estimate = estimate_of(self._puzzle, distinct, deadline) if stopped_by == "time_limit" else None
        estimated = CountProgress(*astuple(progress), estimate=estimate)
        return stopped_by, solutions, distinct, boards, lambda: estimated
