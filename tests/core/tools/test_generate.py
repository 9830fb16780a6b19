from collections import Counter

import pytest

import edgematch
from edgematch import GaveUpError, InputError, generate, solve


@pytest.mark.parametrize(
    ("rows", "cols", "pictures", "distinct"),
    [
        (3, 3, 4, 0),
        (3, 3, 4, 1),
        (3, 3, 4, 7),
        (3, 3, 4, 60),
        (3, 3, 2, 1),
        (1, 1, 4, 1),
        (1, 4, 3, 2),
        (2, 5, 4, 1),
        (4, 4, 4, 1),
        (6, 6, 12, 0),
        (8, 8, 40, 2),
    ],
)
def test_puzzles_have_exactly_the_solutions_and_pictures_asked_for(rows, cols, pictures, distinct):
    problems = list(generate(2, rows=rows, cols=cols, pictures=pictures, distinct=distinct, seed=1))
    assert [problem.name for problem in problems] == ["1", "2"]
    for puzzle in (problem.puzzle for problem in problems):
        result = solve(puzzle)
        assert (puzzle.rows, puzzle.cols, result.complete, result.distinct_count) == (
            rows,
            cols,
            True,
            distinct,
        )
        assert len({label[:-1] for piece in puzzle.pieces for label in piece.edges}) == pictures


@pytest.mark.parametrize(
    ("rows", "cols", "distinct", "border", "pictures"),
    [
        (3, 3, 0, "x", 4),
        (3, 3, 1, "BL", 4),
        (3, 3, 3, 0, 4),
        (1, 3, 1, "x", 2),
        (4, 5, 2, "x", 10),
        (8, 8, 4, "x", 32),
    ],
)
def test_a_border_is_on_every_outer_edge_and_no_other(rows, cols, distinct, border, pictures):
    for problem in generate(2, rows=rows, cols=cols, distinct=distinct, border=border, seed=1):
        puzzle, result = problem.puzzle, solve(problem.puzzle)
        labels = [label for piece in puzzle.pieces for label in piece.edges]
        assert (puzzle.border, result.complete, result.distinct_count) == (str(border), True, distinct)
        assert labels.count(puzzle.border) == 2 * (rows + cols)
        assert len(puzzle.pairs) == pictures
        assert all(puzzle.border not in pair and set(pair) & set(labels) for pair in puzzle.pairs)


def test_the_largest_board_needs_no_choice_of_pictures():
    [problem] = generate(rows=16, cols=16, seed=1)
    assert solve(problem.puzzle).distinct_count == 1


def test_the_seed_decides_the_puzzles():
    assert list(generate(3, seed=7)) == list(generate(5, seed=7))[:3]
    assert list(generate(3, seed=7)) != list(generate(3, seed=8))
    assert list(generate(3)) != list(generate(3))


def test_pieces_are_shuffled_and_turned():
    grids = [next(solve(problem.puzzle).solutions()).grid for problem in generate(100, seed=1)]
    assert {grid[1][1].piece for grid in grids} == set("123456789")
    assert {grid[0][0].turns for grid in grids} == {0, 1, 2, 3}


def test_a_run_repeats_no_puzzle_and_gives_up_when_there_are_no_more():
    # One piece can show the two halves of one picture in six ways.
    problems = generate(7, rows=1, cols=1, pictures=1, seed=1, time_limit=0.5)
    pieces = [next(problems).puzzle.pieces[0].edges for _ in range(6)]
    assert sorted(edges.count("BL") for edges in pieces) == [0, 1, 2, 2, 3, 4]
    with pytest.raises(GaveUpError, match="another 1×1 puzzle"):
        next(problems)


def test_it_gives_up_in_the_middle_of_a_long_search():
    with pytest.raises(GaveUpError, match="more pictures"):
        list(generate(rows=16, cols=16, pictures=12, seed=1, time_limit=0.2))


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"count": 0}, "count must be"),
        ({"rows": 0}, "rows must be"),
        ({"rows": 17, "cols": 16}, "at most 256 pieces"),
        ({"pictures": 25}, "room for 24 pictures"),
        ({"pictures": 13, "border": "x"}, "room for 12 pictures inside its border"),
        ({"rows": 1, "cols": 1, "border": "x"}, "room for 0 pictures"),
        ({"border": " "}, "border label is empty"),
        ({"border": "a\tb"}, "control character"),
        ({"distinct": -1}, "distinct must be"),
        ({"rows": 1, "cols": 1, "distinct": 0}, "no 1×1 puzzle"),
        ({"rows": 1, "cols": 2, "distinct": 17}, "no 1×2 puzzle"),
        ({"min_difficulty": 9, "max_difficulty": 8}, "no difficulty is from 9 to 8"),
        ({"min_difficulty": float("nan")}, "a number from 0 up"),
        ({"min_difficulty": 9, "distinct": 0}, "has no difficulty"),
        ({"board": "triangle:3", "rows": 5}, "leave out rows and cols"),
        ({"time_limit": 0}, "time_limit must be"),
    ],
)
def test_an_impossible_request_is_refused_at_once(asked, cause):
    with pytest.raises(InputError, match=cause):
        generate(**asked)


def test_a_negative_seed_is_a_seed_of_its_own():
    assert list(generate(seed=-1)) == list(generate(seed=-1)) != list(generate(seed=1))


@pytest.mark.parametrize(
    ("board", "shape", "sides"),
    [("triangle:3", None, 3), ("hexagon:2", None, 6), ("hexagon:1", "triangles", 3), ("torus:2x3", None, 4)],
)
def test_any_board_can_be_generated(board, shape, sides):
    (problem,) = edgematch.generate(board=board, shape=shape, seed=1)
    assert (problem.puzzle.board, len(problem.puzzle.pieces[0].edges)) == (board, sides)
    assert edgematch.solve(problem.puzzle).distinct_count == 1


@pytest.mark.parametrize("asked", [{}, {"pictures": 2}, {"border": "x"}, {"board": "triangle:3"}], ids=str)
def test_one_distinct_solution_is_one_solution(asked):
    assert {solve(problem.puzzle).solution_count for problem in generate(20, seed=1, **asked)} == {1}


@pytest.mark.parametrize(("rows", "cols", "pictures"), [(3, 3, 1), (3, 3, 2), (4, 4, 1), (4, 4, 2)])
def test_a_border_with_few_pictures_is_found(rows, cols, pictures):
    (problem,) = generate(rows=rows, cols=cols, pictures=pictures, border="x", seed=1, time_limit=4)
    assert solve(problem.puzzle).distinct_count == 1


@pytest.mark.parametrize(("least", "most"), [(4000, None), (1000, 1010), (None, 300)])
def test_a_difficulty_is_met_with_no_label_on_more_than_twice_its_share(least, most):
    (problem,) = generate(min_difficulty=least, max_difficulty=most, seed=1, time_limit=None)
    assert (least or 0) <= edgematch.analyse(problem.puzzle).difficulty <= (most or 1e9)
    assert max(Counter(label for piece in problem.puzzle.pieces for label in piece.edges).values()) <= 9
    assert solve(problem.puzzle).solution_count == 1
