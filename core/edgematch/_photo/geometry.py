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


def cut(image: Array, quads: Array, size: int) -> Array:
    """The cards, each `size` pixels a side, with a quad's first corner at the top left."""
    # Warping only samples, so the image is first reduced to about the size that is wanted.
    scale = min(1, 1.5 * size / float(np.median(side_lengths(quads))))
    small = resized(image, scale)
    pixel = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, size]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    warps = (onto(quad) @ pixel for quad in (quads + 0.5) * scale - 0.5)
    return np.array(
        [cv2.warpPerspective(small, warp, (size, size), None, flags, cv2.BORDER_REPLICATE) for warp in warps]
    )


def strips(cards: Array) -> Array:
    """For each edge, the half of its card that it lies on, turned so that the edge is at the top."""
    return np.array([np.rot90(card, side)[: len(card) // 2] for card in cards for side in range(4)])
