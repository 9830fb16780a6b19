"""Users keep orders of solutions and fingerprints. The case file was written by release 824c746."""

import json
import random
from hashlib import sha256
from itertools import islice, product

import pytest

import edgematch
from tests.harness.puzzles import CASES, grid_of, planted

BOARDS = [(1, 1, 1), (1, 5, 1), (2, 2, 1), (3, 2, 2), (3, 3, 2), (3, 3, 4), (3, 4, 4), (5, 3, 6), (4, 4, 6)]
RULES = ["plain", "border", "rigid", "fixed", "turned", "wild"]


def digest(value):
    return sha256(json.dumps(value).encode()).hexdigest()[:16]


def puzzle_of(rows, cols, pictures, rule):
    border = 99 if rule == "border" else None
    pieces = planted(random.Random(rows + cols), rows, cols, pictures, border=border, rotate=rule != "rigid")
    rules = {"rows": rows, "pairs": [(2 * at, 2 * at + 1) for at in range(pictures)], "border": border}
    if rule in ("fixed", "turned"):
        cell = next(edgematch.solve(edgematch.Puzzle(pieces, **rules)).solutions()).grid[0][-1]
        rules["fixed"] = [edgematch.Fixed(cell.piece, 1, cols, cell.turns if rule == "turned" else None)]
    if rule == "wild":
        pieces[0], rules["wild"] = "????", "?"
    return edgematch.Puzzle(list(map(list, pieces)), rotate=rule != "rigid", **rules)


def answers(rows, cols, pictures, rule):
    puzzle = puzzle_of(rows, cols, pictures, rule)
    result = edgematch.solve(puzzle, max_solutions=50)
    analysis = edgematch.analyse(puzzle, time_limit=None)
    return {
        "solution_count": result.solution_count,
        "solutions": digest([grid_of(each) for each in islice(result.solutions(), 300)]),
        "fingerprint": analysis.fingerprint,
        "difficulty": analysis.difficulty,
    }


@pytest.mark.parametrize(("board", "rule"), list(product(BOARDS, RULES)), ids=str)
def test_a_rectangle_gives_what_the_release_gave(board, rule):
    released = json.loads((CASES / "answers.released.json").read_text())
    assert answers(*board, rule) == released[f"{board} {rule}"]
