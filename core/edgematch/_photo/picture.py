"""A solved board, made of a photograph's own cards."""

import io

import numpy as np
from PIL import Image

from edgematch._model.reading import Reading
from edgematch._model.result import Solution
from edgematch._photo.geometry import cut
from edgematch._photo.pixels import Pixels

_CARD, _GAP = 400, 2


def board_picture(pixels: Pixels, reading: Reading, solution: Solution, format: str) -> bytes:
    quads = np.array([card.corners for card in reading.cards]) / pixels.scale - 0.5
    cards = dict(zip((card.piece for card in reading.cards), cut(pixels.rgb, quads, _CARD), strict=True))
    framed = [
        [np.pad(np.rot90(cards[cell.piece], -cell.turns), [(_GAP,), (_GAP,), (0,)]) for cell in row]
        for row in solution.grid
    ]
    Image.fromarray(np.vstack([np.hstack(row) for row in framed])).save(file := io.BytesIO(), format)
    return file.getvalue()
