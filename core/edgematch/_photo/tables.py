"""The table that the cards lie on: how it is tilted, and how large a card is.

A *table* is a homography from the image to a view from straight above, in which a card's side is 1.
"""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from edgematch._photo.geometry import Array, mapped, nearest_squares, side_lengths

# Towards the viewer and to the side, in degrees.
_TILTS = np.radians(list(product(range(-50, 51, 10), range(-30, 31, 10))))
_SIZES = 1.04 ** np.arange(-80, 0)


def likely_tables(shape: tuple[int, ...], quads: Array, scores: Array, most: int) -> Iterator[Array]:
    """Those on which the most quads become squares of one size, without overlapping. The likeliest is first."""
    views = [_from_above(shape, *tilt) for tilt in _TILTS]
    sides, misses = nearest_squares(np.array([mapped(view, quads) for view in views]))
    squareness = np.exp(-((np.abs(misses).mean(-1) / 0.04) ** 2) / 2)
    right_size = np.exp(-((np.log(sides[:, None] / _SIZES[:, None]) / 0.05) ** 2) / 2)
    # Large quads count for more, because the keys of a keyboard are squares too.
    weights = scores * side_lengths(quads).mean(1) ** 0.4
    votes = np.nan_to_num(weights * squareness[:, None] * right_size).reshape(-1, len(quads))
    chosen, counted = _nine_apart(quads, votes)
    totals = counted.sum(1) * np.repeat(1 - 0.15 * (_TILTS**2).sum(1), len(_SIZES))
    typical = np.log(side_lengths(quads).mean(1))[chosen[:, 0]]

    enough = 0.4 * totals.max()
    for _ in range(most):
        if totals[best := totals.argmax()] <= enough:
            return
        view, size = divmod(int(best), len(_SIZES))
        table = np.diag([1, 1, _SIZES[size]]) @ views[view]
        yield fitted(table, quads[chosen[best]], counted[best] / counted[best].max())
        totals[np.abs(typical - typical[best]) < 0.12] = 0


def fitted(table: Array, quads: Array, weights: Array) -> Array:
    """The table, adjusted by least squares to make these quads unit squares."""
    quads, weights = quads[weights > 0.1], weights[weights > 0.1]
    x, y = mapped(table, quads).mean((0, 1))
    table = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]]) @ table

    def adjusted(by: Array) -> Array:
        return np.asarray(np.array([[1 + by[0], by[1], 0], [by[1], 1 + by[2], 0], [by[3], by[4], 1]]) @ table)

    def errors(by: Array) -> Array:
        sides, misses = nearest_squares(mapped(adjusted(by), quads))
        wrong = np.column_stack([misses.real, misses.imag, sides - 1]) * weights[:, None]
        # The last terms keep a table that few quads speak for near its first guess.
        return np.nan_to_num(np.concatenate([wrong.ravel(), by * [0.1, 0.1, 0.1, 0.5, 0.5]]))

    by = np.zeros(5)
    for _ in range(3):
        slopes = np.array([errors(by + step) - errors(by) for step in np.eye(5) * 1e-5]).T / 1e-5
        by -= np.linalg.lstsq(slopes, errors(by), rcond=None)[0]
    return adjusted(by)


def _from_above(shape: tuple[int, ...], pitch: float, roll: float) -> Array:
    """It undoes this tilt of a phone's usual lens. The image's longer side is about 1 in the view."""
    height, width = shape[:2]
    rays = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, max(height, width)]])
    turned = cv2.Rodrigues(np.array([pitch, roll, 0]))[0] @ rays
    return np.asarray(np.diag([1, 1, np.cos(np.hypot(pitch, roll)) ** -1.5]) @ turned / max(height, width))


def _nine_apart(quads: Array, votes: Array) -> tuple[Array, Array]:
    """For each row of votes, the nine best quads that do not overlap, and their votes."""
    centres, sizes = quads.mean(1), side_lengths(quads).min(1)
    apart = np.linalg.norm(centres[:, None] - centres, axis=-1) > 0.4 * (sizes[:, None] + sizes)
    chosen, counted = list[Array](), list[Array]()
    for _ in range(9):
        chosen.append(votes.argmax(1))
        counted.append(votes.max(1))
        votes = votes * apart[chosen[-1]]
    return np.array(chosen).T, np.array(counted).T
