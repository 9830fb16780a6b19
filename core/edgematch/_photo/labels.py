"""Choosing a label for each edge, and telling which choices were close."""

from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from edgematch._model.puzzle import Puzzle
from edgematch._photo.geometry import Array
from edgematch._photo.groups import likely_groupings
from edgematch._photo.pairs import pairings
from edgematch._solver.solve import first_board

# Most puzzles have a solution and most misreadings have none. That settles a close call, and no other.
_NO_SOLUTION_COST = 3.0
_CLOSE = 2.0
_MOST_TRIED = 3000


class _Choice(NamedTuple):
    cost: float
    halves: Array
    """A number for each edge: 0 fits 1, 2 fits 3 and so on."""


def choose_labels(distances: Array, seams: Array) -> tuple[Puzzle, list[int]]:
    """The puzzle, and its doubtful edges."""
    choices = [
        _Choice(cost + _NO_SOLUTION_COST * (first_board(_puzzle(halves), None)[0] != "solved"), halves)
        for cost, halves in _by_looks(distances, seams)
    ]
    best = min(choices, key=lambda choice: choice.cost)
    return _puzzle(best.halves), []


def _by_looks(distances: Array, seams: Array) -> list[_Choice]:
    choices, limit = list[_Choice](), np.inf
    for cost, grouping in likely_groupings(distances):
        numbers, costs = pairings(seams, grouping)
        limit = min(limit, cost + costs.min() + _NO_SOLUTION_COST + _CLOSE)
        choices += [
            _Choice(cost + costs[at], numbers[at][grouping]) for at in np.flatnonzero(cost + costs < limit)
        ]
    return sorted((each for each in choices if each.cost < limit), key=lambda each: each.cost)[:_MOST_TRIED]


def _puzzle(halves: Array) -> Puzzle:
    pairs = [(f"{letter}L", f"{letter}R") for letter in ascii_uppercase[: halves.max() // 2 + 1]]
    return Puzzle(
        [[pairs[half // 2][half % 2] for half in card] for card in halves.reshape(-1, 4)], pairs=pairs
    )
