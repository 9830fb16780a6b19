"""How unlike each other two edges look, under whatever light falls on each."""

from collections.abc import Iterator
from itertools import product

import cv2
import numpy as np

from edgematch._photo.geometry import Array, cut, strips
from edgematch._photo.outlines import lab

_SIZE = 48
_SHIFT = 3


def resemblance(cards: Array) -> Array:
    """A quick correlation of each edge with each, for small cards that may be cut badly."""
    edges = strips(np.array([lab(card) for card in cards]))
    features = np.array([cv2.GaussianBlur(edge, (0, 0), 0.8) for edge in edges])
    vectors = [_unit(_centred(each)) for each in _shifted(features, 1)]
    return np.asarray(np.max([vectors[len(vectors) // 2] @ each.T for each in vectors], 0))


def distances(image: Array, quads: Array) -> Array:
    """For each cue, a matrix of squared distances between the edges."""
    cards = [lab(card) for card in cut(image, quads, 2 * _SIZE)]
    edges = strips(np.array(cards))
    half = lambda x: cv2.resize(x, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    contours = np.array([half(_contours(np.ascontiguousarray(e), 3)) for e in edges])
    colours = np.array([half(cv2.GaussianBlur(np.ascontiguousarray(e), (0, 0), 1.5)) for e in edges])
    cues = []
    for c, x in zip(_shifted(contours, _SHIFT), _shifted(colours, _SHIFT), strict=True):
        x = _centred(x)
        cues.append([_unit(_centred(c)), _unit(x[..., :1]), _unit(x[..., 1:])])
    still = cues[len(cues) // 2]
    found = np.array([[1 - a @ b.T for a, b in zip(still, moved, strict=True)] for moved in cues])
    best = found.sum(1).argmin(0)
    found = np.take_along_axis(found, best[None, None], 0)[0]
    found = (found + found.transpose(0, 2, 1)) / 2
    return np.asarray(np.maximum(found, 0) * (1 - np.eye(len(edges))))


def _contours(pixels: Array, blur: float) -> Array:
    dx, dy = (cv2.Sobel(pixels, -1, x, 1 - x) for x in (1, 0))
    slopes = [
        np.linalg.norm(dx * np.cos(a, dtype=np.float32) + dy * np.sin(a, dtype=np.float32), axis=-1)
        for a in np.arange(4) * np.pi / 4
    ]
    stack = cv2.merge(slopes)
    stack = cv2.GaussianBlur(stack, (0, 0), blur)
    strength = stack.mean(-1, keepdims=True)
    return np.asarray(stack / (strength + strength.mean() + 2))


def _window(rows: int, cols: int) -> Array:
    """How much each pixel of a strip belongs to its edge, and not to a neighbour or to the table."""
    depth, across = (np.mgrid[:rows, :cols] + 0.5) / cols
    to_diagonal = 0.5 - np.abs(across - 0.5) - 0.8 * depth
    weights = (
        np.clip(to_diagonal / 0.2, 0, 1)
        * np.clip((0.42 - depth) / 0.2, 0, 1)
        * np.clip((depth - 0.02) / 0.05, 0, 1)
    )
    return np.asarray(weights / weights.sum(), np.float32)[..., None]


def _shifted(edges: Array, reach: int) -> Iterator[Array]:
    rows, cols = edges.shape[1:3]
    padded = np.pad(edges, [(0, 0), (reach, reach), (reach, reach), (0, 0)], "edge")
    for y, x in product(range(2 * reach + 1), repeat=2):
        yield padded[:, y : y + rows, x : x + cols]


def _centred(edges: Array) -> Array:
    return np.asarray(edges - (edges * _window(*edges.shape[1:3])).sum((1, 2), keepdims=True))


def _unit(edges: Array) -> Array:
    vectors = (edges * np.sqrt(_window(*edges.shape[1:3]))).reshape(len(edges), -1)
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6))
