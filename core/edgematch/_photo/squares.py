"""Every place on a table where a card might lie. With tilt and size known, faint outlines are enough."""

import cv2
import numpy as np

from edgematch._photo.geometry import UNIT_SQUARE, Array, distinct, mapped, resized
from edgematch._photo.outlines import agreement, directions, outline_score

# A card's side in pixels, when outlines are found. They are then searched at half that.
_CARD = 104
_SIDE = _CARD // 2
# How far from the middle of the table a card may lie, in sides.
_REACH = 4.5
_ANGLES = np.radians(np.arange(-45, 45, 3))


def find_squares(image: Array, table: Array, most: int) -> Array:
    """The likeliest quads in the image that are unit squares on the table."""
    rim = mapped(table, UNIT_SQUARE * image.shape[1::-1])
    low = np.maximum(np.where(np.isnan(rim), -_REACH, rim).min(0) - 0.1, -_REACH)
    high = np.minimum(np.where(np.isnan(rim), _REACH, rim).max(0) + 0.1, _REACH)
    to_image = np.linalg.inv(table) @ np.array([[1 / _CARD, 0, low[0]], [0, 1 / _CARD, low[1]], [0, 0, 1]])
    field = directions(_view(image, to_image, ((high - low) * _CARD).astype(int) + 2))
    found = [_squares_at(field, angle) for angle in _ANGLES]
    quads, scores = (np.concatenate(each) for each in zip(*found, strict=True))
    quads = mapped(to_image, quads[distinct(quads, scores, 0.09, most)])
    return np.asarray(quads[np.isfinite(quads).all((1, 2))])


def _view(image: Array, to_image: Array, size: Array) -> Array:
    middle = mapped(to_image, np.array([size / 2, size / 2 + [1, 0]]))
    scale = float(np.clip(1.3 / np.linalg.norm(middle[1] - middle[0]), 0.1, 1))
    warp = np.diag([scale, scale, 1]) @ to_image
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(resized(image, scale), warp, size.tolist(), None, flags, cv2.BORDER_REPLICATE)


def _squares_at(field: Array, angle: float) -> tuple[Array, Array]:
    signed = agreement(field, angle)
    both = cv2.dilate(cv2.merge([np.maximum(signed, 0), np.maximum(-signed, 0)]), np.ones((3, 3)))
    # The evidence is turned so that the squares stand upright. A side's score is then a moving average.
    turn = 2 * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    extent = np.array(field.shape[1::-1])
    size = np.maximum(np.abs(turn.T) @ extent / 4, _SIDE + 2).astype(int)
    to_field = np.column_stack([turn, extent / 2 - turn @ size / 2])
    level, plumb = cv2.split(
        cv2.warpAffine(both, to_field, size.tolist(), None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    )
    level = cv2.dilate(cv2.blur(level, (_SIDE, 1), anchor=(0, 0)), np.ones((3, 1)))
    plumb = cv2.dilate(cv2.blur(plumb, (1, _SIDE), anchor=(0, 0)), np.ones((1, 3)))
    near, far = slice(-_SIDE), slice(_SIDE, None)
    sides = np.array([level[near, near], level[far, near], plumb[near, near], plumb[near, far]])
    scores = cv2.blur(outline_score(sides), (3, 3))
    y, x = np.nonzero((scores >= cv2.dilate(scores, np.ones((7, 7)))) & (scores > 0.2))
    corners = np.column_stack([x, y])[:, None] + UNIT_SQUARE * _SIDE
    return corners @ turn.T + to_field[:, 2], scores[y, x]
