"""The solver and the tools on every kind of board, held to a judge that tries every placement."""

import json
import random
from itertools import count
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import edgematch
from edgematch._model.puzzle import pack
from edgematch._solver import reference
from edgematch._solver.part import whole
from edgematch._solver.pruning import plan_of
from tests.harness.any_board import ANY_BOARD, Judge, TooManyError, placement_of, puzzle_from, turn
from tests.harness.servers import needs_kernel

BOARDS = Path(__file__).parents[2] / "cases" / "boards"
ALL = 1 << 60


def cases(name):
    lines = map(json.loads, (BOARDS / f"{name}.jsonl").read_text().splitlines())
    return [pytest.param(case, id=case["problem"]["name"]) for case in lines]


def placements(judge, *arguments):
    try:
        return judge.placements(*arguments)
    except TooManyError:
        assume(False)


@pytest.mark.parametrize("case", cases("corners") + cases("real") + cases("classics")[2:4])
def test_the_cases_give_their_counts(case):
    needs_kernel()
    (problem,) = edgematch.read(json.dumps(case["problem"]))
    result = edgematch.solve(problem.puzzle, max_solutions=None)
    assert {key: getattr(result, key) for key in case["expect"]} == case["expect"]
    assert edgematch.read(edgematch.to_input([problem])) == [problem]
    assert edgematch.check([problem], edgematch.to_judge(result, name=problem.name)).accepted


@settings(max_examples=300)
@given(ANY_BOARD)
def test_every_solution_is_listed_once_and_so_is_every_picture(problem):
    judge, puzzle = Judge(problem), puzzle_from(problem)
    every = placements(judge)
    assume(len(every) < 1000)
    solutions, pictures = sorted(set(map(judge.solution, every))), sorted(set(map(judge.picture, every)))
    result = edgematch.solve(puzzle)
    assert (result.solution_count, result.distinct_count) == (len(solutions), len(pictures))
    assert sorted(judge.solution(placement_of(each.grid)) for each in result.solutions()) == solutions
    distinct = [placement_of(each.grid) for each in result.solutions(distinct=True)]
    assert sorted(map(judge.picture, distinct)) == pictures
    assert set(distinct) <= set(every)
    plain = reference.Tree(plan_of(puzzle)).walk(whole(pack(puzzle)[0]), ALL, ALL)
    assert plain[:2] == (result._tiles, len(solutions))


@settings(max_examples=100)
@given(ANY_BOARD, st.integers(1, 4))
def test_a_stopped_search_counts_what_it_lists(problem, most):
    result = edgematch.solve(puzzle_from(problem), max_solutions=most)
    assume(result.solution_count < 2000)
    assert len({placement_of(each.grid) for each in result.solutions()}) == result.solution_count


@settings(max_examples=150)
@given(ANY_BOARD, st.sampled_from(["pieces", "edges"]), st.integers().map(random.Random))
def test_the_best_board_has_the_fewest_faults(problem, goal, rng):
    for _ in range(2):
        rng.choice(problem["pieces"])[rng.randrange(3)] = rng.choice("abz")
    judge, size = Judge(problem), pack(puzzle_from(problem))[0].size
    found = ((faults, placements(judge, faults, goal)) for faults in range(3 * size + 1))
    faults, boards = next((each for each in found if each[1]), (None, None))
    if boards is None:
        with pytest.raises(edgematch.InputError):
            edgematch.find_best(puzzle_from(problem), goal)
        return
    best = edgematch.find_best(puzzle_from(problem), goal, None)
    assert (best.complete, size - best.placed + (goal == "edges") * (best.seams - best.matched)) == (
        True,
        faults,
    )
    assert placement_of(best.grid) in boards


@settings(max_examples=100)
@given(ANY_BOARD)
def test_the_difficulty_counts_every_layout(problem):
    judge = Judge(problem)
    full, level, layouts = len(placements(judge)), [()], 0
    for cell in range(len(judge.across)):
        longer = ((*each, laid) for each in level for laid in judge.choices(cell, [one[0] for one in each]))
        level = [each for each in longer if not judge.misfits(each)]
        layouts += len(level)
    assert edgematch.analyse(puzzle_from(problem)).difficulty == (layouts / full if full else None)


def disguised(problem, rng):
    """With other labels, the pieces shuffled, turned and flipped, and the board as cells in another order."""
    judge, puzzle = Judge(problem), puzzle_from(problem)
    sides, cells = judge.sides, rng.sample(range(len(judge.across)), len(judge.across))
    shift = [rng.randrange(sides if puzzle.rotate else 1) for _ in cells]
    names = [
        [edge and str(min(tuple(edge), (cell, side))) for side, edge in enumerate(own)]
        for cell, own in enumerate(judge.across)
    ]
    new = dict(zip("abcdefx?", rng.sample(range(8), 8), strict=True))
    pins, pieces = {pin["piece"]: (cell, pin) for cell, pin in judge.fixed.items()}, []
    for piece in rng.sample(puzzle.pieces, len(puzzle.pieces)):
        faces = [[new[label] for label in face] for (id_, _), face in judge.faces.items() if id_ == piece.id]
        if piece.id not in pins:
            faces = [
                turn(face, rng.randrange(sides) * puzzle.rotate) for face in rng.sample(faces, len(faces))
            ]
        pieces.append((piece.id, faces))
    other = {
        "board": {"cells": [turn(names[cell], shift[cell]) for cell in cells]},
        "pieces": [{"id": id_, "edges": faces[0]} for id_, faces in pieces],
        "backs": puzzle.backs and [faces[1] for _, faces in pieces],
        "pairs": [[new[label] for label in pair[::-1]] for pair in puzzle.pairs],
        "fixed": [
            {
                "piece": id_,
                "row": 1,
                "col": cells.index(cell) + 1,
                "turns": None if pin["turns"] is None else (pin["turns"] + shift[cell]) % sides,
            }
            for id_, (cell, pin) in pins.items()
        ],
        "border": new.get(puzzle.border),
        "wild": new.get(puzzle.wild),
        "rotate": puzzle.rotate,
        "spare": puzzle.spare,
    }
    loop = pack(puzzle_from(other))[0].geometry.rim_loop if puzzle.frame else ()
    return other | {
        "frame": [new[judge.frame[cells[at], (side - shift[cells[at]]) % sides]] for at, side in loop]
    }


@settings(max_examples=200)
@given(ANY_BOARD, st.integers().map(random.Random))
def test_a_disguise_keeps_the_fingerprint_and_the_counts(problem, rng):
    puzzles = puzzle_from(problem), puzzle_from(disguised(problem, rng))
    one, other = (edgematch.analyse(each, 0.001) for each in puzzles)
    assume(one.fingerprint and other.fingerprint)
    assert one.fingerprint == other.fingerprint
    counts = [edgematch.solve(each, max_solutions=3000) for each in puzzles]
    assert len({(each.distinct_count, each.complete and each.solution_count) for each in counts}) == 1


def test_the_board_the_frame_and_the_backs_are_part_of_the_fingerprint():
    pieces = [list("abcd"), list("badc"), list("aabb"), list("cdab")]
    rules = [{"board": f"{kind}:{size}"} for kind in ("rectangle", "cylinder") for size in ("2x2", "1x4")]
    rules += [{"board": "torus:2x2"}, {"flip": True}, {"backs": pieces}, {"backs": pieces[::-1]}]
    rules += [{"frame": list(frame)} for frame in ("abcdabcd", "abcdabdc", "aaaaaaaa")]
    rules += [{"board": "rectangle:1x3", "spare": True}]
    prints = {edgematch.analyse(edgematch.Puzzle(pieces, **each)).fingerprint for each in rules}
    assert len(prints) == len(rules)


@settings(max_examples=60)
@given(ANY_BOARD, st.integers().map(random.Random))
def test_a_mistyped_edge_is_among_the_fixes(problem, rng):
    assume(edgematch.solve(puzzle_from(problem), max_solutions=1).distinct_count)
    at, side = rng.randrange(len(problem["pieces"])), rng.randrange(len(problem["pieces"][0]))
    right, problem["pieces"][at][side] = problem["pieces"][at][side], "typo"
    fixes = edgematch.find_fixes(puzzle_from(problem))
    assume(fixes.outcome == "unsolvable" and right != "?")
    named = ("top", "right", "bottom", "left")[side] if len(problem["pieces"][0]) == 4 else side
    assert edgematch.Fix(str(at + 1), named, "typo", right) in fixes.items


@settings(max_examples=150)
@given(ANY_BOARD, st.integers().map(random.Random))
def test_check_accepts_just_what_the_judge_does(problem, rng):
    puzzle, judge = puzzle_from(problem), Judge(problem)
    result = edgematch.solve(puzzle, max_solutions=5)
    assume(result.distinct_count)
    solution = next(result.solutions())
    assert edgematch.check([edgematch.Problem("1", puzzle)], edgematch.to_judge(solution)).accepted
    grid = [list(row) for row in solution.grid]
    row = rng.choice(grid)
    row[-1] = row[-1]._replace(turns=(row[-1].turns + 1) % judge.sides)
    turned = placement_of(grid)
    shown = [[(laid[0], judge.edges(laid)) for laid in each] for each in (turned, *placements(judge))]
    text = edgematch.to_judge(edgematch.Solution(puzzle, grid))
    assert edgematch.check([edgematch.Problem("1", puzzle)], text).accepted == (shown[0] in shown[1:])


@pytest.mark.parametrize(
    ("sides", "board", "backs"),
    [(6, "hexagon:7", False), (6, "hexagon:5", True), (3, "triangle:16", False), (4, "cube:6", False)],
)
def test_the_largest_puzzles_are_solved(sides, board, backs):
    needs_kernel()
    size = {"hexagon:7": 127, "hexagon:5": 61, "triangle:16": 256, "cube:6": 216}[board]
    geometry, labels = pack(edgematch.Puzzle([[0] * sides] * size, board=board))[0].geometry, count()
    pieces = [[next(labels) for _ in range(sides)] for _ in range(size)]
    for cell, side, other, facing in geometry.seams:
        pieces[other][facing] = pieces[cell][side]
    random.Random(1).shuffle(pieces)
    result = edgematch.solve(edgematch.Puzzle(pieces, board=board, flip=backs))
    assert (result.complete, result.solution_count) == (True, 1 + backs)


def test_pieces_that_share_a_plain_back_are_counted_without_trying_each_for_it():
    fronts = [[f"{at}/{side}" for side in range(4)] for at in range(16)]
    result = edgematch.solve(edgematch.Puzzle(fronts, backs=[["plain"] * 4] * 16), time_limit=10)
    assert (result.complete, result.distinct_count) == (True, 1)
    assert result.solution_count == 20_922_789_888_000 * 4**16 // 4
