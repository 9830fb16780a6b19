"""What can be laid on each cell, as labels on its seams."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from edgematch._model.geometry import Edge
from edgematch._model.listing import turned
from edgematch._solver.plan import Plan, tiles_in

CENTRE = -1
"""Stands for the kind of a piece that a symmetry leaves in its cell."""


class Layer(NamedTuple):
    """One cell, or the cells that a symmetry takes into each other."""

    seams: Sequence[Edge]
    """Towards other layers."""
    ways: dict[tuple[int, ...], list[int]]
    """For labels on those seams, a kind for each tile that shows them."""


class Seams:
    """A seam is named by its earlier edge, and its label is the one on that edge."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self._across = plan, plan.rules.geometry.across
        self._tiles = [list(tiles_in(allowed & plan.unused)) for allowed in plan.allowed]
        # A label that the rim uses up cannot lie on a seam.
        stock = Counter(label for edges in plan.edges[:: plan.rules.span] for label in edges)
        inner = set(stock - Counter(plan.rim.values()))
        self._shown: dict[Edge, list[int]] = {}
        for _ in range(2):
            for cell, side, other, facing in plan.rules.geometry.seams:
                fitting = {plan.partner[label] for label in self._labels(other, facing) & inner}
                labels = self._labels(cell, side) & inner & fitting
                self._narrow(Edge(cell, side), labels)
                self._narrow(Edge(other, facing), {plan.partner[label] for label in labels})
        # These are alike for edges that a symmetry takes into each other, whatever was narrowed first.
        for move, edge in product(plan.rules.symmetries, self._shown):
            self._shown[edge] = sorted({*self._shown[edge], *self._shown[move.before(edge, 4)]})

    def named(self, edge: Edge) -> Edge:
        return min(edge, self._across[edge.cell][edge.side] or edge)

    def count(self, edges: Iterable[Edge]) -> int:
        """The number of ways to label these edges."""
        return prod(max(len(self._shown[edge]), 1) for edge in edges)

    def every_labelling(self, edges: Sequence[Edge]) -> Iterator[tuple[int, ...]]:
        return product(*([self._label(edge, each) for each in self._shown[edge]] or [-1] for edge in edges))

    def layer(self, orbit: Sequence[tuple[int, int]], centre: int | None = None) -> Layer:
        """`orbit` has cells, each with how far its piece is turned from the first's.

        With a `centre`, only that kind may be laid.
        """
        plan, cells = self.plan, {cell for cell, _ in orbit}
        edges = [(Edge(cell, side), other) for cell in cells for side, other in enumerate(self._across[cell])]
        outer = sorted(self.named(edge) for edge, other in edges if other and other.cell not in cells)
        ways = defaultdict(list)
        for tile in self._tiles[orbit[0][0]]:
            kind = plan.kinds.kind[tile // plan.rules.span]
            shown = {
                (self.named(edge), self._label(edge, label))
                for cell, turns in orbit
                for side, label in enumerate(turned(tuple(plan.edges[tile]), turns))
                if self._across[cell][side] and (edge := Edge(cell, side))
            }
            if len(labels := dict(shown)) == len(shown) and centre in (None, kind):
                ways[tuple(labels[seam] for seam in outer)].append(kind if centre is None else CENTRE)
        return Layer(outer, ways)

    def _label(self, edge: Edge, shown: int) -> int:
        return shown if self.named(edge) == edge else self.plan.partner[shown]

    def _labels(self, cell: int, side: int) -> set[int]:
        return {self.plan.edges[tile][side] for tile in self._tiles[cell]}

    def _narrow(self, edge: Edge, labels: set[int]) -> None:
        self._shown[edge] = sorted(labels)
        self._tiles[edge.cell] = [
            tile for tile in self._tiles[edge.cell] if self.plan.edges[tile][edge.side] in labels
        ]
