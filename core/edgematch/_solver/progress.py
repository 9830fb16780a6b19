"""How far a search has come, from the nodes that it has visited and an estimate of those that are left."""

from collections.abc import Sequence
from dataclasses import dataclass

from edgematch._model.puzzle import Puzzle, pack
from edgematch._model.result import Progress
from edgematch._solver.part import Part, Run
from edgematch._solver.search import Search
from edgematch._solver.tree import open_listing

_FEW_NODES = 1 << 12

# Some trees have more nodes than a float can hold.
_BEYOND_TELLING = 10**100


@dataclass(slots=True)
class Effort:
    """What has gone into a search, and what has come of it."""

    distinct_count: int = 0
    solution_count: int = 0
    nodes: float = 0
    seconds: float = 0.0
    fraction: float = 0.0
    """The last that was reported. A new estimate may be lower, but the fraction never falls."""

    def add(self, run: Run) -> None:
        self.distinct_count += run.distinct_count
        self.solution_count += run.solution_count
        self.nodes += run.nodes
        self.seconds += run.seconds

    def progress(self, nodes_left: float) -> Progress:
        nodes = max(self.nodes, 1)
        self.fraction = max(self.fraction, nodes / (nodes + max(nodes_left, 1)))
        seconds_left = nodes_left / nodes * self.seconds if nodes_left < _BEYOND_TELLING else None
        return Progress(self.fraction, self.distinct_count, self.seconds, seconds_left)


def progress_of(puzzle: Puzzle, effort: Effort, parts: Sequence[Part]) -> Progress:
    # Searching a small tree to its end is faster than making the plan for an estimate.
    if (
        effort.nodes < _FEW_NODES
        and (opening := open_listing(*pack(puzzle), _FEW_NODES))
        and opening[3] is None
    ):
        return effort.progress(opening[2] - effort.nodes)
    return effort.progress(sum(map(Search(puzzle).size, parts)))
