import json
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import edgematch
from edgematch import Fix, Fixed, Fixes, Piece, Puzzle, find_fixes, solve
from edgematch._tools.fixes import fixes_json
from tests.harness.puzzles import CASES
from tests.harness.servers import needs_kernel

SAMPLE = [problem.puzzle for problem in edgematch.read((CASES / "judge-sample.in").read_bytes())]
SIDES = ("top", "right", "bottom", "left")


def with_edge(puzzle, position, side, label):
    pieces = [list(piece.edges) for piece in puzzle.pieces]
    pieces[position][side] = label
    return replace(puzzle, pieces=pieces)


def by_brute_force(puzzle, labels):
    return {
        Fix(piece.id, SIDES[side], old, new)
        for position, piece in enumerate(puzzle.pieces)
        for side, old in enumerate(piece.edges)
        for new in labels
        if solve(with_edge(puzzle, position, side, new), max_solutions=1).outcome == "solved"
    }


def test_sample_problem_2_has_31_fixes():
    fixes = find_fixes(SAMPLE[1])
    assert (len(fixes.items), fixes.complete, fixes.outcome) == (31, True, "unsolvable")
    assert set(fixes.items) == by_brute_force(SAMPLE[1], [p + half for p in "BCKP" for half in "LR"])


def test_the_wrong_half_of_the_right_picture_comes_first():
    same_picture = [fix.old[0] == fix.new[0] for fix in find_fixes(SAMPLE[1]).items]
    assert same_picture[0]
    assert same_picture == sorted(same_picture, reverse=True)


def test_a_label_that_shows_only_once_is_suspected_before_others():
    puzzle = Puzzle([list("aaaa"), list("qaba")], rows=2, rotate=False)
    assert find_fixes(puzzle).items[0] == Fix("2", "top", "q", "a")


@st.composite
def small_puzzles(draw):
    rows, cols = draw(st.sampled_from([(1, 1), (1, 2), (1, 3), (2, 2)]))
    border = draw(st.sampled_from([None, "0", "A"]))
    labels = st.sampled_from([*"aAbB0x", *[border or "a"] * 6])
    pieces = [draw(st.lists(labels, min_size=4, max_size=4)) for _ in range(rows * cols)]
    return Puzzle(
        pieces, rows=rows, pairs=[("a", "A"), ("b", "B")], rotate=draw(st.booleans()), border=border
    )


@settings(derandomize=True, max_examples=200, deadline=None)
@given(small_puzzles())
def test_fixes_are_those_that_trying_every_label_finds(puzzle):
    fixes = find_fixes(puzzle)
    assert fixes.complete
    assert fixes.outcome == solve(puzzle).outcome
    expected = set() if fixes.outcome == "solved" else by_brute_force(puzzle, "aAbB0xz")
    assert set(fixes.items) == expected
    assert len(fixes.items) == len(expected)


@st.composite
def with_fixed_and_wild(draw):
    puzzle = draw(small_puzzles())
    cells = draw(st.permutations([divmod(cell, puzzle.cols) for cell in range(len(puzzle.pieces))]))
    turns = st.sampled_from([None, 0, 1, 2, 3] if puzzle.rotate else [None, 0])
    fixed = [
        Fixed(piece.id, row + 1, col + 1, draw(turns))
        for piece, (row, col) in zip(puzzle.pieces[: draw(st.integers(0, 2))], cells, strict=False)
    ]
    return replace(puzzle, fixed=fixed, wild=draw(st.sampled_from([None, "x"])))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(with_fixed_and_wild())
def test_fixes_keep_fixed_pieces_and_never_offer_the_wild_label(puzzle):
    fixes = find_fixes(puzzle)
    assert (fixes.outcome, fixes.complete) == (solve(puzzle).outcome, True)
    labels = set("aAbB0xz") - {puzzle.wild}
    assert set(fixes.items) == (set() if fixes.outcome == "solved" else by_brute_force(puzzle, labels))


def test_a_typo_in_a_large_bordered_puzzle_is_found():
    needs_kernel()
    line = (CASES / "hard-puzzles.jsonl").read_text().splitlines()[0]
    puzzle = edgematch.read(json.dumps(json.loads(line)["problem"]))[0].puzzle
    old = puzzle.pieces[20].edges[1]
    fixes = find_fixes(with_edge(puzzle, 20, 1, "typo"))
    assert (fixes.items[0], fixes.complete) == (Fix("21", "right", "typo", old), True)


def test_a_solvable_puzzle_has_nothing_to_fix():
    assert find_fixes(SAMPLE[0]) == Fixes((), complete=True, outcome="solved")


def test_a_puzzle_with_many_typos_has_no_fix():
    assert find_fixes(Puzzle([["BL"] * 4] * 9, pairs=[("BL", "BR")])) == Fixes((), complete=True)


def test_a_list_that_time_cut_short_is_not_complete():
    assert find_fixes(SAMPLE[1], time_limit=1e-12) == Fixes((), complete=False, outcome="unknown")
    # A million changes, of a puzzle that counting its labels shows to be unsolvable.
    huge = Puzzle([[f"{piece}/{side}" for side in SIDES] for piece in range(256)])
    assert find_fixes(huge, time_limit=0.2) == Fixes((), complete=False, outcome="unsolvable")


def test_json_says_from_and_to():
    assert fixes_json(Fixes((Fix("4", "left", "BL", "BR"),), complete=False, sides=("TLRB",))) == {
        "items": [{"piece": "4", "side": "left", "from": "BL", "to": "BR"}],
        "complete": False,
        "sides": ["TLRB"],
    }


def test_a_problem_in_place_of_its_puzzle_is_a_type_error():
    with pytest.raises(TypeError, match=r"problem\.puzzle"):
        find_fixes(edgematch.Problem("1", SAMPLE[0]))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(small_puzzles() | with_fixed_and_wild())
def test_the_orders_named_are_one_of_each_kind_that_has_a_solution(puzzle):
    def count(sides):
        pieces = [
            Piece(id, tuple(edges[sides.index(side)] for side in "TRBL")) for id, edges in puzzle.pieces
        ]
        return solve(replace(puzzle, pieces=pieces)).solution_count

    named = find_fixes(puzzle).sides
    counts = set() if count("TRBL") else {count("".join(order)) for order in permutations("TRBL")} - {0}
    assert set(map(count, named)) == counts
    assert puzzle.fixed or len(named) <= (2 if puzzle.rotate or puzzle.rows == puzzle.cols else 5)
