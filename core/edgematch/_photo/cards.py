"""Finding the cards. A card has an outline, and its edges turn up again on other cards."""

from typing import NamedTuple

import cv2
import numpy as np

from edgematch._model.geometry import Geometry
from edgematch._photo.apart import cards_apart
from edgematch._photo.geometry import (
    Array,
    distinct,
    ends,
    mapped,
    nearest_squares,
    resized,
    side_lengths,
    strips,
)
from edgematch._photo.likeness import resemblance
from edgematch._photo.outlines import directions, lab, slack, snapped
from edgematch._photo.seeds import find_seeds, ruled_board
from edgematch._photo.squares import find_squares
from edgematch._photo.tables import likely_tables

_USUAL_CARDS = 9
_LARGER_SQUARES = (16, 25, 36)
_SEARCHED_SIZE = 800
# In Lab units.
_LEAST_VARIETY = 1.5


class _Layout(NamedTuple):
    """Quads that do not overlap, the likeliest card first. Each has its edges' similarity to the others'."""

    quads: Array
    outlines: Array
    similarities: Array
    is_of_diamonds: bool
    """Where cards with an X across them touch, each seam lies in a diamond whose edges are all alike."""

    def merit(self) -> float:
        return float(_merits(self.outlines, self.similarities)[:_USUAL_CARDS].sum())

    def cards(self, lost: int) -> tuple[Array, bool]:
        """The quads that are cards, and whether no other could be one.

        Quads after the ninth need a higher similarity, unless there are enough for a larger square.
        """
        usual, has_outline = np.median(self.similarities[:5]), self.outlines > 0.18
        may_be = has_outline & (self.similarities > max(0.55 * usual, 0.42))
        must_be = may_be & (self.similarities > 0.85 * usual)
        enough = [count for count in _LARGER_SQUARES if may_be[: count - lost].sum() == count - lost]
        expected = max(enough, default=_USUAL_CARDS) if must_be[_USUAL_CARDS:].any() else _USUAL_CARDS
        chosen = np.where(np.arange(len(self.quads)) < expected - lost, may_be, must_be)
        return self.quads[chosen], chosen.sum() + lost >= _USUAL_CARDS and (may_be & ~chosen).sum() < 3


def find_cards(image: Array, is_equal: bool, lost: int) -> tuple[Array, bool]:
    """Their outlines, row by row, and whether it is clear that those are all."""
    scale = _SEARCHED_SIZE / max(image.shape)
    small = resized(image, scale)
    field, is_clear = directions(small), True
    outlines = cards_apart(small, field)
    # A few squares may be only those that stand out best from the ground.
    if outlines is None or (outlines.shape[1] == 4 and len(outlines) + lost < _USUAL_CARDS):
        squares, are_clear = _squares_by_lines(image, scale, small, field, is_equal, lost)
        if outlines is None or len(squares) > len(outlines):
            outlines, is_clear = squares, are_clear
    if not len(outlines) or _are_blank(small, outlines):
        return np.empty((0, 4, 2)), False
    return _in_reading_order((outlines + 0.5) / scale - 0.5), is_clear


def lie_in_rows(quads: Array, geometry: Geometry) -> bool:
    """Whether each quad lies beside those whose cells its own touches."""
    middles = (quads + ends(quads)) / 2
    cell, side, other, facing = np.array(geometry.seams).T
    gaps = np.linalg.norm(middles[cell, side] - middles[other, facing], axis=-1)
    return bool((gaps < 0.5 * side_lengths(quads).mean(1)[cell]).all())


def _squares_by_lines(
    image: Array, scale: float, small: Array, field: Array, is_equal: bool, lost: int
) -> tuple[Array, bool]:
    seeds = find_seeds(small, field)
    if (cells := ruled_board(field, seeds[0])) is not None:
        # A small board may be a part of a larger one.
        return cells, side_lengths(cells).mean() * np.sqrt(len(cells)) > 0.75 * min(small.shape[:2])
    layouts = _layouts(image, scale, small, field, seeds, is_equal)
    return max(layouts, key=_Layout.merit).cards(lost) if layouts else (np.empty((0, 4, 2)), False)


def _layouts(
    image: Array, scale: float, small: Array, field: Array, seeded: tuple[Array, Array], is_equal: bool
) -> list[_Layout]:
    """The best for each likely table, in pixels of the image at this scale."""
    seeds, scores = seeded
    layouts = []
    tables = likely_tables(seeds, scores, 3)
    for table in tables:
        fitting = np.flatnonzero(_misshapen(table, seeds) < 0.1)
        fitting = fitting[distinct(seeds[fitting], scores[fitting], 0.06, 30)]
        squares = (find_squares(image, table @ np.diag([scale, scale, 1]), 50) + 0.5) * scale - 0.5
        guesses = np.concatenate([squares, seeds[fitting]])
        # If the tilt is overestimated, tiny patches near the horizon map to squares of full size.
        if len(guesses := guesses[side_lengths(guesses).min(1) > 20]):
            layouts.append(_layout(small, field, table, guesses, is_equal))
            if layouts[-1].is_of_diamonds and table is tables[0]:
                tables[1:] = [np.diag([1, 1, np.sqrt(2)]) @ table, *tables[1:2]]
    return [layout for layout in layouts if not layout.is_of_diamonds] or layouts


def _layout(image: Array, field: Array, table: Array, guesses: Array, is_equal: bool) -> _Layout:
    moved = [snapped(field, snapped(field, quad, 0.04)[0], 0.012) for quad in guesses]
    quads, outlines = (np.array(each) for each in zip(*moved, strict=True))
    outlines = np.nan_to_num(outlines - slack(field, quads) - _misshapen(table, quads))
    overlaps = _overlaps(quads)
    pairs = resemblance(image, quads, is_equal).reshape(len(quads), 4, len(quads), 4)
    # For each quad, each of its edges and each other quad, the best likeness to an edge there.
    alike = pairs.max(3) * ~overlaps[:, None]
    chosen = _apart(outlines, overlaps)
    for _ in range(3):
        similarities = alike[:, :, chosen[:_USUAL_CARDS]].max(2).mean(1)
        chosen = _apart(_merits(outlines, similarities), overlaps)
    first = chosen[:_USUAL_CARDS]
    own = pairs[first, :, first][:, *np.triu_indices(4, 1)].mean(1)
    is_of_diamonds = bool(np.median(own / np.maximum(similarities[first], 0.1)) > 0.8)
    return _Layout(quads[chosen], outlines[chosen], similarities[chosen], is_of_diamonds)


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


def _are_blank(image: Array, outlines: Array) -> bool:
    """A picture changes along its edge, and a colour from edge to edge. A plain rim does neither."""
    middles = lab(strips(image, outlines, 32))[:, 1:12, 8:24]
    along = np.linalg.norm(middles.std(2), axis=-1).mean(1)
    between = np.linalg.norm(middles[:, 3:].mean((1, 2)).reshape(len(outlines), -1, 3).std(1), axis=-1)
    return bool(max(np.median(along), between.mean() / 3) < _LEAST_VARIETY)


def _in_reading_order(outlines: Array) -> Array:
    """A square starts at its top left corner, and any other at its top.

    Rows run the way that squares' tops do, so a board that lies askew is still numbered by its rows.
    """
    corners = outlines @ [1, 1j]
    if is_square := outlines.shape[1] == 4:
        tops = corners[:, 1] - corners[:, 0]
        corners = corners / np.exp(1j * np.angle(((tops / np.abs(tops)) ** 4).sum()) / 4)
    firsts = (corners.imag + corners.real * (1 if is_square else 0.2)).argmin(1)
    outlines = np.array(
        [np.roll(outline, -first, 0) for outline, first in zip(outlines, firsts, strict=True)]
    )
    centres = corners.mean(1)
    downwards = np.argsort(centres.imag)
    breaks = np.diff(centres.imag[downwards]) > 0.6 * np.median(np.abs(corners - centres[:, None]))
    rows = np.split(downwards, np.flatnonzero(breaks) + 1)
    return np.asarray(outlines[np.concatenate([row[np.argsort(centres[row].real)] for row in rows])])
