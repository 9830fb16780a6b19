"""A count as parts that can be run one by one, by whichever method is quicker."""

import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from time import thread_time
from typing import TYPE_CHECKING

from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.result import Estimate
from edgematch._solver.deadline import Deadline
from edgematch._solver.part import Part, Run, Stage, whole
from edgematch._solver.search import Search

if TYPE_CHECKING:
    from edgematch._solver.counting.signs import Signs

_SECONDS_PER_NODE = 1e-8
# No longer than a worker's slice.
_MOST_ESTIMATING_SECONDS = 1.8


class Count(Search):
    """A search that keeps no boards, and that also takes parts of `Stage.SIGNS`.

    The runs of those parts hold partial sums in place of counts. `totals` turns the full sums into counts.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(puzzle, keeps=False)

    def quickest(self, parts: Sequence[Part]) -> tuple[Part | None, float]:
        """A part for the whole count, if that beats searching these, and about how long the better takes."""
        seconds = min(sum(map(self.size, parts)), 10**100) * _SECONDS_PER_NODE
        if _is_compiled("products") and (signs := _signs_of(self.puzzle)) and signs.seconds < seconds:
            return Part(Stage.SIGNS, b"", (0,), (signs.blocks,)), signs.seconds
        return None, seconds

    def totals(self, solution_sum: int, distinct_sum: int) -> tuple[int, int]:
        return self._signs.counts(solution_sum, distinct_sum)

    def run(self, part: Part, seconds: float, wanted: int, stopped: Callable[[], bool]) -> Run:
        if part.stage is not Stage.SIGNS:
            return super().run(part, seconds, wanted, stopped)
        (first,), (stop,), signs, began = part.start, part.stop, self._signs, thread_time()
        pictures = unmoved = 0
        for number in range(first, stop):
            more = signs.block(number)
            pictures, unmoved = pictures + more[0], unmoved + more[1]
            if thread_time() - began >= seconds or stopped():
                break
        rest = (part._replace(start=(number + 1,)),) if number + 1 < stop else ()
        return Run(b"", unmoved, pictures, number + 1 - first, thread_time() - began, rest)

    def size(self, part: Part) -> int:
        return part.stop[0] - part.start[0] if part.stage is Stage.SIGNS else super().size(part)

    def divide(self, part: Part, least_nodes: int) -> tuple[Part, ...]:
        if part.stage is not Stage.SIGNS:
            return super().divide(part, least_nodes)
        if self.size(part) < 2 * max(least_nodes, 1):
            return (part,)
        middle = (part.start[0] + self.size(part) // 2,)
        return part._replace(stop=middle), part._replace(start=middle)

    @property
    def _signs(self) -> "Signs":
        if signs := _signs_of(self.puzzle):
            return signs
        raise ValueError("the part was stored by another version of the count")


def count_within(puzzle: Puzzle, seconds: float) -> tuple[int, int] | None:
    """All solutions and the distinct ones, if so short a search comes to its end."""
    run = Count(puzzle).run(whole(pack(puzzle)[0]), seconds, sys.maxsize, lambda: False)
    return None if run.rest else (run.solution_count, run.distinct_count)


def seconds_to_estimate(seconds_left: float, seconds_needed: float = 0) -> float:
    """What is kept back for an estimate. It is little while the exact count may still end in time."""
    return min(seconds_left * (0.85 if seconds_needed > 2 * seconds_left else 0.1), _MOST_ESTIMATING_SECONDS)


def estimate_of(puzzle: Puzzle, at_least: int, deadline: Deadline) -> Estimate | None:
    if not _is_compiled("sampler"):
        return None
    from edgematch._solver.counting.estimate import estimate

    return estimate(puzzle, at_least, deadline)


def _signs_of(puzzle: Puzzle) -> "Signs | None":
    from edgematch._solver.counting.signs import signs_of

    return signs_of(*pack(puzzle))


def _is_compiled(module: str) -> bool:
    return find_spec(f"{__package__}.{module}") is not None
