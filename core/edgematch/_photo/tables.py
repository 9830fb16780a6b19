"""The table that the cards lie on: how it is tilted, and how large a card is.

A *table* is a homography from the image to a view from straight above, in which a card's side is 1.
"""

from typing import NamedTuple

import numpy as np

from edgematch._photo.geometry import Array, mapped, nearest_squares, onto, side_lengths

_STARTS = 50


class _Guess(NamedTuple):
    votes: float
    table: Array
    cards: Array


def likely_tables(quads: Array, scores: Array, most: int) -> list[Array]:
    """Those on which the most quads become unit squares that do not overlap. The likeliest is first."""
    spans = side_lengths(quads)
    # Large quads count for more, since a keyboard's keys are squares too. So do those that need less tilt.
    weights = np.maximum(scores, 0) * spans.mean(1) ** 0.3 * (spans.min(1) / spans.max(1)) ** 0.3
    centres, sizes = quads.mean(1), spans.min(1)
    apart = np.linalg.norm(centres[:, None] - centres, axis=-1) > 0.4 * (sizes[:, None] + sizes)

    guesses, untried = list[_Guess](), weights.copy()
    while untried.any() and len(guesses) < _STARTS:
        start = int(untried.argmax())
        guesses.append(_grown(start, quads, weights, apart))
        untried[start] = 0
        untried[_fits(guesses[-1].table, quads) > 0.7] = 0
    guesses.sort(key=lambda guess: -guess.votes)

    tables = list[Array]()
    for votes, table, cards in guesses:
        if votes > 0.5 * guesses[0].votes and all(_fits(other, cards).mean() < 0.5 for other in tables):
            tables.append(table)
    return tables[:most]


def _grown(start: int, quads: Array, weights: Array, apart: Array) -> _Guess:
    """A fit to one quad is poor far from it, so the tolerance for other quads starts wide and narrows."""
    table, chosen = np.linalg.inv(onto(quads[start])), [start]
    for leniency in (2, 1.5, 1):
        fits = _fits(table, quads, leniency)
        chosen = _nine_best(weights * fits, apart) or chosen
        table = _fitted(table, quads[chosen], fits[chosen])
    return _Guess(float(weights[chosen] @ _fits(table, quads[chosen])), table, quads[chosen])


def _fits(table: Array, quads: Array, leniency: float = 1) -> Array:
    """From 0 to 1, how nearly each quad is a unit square on the table."""
    sides, misses = nearest_squares(mapped(table, quads))
    errors = (np.abs(misses).mean(-1) / 0.03) ** 2 + (np.log(sides) / 0.04) ** 2
    return np.asarray(np.nan_to_num(np.exp(-errors / (2 * leniency**2))))


def _nine_best(votes: Array, apart: Array) -> list[int]:
    chosen, least = list[int](), 0.05 * votes.max()
    while len(chosen) < 9 and votes.max() > least:
        chosen.append(int(votes.argmax()))
        votes = votes * apart[chosen[-1]]
    return chosen


def _fitted(table: Array, quads: Array, weights: Array) -> Array:
    """The table after one step of least squares towards making these quads unit squares."""
    x, y = np.nan_to_num(mapped(table, quads).mean((0, 1)))
    table = np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]]) @ table

    def adjusted(by: Array) -> Array:
        return np.asarray(np.array([[1 + by[0], by[1], 0], [by[1], 1 + by[2], 0], [by[3], by[4], 1]]) @ table)

    def errors(by: Array) -> Array:
        sides, misses = nearest_squares(mapped(adjusted(by), quads))
        wrong = np.column_stack([misses.real, misses.imag, sides - 1]) * weights[:, None]
        # The last terms damp the step, which matters when there are few quads.
        return np.asarray(np.nan_to_num(np.concatenate([wrong.ravel(), 0.05 * by])))

    now = errors(np.zeros(5))
    slopes = np.array([errors(step) - now for step in np.eye(5) * 1e-5]).T / 1e-5
    return adjusted(-np.linalg.lstsq(slopes, now, rcond=None)[0])
