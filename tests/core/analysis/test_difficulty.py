import random
from fractions import Fraction
from math import perm

import pytest
from hypothesis import given, settings

import edgematch
from tests.core.analysis.reference import difficulty_by_trying, problem_of
from tests.harness.puzzles import CASES, ROOT, planted, puzzle_of
from tests.harness.small_boards import TINY, TINY_WITH_EXTRAS


def difficulty(problem):
    return edgematch.analyse(puzzle_of(problem)).difficulty


@pytest.mark.parametrize(
    ("path", "expected"),
    [(CASES / "judge-sample.in", [505.375, None, 182.3125]), (ROOT / "examples/planes.txt", [4284 / 16])],
)
def test_the_known_puzzles(path, expected):
    problems = edgematch.read(path.read_text())
    assert [edgematch.analyse(problem.puzzle).difficulty for problem in problems] == expected


@settings(max_examples=60)
@given(TINY | TINY_WITH_EXTRAS)
def test_it_is_what_trying_every_piece_and_turn_gives(problem):
    assert difficulty(problem) == difficulty_by_trying(problem)


@pytest.mark.parametrize("border", [None, "rim"])
@pytest.mark.parametrize("rotate", [True, False])
@pytest.mark.parametrize("extra", ["none", "wild", "fixed"])
def test_the_same_on_deeper_boards(border, rotate, extra):
    pairs = [[label, label + 1] for label in range(0, 12, 2)]
    pieces = planted(random.Random(3), 3, 3, 6, border=border, rotate=rotate)
    problem = {"pieces": pieces, "pairs": pairs, "border": border, "rotate": rotate}
    if extra == "wild":
        problem["wild"] = pieces[0][0] = pieces[5][1] = "?"
    if extra == "fixed":
        cell = next(edgematch.solve(puzzle_of(problem)).solutions()).grid[1][2]
        problem["fixed"] = [{"piece": cell.piece, "row": 2, "col": 3, "turns": cell.turns}]
    assert difficulty(problem) == difficulty_by_trying(problem_of(puzzle_of(problem))) > 1


@pytest.mark.parametrize("size", [9, 16, 256])
def test_blank_pieces_are_counted_by_arithmetic_however_large_the_counts(size):
    layouts = [perm(size, laid) * 4**laid for laid in range(1, size + 1)]
    assert difficulty({"pieces": [list("aaaa")] * size}) == float(Fraction(sum(layouts), layouts[-1]))
