"""How unlike each other two edges look, under whatever light falls on each.

Most cues are correlations, which ignore what glare adds and what shadow multiplies by.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product

import cv2
import numpy as np

from edgematch._photo.geometry import Array, blurred, resized, strips, unit_vectors
from edgematch._photo.outlines import lab

# They say which shift suits two edges, by the first four cues.
_SHIFT_WEIGHTS = np.array([0.9, 0.9, 0.9, 0.45], np.float32)
# So much noise makes `unit_vectors` scale all patches about alike, which keeps their contrast.
_ANY_CONTRAST = 100
_MANY_EDGES = 64


def resemblance(image: Array, quads: Array, is_equal: bool) -> Array:
    """A quick correlation of each edge with each, for many quads of which most are not cards."""
    edges = np.array([blurred(strip, 0.8) for strip in lab(strips(image, quads, 32))])
    vectors = list(_shifted(edges, range(-1, 2), noise=3))
    alike = np.max([vectors[len(vectors) // 2] @ each.T for each in vectors], 0)
    if is_equal:
        # A plain colour has no pattern to correlate. It counts on a quad whose edges differ.
        colours = edges[:, 2:7, 12:20].mean((1, 2))
        variety = np.linalg.norm(colours.reshape(-1, 4, 3).std(1), axis=1).repeat(4)
        distances = np.linalg.norm(colours[:, None] - colours, axis=-1)
        alike = np.maximum(alike, np.exp(-distances / 40) * np.minimum(0.6 + variety / 40, 1)[:, None])
    return np.asarray(alike)


def likeness(edges: Array) -> Array:
    """For each of six cues and each two strips: from 0 for the same picture to about 4.

    Each is a logarithm, so in their sum pictures that differ only in colour or only in shape are far apart.
    """
    edges = lab(edges)
    cues = [(_contours, 0), (_detail, 0), (_colour, 0), (_tone, _ANY_CONTRAST)]
    shifts = range(-3, 4) if len(edges) <= _MANY_EDGES else range(-2, 3, 2)
    misfits = np.array(
        [
            _misfits(np.array([resized(cue(each), 0.5) for each in edges]), shifts, noise)
            for cue, noise in cues
        ]
    )
    # No cut is exact, so each pair is compared at the shift that suits it best.
    best = np.tensordot(_SHIFT_WEIGHTS, np.log(misfits + 0.1), 1).argmin(0)
    misfits = np.take_along_axis(misfits, best[None, None], 1)[:, 0]
    small = np.array([resized(each, 0.25) for each in edges])
    colours = small * np.array([0.25, 1, 1], np.float32), small[..., 1:] / (small[..., :1] + 16)
    misfits = np.concatenate([misfits, [_colour_distances(each) for each in colours]])
    gaps = np.log1p((misfits + misfits.transpose(0, 2, 1)) / 0.05) * (1 - np.eye(len(edges)))
    return np.asarray(gaps, np.float32)


def _misfits(edges: Array, shifts: range, noise: float) -> Array:
    """From 0 to 2, for each shift and two edges. For unit vectors it is one minus their correlation."""
    [still], misfits = _shifted(edges, range(1), noise), []
    for moved in _shifted(edges, shifts, noise):
        both = np.einsum("ij,ij->i", still, still)[:, None] + np.einsum("ij,ij->i", moved, moved) + 1e-20
        misfits.append(np.maximum(1 - 2 * still @ moved.T / both, 0))
    return np.array(misfits)


def _colour_distances(edges: Array) -> Array:
    """Of the colours as they are at mid-edge, which no other side's picture reaches. 1 is usual."""
    depth, across = (np.indices(edges.shape[1:3], np.float32) + 0.5) / edges.shape[2]
    window = np.exp(-(((across - 0.5) / 0.17) ** 4) - ((depth - 0.14) / 0.12) ** 4)
    vectors = (edges * np.sqrt(window)[..., None]).reshape(len(edges), -1)
    lengths = (vectors**2).sum(1)
    distances = np.maximum(lengths[:, None] + lengths - 2 * vectors @ vectors.T, 0)
    return np.asarray(distances / (np.quantile(distances, 0.6) + 1e-6))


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


def _shifted(edges: Array, shifts: range, noise: float) -> Iterator[Array]:
    """The edges as unit vectors, at each of these shifts down and across."""
    (rows, cols), reach = edges.shape[1:3], shifts[-1]
    padded, window = np.pad(edges, [(0,), (reach,), (reach,), (0,)], "edge"), _window(rows, cols)
    ys, xs = np.nonzero(window)
    for down, across in product(shifts, repeat=2):
        yield unit_vectors(padded[:, ys + reach + down, xs + reach + across], window[ys, xs], noise)


@cache
def _window(rows: int, cols: int) -> Array:
    """How much each pixel of a strip belongs to its edge, and not to a neighbour or to the table."""
    depth, across = (np.indices((rows, cols), np.float32) + 0.5) / cols
    fades = [(0.5 - np.abs(across - 0.5) - 0.8 * depth) / 0.2, (0.42 - depth) / 0.2, (depth - 0.02) / 0.05]
    return np.asarray(np.clip(fades, 0, 1).prod(0))
