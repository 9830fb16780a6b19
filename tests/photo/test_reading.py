"""Drawn photographs, read as a user's would be."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from PIL import Image, ImageDraw

import edgematch
from tests.harness.photos import PUZZLE, is_right, photograph, puzzle_of, saved, true_labels

PIECES = [piece.edges for piece in PUZZLE.pieces]
SIDES = ("top", "right", "bottom", "left")
HUES = [(205, 40, 40), (30, 90, 200), (235, 185, 20), (30, 150, 70)]
TONES = [(230, 125, 30), (120, 70, 30), (235, 205, 40), (200, 45, 40)]


def drawn_puzzle(pictures, distinct=1, seed=1):
    [problem] = edgematch.generate(pictures=pictures, distinct=distinct, seed=seed)
    names = {
        label: "ABCDEF"[at] + half
        for at, pair in enumerate(problem.puzzle.pairs)
        for label, half in zip(pair, "LR", strict=True)
    }
    return puzzle_of(",".join(" ".join(map(names.get, piece.edges)) for piece in problem.puzzle.pieces))


def assert_read_exactly(puzzle, shot):
    """Labels may have other names, but must tell the same edges apart, and fit the same others."""
    reading = edgematch.read_photo(shot.data)
    truth = true_labels(reading, [piece.edges for piece in puzzle.pieces], shot.corners)
    read = reading.problem.puzzle
    names = {each for piece in read.pieces for each in zip(truth[piece.id], piece.edges, strict=True)}
    assert len(names) == len(dict(names)) == len(set(dict(names).values()))
    fitting = {frozenset(map(dict(names).get, pair)) for pair in puzzle.pairs}
    assert fitting == set(map(frozenset, read.pairs))
    return reading


@pytest.mark.parametrize("layout", ["apart", "touching", "scan"])
def test_a_clear_picture_is_read_without_doubt_and_numbered_as_it_lies(layout):
    shot = photograph(layout=layout)
    reading = assert_read_exactly(PUZZLE, shot)
    assert reading.doubtful == ()
    assert [card.piece for card in reading.cards] == list("123456789")
    assert np.abs([card.corners for card in reading.cards] - shot.corners).max() < 12
    assert is_right(reading, PIECES, shot.corners)


@pytest.mark.parametrize("layout", ["apart", "touching"])
@pytest.mark.parametrize(
    "trouble",
    [
        {"tilt": 35},
        {"shadow": 0.6},
        {"glare": 0.7},
        {"blur": 2.5},
        {"tilt": 25, "shadow": 0.4, "glare": 0.4, "blur": 1.5},
        {"colours": HUES, "shadow": 0.4},
        {"colours": TONES},
    ],
    ids=["tilt", "shadow", "glare", "blur", "all four", "only hues differ", "only tones differ"],
)
def test_a_poor_photograph_is_still_read(layout, trouble):
    assert_read_exactly(PUZZLE, photograph(seed=3, layout=layout, **trouble))


def test_a_board_that_lies_askew_is_read():
    shot = photograph(layout="touching")
    image = shot.image.rotate(25, Image.Resampling.BICUBIC, expand=True, fillcolor=(140, 100, 62))
    places = (shot.corners - np.array(shot.image.size) / 2) @ [1, 1j] * np.exp(-1j * np.radians(25))
    corners = np.stack([places.real, places.imag], -1) + np.array(image.size) / 2
    assert_read_exactly(PUZZLE, shot._replace(image=image, corners=corners))


@pytest.mark.parametrize("pictures", [3, 5, 6])
def test_a_puzzle_need_not_have_four_pictures(pictures):
    puzzle = drawn_puzzle(pictures, seed=2)
    assert_read_exactly(puzzle, photograph(puzzle))


def test_a_half_that_only_one_card_shows_is_doubtful():
    puzzle = drawn_puzzle(5, seed=1)
    edges = [(piece.id, *each) for piece in puzzle.pieces for each in zip(SIDES, piece.edges, strict=True)]
    counts = Counter(label for *_, label in edges)
    [(piece, side)] = [(piece, side) for piece, side, label in edges if counts[label] == 1]
    doubtful = edgematch.read_photo(photograph(puzzle).data).doubtful
    assert (piece, side) in [(edge.piece, edge.side) for edge in doubtful]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_clear_picture_of_a_near_miss_is_not_bent_into_a_solution(seed):
    puzzle = drawn_puzzle(4, distinct=0, seed=seed)
    assert edgematch.find_fixes(puzzle).items
    reading = assert_read_exactly(puzzle, photograph(puzzle, seed, tilt=10, shadow=0.2))
    assert edgematch.solve(reading.problem.puzzle).outcome == "unsolvable"


@pytest.mark.parametrize(("piece", "side"), [(0, 1), (4, 2), (8, 3)])
def test_an_edge_that_cannot_be_seen_is_doubtful(piece, side):
    shot = photograph()
    start, stop, *_ = quad = np.roll(shot.corners[piece], -side, axis=0)
    hidden = 0.96 * np.array([start, stop, quad.mean(0)]) + 0.04 * quad.mean(0)
    ImageDraw.Draw(shot.image).polygon(hidden.ravel().tolist(), (240, 242, 238))
    doubtful = [(edge.piece, edge.side) for edge in edgematch.read_photo(shot.data).doubtful]
    assert (str(piece + 1), SIDES[side]) in doubtful
    assert len(doubtful) <= 6


@pytest.mark.parametrize(
    ("count", "found"), [(0, "no cards"), (4, "4 cards"), (8, "8 cards"), (10, "10 cards"), (16, "16 cards")]
)
def test_another_number_of_cards_is_refused_with_the_count_and_advice(count, found):
    with pytest.raises(edgematch.InputError, match=f"found {found} in the picture, and need nine: lay all"):
        edgematch.read_photo(photograph(count=count).data)


@pytest.mark.parametrize(
    "pixels",
    [
        np.full((600, 800), 200),
        np.random.default_rng(1).integers(0, 256, (600, 800, 3)),
        np.pad(np.tile(np.pad(np.full((200, 200), 240), 20, constant_values=90), (3, 3)), 40, "edge"),
    ],
    ids=["blank", "noise", "nine cards face down"],
)
def test_a_picture_of_something_else_is_refused(pixels):
    with pytest.raises(edgematch.InputError, match="need nine"):
        edgematch.read_photo(saved(Image.fromarray(pixels.astype(np.uint8)), "PNG"))


def test_solving_loads_none_of_the_extra():
    program = """
import sys, edgematch_service.cli
sys.argv[1:] = ["generate"]
try:
    edgematch_service.cli.main()
finally:
    import edgematch, edgematch_service.api.app
    edgematch.solve(next(edgematch.generate()).puzzle)
    print({"numpy", "cv2", "PIL", "pillow_heif"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).endswith("set()\n")
