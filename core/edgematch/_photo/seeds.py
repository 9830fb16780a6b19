"""Quads that straight lines enclose, at any size and tilt. They need only include some of the cards."""

import cv2
import numpy as np

from edgematch._photo.geometry import UNIT_SQUARE, Array, cross, distinct, ends, mapped, onto, side_lengths
from edgematch._photo.outlines import along, lab, outline_score, slack

_LINES = 200
_MOST_QUADS = 20_000
_STEP = 2
# As a share of the image's longer side.
_SMALLEST_CARD = 1 / 16


def find_seeds(image: Array, field: Array) -> tuple[Array, Array]:
    """The quads and their scores."""
    quads, scores = _enclosed(field, *_lines(image))
    kept = distinct(quads, scores, 0.02, 800)
    quads, scores = quads[kept], scores[kept] - slack(field, quads[kept])
    kept = distinct(quads, scores, 0.03, 300)
    quads, scores = quads[kept], scores[kept]
    cells, more = _cells_of_boards(field, quads)
    return np.concatenate([quads, cells]), np.concatenate([scores, more])


def _lines(image: Array) -> tuple[Array, Array]:
    """A point and a direction for the image's rim, and for each of its longest straight stretches."""
    height, width = image.shape[:2]
    rim = UNIT_SQUARE * [width - 1, height - 1]
    detector = cv2.createLineSegmentDetector(quant=1.0)
    channels = cv2.split(np.clip(lab(image) * [2.55, 2, 2] + [0, 128, 128], 0, 255).astype(np.uint8))
    found = [
        each.reshape(-1, 2, 2) for channel in channels if (each := detector.detect(channel)[0]) is not None
    ]
    left = np.concatenate([np.stack([rim, ends(rim)], 1), *found])
    left = left[np.argsort(-np.linalg.norm(left[:, 1] - left[:, 0], axis=1), kind="stable")[:2000]]
    points, headings = list[Array](), list[Array]()
    while len(left) and len(points) < _LINES:
        start, stop = left[0]
        points.append(start)
        headings.append((stop - start) / np.linalg.norm(stop - start))
        left = left[np.abs(cross(left - start, headings[-1])).max(1) > 2]
    return np.array(points, np.float32), np.array(headings, np.float32)


def _enclosed(field: Array, points: Array, headings: Array) -> tuple[Array, Array]:
    """Every quad of four lines that is roughly square, and has some evidence on each side."""
    sines = cross(headings[:, None], headings[None])
    crosses, parallel = np.abs(sines) > 0.7, np.abs(sines) < 0.5
    # How far along line i it meets line j.
    meets = cross(points[None] - points[:, None], headings[None]) / np.where(crosses, sines, 1)
    gathered = _evidence_up_to(field, points, headings, meets)
    lengths = np.abs(meets[:, :, None] - meets[:, None])
    # The score of the stretch of line i between lines j and k.
    sides = np.abs(gathered[:, :, None] - gathered[:, None]) / np.maximum(lengths, 1)
    good = (sides > 0.25) & (lengths > _SMALLEST_CARD * max(field.shape))
    good &= crosses[:, :, None] & crosses[:, None] & parallel

    # Graph paper encloses tens of millions of quads, so only the best so far are held.
    lines, scores = np.empty((0, 4), int), np.empty(0, sides.dtype)
    for top in range(len(points)):
        left, right = np.nonzero(np.triu(good[top, top:, top:]))
        left, right = left + top, right + top
        closed = good[left, top] & good[right, top] & good[:, left, right].T
        ratio = lengths[left, top] / lengths[top, left, right][:, None]
        pair, bottom = np.nonzero(closed & (ratio > 0.55) & (ratio < 1.8))
        new = np.column_stack([np.full(len(pair), top), right[pair], bottom, left[pair]])
        new_scores = outline_score(sides[new, np.roll(new, 1, axis=1), np.roll(new, -1, axis=1)].T)
        better = new_scores > (scores[-1] if len(scores) == _MOST_QUADS else 0)
        lines, scores = np.concatenate([lines, new[better]]), np.concatenate([scores, new_scores[better]])
        best = np.argsort(-scores, kind="stable")[:_MOST_QUADS]
        lines, scores = lines[best], scores[best]

    quads = points[lines] + meets[lines, np.roll(lines, 1, axis=1)][..., None] * headings[lines]
    bends = cross(ends(quads) - quads, ends(ends(quads)) - ends(quads))
    quads = np.where(bends[:, :1, None] > 0, quads, quads[:, ::-1])
    spans = side_lengths(quads)
    sound = (bends * bends[:, :1] > 0).all(1) & (spans.max(1) < 1.8 * spans.min(1))
    return quads[sound], scores[sound]


def _evidence_up_to(field: Array, points: Array, headings: Array, distances: Array) -> Array:
    """The evidence along each line, summed from far behind its point to each of these distances past it."""
    samples = int(np.hypot(*field.shape[:2])) * 2 // _STEP
    reach = samples * _STEP / 2
    # A line is drawn through one short stretch, so it may run a little beside the rest of its outline.
    beside = [points + offset * headings[:, ::-1] * [1, -1] for offset in (-1.5, 0, 1.5)]
    evidence = np.max(
        [along(field, each - reach * headings, each + reach * headings, samples) for each in beside], 0
    )
    at = np.clip((distances + reach) / _STEP, 0, samples - 1).astype(int)
    return np.take_along_axis(evidence.cumsum(1) * _STEP, at, 1)


def _cells_of_boards(field: Array, quads: Array) -> tuple[Array, Array]:
    """Cards that touch may show only the rim of their board, so the likeliest boards are cut into nine."""
    if not len(large := _large(field, quads)):
        return large, np.empty(0)
    cells = _cut(large, 3)
    scores = along(field, cells, ends(cells)).mean((1, 2, 3))
    best = distinct(large, scores, 0.05, 2)
    kept = cells[best].reshape(-1, 4, 2)
    return kept, np.repeat(scores[best] + 0.1, 9) - slack(field, kept)


def ruled_board(field: Array, quads: Array) -> Array | None:
    """The cells of a board of more than nine cards that touch, if every one of its seams shows."""
    # A scan may be cropped to its board.
    large = np.concatenate([[UNIT_SQUARE * field.shape[1::-1] - 0.5], _large(field, quads)[:40]])
    for length in (6, 5, 4):
        cells = _cut(large, length)
        sides = along(field, cells, ends(cells)).mean(3).reshape(-1, length, length, 4)
        seams = np.concatenate([sides[:, :, 1:, 0].mean(1), sides[:, 1:, :, 3].mean(2)], 1).min(1)
        if seams.max() > 0.4:
            return np.asarray(cells[seams.argmax()])
    return None


def _large(field: Array, quads: Array) -> Array:
    return np.asarray(quads[side_lengths(quads).mean(1) > 0.4 * min(field.shape[:2])])


def _cut(quads: Array, length: int) -> Array:
    grid = np.array([(UNIT_SQUARE + np.array(place)) / length for place in np.ndindex(length, length)])
    return np.array([mapped(onto(quad), grid) for quad in quads])
