"""The compiled tree if it was built, and the plain one if not."""

from collections.abc import Callable

from edgematch._model.rules import Rules
from edgematch._solver.part import Walked
from edgematch._solver.plan import bare_plan

open_listing: Callable[[Rules, str, int], Walked | None]
first_in_opening: Callable[[Rules, str], list[int] | None]

try:
    from edgematch._solver.kernel import Tree, bare_tree, first_in_opening, open_listing

    SOLVER = "compiled"
except ImportError:
    from edgematch._solver.reference import Tree  # type: ignore[assignment]

    SOLVER = "python"

    def open_listing(rules: Rules, listing: str, wanted: int, /) -> Walked | None:
        return None

    def first_in_opening(rules: Rules, listing: str, /) -> list[int] | None:
        return None

    def bare_tree(rules: Rules, listing: str, /) -> Tree:
        return Tree(bare_plan(rules, listing))


SLOW_SOLVER_WARNING = "using the slow Python solver: install a C compiler, then install edgematch again"

__all__ = ["SLOW_SOLVER_WARNING", "SOLVER", "Tree", "bare_tree", "first_in_opening", "open_listing"]
