"""Sorting the edges into groups that look alike.

A *grouping* gives each edge the number of its group. Its cost is the sum, over the edges, of the mean gap
(dissimilarity) to the others of their group.
An edge in glare is far from all others, and so costs the same wherever it goes.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from edgematch._photo.geometry import Array

_USUAL, _MOST = 8, 12
_USUAL_EDGES = 36
# Nearly every puzzle of nine squares has four pictures, so only a clear photograph shows another number.
_UNUSUAL_COST = 7.0


def likely_groupings(gaps: Array, costs: "Costs") -> list[tuple[float, Array]]:
    """With their costs, the cheapest first. They include the second choices of edges that are close calls."""
    found: dict[bytes, tuple[float, Array]] = {}

    def add(grouping: Array) -> None:
        grouping = _renumbered(grouping)
        if costs.fewest <= grouping.max() + 1 <= _MOST:
            found[grouping.tobytes()] = costs.of(grouping), grouping

    def cheapest(count: int) -> list[tuple[float, Array]]:
        return sorted(found.values(), key=lambda each: each[0])[:count]

    for start in _merged(gaps, costs.fewest):
        add(_improved(costs, start))
    # With many edges a group is hard to miss, and this search is slow.
    for _ in range(3 if len(gaps) < 2 * _USUAL_EDGES else 0):
        for _, grouping in cheapest(2):
            for start in _regrouped(gaps, grouping):
                add(_improved(costs, start))
    for _ in range(2):
        for _, grouping in cheapest(5):
            for move in np.argsort(costs.of_moves(grouping), axis=None, kind="stable")[:20]:
                add(_moved(grouping, move))
    every = cheapest(len(found))
    of_each_count = {grouping.max(): (cost, grouping) for cost, grouping in reversed(every[150:])}
    return [*every[:150], *reversed(of_each_count.values())]


class Costs:
    """What groupings cost, by these gaps between the edges."""

    def __init__(self, gaps: Array, flip: int) -> None:
        """`flip` is 1 where edges show halves, which make two groups for each picture."""
        self.fewest, self._has_usual = 2 + 2 * flip, flip and len(gaps) in (_USUAL_EDGES - 4, _USUAL_EDGES)
        nearest = np.sort(gaps + np.diag(np.full(len(gaps), np.inf)))
        # An edge that is far from all others, as one in glare is, says little about its group.
        self.trust = np.exp(-0.7 * np.maximum(nearest[:, 0] - np.median(nearest[:, 0]), 0))
        usual = np.median(nearest[:, 1])
        # More groups always fit better. One must gain about as much as a single misplaced edge loses.
        self.group_cost = (
            0.85 * (np.quantile(gaps, 0.5 if flip else 0.75) - usual) * max(1, len(gaps) / _USUAL_EDGES)
        )
        # Twin cards are more alike than others with their pictures. They must not split a group.
        self.floored = np.maximum(gaps, usual) * (1 - np.eye(len(gaps), dtype=np.float32))
        self._weighted = self.floored * self.trust
        # In a group of its own, an edge costs as much as it would with the nearest other picture.
        self.alone = nearest[:, len(gaps) // (5 if flip else 2)]

    def of(self, grouping: Array) -> float:
        edges = self._means(*self._sums(grouping[:, None] == grouping))
        return float(edges.sum() + self.of_count(grouping.max() + 1))

    def of_count(self, groups: Array) -> Array:
        return np.asarray(self.group_cost * groups + _UNUSUAL_COST * self._has_usual * (groups != _USUAL))

    def of_moves(self, grouping: Array) -> Array:
        """For each edge and group, how the cost changes if the edge goes there. No group may become empty."""
        members, together = np.eye(grouping.max() + 1)[grouping], grouping[:, None] == grouping
        gaps, trust = self._sums(together)
        now = self._means(gaps, trust)
        # What each edge (a row) would cost more if another (a column) joined its group, or left it.
        signs = np.where(together, -1, 1) * (1 - np.eye(len(grouping)))
        others = self._means(gaps + signs * self._weighted, trust + signs * self.trust) - now
        own = self._weighted @ members / (self.trust @ members) - now
        moves = own + others.T @ members + (others * together).sum(0)[:, None]
        return np.where(members + (together.sum(1, keepdims=True) == 1), np.inf, moves)

    def _sums(self, together: Array) -> tuple[Array, Array]:
        trust = together @ self.trust - self.trust
        return (self._weighted * together).sum(1, keepdims=True), trust[:, None]

    def _means(self, gaps: Array, trust: Array) -> Array:
        return np.where(trust > 1e-9, gaps / np.maximum(trust, 1e-9), self.alone[:, None])


def _moved(grouping: Array, move: np.intp) -> Array:
    edge, group = divmod(move, grouping.max() + 1)
    return np.where(np.arange(len(grouping)) == edge, group, grouping)


def _improved(costs: Costs, grouping: Array) -> Array:
    grouping = _renumbered(grouping)
    while (moves := costs.of_moves(grouping)).min() < -1e-6:
        grouping = _moved(grouping, moves.argmin())
    return grouping


def _merged(gaps: Array, fewest: int) -> Iterator[Array]:
    """Agglomerative clustering: from a group for each edge, it keeps merging the two nearest groups."""
    usual = gaps.mean(0)
    gaps = gaps - usual - usual[:, None]
    grouping = np.arange(len(gaps))
    for count in range(len(gaps) - 1, min(fewest, len(gaps) - 1) - 1, -1):
        members = np.eye(count + 1)[grouping]
        members /= members.sum(0)
        between = members.T @ gaps @ members + np.diag(np.full(count + 1, np.inf))
        a, b = divmod(int(between.argmin()), count + 1)
        grouping = _renumbered(np.where(grouping == a, b, grouping))
        if count <= _MOST:
            yield grouping


def _regrouped(gaps: Array, grouping: Array) -> Iterator[Array]:
    """Changes too large for single moves: two groups made one, or a group split at its two farthest edges."""
    count = grouping.max() + 1
    for a, b in combinations(range(count), 2):
        yield np.where(grouping == a, b, grouping)
    for group in np.flatnonzero(np.bincount(grouping) > 1):
        own = np.flatnonzero(grouping == group)
        one, other = max(combinations(own, 2), key=gaps.item)
        yield np.where((grouping == group) & (gaps[one] < gaps[other]), count, grouping)


def _renumbered(grouping: Array) -> Array:
    """The groups are numbered in the order of their first edges."""
    _, firsts, numbers = np.unique(grouping, return_index=True, return_inverse=True)
    return np.asarray(np.argsort(np.argsort(firsts))[numbers])
