"""Choosing a label for each edge, and telling which choices were close."""

from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from edgematch._model.puzzle import Puzzle
from edgematch._model.sides import BOTTOM, LEFT, RIGHT, TOP
from edgematch._photo.geometry import Array
from edgematch._photo.groups import likely_groupings
from edgematch._photo.pairs import pairings
from edgematch._solver.solve import first_board

# Most puzzles have a solution and most misreadings have none. That settles a close call, and no other.
_NO_SOLUTION_COST = 1.5
_CLOSE = 1.0
_MOST_TRIED = 2000


class _Choice(NamedTuple):
    """`halves` has a number for each edge: 0 fits 1, 2 fits 3 and so on."""

    cost: float
    halves: Array


def choose_labels(gaps: Array, seams: Array) -> tuple[Puzzle, list[int]]:
    """The puzzle, and its doubtful edges."""
    choices = _by_looks(gaps, seams)
    best = min(choices, key=lambda each: each.cost + _solution_cost(each.halves, seams))
    doubtful = _odd_ones(gaps, best.halves)
    # A rival counts by its looks alone, so edges that were relabelled for a solution are in doubt.
    for rival in choices:
        if rival.cost < best.cost + _CLOSE:
            doubtful |= _differences(best.halves, rival.halves)
    return _puzzle(best.halves), np.flatnonzero(doubtful).tolist()


def _by_looks(gaps: Array, seams: Array) -> list[_Choice]:
    """The likeliest choices, which are all that could win or come close."""
    choices, limit = list[_Choice](), np.inf
    for cost, grouping in likely_groupings(gaps):
        numbers, costs = pairings(seams, grouping)
        costs = costs + cost
        limit = min(limit, costs.min() + _NO_SOLUTION_COST + _CLOSE)
        choices += [_Choice(costs[at], numbers[at][grouping]) for at in np.flatnonzero(costs < limit)]
    return sorted((each for each in choices if each.cost < limit), key=lambda each: each.cost)[:_MOST_TRIED]


def _solution_cost(halves: Array, seams: Array) -> float:
    """A solution that leans on a misread edge has a seam that runs on badly."""
    _, board = first_board(_puzzle(halves), None)
    if not board:
        return _NO_SOLUTION_COST
    # The edge that each cell shows on each side.
    shown = np.array([np.roll(np.arange(4) + tile // 4 * 4, tile % 4) for tile in board]).reshape(3, 3, 4)
    across = seams[shown[:, :-1, RIGHT], shown[:, 1:, LEFT]]
    down = seams[shown[:-1, :, BOTTOM], shown[1:, :, TOP]]
    worst = max(across.max(), down.max()) - np.median([across.ravel(), down.ravel()])
    return float(min(0.4 * worst, _NO_SOLUTION_COST / 2))


def _odd_ones(gaps: Array, halves: Array) -> Array:
    """Edges that are alone in their group, strangers to it, or hardly more like it than like another."""
    members = np.unique(halves) == halves[:, None]
    others = members.sum(0) - members
    means = np.where(others, gaps @ members / np.maximum(others, 1), np.inf)
    own, nearest_other = means[members], np.where(members, np.inf, means).min(1)
    # A half that only one card shows is put in the nearest group, however far that is.
    far = 0.45 * np.median(own) + 0.55 * np.median(gaps)
    return np.asarray(own > np.minimum(far, nearest_other - 0.5))


def _differences(best: Array, rival: Array) -> Array:
    """The edges that the rival groups otherwise, and the first edge of each group that it pairs otherwise."""
    # For each of the rival's halves, the one of ours that most of its edges have, and the reverse.
    shared = np.zeros((len(best), len(best)), int)
    np.add.at(shared, (rival, best), 1)
    ours, theirs = shared.argmax(1), shared.argmax(0)
    differs = (ours[rival] != best) | (theirs[best] != rival)
    halves, firsts = np.unique(best, return_index=True)
    differs[firsts] |= theirs[halves] ^ 1 != theirs[halves ^ 1]
    return np.asarray(differs)


def _puzzle(halves: Array) -> Puzzle:
    pairs = [(f"{letter}L", f"{letter}R") for letter in ascii_uppercase[: halves.max() // 2 + 1]]
    pieces = [[pairs[half // 2][half % 2] for half in card] for card in halves.reshape(-1, 4).tolist()]
    return Puzzle(pieces, pairs=pairs)
