"""Drawn photographs, read as a user's would be."""

import subprocess
import sys
from collections import Counter
from itertools import islice

import numpy as np
import pytest
from PIL import Image

import edgematch
from edgematch._photo.read import Photograph
from tests.harness.photos import (
    PUZZLE,
    Person,
    loose,
    painted_pieces,
    photograph,
    puzzle_of,
    saved,
    true_labels,
    with_hidden_edges,
)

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
    assert (reading.doubtful, reading.sure, reading.as_they_lie) == ((), True, False)
    assert [card.piece for card in reading.cards] == list("123456789")
    assert np.abs([card.corners for card in reading.cards] - shot.corners).max() < 12
    assert Person(PIECES, shot.corners).is_right(reading)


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
    reading = edgematch.read_photo(with_hidden_edges(photograph(), (piece, side)).data)
    doubtful = [(edge.piece, edge.side) for edge in reading.doubtful]
    assert (str(piece + 1), SIDES[side]) in doubtful
    assert (len(doubtful) <= 6, reading.sure) == (True, False)


@pytest.mark.parametrize(
    "make",
    [
        lambda: photograph(colours=[(205, 40, 40), (209, 52, 38), *HUES[1::2]], shadow=0.3),
        lambda: photograph(colours=[(205, 40, 40), (225, 95, 30), *HUES[1::2]], shadow=0.3),
        lambda: with_hidden_edges(photograph(), (1, 2), (3, 3), (4, 3)),
    ],
    ids=["two reds", "red and orange", "three edges in glare"],
)
def test_a_reading_is_exact_or_not_sure_and_a_person_ends_right_within_four_boards(make):
    shot = make()
    person, first = Person(PIECES, shot.corners), edgematch.read_photo(shot.data)
    readings = list(islice(person.boards(shot.data, first), 4))
    assert all(person.is_exact(reading) for reading in readings if reading.sure)
    assert person.seams(readings[-1], readings[-1].proposal.grid)["misfits"] == []


@pytest.mark.parametrize(
    ("board", "match"),
    [
        ("rectangle:3x3", "equal"),
        ("rectangle:4x4", "halves"),
        ("rectangle:3x4", "halves"),
        ("triangle:3", "halves"),
        ("hexagon:2", "equal"),
    ],
)
def test_plain_colours_other_numbers_and_other_shapes_are_read(board, match):
    pieces = painted_pieces(board, match)
    shot = loose(pieces)
    reading, person = edgematch.read_photo(shot.data, {"match": match}), Person(pieces, shot.corners, match)
    assert person.is_exact(reading)
    assert person.seams(reading, reading.proposal.grid)["misfits"] == []


def test_cards_that_lie_solved_are_said_to():
    solved = [cell.edges for row in next(edgematch.solve(PUZZLE).solutions()).grid for cell in row]
    reading = edgematch.read_photo(photograph(puzzle_of(",".join(map(" ".join, solved))), 0, "touching").data)
    assert reading.as_they_lie
    assert [(cell.piece, cell.turns) for row in reading.proposal.grid for cell in row] == [
        (n, 0) for n in "123456789"
    ]


@pytest.mark.parametrize(("count", "found"), [(0, "no cards"), (8, "8 cards"), (10, "10 cards")])
def test_a_number_of_cards_that_fills_no_board_is_refused_with_those_cards(count, found):
    with pytest.raises(
        edgematch.InputError, match=f"found {found} in the picture, and that fills no"
    ) as raised:
        edgematch.read_photo(photograph(count=count).data)
    assert len(raised.value.cards) == count


def test_a_lost_card_is_wild():
    shot = photograph(count=8)
    reading = edgematch.read_photo(shot.data, {"lost": 1})
    assert reading.problem.puzzle.pieces[8].edges == (reading.problem.puzzle.wild,) * 4
    assert Person(PIECES[:8], shot.corners).seams(reading, reading.proposal.grid)["misfits"] == []


def edge(piece, side):
    return {"piece": piece, "side": side}


def test_told_cards_keep_their_ids_and_told_seams_are_obeyed_against_the_picture():
    shot = photograph()
    cards = [{"piece": f"#{at}", "corners": corners.tolist()} for at, corners in enumerate(shot.corners)]
    # The first two are AR and CL, and the others AR and AL.
    told = {
        "fits": [[edge("#0", "top"), edge("#1", "top")]],
        "misfits": [[edge("#8", "top"), edge("#2", "top")]],
    }
    puzzle = edgematch.read_photo(shot.data, told | {"cards": cards}).problem.puzzle
    tops, pairs = {piece.id: piece.edges[0] for piece in puzzle.pieces}, list(map(set, puzzle.pairs))
    assert ({tops["#0"], tops["#1"]} in pairs, {tops["#8"], tops["#2"]} in pairs) == (True, False)


@pytest.mark.parametrize(
    ("told", "cause"),
    [
        ([], "must be an object"),
        ({"fit": []}, "unknown key 'fit'"),
        ({"match": "same"}, "halves or equal"),
        ({"lost": -1}, "whole number"),
        (
            {"cards": [{"piece": "1", "corners": [[0, 0], [0, 90], [90, 0]]}]},
            "card 1 must have its corners in clockwise",
        ),
        ({"cards": [{"piece": "1", "corners": [[0, 0], [90, 0], [0, "x"]]}]}, "a corner of card 1"),
        ({"fits": [[edge("1", "top"), edge("10", "top")]]}, "pair 1 of fits names the card '10'"),
        ({"misfits": [[edge("1", "top"), edge("2", 1)]]}, "the sides are top, right"),
        (
            {key: [[edge("1", "top"), edge("2", "top")]] for key in ("fits", "misfits")},
            "pair 1 of misfits must fit",
        ),
    ],
)
def test_what_cannot_be_is_refused_with_its_place(told, cause):
    with pytest.raises(edgematch.InputError, match=cause):
        edgematch.read_photo(photograph().data, told)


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
    with pytest.raises(edgematch.InputError, match="fills no board"):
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


def test_a_reading_can_be_given_up_after_its_cards_are_found():
    checkpoints = iter([None])
    with pytest.raises(StopIteration):
        Photograph(photograph().data).read(checkpoints.__next__)
