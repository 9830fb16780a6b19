import json

import numpy as np
import pytest
from PIL import Image

from tests.harness.photos import photograph, with_hidden_edges
from tests.harness.puzzles import ROOT

EXAMPLE = ROOT / "examples/cards.jpg"


def test_the_list_is_input_for_solve_and_the_json_is_the_same_puzzle(edgematch):
    listed = edgematch("photo", "-", input=EXAMPLE.read_bytes())
    assert (listed.status, listed.err) == (0, "")
    reading = json.loads(edgematch("photo", EXAMPLE, "--format", "json").out)
    assert set(reading) == {"problem", "cards", "doubtful", "sure", "proposal", "as_they_lie"}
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
            assert np.abs(before - after).mean((1, 2)).max() < 20


def test_a_reading_that_is_not_sure_gives_a_list_only_as_a_guess(edgematch, tmp_path):
    data = with_hidden_edges(photograph(), (4, 2)).data
    ran = edgematch("photo", "-", "--picture", tmp_path / "out.png", input=data)
    assert (ran.status, ran.out, (tmp_path / "out.png").exists()) == (1, "", True)
    assert "5 bottom" in ran.err
    assert "not sure" in ran.err
    guessed, as_json = (edgematch("photo", "-", flag, input=data) for flag in ("--guess", "--format=json"))
    assert (guessed.status, len(guessed.out.splitlines())) == (0, 10)
    assert (as_json.status, json.loads(as_json.out)["sure"]) == (0, False)


def test_a_refusal_gives_the_cards_and_what_is_told_mends_it(edgematch, tmp_path):
    data = photograph(count=8).data
    ran = edgematch("photo", "-", "--format", "json", input=data)
    assert ran.status == 2
    (tmp_path / "told.json").write_text(json.dumps({"lost": 1, "cards": json.loads(ran.out)["cards"]}))
    listed = edgematch("photo", "-", "--told", tmp_path / "told.json", "--guess", input=data).out
    assert (
        json.loads(edgematch("solve", "--format", "json", input=listed).out)["results"][0]["outcome"]
        == "solved"
    )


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
        (["photo", EXAMPLE, "--told", "examples/planes.txt"], "told is not JSON"),
        (["solve", EXAMPLE], "read it with `edgematch photo`"),
    ],
)
def test_a_bad_request_names_its_cause(edgematch, arguments, message):
    ran = edgematch(*arguments)
    assert ran.status == 2
    assert message in ran.err
