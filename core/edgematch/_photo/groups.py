"""Sorting the edges into groups that look alike.

A *grouping* gives each edge the number of its group. Costs are like negative log-likelihoods: one that costs 3
more than another is about 20 times less likely.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from edgematch._photo.geometry import Array

_FEWEST, _USUAL, _MOST = 4, 8, 12
# Scatter below this is the noise of cutting, even between copies of one picture.
_LEAST_SCATTER = 0.004
_WEIGHT = 9.0
_GROUP_COST = 4.0
_UNUSUAL_COST = 8.0


def likely_groupings(distances: Array) -> list[tuple[float, Array]]:
    """With their costs, the cheapest first. They include each edge's second choices."""
    found: dict[bytes, tuple[float, Array]] = {}

    def add(grouping: Array) -> None:
        grouping = _renumbered(grouping)
        if _FEWEST <= grouping.max() + 1 <= _MOST and grouping.tobytes() not in found:
            found[grouping.tobytes()] = cost(distances, grouping), grouping

    def cheapest(count: int) -> list[tuple[float, Array]]:
        return sorted(found.values(), key=lambda each: each[0])[:count]

    for start in _starts(distances):
        add(_improved(distances, start))
    for _ in range(2):
        for _, grouping in cheapest(3):
            for start in _regrouped(distances, grouping):
                add(_improved(distances, start))
    for _, grouping in cheapest(4):
        moves = _costs_of_moves(distances, grouping)
        for edge, group in zip(
            *np.unravel_index(np.argsort(moves, axis=None)[:20], moves.shape), strict=True
        ):
            add(np.where(np.arange(len(grouping)) == edge, group, grouping))
    return cheapest(100)


def cost(distances: Array, grouping: Array) -> float:
    """Each cue counts by the logarithm of its scatter within the groups, so one that is sure counts for more."""
    members = np.eye(grouping.max() + 1)[grouping]
    sizes = members.sum(0)
    scatter = ((distances @ members * members).sum(1) / (2 * sizes)).sum(1)
    return float(_of_scatter(scatter) + _GROUP_COST * len(sizes) + _UNUSUAL_COST * (len(sizes) != _USUAL))


def _of_scatter(scatter: Array) -> Array:
    return np.asarray(_WEIGHT * np.log(scatter / 36 + _LEAST_SCATTER).sum(0))


def _costs_of_moves(distances: Array, grouping: Array) -> Array:
    """For each edge and group, how the cost would change if the edge went there. No group may become empty."""
    members = np.eye(grouping.max() + 1)[grouping]
    sizes, to_groups = members.sum(0), distances @ members
    within = (to_groups * members).sum(1) / 2
    scatter = within / sizes
    joining = (within[:, None] + to_groups) / (sizes + 1) - scatter[:, None]
    leaving = (within[:, None] - to_groups) / np.maximum(sizes - 1, 1) - scatter[:, None]
    total = scatter.sum(1)[:, None, None]
    moved = np.maximum(total + joining + (leaving * members).sum(2, keepdims=True), 0)
    return np.where(
        members + (sizes[grouping] == 1)[:, None], np.inf, _of_scatter(moved) - _of_scatter(total)
    )


def _improved(distances: Array, grouping: Array) -> Array:
    grouping = _renumbered(grouping)
    while (moves := _costs_of_moves(distances, grouping)).min() < -1e-6:
        edge, group = np.unravel_index(moves.argmin(), moves.shape)
        grouping[edge] = group
    return grouping


def _starts(distances: Array) -> Iterator[Array]:
    """Ward's merging of nearest groups, by each cue alone and by all together."""
    scaled = distances / (distances.mean((1, 2), keepdims=True) + 1e-9)
    for gaps in (*scaled, scaled.sum(0)):
        grouping = np.arange(len(gaps))
        for count in range(len(gaps) - 1, _FEWEST - 1, -1):
            members = np.eye(count + 1)[grouping]
            sizes = members.sum(0)
            sums = members.T @ gaps @ members
            own = np.diag(sums) / 2
            growth = (
                (own[:, None] + own + sums) / (sizes[:, None] + sizes) - (own / sizes)[:, None] - own / sizes
            )
            np.fill_diagonal(growth, np.inf)
            a, b = np.unravel_index(growth.argmin(), growth.shape)
            grouping = _renumbered(np.where(grouping == a, b, grouping))
            if count <= _MOST:
                yield grouping


def _regrouped(distances: Array, grouping: Array) -> Iterator[Array]:
    """Changes too large for single moves: two groups made one, or the edge that fits a group worst set apart."""
    count = grouping.max() + 1
    for a, b in combinations(range(count), 2):
        yield np.where(grouping == a, b, grouping)
    misfit = (distances.sum(0) * (grouping[:, None] == grouping)).sum(1)
    for group in range(count):
        yield np.where(np.arange(len(grouping)) == (misfit * (grouping == group)).argmax(), count, grouping)


def _renumbered(grouping: Array) -> Array:
    """The groups are numbered in the order of their first edges."""
    _, firsts, numbers = np.unique(grouping, return_index=True, return_inverse=True)
    return np.asarray(np.argsort(np.argsort(firsts))[numbers])
