"""A board, made of a photograph's own cards."""

import io

import cv2
import numpy as np
from PIL import Image

from edgematch._model.puzzle import pack
from edgematch._model.reading import Reading
from edgematch._photo.geometry import warped
from edgematch._photo.pixels import Pixels
from edgematch._write.outlines import outline_of

# Pixels for a unit of the outline, and around each card.
_SCALE, _GAP = 2.02, 2
_LOST = 240


def board_picture(pixels: Pixels, reading: Reading, format: str) -> bytes:
    outline = outline_of(pack(reading.problem.puzzle)[0].geometry)
    outlines = {card.piece: np.array(card.corners) / pixels.scale - 0.5 for card in reading.cards}
    board = np.zeros((round(outline.height * _SCALE), round(outline.width * _SCALE), 3), np.uint8)
    for polygon, laid in zip(
        outline.cells, (cell for row in reading.proposal.grid for cell in row), strict=True
    ):
        corners = np.array(polygon.corners(_GAP / _SCALE)) * _SCALE
        left, top, width, height = cv2.boundingRect(corners.astype(np.int32))
        corners, part = corners - [left, top], board[top : top + height, left : left + width]
        inside = cv2.fillConvexPoly(np.zeros(part.shape[:2], np.uint8), corners.astype(np.int32), [1]) > 0
        if laid.piece in outlines:
            turned = np.roll(outlines[laid.piece], laid.turns, 0)
            part[inside] = warped(pixels.rgb, turned[None], corners, (part.shape[1], part.shape[0]))[0][
                inside
            ]
        else:
            part[inside] = _LOST
    Image.fromarray(board).save(file := io.BytesIO(), format)
    return file.getvalue()
