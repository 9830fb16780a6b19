import random
from dataclasses import replace
from itertools import permutations

import pytest

from edgematch import Fixed, Puzzle, read, solve, to_input
from edgematch._solver.orders import other_orders
from tests.harness.puzzles import planted


def count(puzzle, sides):
    (problem,) = read(to_input([puzzle]), sides=sides)
    return solve(problem.puzzle).solution_count


@pytest.mark.parametrize(("rows", "cols"), [(1, 3), (2, 2), (2, 3), (3, 3)])
def test_with_fixed_pieces_no_order_with_a_count_of_its_own_is_left_out(rows, cols):
    rng = random.Random(1)
    for _ in range(25):
        puzzle = Puzzle(planted(rng, rows, cols, 3), rows=rows, pairs=[(0, 1), (2, 3), (4, 5)])
        fixed = [
            Fixed(str(number), cell // cols + 1, cell % cols + 1, rng.choice([None, 0, 1, 2, 3]))
            for number, cell in enumerate(rng.sample(range(rows * cols), rng.randint(1, 2)), 1)
        ]
        puzzle = replace(puzzle, fixed=fixed)
        named = {count(puzzle, sides) for sides in ("TRBL", *other_orders(puzzle))}
        assert named | {0} == {count(puzzle, "".join(order)) for order in permutations("TRBL")} | {0}


@pytest.mark.parametrize(
    ("fixed", "orders"),
    [
        ([], 2),
        ([Fixed("1", 1, 1)], 2),
        ([Fixed("1", 1, 1, 0)], 11),
        ([Fixed("1", 1, 1), Fixed("2", 1, 2)], 5),
    ],
)
def test_orders_that_must_give_one_count_are_named_once(fixed, orders):
    assert len(other_orders(Puzzle([list("aaaa")] * 4, fixed=fixed))) == orders
