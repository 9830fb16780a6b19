import json

import numpy as np
import pytest
from PIL import Image

from tests.harness.photos import PUZZLE, photograph, puzzle_of
from tests.harness.puzzles import ROOT

EXAMPLE = ROOT / "examples/cards.jpg"


def test_the_list_is_input_for_solve_and_the_json_is_the_same_puzzle(edgematch):
    listed = edgematch("photo", "-", input=EXAMPLE.read_bytes())
    assert (listed.status, listed.err) == (0, "")
    reading = json.loads(edgematch("photo", EXAMPLE, "--format", "json").out)
    assert set(reading) == {"problem", "cards", "doubtful"}
    from_list, from_json = (
        json.loads(edgematch("solve", "--format", "json", input=text).out)["results"][0]
        for text in (listed.out, json.dumps(reading["problem"]))
    )
    assert from_list["outcome"] == "solved"
    assert from_list["solutions"] == from_json["solutions"]


def test_in_the_picture_every_half_runs_on_into_its_neighbour(edgematch, tmp_path):
    assert edgematch("photo", "-", "--picture", tmp_path / "out.PNG", input=photograph().data).status == 0
    with Image.open(tmp_path / "out.PNG") as image:
        pixels = np.array(image, float)
    card = len(pixels) // 3
    for board in (pixels, pixels.transpose(1, 0, 2)):
        for seam in (card, 2 * card):
            before, after = board[seam - 14].reshape(3, card, 3), board[seam + 14].reshape(3, card, 3)
            assert before.std(1).mean(1).min() > 30
            assert np.abs(before - after).mean((1, 2)).max() < 15


def test_cards_without_a_solution_are_listed_but_give_no_picture(edgematch, tmp_path):
    only_tops = ",".join(" ".join(label[0] + "L" for label in piece.edges) for piece in PUZZLE.pieces[1:])
    data = photograph(puzzle_of(f"AR BR CR DR,{only_tops}")).data
    ran = edgematch("photo", "-", "--picture", tmp_path / "out.png", input=data)
    assert (ran.status, len(ran.out.splitlines())) == (1, 10)
    assert "look at these doubtful edges: " in ran.err
    assert "no solution" in ran.err
    assert not (tmp_path / "out.png").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["photo", "examples/planes.txt"], "the file is not an image"),
        (["photo", "examples/none.jpg"], "examples/none.jpg"),
        (["photo", EXAMPLE, "--picture", "out.svg"], "must end in .png, .jpg or .webp"),
        (
            ["photo", "examples/none.jpg", "--picture", "./examples/none.jpg"],
            "would overwrite the photograph",
        ),
        (["solve", EXAMPLE], "read it with `edgematch photo`"),
    ],
)
def test_a_bad_request_names_its_cause(edgematch, arguments, message):
    ran = edgematch(*arguments)
    assert ran.status == 2
    assert message in ran.err
