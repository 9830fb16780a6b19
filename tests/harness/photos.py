"""Photographs for tests: drawn cards, laid on a drawn table, then tilted, shaded and blurred.

A label is a picture's letter and `L` or `R`. The picture lies across a seam, and differs on its two sides.
"""

import io
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from edgematch import Puzzle, solve

CARD = 240
SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
_COLOURS = [(205, 40, 40), (30, 90, 200), (235, 185, 20), (30, 150, 70), (150, 60, 180), (240, 120, 30)]


def puzzle_of(text):
    pieces = [piece.split() for piece in text.split(",")]
    letters = sorted({label[0] for piece in pieces for label in piece})
    return Puzzle(pieces, pairs=[(f"{letter}L", f"{letter}R") for letter in letters])


PUZZLE = puzzle_of(
    "AR CR AL DL, CL CR BL BR, AL CL DR AR, DR BR CR BL, CL DL AL AR,"
    "BR AR DL AL, BR AL CR CL, BL DL DR BL, AR CR AL DR"
)


class Photograph(NamedTuple):
    image: Image.Image
    corners: np.ndarray
    """For each piece, clockwise from the start of its first label."""

    @property
    def data(self):
        return saved(self.image, "JPEG", quality=88)


def saved(image, format, **options):
    if format == "HEIF":
        options["enc_params"] = {"preset": "ultrafast"}
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def _picture(number, colours):
    """A creature with a head above the middle of the canvas and legs below, and stripes through both."""
    rng = np.random.default_rng(0 if colours else number)
    colour, ink = (colours or _COLOURS)[number], (35, 30, 30)
    canvas = np.zeros((CARD, CARD, 4), np.uint8)
    middle, width = CARD // 2, int(rng.integers(38, 56))
    for x in rng.integers(-26, 26, 3).tolist():
        cv2.line(canvas, (middle + x, middle), (middle + x, middle + 72), (*ink, 255), 7)
    cv2.circle(canvas, (middle + int(rng.integers(-14, 14)), middle - 54), 21, (*colour, 255), -1)
    cv2.ellipse(canvas, (middle, middle), (width, 38), 0, 0, 360, (*colour, 255), -1)
    cv2.ellipse(canvas, (middle, middle), (width, 38), 0, 0, 360, (*ink, 255), 2)
    for x in rng.integers(-width + 10, width - 10, 2).tolist():
        cv2.line(canvas, (middle + x, middle - 24), (middle + x, middle + 24), (250, 245, 230, 255), 6)
    cv2.circle(canvas, (middle, middle - 58), 7, (*ink, 255), -1)
    return canvas


def _card(labels, colours):
    card = np.full((CARD, CARD, 3), (226, 232, 222), np.uint8)
    for label in labels:
        half = np.rot90(_picture(ord(label[0]) - ord("A"), colours), 2 * (label[1] == "L"))[CARD // 2 :]
        np.copyto(card[: CARD // 2], half[..., :3], where=half[..., 3:] > 0)
        card = np.rot90(card).copy()
    return card


def _places(count, layout, rng):
    """The corners of each card, in cards' sides from the middle of the table."""
    cols = 3 if count <= 9 else 4
    pitch, shift, turn = {
        "apart": (1.3, 0.04, 0.14),
        "touching": (1.008, 0.002, 0.003),
        "scan": (1.03, 0, 0),
    }[layout]
    centres = np.array([divmod(at, cols)[::-1] for at in range(count)]).reshape(-1, 2) - (cols - 1) / 2
    centres = (centres * pitch + rng.uniform(-shift, shift, (count, 2))) @ [1, 1j]
    corners = centres[:, None] + np.exp(1j * rng.uniform(-turn, turn, (count, 1))) * (
        (SQUARE - 0.5) @ [1, 1j]
    )
    return np.stack([corners.real, corners.imag], -1), cols * pitch


def photograph(
    puzzle=PUZZLE,
    seed=0,
    layout="apart",
    *,
    count=None,
    tilt=0,
    shadow=0,
    glare=0,
    blur=0.8,
    colours=None,
):
    """`tilt` is in degrees. `shadow` and `glare` run from 0 to 1. `count` leaves out or repeats cards."""
    rng = np.random.default_rng(seed)
    pieces = [piece.edges for piece in 2 * puzzle.pieces][: 9 if count is None else count]
    places, span = _places(len(pieces), layout, rng)
    width, height = (1000, 1000) if layout == "scan" else (1200, 1000)
    scale = height / (span if layout == "scan" else 1.2 * span)
    turned = cv2.Rodrigues(np.radians([-tilt, tilt / 5, 0]))[0]
    lens = np.array([[width, 0, width / 2], [0, width, height / 2], [0, 0, 1]])
    camera = lens @ np.column_stack([turned[:, :2], [0, 0, width / scale]])
    corners = np.array([cv2.perspectiveTransform(place[None], camera)[0] for place in places])

    grain = cv2.resize(rng.normal(0, 9, (height // 5, 6)), (width, height))[..., None]
    table = np.full((height, width, 3), 255.0) if layout == "scan" else grain + np.array([140, 100, 62])
    image = table.astype(np.float32)
    for labels, quad in zip(pieces, corners, strict=True):
        warp = cv2.getPerspectiveTransform(SQUARE * CARD - 0.5, quad.astype(np.float32) - 0.5)
        card = np.dstack([_card(labels, colours), np.ones((CARD, CARD))]).astype(np.float32)
        laid = cv2.warpPerspective(card, warp, (width, height))
        image = image * (1 - laid[..., 3:]) + laid[..., :3]

    y, x = np.mgrid[:height, :width, :1][:2].astype(np.float32) / height
    image *= 1 - shadow * np.clip((x + 0.6 * y - rng.uniform(0.7, 1.1)) / 0.05, 0, 1)
    spot = rng.uniform(0.3, 0.7, 2)
    image += (255 - image) * glare * np.exp(-((x - spot[0]) ** 2 + (y - spot[1]) ** 2) / 0.02)
    image = cv2.GaussianBlur(image, (0, 0), blur) + rng.normal(0, 2, image.shape)
    return Photograph(Image.fromarray(image.clip(0, 255).astype(np.uint8)), corners)


def true_labels(reading, pieces, corners):
    """For each piece of a reading, the labels of the card that truly lies there, from the same corner."""
    corners, labels = np.array(corners, float), {}
    for card in reading.cards:
        turned = np.array([np.roll(corners, -turns, axis=1) for turns in range(4)])
        misses = np.linalg.norm(turned - card.corners, axis=-1).mean(-1)
        turns, piece = np.unravel_index(misses.argmin(), misses.shape)
        if misses.min() < 0.25 * np.linalg.norm(corners[piece, 0] - corners[piece, 1]):
            labels[card.piece] = [*pieces[piece][turns:], *pieces[piece][:turns]]
    return labels


def is_right(reading, pieces, corners):
    """Whether the reading's first solution, laid out with the true cards, fits at every seam."""
    labels = true_labels(reading, pieces, corners)
    solution = next(solve(reading.problem.puzzle, max_solutions=1).solutions(), None)
    if solution is None or len(labels) < 9:
        return False
    shown = [[np.roll(labels[cell.piece], cell.turns) for cell in row] for row in solution.grid]
    seams = [(shown[row][col][1], shown[row][col + 1][3]) for row in range(3) for col in range(2)]
    seams += [(shown[row][col][2], shown[row + 1][col][0]) for row in range(2) for col in range(3)]
    return all(a[0] == b[0] and a[1] != b[1] for a, b in seams)
