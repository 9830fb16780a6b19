"""Counting in this process what a listing has left."""

import sys
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count
from threading import Event
from time import monotonic
from typing import NamedTuple

from edgematch._model.result import Progress, StoppedBy
from edgematch._solver.counting.count import Count, seconds_to_estimate
from edgematch._solver.deadline import Deadline
from edgematch._solver.driver import SECONDS_BETWEEN_REPORTS, Driver, OnProgress
from edgematch._solver.part import Part
from edgematch._solver.progress import Effort
from edgematch._solver.search import STEP_SECONDS

# Most searches end within this, which is less than it takes to choose a method.
_FIRST_TRY_SECONDS = 0.05
_BLOCKS_IN_A_RUN = 4


class Counted(NamedTuple):
    stopped_by: StoppedBy | None
    solution_count: int
    distinct_count: int
    progress: Progress


def count_the_rest(
    driver: Driver, deadline: Deadline, threads: int, on_progress: OnProgress | None
) -> Counted:
    """It ends early enough for an estimate to be made before the deadline."""
    counter, found = Count(driver.puzzle), driver.effort
    stopped_by = driver.count(counter, deadline.share(0.5, _FIRST_TRY_SECONDS).at, 1)
    if stopped_by == "time_limit":
        part, seconds = counter.quickest(driver.parts)
        ends = deadline.at - seconds_to_estimate(deadline.seconds_left, seconds / threads)
        if part:
            return _by_signs(counter, part, found, Deadline(ends, deadline.stop), threads, on_progress)
        stopped_by = driver.count(counter, ends, threads)
    progress = found.progress(sum(map(counter.size, driver.parts)))
    return Counted(stopped_by, found.solution_count, found.distinct_count, progress)


def _by_signs(
    counter: Count,
    whole: Part,
    found: Effort,
    deadline: Deadline,
    threads: int,
    on_progress: OnProgress | None,
) -> Counted:
    (blocks,), firsts, closed = whole.stop, count(0, _BLOCKS_IN_A_RUN), Event()
    efforts = [Effort() for _ in range(threads)]

    def work(effort: Effort) -> None:
        while not closed.is_set() and (first := next(firsts)) < blocks:
            part = whole._replace(start=(first,), stop=(min(first + _BLOCKS_IN_A_RUN, blocks),))
            effort.add(counter.run(part, float("inf"), sys.maxsize, closed.is_set))

    def progress() -> Progress:
        done, seconds = sum(each.nodes for each in efforts), sum(each.seconds for each in efforts)
        so_far = Effort(found.distinct_count, 0, done, seconds).progress(blocks - done)
        return Progress(
            so_far.fraction,
            found.distinct_count,
            found.seconds + seconds,
            so_far.seconds_left if done else None,
        )

    with ThreadPoolExecutor(threads, "edgematch") as pool:
        workers, next_report = [pool.submit(work, effort) for effort in efforts], monotonic()
        try:
            while wait(workers, 2 * STEP_SECONDS).not_done and not deadline.has_passed():
                if on_progress and monotonic() >= next_report + SECONDS_BETWEEN_REPORTS:
                    next_report = monotonic()
                    on_progress(progress())
        finally:
            closed.set()
    for worker in workers:
        worker.result()
    if sum(each.nodes for each in efforts) < blocks:
        stopped_by: StoppedBy = "time_limit" if monotonic() >= deadline.at else "stop"
        return Counted(stopped_by, found.solution_count, found.distinct_count, progress())
    sums = sum(each.solution_count for each in efforts), sum(each.distinct_count for each in efforts)
    return Counted(None, *counter.totals(*sums), progress())
