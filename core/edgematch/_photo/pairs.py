"""Which groups are the two halves of one picture: those whose colours run on across a seam."""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from edgematch._photo.geometry import Array, cut, strips
from edgematch._photo.outlines import lab

_SIZE = 96
_WEIGHT = 20.0


def seam_costs(image: Array, quads: Array) -> Array:
    """How badly each edge runs on into each other one."""
    edges = strips(np.array([lab(card) for card in cut(image, quads, _SIZE)]))
    rims = cv2.GaussianBlur(edges[:, 2:5].mean(1), (5, 1), 1) * np.array([0.6, 1, 1], np.float32)
    facing = rims[:, ::-1]
    costs = np.min(
        [
            np.linalg.norm(rims[:, None, 10:-10] - facing[:, 10 + shift : shift - 10], axis=-1).mean(-1)
            for shift in range(-3, 4)
        ],
        axis=0,
    )
    return np.asarray(costs + costs.T)


def pairings(seams: Array, grouping: Array) -> tuple[Array, Array]:
    """Every way to pair the groups, as a number for each: 0 fits 1, 2 fits 3 and so on. And their costs."""
    members = np.eye(grouping.max() + 1)[grouping]
    members /= members.sum(0)
    between = members.T @ seams @ members
    orders = _orders(len(between))
    firsts, seconds = orders[:, :-1:2], orders[:, 1::2]
    return np.argsort(orders, axis=1), _WEIGHT * np.log(between[firsts, seconds] + 1).mean(1)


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
