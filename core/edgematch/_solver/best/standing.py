"""How a search stands: the best board so far, the fewest faults that any could have, and the time left."""

from collections import Counter
from dataclasses import dataclass, field
from math import ceil
from threading import Lock

from edgematch._model.board import Board
from edgematch._solver.best.reserves import Reserve
from edgematch._solver.best.tables import WILD, Tables
from edgematch._solver.deadline import Deadline


@dataclass(slots=True)
class Standing:
    tables: Tables
    reserves: list[Reserve]
    deadline: Deadline
    board: Board
    faults: int
    floor: int
    """It is proved that no board has fewer faults."""
    is_abandoned: bool = False
    _offering: Lock = field(default_factory=Lock)

    @property
    def complete(self) -> bool:
        return self.faults <= self.floor

    def is_late(self) -> bool:
        return self.is_abandoned or self.deadline.has_passed()

    def is_over(self) -> bool:
        return self.complete or self.is_late()

    def offer(self, board: Board) -> None:
        faults = len(self.tables.faults(board))
        with self._offering:
            if faults < self.faults:
                self.board, self.faults = board, faults


def counted_floor(tables: Tables, reserves: list[Reserve]) -> int:
    """The faults that a mere count of the labels and of the rim's pieces shows to be certain."""
    stock = Counter(label for edges in tables.labels[:: tables.plan.rules.span] for label in edges)
    if tables.goal == "edges":
        rim = Counter(tables.rim.values())
        stock -= rim + Counter({WILD: (rim - stock).total()})
    wild = stock.pop(WILD, 0)
    joinable_sides = sum(
        count - count % 2 if tables.partner[label] == label else min(count, stock[tables.partner[label]])
        for label, count in stock.items()
    )
    misfits = max(0, len(tables.geometry.seams) - joinable_sides // 2 - wild)
    if tables.goal == "edges":
        return misfits
    # An empty cell does away with a seam on each side at most.
    return max(ceil(misfits / tables.geometry.sides), *(-reserve.spare for reserve in reserves), 0)
