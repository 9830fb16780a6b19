"""The layouts of one piece or more that fit, divided by the full ones."""

from collections.abc import Sequence
from time import monotonic
from typing import NamedTuple

from edgematch._model.rules import Rules
from edgematch._solver.search import STEP_SECONDS
from edgematch._solver.tree import bare_tree

# Enough for an ordinary 3×3.
_FIRST_NODES = 1 << 14


class Count(NamedTuple):
    layouts: int
    full: int
    path: Sequence[int]
    """The last layout that was counted. It is empty before the first, and again at the end."""

    @property
    def difficulty(self) -> float | None:
        # Python divides integers of any size exactly. The ratio is at most the nodes visited, so it fits.
        return self.layouts / self.full if self.full and not self.path else None


def counted_on(rules: Rules, listing: str, count: Count, deadline: float) -> Count:
    tree, nodes = bare_tree(rules, listing), _FIRST_NODES
    while True:
        began = monotonic()
        layouts, full, path = tree.count_layouts(tuple(count.path), nodes)
        count = Count(count.layouts + layouts, count.full + full, path)
        if not path or (now := monotonic()) > deadline:
            return count
        if now - began < STEP_SECONDS / 2:
            nodes *= 2
