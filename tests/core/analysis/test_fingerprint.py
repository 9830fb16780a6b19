import random
from itertools import product
from operator import xor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edgematch
from edgematch._analysis.steps import analyse_listing
from edgematch._model.puzzle import pack
from tests.core.analysis.boards import glued, latin_square, macmahon, rings, torus
from tests.core.analysis.reference import disguised, least_disguise, problem_of
from tests.harness.puzzles import CASES, cases, planted, puzzle_of
from tests.harness.small_boards import EVERY_KIND

PAIRS = [[label, label + 1] for label in range(0, 22, 2)]


def fingerprint(problem):
    return analyse_listing(*pack(puzzle_of(problem)), 60, False).fingerprint


def assert_survives_disguises(problem, times):
    problem, rng = problem_of(puzzle_of(problem)), random.Random(1)
    expected = fingerprint(problem)
    assert expected
    assert [fingerprint(disguised(problem, rng)) for _ in range(times)] == [expected] * times


def pin(piece, row, col, turns=None):
    return {"piece": str(piece), "row": row, "col": col, "turns": turns}


def test_the_judges_sample_keeps_its_fingerprints_in_every_release():
    problems = edgematch.read((CASES / "judge-sample.in").read_text())
    assert [edgematch.analyse(problem.puzzle).fingerprint for problem in problems] == [
        "d7a412ed68f9bb24a8e8be590821b102",
        "4e14d4eb94b4228b82b767ac3d019ace",
        "2dfe079294672d00bb2e3d3306e49857",
    ]


EXTRAS = {"pieces": [list("ab?c"), list("cBaa"), list("adad")], "rows": 3, "pairs": [["b", "B"], ["d", "D"]]}
PINNED = [
    (macmahon(3, 4) | {"border": 0}, "0e501edf96f8b2346476f54fd5fc1051"),
    (rings(3, 3, 4, 6), "8ee223fab339da9b3ef0c0c452b72494"),
    (torus(3) | {"rotate": False}, "2a6912e944d49591efcd78e147616da6"),
    (latin_square(4, lambda row, col: (row + col) % 4), "b3501c138301d6dd57b6c70dce2e521d"),
    (EXTRAS | {"wild": "?", "border": "B"}, "f758fa2c4b433f17a86900010f0a83e8"),
    (EXTRAS | {"fixed": [pin(1, 1, 1, 3), pin(3, 2, 1)]}, "352177a2d9f03fda8c22ff54bbcd340a"),
]


@pytest.mark.parametrize(("problem", "expected"), PINNED)
def test_ties_and_rules_keep_their_fingerprints_in_every_release(problem, expected):
    assert fingerprint(problem) == expected


@settings(max_examples=50)
@given(EVERY_KIND)
def test_a_disguise_keeps_the_fingerprint(problem):
    assert_survives_disguises(problem, 3)


@pytest.mark.parametrize(
    "problem",
    [
        {"pieces": planted(random.Random(1), 16, 16, 11, border="rim"), "border": "rim", "pairs": PAIRS},
        {"pieces": [random.Random(at).choices(range(10), k=4) for at in range(256)], "rotate": False},
        {"pieces": [list("aaaa")] * 256},
        {"pieces": [range(at, at + 4) for at in range(0, 1024, 4)]},
        {"pieces": list(product(range(4), repeat=4)), "rotate": False},
        macmahon(5, 11),
        rings(3, 3, 4, 5, 6),
        torus(6),
        torus(4) | {"fixed": [pin(1, 1, 2), pin(7, 4, 3)]},
        latin_square(4, xor),
        latin_square(5, lambda row, col: (row + col) % 5),
    ],
)
def test_a_large_or_symmetric_board_keeps_it_too(problem):
    assert_survives_disguises(problem, 2)


@settings(max_examples=30)
@given(st.integers(), st.integers(2, 8), st.sampled_from([1, 2, 2, 4]), st.booleans(), st.booleans())
def test_so_does_one_whose_labels_are_all_equally_common(seed, size, copies, halves, rotate):
    assert_survives_disguises(glued(random.Random(seed), size, copies, halves=halves) | {"rotate": rotate}, 3)


def test_boards_whose_labels_keep_the_same_company_are_told_apart():
    problems = [rings(12), rings(6, 6), rings(5, 7), rings(4, 4, 4), rings(3, 4, 5), rings(3, 3, 6)]
    problems += [latin_square(4, xor), latin_square(4, lambda row, col: (row + col) % 4)]
    assert len(set(map(fingerprint, problems))) == len(problems)


def _variations(rng, rows, cols):
    """A few pieces under many rules, so that many problems are the same and many are nearly so."""
    pieces = [rng.choices("aab?"[: rng.randint(2, 4)], k=4) for _ in range(rows * cols)]
    for _ in range(60):
        rotate, (down, across) = rng.random() < 0.7, rng.sample([rows, cols], 2)
        cell = divmod(rng.randrange(rows * cols), across)
        turns = rng.choice([None, rng.randrange(4) * rotate])
        yield {
            "pieces": [piece[::-1] for piece in pieces] if rng.random() < 0.3 else pieces,
            "rows": down,
            "cols": across,
            "rotate": rotate,
            "pairs": rng.choice([[], [], [["a", "b"]], [["a", "z"]], [["b", "z"]]]),
            "border": rng.choice([None, None, None, "a", "b", "z"]),
            "wild": rng.choice([None, "?"]),
            "fixed": rng.choice([[], [pin(rng.randint(1, rows * cols), cell[0] + 1, cell[1] + 1, turns)]]),
        }


@pytest.mark.parametrize("size", [(1, 1), (1, 2), (1, 3), (2, 2)])
def test_two_puzzles_share_one_exactly_when_one_is_a_disguise_of_the_other(size):
    rng = random.Random(1)
    problems = [problem for _ in range(3) for problem in _variations(rng, *size)]
    ours, truth = list(map(fingerprint, problems)), list(map(least_disguise, problems))
    assert len(set(ours)) == len(set(truth)) == len(set(zip(ours, truth, strict=True)))
    assert 30 < len(set(ours)) < len(problems) - 10


SIX = {"pieces": [list(each) for each in ("abcd", "aabc", "abdd", "bbbb", "cadb", "acac")], "rows": 2}
STILL = SIX | {"rotate": False}


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        (SIX, SIX | {"rows": 3}, True),
        (STILL, STILL | {"rows": 3}, False),
        (SIX, SIX | {"rows": 1}, False),
        (SIX, STILL, False),
        (SIX, SIX | {"pieces": [piece[::-1] for piece in SIX["pieces"]]}, False),
        (SIX, SIX | {"pairs": [["y", "z"]]}, True),
        (SIX, SIX | {"pairs": [["a", "z"]]}, False),
        (SIX, SIX | {"wild": "?"}, True),
        (SIX, SIX | {"border": "z"}, False),
        (SIX | {"border": "z"}, SIX | {"border": "z", "pairs": [["y", "z"]]}, True),
        (SIX | {"border": "a"}, SIX | {"border": "a", "pairs": [["a", "z"]]}, False),
        (SIX | {"fixed": [pin(1, 1, 1, 0)]}, SIX | {"fixed": [pin(1, 2, 3, 2)]}, True),
        (SIX | {"fixed": [pin(1, 1, 1, 0)]}, SIX | {"fixed": [pin(1, 2, 3, 0)]}, False),
        (SIX | {"fixed": [pin(1, 1, 1, 0)]}, SIX | {"rows": 3, "fixed": [pin(1, 1, 2, 1)]}, True),
        (SIX | {"fixed": [pin(1, 1, 1)]}, SIX | {"fixed": [pin(1, 1, 3)]}, False),
        (SIX | {"fixed": [pin(6, 1, 1, 0)]}, SIX | {"fixed": [pin(6, 1, 1, 2)]}, True),
        (SIX | {"fixed": [pin(4, 1, 1, 0)]}, SIX | {"fixed": [pin(4, 1, 1)]}, False),
        (STILL | {"fixed": [pin(1, 1, 1, 0)]}, STILL | {"fixed": [pin(1, 1, 1)]}, True),
        (STILL | {"fixed": [pin(4, 1, 1)]}, STILL | {"fixed": [pin(4, 2, 3)]}, False),
    ],
)
def test_what_counts_as_a_disguise(one, other, is_same):
    assert (fingerprint(one) == fingerprint(other)) is is_same


def test_real_puzzles_that_share_one_have_the_same_counts():
    counts = {}
    for case in cases("real-puzzles"):
        assert counts.setdefault(fingerprint(case["problem"]), case["expect"]) == case["expect"]
    assert len(counts) == 41
