"""The compiled loops are held to the plain ones."""

import random

import pytest
from hypothesis import given, settings

from edgematch._analysis import loops, reference
from edgematch._analysis.shape import shape_of
from edgematch._analysis.ties import put_first
from edgematch._model.puzzle import pack
from tests.core.analysis.boards import glued, macmahon, torus
from tests.harness.puzzles import planted, puzzle_of, teeming
from tests.harness.servers import needs_kernel
from tests.harness.small_boards import EVERY_KIND


@pytest.fixture(autouse=True, scope="module")
def _kernel():
    needs_kernel()


def assert_loops_agree(problem):
    rules, listing = pack(puzzle_of(problem))
    shape = shape_of(rules, listing)
    for start in shape.ranks, put_first(shape.ranks, 0):
        ranks = loops.refined(shape, start)
        assert ranks == reference.refined(shape, start)
        assert loops.form_of(shape, ranks) == reference.form_of(shape, ranks)


def test_the_loops_are_compiled():
    assert loops.kernel is not reference


@settings(max_examples=60)
@given(EVERY_KIND)
def test_on_small_boards(problem):
    assert_loops_agree(problem)


@pytest.mark.parametrize(
    "problem",
    [
        macmahon(3, 4) | {"border": 0},
        torus(5) | {"fixed": [{"piece": "20", "row": 1, "col": 3}]},
        teeming(),
        glued(random.Random(1), 12, 8),
        glued(random.Random(1), 256, 1, halves=True),
        {"pieces": planted(random.Random(1), 16, 16, 1), "pairs": [[0, 1]]},
    ],
)
def test_on_large_boards(problem):
    assert_loops_agree(problem)
