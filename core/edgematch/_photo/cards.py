"""Finding the nine cards. A card is a square with an outline, whose edges turn up again on other cards."""

from dataclasses import dataclass

import cv2
import numpy as np

from edgematch._model.errors import InputError
from edgematch._photo.geometry import Array, cut, distinct, mapped, nearest_squares, resized, side_lengths
from edgematch._photo.likeness import resemblance
from edgematch._photo.outlines import directions, snapped
from edgematch._photo.seeds import find_seeds
from edgematch._photo.squares import find_squares
from edgematch._photo.tables import likely_tables

CARDS = 9
_SEARCHED_SIZE = 800
_MOST_COUNTED = 25


@dataclass(frozen=True)
class _Layout:
    """Quads that do not overlap, the likeliest card first."""

    quads: Array
    outlines: Array
    echoes: Array

    @property
    def merit(self) -> float:
        return float(_merits(self.outlines, self.echoes)[:CARDS].sum())


def find_cards(image: Array) -> Array:
    """Their quads, row by row, each from the corner that is most to the top left."""
    layout = best_layout(image)
    if layout is None or len(layout.quads) < 9:
        raise InputError("found no cards")
    return _in_reading_order(layout.quads[:CARDS])


def best_layout(image: Array) -> _Layout | None:
    scale = _SEARCHED_SIZE / max(image.shape)
    small = resized(image, scale)
    field = directions(small)
    seeds, scores = find_seeds(small, field)
    layouts = []
    for table in likely_tables(small.shape, seeds, scores, 3) if len(seeds) else ():
        sides, misses = nearest_squares(mapped(table, seeds))
        fitting = np.flatnonzero((np.abs(sides - 1) < 0.08) & (np.abs(misses).mean(1) < 0.04))
        fitting = fitting[distinct(seeds[fitting], scores[fitting], 0.06, 30)]
        squares = (find_squares(image, table @ np.diag([scale, scale, 1]), 50) + 0.5) * scale - 0.5
        if len(quads := np.concatenate([squares, seeds[fitting]])):
            layouts.append(_layout(small, field, table, quads))
    if not layouts:
        return None
    best = max(layouts, key=lambda layout: layout.merit)
    return _Layout((best.quads + 0.5) / scale - 0.5, best.outlines, best.echoes)


def _layout(image: Array, field: Array, table: Array, guesses: Array) -> _Layout:
    moved = [snapped(field, snapped(field, quad, 0.04)[0], 0.012) for quad in guesses]
    quads, outlines = (np.array(each) for each in zip(*moved, strict=True))
    sides, misses = nearest_squares(mapped(table, quads))
    outlines = np.nan_to_num(outlines - np.abs(sides - 1) - np.abs(misses).mean(1))
    overlaps = _overlaps(quads)
    alike = resemblance(cut(image, quads, 32)).reshape(len(quads), 4, len(quads), 4).max(3)
    alike = np.where(overlaps[:, None], 0, alike)
    echoes = np.zeros(len(quads))
    for _ in range(3):
        chosen = _apart(_merits(outlines, echoes), overlaps)
        echoes = alike[:, :, chosen[:CARDS]].max(2).mean(1)
    chosen = _apart(_merits(outlines, echoes), overlaps)
    return _Layout(quads[chosen], outlines[chosen], echoes[chosen])


def _merits(outlines: Array, echoes: Array) -> Array:
    return np.asarray(0.6 * outlines + echoes)


def _overlaps(quads: Array) -> Array:
    centres, sizes = quads.mean(1), side_lengths(quads).mean(1)
    overlaps = np.linalg.norm(centres[:, None] - centres, axis=-1) < 0.75 * (sizes[:, None] + sizes)
    quads = quads.astype(np.float32)
    for a, b in np.argwhere(np.triu(overlaps, 1)):
        shared = cv2.intersectConvexConvex(quads[a], quads[b])[0]
        overlaps[a, b] = overlaps[b, a] = (
            shared > 0.12 * sizes[a] * sizes[b] or np.abs(centres[a] - centres[b]).max() < sizes[a] / 3
        )
    return np.asarray(overlaps)


def _apart(merits: Array, overlaps: Array) -> list[int]:
    chosen: list[int] = []
    for quad in np.argsort(-merits, kind="stable"):
        if not overlaps[quad, chosen].any():
            chosen.append(quad)
    return chosen[:_MOST_COUNTED]


def _in_reading_order(quads: Array) -> Array:
    quads = np.array([np.roll(quad, -quad.sum(1).argmin(), axis=0) for quad in quads])
    rows = np.argsort(quads.mean(1)[:, 1]).reshape(3, 3)
    return np.asarray(quads[np.concatenate([row[np.argsort(quads[row].mean(1)[:, 0])] for row in rows])])
