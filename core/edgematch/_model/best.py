"""The best board that was found for a puzzle, which need not be a solution."""

from dataclasses import dataclass, field
from typing import Literal

from edgematch._model.puzzle import Puzzle
from edgematch._model.result import Placement

Goal = Literal["pieces", "edges"]


@dataclass(frozen=True, slots=True)
class Best:
    """`placed` pieces lie in `grid`, whose empty cells are None, and `matched` of its inner `seams` fit.

    `complete` says that no board is better. A bare puzzle has the `name` "1", as it has for the writers.
    """

    puzzle: Puzzle = field(repr=False)
    goal: Goal
    placed: int
    matched: int
    seams: int
    complete: bool
    grid: tuple[tuple[Placement | None, ...], ...]
    name: str = "1"

    def _repr_svg_(self) -> str:
        from edgematch._write.best import best_svg

        return best_svg(self)
