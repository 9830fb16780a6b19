"""Photographs for tests: drawn cards, laid on a drawn table, then tilted, shaded and blurred.

A label is a picture's letter and `L` or `R`. The picture lies across a seam, and differs on its two sides.
"""

import io
from dataclasses import asdict, replace
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw

from edgematch import Puzzle, read_photo, solve
from edgematch._model.choosing import checked_board, empty_board
from edgematch._model.puzzle import pack
from edgematch._model.sides import side_name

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


def picture(number, colours):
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
        half = np.rot90(picture(ord(label[0]) - ord("A"), colours), 2 * (label[1] == "L"))[CARD // 2 :]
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


def loose(pieces, seed=0, ground=(60, 70, 90)):
    """Cards of any shape, at any angle on a plain cloth. A label without a half is a plain colour."""
    rng, sides, cols = np.random.default_rng(seed), len(pieces[0]), int(np.ceil(np.sqrt(len(pieces))))
    radius = {3: 125, 4: 115, 6: 125}[sides]
    image, outlines = np.full((cols * 290 + 40, cols * 290 + 40, 3), ground, np.uint8), []
    for at, labels in enumerate(pieces):
        centre = 165 + 165j + 290 * complex(*divmod(at, cols)[::-1])
        corners = centre + radius * np.exp(2j * np.pi * (rng.random() + np.arange(sides) / sides))
        outlines.append(np.column_stack([corners.real, corners.imag]))
        cv2.fillPoly(image, [outlines[-1].round().astype(int)], (226, 232, 222), cv2.LINE_AA)
        for label, start, stop in zip(labels, corners, np.roll(corners, -1), strict=True):
            number = ord(label[0]) - ord("A")
            if len(label) == 1:
                wedge = np.array([[point.real, point.imag] for point in (start, stop, centre)])
                cv2.fillPoly(image, [wedge.round().astype(int)], _COLOURS[number], cv2.LINE_AA)
                continue
            half = np.rot90(picture(number, None), 2 * (label[1] == "L"))[CARD // 2 :]
            step = (stop - start) / CARD * (0.6 if sides == 3 else 1)
            origin = (start + stop) / 2 - step * CARD / 2
            warp = np.array([[step.real, -step.imag, origin.real], [step.imag, step.real, origin.imag]])
            laid = cv2.warpAffine(half.copy(), warp, image.shape[:2])
            np.copyto(image, laid[..., :3], where=laid[..., 3:] > 200)
    noisy = cv2.GaussianBlur(image, (0, 0), 0.8) + rng.normal(0, 2, image.shape)
    return Photograph(Image.fromarray(noisy.clip(0, 255).astype(np.uint8)), np.array(outlines))


def painted_pieces(board, match):
    """Those of a board that is painted at random, in another order."""
    rng, geometry = np.random.default_rng(1), empty_board(checked_board(board))
    pairs = (
        [each * 2 for each in "ABCDEF"] if match == "equal" else [(f"{each}L", f"{each}R") for each in "ABCD"]
    )
    pieces = rng.choice([label for pair in pairs for label in pair], (geometry.size, geometry.sides)).tolist()
    for cell, side, other, facing in geometry.seams:
        pieces[cell][side], pieces[other][facing] = rng.permutation(
            list(pairs[rng.integers(len(pairs))])
        ).tolist()
    return rng.permutation(pieces).tolist()


def with_hidden_edges(shot, *edges):
    """As glare hides them. Each is a card and a side."""
    for piece, side in edges:
        start, stop, *_ = quad = np.roll(shot.corners[piece], -side, axis=0)
        hidden = 0.96 * np.array([start, stop, quad.mean(0)]) + 0.04 * quad.mean(0)
        ImageDraw.Draw(shot.image).polygon(hidden.ravel().tolist(), (240, 242, 238))
    return shot


def true_labels(reading, pieces, corners):
    """For each piece of a reading, the labels of the card that truly lies there, from the same corner."""
    corners, labels = np.array(corners, float), {}
    turned = np.array([np.roll(corners, -turns, axis=1) for turns in range(corners.shape[1])])
    for card in reading.cards:
        if len(card.corners) == len(turned):
            misses = np.linalg.norm(turned - card.corners, axis=-1).mean(-1)
            turns, piece = np.unravel_index(misses.argmin(), misses.shape)
            if misses.min() < 0.25 * np.linalg.norm(corners[piece, 0] - corners[piece, 1]):
                labels[card.piece] = [*pieces[piece][turns:], *pieces[piece][:turns]]
    return labels


class Person:
    """One who holds the true cards, and tells the truth about a reading of them."""

    def __init__(self, pieces, corners, match="halves"):
        self.pieces, self.corners, self.match = pieces, corners, match

    def fit(self, one, other):
        return one == other if self.match == "equal" else one[:-1] == other[:-1] and one != other

    def has_the_cards(self, reading):
        return len(true_labels(reading, self.pieces, self.corners)) == len(reading.cards) == len(self.pieces)

    def seams(self, reading, grid):
        """The pairs of edges that meet on a board, as the `fits` and `misfits` of `told`."""
        labels, cells = (
            true_labels(reading, self.pieces, self.corners),
            [cell for row in grid for cell in row],
        )
        geometry, told = pack(reading.problem.puzzle)[0].geometry, {"fits": [], "misfits": []}
        for seam in geometry.seams:
            edges = [
                (cells[cell].piece, (side - cells[cell].turns) % geometry.sides)
                for cell, side in (seam[:2], seam[2:])
            ]
            if all(piece in labels for piece, _ in edges):
                key = "fits" if self.fit(*(labels[piece][side] for piece, side in edges)) else "misfits"
                told[key].append(
                    [{"piece": piece, "side": side_name(side, geometry.sides)} for piece, side in edges]
                )
        return told

    def is_right(self, reading):
        """Whether the reading's first solution fits at every seam. Without one, the cards must have none."""
        if not self.has_the_cards(reading):
            return False
        solution = next(solve(reading.problem.puzzle, max_solutions=1, time_limit=5).solutions(), None)
        return (
            not self.seams(reading, solution.grid)["misfits"]
            if solution
            else not self.has_a_solution(reading)
        )

    def is_exact(self, reading):
        """Whether just those edges fit as they were read that truly do."""
        if not self.has_the_cards(reading):
            return False
        labels, puzzle = true_labels(reading, self.pieces, self.corners), reading.problem.puzzle
        edges = {
            each for card in labels for each in zip(labels[card], dict(puzzle.pieces)[card], strict=True)
        }
        read = Person((), (), "halves" if puzzle.pairs else "equal")
        return all(
            self.fit(one[0], other[0]) == read.fit(one[1], other[1]) for one in edges for other in edges
        )

    def has_a_solution(self, reading):
        pictures = {label[:-1] for piece in self.pieces for label in piece} if self.match != "equal" else ()
        puzzle = replace(
            reading.problem.puzzle, pieces=self.pieces, pairs=[(f"{each}L", f"{each}R") for each in pictures]
        )
        return solve(puzzle, max_solutions=1, time_limit=5).outcome != "unsolvable"

    def boards(self, data, reading):
        """Each reading whose proposal they are shown, until one fits. The first is given, or is None."""
        told = {"match": self.match, "fits": [], "misfits": []}
        if reading and self.has_the_cards(reading):
            told["cards"] = [asdict(card) for card in reading.cards]
        else:
            told["cards"] = [
                {"piece": at, "corners": np.array(own).tolist()} for at, own in enumerate(self.corners, 1)
            ]
            reading = None
        while True:
            reading = reading or read_photo(data, told)
            yield reading
            seams = self.seams(reading, reading.proposal.grid)
            if not seams["misfits"]:
                return
            told, reading = told | {key: told[key] + pairs for key, pairs in seams.items()}, None
