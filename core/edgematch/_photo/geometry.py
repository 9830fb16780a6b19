"""Quads, and cutting them out of an image."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
# The corners of a square of side 1 around the origin, as complex numbers.
SPOKES = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2


def mapped(homography: Array, points: Array) -> Array:
    """Points that lie past the horizon become NaN."""
    lifted = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(lifted[..., :2] / np.where(lifted[..., 2:] > 1e-9, lifted[..., 2:], np.nan))


def onto(quad: Array) -> Array:
    """The homography from the unit square to the quad."""
    return cv2.getPerspectiveTransform(UNIT_SQUARE, quad.astype(np.float32))


def ends(quads: Array) -> Array:
    """For each corner, the next one."""
    return np.roll(quads, -1, axis=-2)


def side_lengths(quads: Array) -> Array:
    return np.asarray(np.linalg.norm(ends(quads) - quads, axis=-1))


def cross(a: Array, b: Array) -> Array:
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])


def nearest_squares(quads: Array) -> tuple[Array, Array]:
    """The side of the square that is nearest to each quad, and each corner's miss as a share of that side."""
    corners = quads[..., 0] + 1j * quads[..., 1]
    corners = corners - corners.mean(-1, keepdims=True)
    side = (corners * SPOKES.conj()).sum(-1, keepdims=True) / 2 + 1e-12
    with np.errstate(invalid="ignore"):
        return np.abs(side[..., 0]), corners / side - SPOKES


def distinct(quads: Array, scores: Array, tolerance: float, most: int) -> Array:
    """Indices of the best quads, without those that have nearly the centre and size of a better one."""
    sizes = side_lengths(quads).mean(-1)
    places = np.vstack([quads.mean(1).T, sizes])
    left, kept = np.argsort(-scores, kind="stable"), list[int]()
    while len(left) and len(kept) < most:
        kept.append(best := left[0])
        left = left[np.abs(places.take(left, 1) - places[:, best, None]).max(0) > tolerance * sizes[best]]
    return np.array(kept, int)


def resized(image: Array, scale: float) -> Array:
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.atleast_3d(cv2.resize(image, None, fx=scale, fy=scale, interpolation=method))


def blurred(image: Array, radius: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), radius).reshape(image.shape)


def unit_vectors(patches: Array, window: Array, noise: float = 0) -> Array:
    """Patches whose dot products are their correlations, with each pixel weighted by the window.

    A patch that varies by no more than `noise` is like no other.
    """
    pixels, weights = patches.reshape(len(patches), window.size, -1), window.ravel() / window.sum()
    vectors = ((pixels - (weights @ pixels)[:, None]) * np.sqrt(weights)[:, None]).reshape(len(patches), -1)
    return np.asarray(vectors / np.hypot(np.linalg.norm(vectors, axis=1, keepdims=True), noise + 1e-6))


def warped(image: Array, outlines: Array, model: Array, size: tuple[int, int]) -> Array:
    """For each outline, a picture of this size in which its corners lie at those of the model."""
    # Warping only samples, so the image is first reduced to about the size that is wanted.
    scale = min(1, 1.5 * float(side_lengths(model).max() / np.median(side_lengths(outlines))))
    small, flags, pictures = resized(image, scale), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, []
    source = (model - 0.5).astype(np.float32)
    for corners in ((outlines + 0.5) * scale - 0.5).astype(np.float32):
        if len(corners) == 3:
            warp = np.vstack([cv2.getAffineTransform(source, corners), [0, 0, 1]])
        else:
            warp = cv2.findHomography(source, corners)[0]
        pictures.append(cv2.warpPerspective(small, warp, size, None, flags, cv2.BORDER_REPLICATE))
    return np.array(pictures)


def strips(image: Array, outlines: Array, width: int) -> Array:
    """For each edge, its card from there to the centre, with the edge along the top.

    A strip is half as deep as it is wide for any shape, so the wedge that belongs to an edge is always alike.
    """
    sides = outlines.shape[1]
    angles = (2 * np.arange(sides) - 1) * np.pi / sides
    model = (
        1 + np.column_stack([np.sin(angles) / np.sin(np.pi / sides), -np.cos(angles) / np.cos(np.pi / sides)])
    ) / 2
    turned = np.stack([np.roll(outlines, -side, 1) for side in range(sides)], 1).reshape(-1, sides, 2)
    return warped(image, turned, model * width, (width, width // 2))
