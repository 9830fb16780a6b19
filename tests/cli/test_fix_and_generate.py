import json

import pytest

from edgematch import generate, read

SAMPLE = "examples/judge-sample.in"


def test_fix_lists_the_changes_and_says_what_needs_none(edgematch):
    ran = edgematch("fix", SAMPLE)
    first, second, *changes, third = ran.out.splitlines()
    assert (ran.status, len(changes)) == (0, 31)
    assert "already solvable" in first
    assert "already solvable" in third
    assert "31 changes" in second
    assert changes[0].endswith("(the other half)")


def test_fix_finds_the_slip_in_the_mistyped_example(edgematch):
    [result] = json.loads(edgematch("fix", "examples/mistyped.txt", "--format", "json").out)["results"]
    assert (result["name"], result["outcome"], result["complete"]) == ("1", "unsolvable", True)
    assert {"piece": "4", "side": "left", "from": "w", "to": "W"} in result["items"]


def test_fix_says_when_no_change_helps_and_when_time_ran_out(edgematch):
    hopeless = json.dumps({"pairs": [["a", "A"]], "pieces": [list("aaaa")] * 9})
    assert "no change of one edge" in edgematch("fix", input=hopeless).out
    cut_short = edgematch("fix", "--time-limit", 1e-12, input=hopeless).out
    assert "time limit passed" in cut_short
    assert "no change of one edge" not in cut_short


@pytest.mark.parametrize(
    ("flags", "asked", "start"),
    [
        ([], {}, "1\n1 "),
        (["--format", "json"], {}, '{"problems"'),
        (["--pictures", 2, "--distinct", 0], {"pictures": 2, "distinct": 0}, "1\n1 "),
        (["--border", "sky", "--distinct", 2], {"border": "sky", "distinct": 2}, '{"problems"'),
        (["--size", "4x6", "--pictures", 30], {"rows": 4, "cols": 6, "pictures": 30}, '{"problems"'),
    ],
)
def test_generated_puzzles_read_back_and_solve_as_promised(edgematch, flags, asked, start):
    text = edgematch("generate", "--count", 3, "--seed", 5, *flags).out
    assert text.startswith(start)
    assert [(each.puzzle.pieces, each.puzzle.border) for each in read(text)] == [
        (each.puzzle.pieces, asked.get("border")) for each in generate(3, seed=5, **asked)
    ]
    solved = json.loads(edgematch("solve", "--format", "json", input=text).out)["results"]
    assert [each["distinct_count"] for each in solved] == [asked.get("distinct", 1)] * 3


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--size", "3"], "such as 3x3"),
        (["--size", "4x4", "--format", "judge"], "--format json"),
        (["--border", "sky", "--format", "judge"], "with no border"),
        (["--size", "1x1", "--distinct", 2], "no 1×1 puzzle"),
    ],
)
def test_generate_refuses_what_cannot_be(edgematch, flags, cause):
    ran = edgematch("generate", *flags)
    assert ran[:2] == (2, "")
    assert cause in ran.err


def test_generate_keeps_what_it_made_before_giving_up(edgematch):
    ran = edgematch("generate", "--size", "1x1", "--pictures", 1, "--count", 7, "--time-limit", 0.5)
    assert (ran.status, len(read(ran.out))) == (1, 6)
    assert "made 6 of 7" in ran.err


def test_a_progress_bar_shows_on_a_terminal_and_stays_out_of_the_results(edgematch):
    ran = edgematch.on_terminal("generate", "--count", 3)
    assert "Generating" in ran.err
    assert len(read(ran.out)) == 3
