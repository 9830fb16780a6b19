"""How unlike each other two edges look, under whatever light falls on each.

Edges are compared by correlation, which ignores what glare adds and what shadow multiplies by.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product

import cv2
import numpy as np

from edgematch._photo.geometry import Array, blurred, cut, resized, strips, unit_vectors
from edgematch._photo.outlines import lab

_CARD = 96
_WEIGHTS = np.array([0.9, 0.9, 0.9, 0.45])
# With this much noise assumed, vectors keep their lengths.
_ANY_CONTRAST = 100


def resemblance(image: Array, quads: Array) -> Array:
    """A quick correlation of each edge with each, for many quads of which most are not cards."""
    edges = np.array([blurred(strip, 0.8) for strip in strips(lab(cut(image, quads, 32)))])
    vectors = list(_shifted(edges, 1, noise=3))
    return np.asarray(np.max([vectors[len(vectors) // 2] @ each.T for each in vectors], 0))


def gaps(image: Array, quads: Array) -> Array:
    """From 0 for the same picture to about 10, for each edge and each other.

    It sums a logarithm for each cue, so pictures that differ only in colour or only in shape are far apart.
    """
    edges = strips(lab(cut(image, quads, _CARD)))
    cues = [(_contours, 0), (_detail, 0), (_colour, 0), (_tone, _ANY_CONTRAST)]
    misfits = np.array(
        [_misfits(np.array([resized(cue(each), 0.5) for each in edges]), noise) for cue, noise in cues]
    )
    # No cut is exact, so each pair is compared at the shift that suits it best.
    shifts = np.tensordot(_WEIGHTS, np.log(misfits + 0.1), 1).argmin(0)
    best = np.take_along_axis(misfits, shifts[None, None], 1)[:, 0]
    return np.asarray(
        np.tensordot(_WEIGHTS, np.log1p((best + best.transpose(0, 2, 1)) / 0.05), 1)
        * (1 - np.eye(len(edges)))
    )


def _misfits(edges: Array, noise: float) -> Array:
    """From 0 to 2, for each shift and two edges. For unit vectors it is one minus their correlation."""
    shifted = np.array(list(_shifted(edges, 3, noise)))
    still, lengths = shifted[len(shifted) // 2], (shifted**2).sum(-1) + 1e-20
    both = lengths[len(shifted) // 2, :, None] + lengths[:, None]
    return np.asarray(np.maximum(1 - 2 * still @ shifted.transpose(0, 2, 1) / both, 0))


def _contours(edge: Array) -> Array:
    """How much the lightness rises in each of eight directions nearby. Even drawings by hand share this."""
    dx, dy = (cv2.Sobel(edge[..., 0], -1, x, 1 - x)[..., None] for x in (1, 0))
    angles = np.arange(8, dtype=np.float32) * np.pi / 4
    rises = blurred(np.maximum(dx * np.cos(angles) + dy * np.sin(angles), 0), 3)
    strength = rises.mean(-1, keepdims=True)
    return np.asarray(rises / (strength + strength.mean() + 1))


def _detail(edge: Array) -> Array:
    """The fine pattern of lightness, with its contrast evened out."""
    detail = blurred(edge[..., :1], 1.2) - blurred(edge[..., :1], 7)
    contrast = np.sqrt(blurred(detail**2, 10))
    return np.asarray(detail / (contrast + 0.5 * contrast.mean() + 0.5))


def _colour(edge: Array) -> Array:
    return blurred(edge[..., 1:], 1.5)


def _tone(edge: Array) -> Array:
    """How dark and how vivid the picture is, which tells brown from orange. Only this cue keeps contrast."""
    lightness = edge[..., :1] + 16
    return blurred(np.dstack([0.3 * np.log(lightness), edge[..., 1:] / lightness]), 3)


def _shifted(edges: Array, reach: int, noise: float) -> Iterator[Array]:
    """The edges as unit vectors, at each shift of up to `reach` pixels. The middle one is not shifted."""
    rows, cols = edges.shape[1:3]
    padded = np.pad(edges, [(0,), (reach,), (reach,), (0,)], "edge")
    for y, x in product(range(2 * reach + 1), repeat=2):
        yield unit_vectors(padded[:, y : y + rows, x : x + cols], _window(rows, cols), noise)


@cache
def _window(rows: int, cols: int) -> Array:
    """How much each pixel of a strip belongs to its edge, and not to a neighbour or to the table."""
    depth, across = (np.indices((rows, cols), np.float32) + 0.5) / cols
    fades = [(0.5 - np.abs(across - 0.5) - 0.8 * depth) / 0.2, (0.42 - depth) / 0.2, (depth - 0.02) / 0.05]
    return np.asarray(np.clip(fades, 0, 1).prod(0))
