"""How much a stretch of an image looks like the outline of a card.

An outline may be bold or faint, and a change of colour or of lightness. What marks it is that the image
changes across it and not along it, so only the direction of change is kept.
"""

import cv2
import numpy as np

from edgematch._photo.geometry import Array, ends

# The squared gradient, in Lab units a pixel, at which a change counts half.
_FAINT = 0.6
# A scan may be cropped to its cards, so the image's own rim counts for a little.
_RIM = 0.3


def lab(rgb: Array) -> Array:
    """Of an image, or of several."""
    rows = rgb.reshape(-1, *rgb.shape[-2:]).astype(np.float32) / 255
    return cv2.cvtColor(rows, cv2.COLOR_RGB2Lab).reshape(rgb.shape)


def directions(image: Array) -> Array:
    """For each pixel, the direction of change as (cos, sin) of twice its angle, shorter where unsure."""
    smooth = cv2.GaussianBlur(lab(image), (0, 0), 0.8)
    dx, dy = (cv2.Scharr(smooth, -1, x, 1 - x, scale=1 / 32) for x in (1, 0))
    xx, yy, xy = (
        cv2.GaussianBlur(cv2.transform(a * b, np.ones((1, 3))), (0, 0), 0.9)
        for a, b in ((dx, dx), (dy, dy), (dx, dy))
    )
    strength = xx + yy + _FAINT
    return cv2.merge([(xx - yy) / strength, 2 * xy / strength])


def agreement(field: Array, angle: Array | float) -> Array:
    """From 1 where an outline runs at this angle, through 0 at 17 degrees off, to -1 where it runs across."""
    cos, sin = np.cos(2 * angle, dtype=np.float32), np.sin(2 * angle, dtype=np.float32)
    with_it = -field[..., 0] * cos - field[..., 1] * sin
    askew = 1.5 * np.abs(field[..., 0] * sin - field[..., 1] * cos)
    return np.asarray(np.copysign(np.maximum(np.abs(with_it) - askew, 0), with_it))


def along(field: Array, starts: Array, stops: Array, samples: int = 40) -> Array:
    """The evidence for an outline, from 0 to 1, at even steps along each of these stretches."""
    shape = starts.shape[:-1]
    starts = starts.reshape(-1, 2).astype(np.float32)
    runs = stops.reshape(-1, 2).astype(np.float32) - starts
    steps = (np.arange(samples, dtype=np.float32) + 0.5) / samples
    x, y = (starts[:, axis, None] + runs[:, axis, None] * steps for axis in (0, 1))
    found = agreement(cv2.remap(field, x, y, cv2.INTER_LINEAR), np.arctan2(runs[:, 1:], runs[:, :1]))
    inside = np.minimum(np.minimum(x, field.shape[1] - 1 - x), np.minimum(y, field.shape[0] - 1 - y))
    return np.maximum(found, np.where(np.abs(inside) < 2, np.float32(_RIM), np.float32(0))).reshape(
        *shape, samples
    )


def outline_score(sides: Array) -> Array:
    """Of a quad, from those of its sides on the first axis. One side may be lost in glare, but it costs."""
    return np.asarray(0.75 * sides.mean(0) + 0.25 * sides.min(0))


def snapped(field: Array, quad: Array, reach: float) -> tuple[Array, float]:
    """The outline with each side moved onto an outline, by at most `reach` of its length, and its score."""
    runs = ends(quad) - quad
    normals = runs[:, None, ::-1] * [1, -1]
    first, second = (each.ravel() for each in np.meshgrid(*[np.linspace(-1, 1, 9)] * 2))
    starts = quad[:, None] + reach * first[:, None] * normals
    stops = ends(quad)[:, None] + reach * second[:, None] * normals
    scores = along(field, starts, stops).mean(-1)
    best = np.arange(len(quad)), (scores - 0.06 * (first**2 + second**2)).argmax(1)
    starts, stops = (np.column_stack([points[best], np.ones(len(quad))]) for points in (starts, stops))
    lines = np.cross(starts, stops)
    corners = np.cross(np.roll(lines, 1, axis=0), lines)
    return corners[:, :2] / corners[:, 2:], float(outline_score(scores[best]))


def slack(field: Array, quads: Array) -> Array:
    """What each quad's score loses for outlines just inside its sides: such a quad holds some table too."""
    depths = np.arange(0.04, 0.22, 0.015)[:, None, None, None]
    starts = quads + depths * (np.roll(quads, 1, axis=1) - quads)
    stops = ends(quads) + depths * (ends(ends(quads)) - ends(quads))
    inner = np.array(
        [along(field, *stretch, 24).mean(-1) for stretch in zip(starts, stops, strict=True)]
    ).max(0)
    return np.asarray(0.4 * np.maximum(inner - 0.3, 0).sum(-1))
