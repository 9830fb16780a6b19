"""Cards that lie apart on a plain ground, which are found as the patches that differ from it."""

import cv2
import numpy as np

from edgematch._photo.geometry import Array, cross, distinct, ends, side_lengths
from edgematch._photo.outlines import along, lab, outline_score, snapped

# In Lab units. The faintest is tried first, and the others cope with grain and shadows.
_CONTRASTS = (4, 8, 14, 22, 32)
_SMALLEST_SHARE = 1 / 400
_LEAST_EVIDENCE = 0.35
# By their sides, the numbers of cards that most puzzles have.
_USUAL_COUNTS = {3: (9, 16, 24), 4: (9, 16, 25, 36), 6: (7, 19)}
# How much of the least polygon around it a card fills. Its corners may be round.
_LEAST_FILL = {3: 0.85, 4: 0.92, 6: 0.93}


def cards_apart(image: Array, field: Array) -> Array | None:
    """Their outlines, if all the large patches are regular polygons of one shape and about one size."""
    colours = cv2.GaussianBlur(lab(image), (0, 0), 1) * np.array([0.7, 1, 1], np.float32)
    rim = np.concatenate([colours[[1, -2]].reshape(-1, 3), colours[:, [1, -2]].reshape(-1, 3)])
    found = []
    for ground in (np.median(rim, 0), _commonest(colours[::8, ::8].reshape(-1, 3))):
        contrast = np.linalg.norm(colours - ground, axis=-1)
        found += [each for least in _CONTRASTS if (each := _polygons(contrast > least)) is not None]
    # At a low contrast a shadow can join two cards, and at a high one a pale card is lost.
    for count in sorted(set(map(len, found)), reverse=True):
        outlines = _sharpest(field, [each for each in found if len(each) == count])
        if _evidence(field, outlines).min() > _LEAST_EVIDENCE:
            return outlines
    return None


def _sharpest(field: Array, found: list[Array]) -> Array:
    """Of the outlines that each card was given, the one that shows best."""
    sides = max(found, key=lambda each: _evidence(field, each).mean()).shape[1]
    every = np.concatenate([each for each in found if each.shape[1] == sides])
    best = every[distinct(every, _evidence(field, every), 0.3, len(found[0]))]
    return np.array([snapped(field, snapped(field, each, 0.025)[0], 0.01)[0] for each in best])


def _evidence(field: Array, outlines: Array) -> Array:
    """Patches that only happen to fill polygons have no straight sides."""
    return outline_score(along(field, outlines, ends(outlines)).mean(2).T)


def _commonest(colours: Array) -> Array:
    _, bins, counts = np.unique(colours // 10, axis=0, return_inverse=True, return_counts=True)
    return np.asarray(colours[bins.ravel() == counts.argmax()].mean(0))


def _polygons(mask: Array) -> Array | None:
    opened = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3)))
    if (outlines := _regular(opened)) is not None:
        return outlines
    # What reaches the picture's rim may be clutter, or cards. So a usual puzzle must be left without it.
    _, patches = cv2.connectedComponents(opened)
    outlines = _regular(opened * ~np.isin(patches, [*patches[[0, -1]].ravel(), *patches[:, [0, -1]].ravel()]))
    return outlines if outlines is not None and len(outlines) in _USUAL_COUNTS[outlines.shape[1]] else None


def _regular(mask: Array) -> Array | None:
    patches, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    hulls = [cv2.convexHull(patch) for patch in patches]
    areas = np.array([cv2.contourArea(hull) for hull in hulls])
    large = np.flatnonzero(areas > max(_SMALLEST_SHARE * mask.size, 0.2 * areas.max(initial=0)))
    if len(large) < 3 or areas[large].min() < 0.4 * areas[large].max():
        return None
    for sides, least in _LEAST_FILL.items():
        outlines = np.array([_around(hulls[at], sides) for at in large])
        lengths = side_lengths(outlines)
        fills = areas[large] / np.maximum(cross(outlines, ends(outlines)).sum(1) / 2, 1)
        radii = np.linalg.norm(outlines - outlines.mean(1, keepdims=True), axis=-1)
        is_regular = (lengths.min(1) > 0.6 * lengths.max(1)) & (radii.min(1) > 0.7 * radii.max(1))
        if fills.min() > least and is_regular.all():
            return outlines
    return None


def _around(hull: Array, sides: int) -> Array:
    """A tight polygon around a convex one: again and again, the side goes whose loss adds the least area."""
    points = cv2.approxPolyDP(hull, 0.8, True)[:, 0].astype(float)
    points = points if cross(points, ends(points)).sum() > 0 else points[::-1]
    while len(points) > sides:
        runs = ends(points) - points
        before, after = np.roll(runs, 1, 0), ends(runs)
        turns = cross(before, after)
        # Where the sides before and after each side meet.
        reach = cross(runs, after) / np.where(turns > 0, turns, np.nan)
        added = np.nan_to_num(np.abs(reach * cross(before, runs)), nan=np.inf)
        if np.isinf(added[gone := added.argmin()]):
            break
        points[gone] += reach[gone] * before[gone]
        points = np.delete(points, (gone + 1) % len(points), 0)
    return points if len(points) == sides else np.zeros((sides, 2))
