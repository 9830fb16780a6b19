"""Which groups are the two halves of one picture: those whose colours run on across a seam."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from edgematch._photo.geometry import Array, unit_vectors
from edgematch._photo.outlines import lab

# In pixels: a card's side, what is left out at each end of an edge, and how far two edges may be out of line.
_CARD, _MARGIN, _SHIFT = 96, 10, 4
_WINDOW = np.minimum(1, 3 * np.hanning(_CARD - 2 * _MARGIN + 2)[1:-1])
# It brings the cost of a pairing to the scale of the cost of a grouping.
SEAM_SCALE = 16.0


def seam_costs(strips: Array) -> Array:
    """By two cues, how badly each edge runs on into each other one."""
    edges = lab(strips) * np.array([0.6, 1, 1], np.float32)
    # The outermost row of pixels is the best guide, but may show some table, so the best of four counts.
    rim = np.min([_misfits(edges[:, depth]) for depth in range(4)], 0)
    # Pictures that differ only in colour all run on well, and their colour is surer a little further in.
    inner = _misfits(edges[:, 3:8, :, 1:].mean(1))
    return np.asarray(np.log(np.array([rim, inner], np.float32) + 0.05))


def _misfits(rows: Array) -> Array:
    rows = (np.roll(rows, 1, axis=1) + 2 * rows + np.roll(rows, -1, axis=1)) / 4
    own = unit_vectors(rows[:, _MARGIN:-_MARGIN], _WINDOW)
    facing = (rows[:, ::-1][:, _MARGIN + shift : shift - _MARGIN] for shift in range(-_SHIFT, _SHIFT + 1))
    fits = np.max([own @ unit_vectors(each, _WINDOW).T for each in facing], 0)
    return np.asarray(1 - (fits + fits.T) / 2)


def pairings(seams: Array, grouping: Array, most: int) -> tuple[Array, Array]:
    """The best ways to pair the groups, as a number for each (0 fits 1, 2 fits 3), and their costs."""
    members = np.eye(grouping.max() + 1)[grouping]
    members /= members.sum(0)
    between = members.T @ seams @ members
    orders = _orders(len(between))
    costs = between[orders[:, :-1:2], orders[:, 1::2]].sum(1) * 2 / len(between)
    best = np.argsort(costs, kind="stable")[:most]
    return np.argsort(orders[best], axis=1), SEAM_SCALE * costs[best]


@cache
def _orders(count: int) -> Array:
    return np.array(list(_in_twos(tuple(range(count)))))


def _in_twos(groups: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Of an odd number, one comes last: a half whose partner is on no card."""
    if len(groups) < 2:
        yield groups
    elif len(groups) % 2:
        for at, single in enumerate(groups):
            yield from ((*rest, single) for rest in _in_twos(groups[:at] + groups[at + 1 :]))
    else:
        for at in range(1, len(groups)):
            yield from ((groups[0], groups[at], *rest) for rest in _in_twos(groups[1:at] + groups[at + 1 :]))
