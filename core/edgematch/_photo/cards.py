"""Finding the nine cards. A card is a square with an outline, whose edges turn up again on other cards."""

from typing import NamedTuple

import cv2
import numpy as np

from edgematch._model.errors import InputError
from edgematch._photo.geometry import (
    Array,
    cut,
    distinct,
    mapped,
    nearest_squares,
    resized,
    side_lengths,
    strips,
)
from edgematch._photo.likeness import resemblance
from edgematch._photo.outlines import directions, lab, slack, snapped
from edgematch._photo.seeds import find_seeds
from edgematch._photo.squares import find_squares
from edgematch._photo.tables import likely_tables

_CARDS = 9
_SEARCHED_SIZE = 800
# In Lab units.
_LEAST_VARIETY = 1.5
_ADVICE = (
    "lay all nine face up, a little apart, on a plain surface of another colour, "
    "and photograph them from above, filling the frame, in even light without flash"
)


class _Layout(NamedTuple):
    """Quads that do not overlap, the likeliest card first. Each has its edges' similarity to the others'."""

    quads: Array
    outlines: Array
    similarities: Array

    def merit(self) -> float:
        return float(_merits(self.outlines, self.similarities)[:_CARDS].sum())

    def cards(self) -> Array:
        """The quads that are cards. It takes more to be a tenth card than to be the ninth."""
        usual = np.median(self.similarities[:5])
        needed = np.where(np.arange(len(self.quads)) < _CARDS, 0.55, 0.85) * usual
        return np.asarray(self.quads[(self.outlines > 0.18) & (self.similarities > np.maximum(needed, 0.42))])


def find_cards(image: Array) -> Array:
    """Their quads, row by row, each from the corner that is most to the top left."""
    scale = _SEARCHED_SIZE / max(image.shape)
    layouts = _layouts(image, scale)
    quads = max(layouts, key=_Layout.merit).cards() if layouts else np.empty((0, 4, 2))
    if len(quads) != _CARDS:
        found = {0: "no cards", 1: "1 card"}.get(len(quads), f"{len(quads)} cards")
        raise InputError(f"found {found} in the picture, and need nine: {_ADVICE}")
    quads = (quads + 0.5) / scale - 0.5
    if _are_blank(image, quads):
        raise InputError(f"found nine blank squares in the picture, and need nine cards: {_ADVICE}")
    return _in_reading_order(quads)


def _layouts(image: Array, scale: float) -> list[_Layout]:
    """The best for each likely table, in pixels of the image at this scale."""
    small = resized(image, scale)
    field = directions(small)
    seeds, scores = find_seeds(small, field)
    layouts = []
    for table in likely_tables(seeds, scores, 3):
        fitting = np.flatnonzero(_misshapen(table, seeds) < 0.1)
        fitting = fitting[distinct(seeds[fitting], scores[fitting], 0.06, 30)]
        squares = (find_squares(image, table @ np.diag([scale, scale, 1]), 50) + 0.5) * scale - 0.5
        guesses = np.concatenate([squares, seeds[fitting]])
        # A table that is tilted too far makes squares of specks near its horizon.
        if len(guesses := guesses[side_lengths(guesses).min(1) > 20]):
            layouts.append(_layout(small, field, table, guesses))
    return layouts


def _layout(image: Array, field: Array, table: Array, guesses: Array) -> _Layout:
    moved = [snapped(field, snapped(field, quad, 0.04)[0], 0.012) for quad in guesses]
    quads, outlines = (np.array(each) for each in zip(*moved, strict=True))
    outlines = np.nan_to_num(outlines - slack(field, quads) - _misshapen(table, quads))
    overlaps = _overlaps(quads)
    # For each quad, each of its edges and each other quad, the best likeness to an edge there.
    alike = resemblance(image, quads).reshape(len(quads), 4, len(quads), 4).max(3) * ~overlaps[:, None]
    chosen = _apart(outlines, overlaps)
    for _ in range(3):
        similarities = alike[:, :, chosen[:_CARDS]].max(2).mean(1)
        chosen = _apart(_merits(outlines, similarities), overlaps)
    return _Layout(quads[chosen], outlines[chosen], similarities[chosen])


def _misshapen(table: Array, quads: Array) -> Array:
    sides, misses = nearest_squares(mapped(table, quads))
    return np.asarray(np.abs(sides - 1) + np.abs(misses).mean(1))


def _merits(outlines: Array, similarities: Array) -> Array:
    return 0.6 * outlines + similarities


def _overlaps(quads: Array) -> Array:
    centres, sizes = quads.mean(1), side_lengths(quads).mean(1)
    distances = np.linalg.norm(centres[:, None] - centres, axis=-1) / (sizes[:, None] + sizes) * 2
    overlaps, quads = distances < 0.7, quads.astype(np.float32)
    for a, b in np.argwhere(np.triu(~overlaps & (distances < 1.5))):
        shared, _ = cv2.intersectConvexConvex(quads[a], quads[b])
        overlaps[a, b] = overlaps[b, a] = shared > 0.12 * sizes[a] * sizes[b]
    return np.asarray(overlaps)


def _apart(merits: Array, overlaps: Array) -> list[int]:
    chosen: list[int] = []
    for quad in np.argsort(-merits, kind="stable"):
        if not overlaps[quad, chosen].any():
            chosen.append(quad)
    return chosen


def _are_blank(image: Array, quads: Array) -> bool:
    """A picture changes along its edge. A plain rim, or a strip of table in the cut, does not."""
    middles = strips(lab(cut(image, quads, 32)))[:, 1:12, 8:24]
    return bool(np.median(np.linalg.norm(middles.std(2), axis=-1).mean(1)) < _LEAST_VARIETY)


def _in_reading_order(quads: Array) -> Array:
    """Rows run the way that the cards' tops do, so a board that lies askew is still numbered by its rows."""
    tops = (quads[:, 1] - quads[:, 0]) @ [1, 1j]
    heading = np.exp(1j * np.angle(((tops / np.abs(tops)) ** 4).sum()) / 4)
    corners = quads @ [1, 1j] / heading
    quads = np.array(
        [np.roll(quad, -(at.real + at.imag).argmin(), 0) for quad, at in zip(quads, corners, strict=True)]
    )
    centres = corners.mean(1)
    rows = np.argsort(centres.imag).reshape(3, 3)
    return np.asarray(quads[np.concatenate([row[np.argsort(centres[row].real)] for row in rows])])
