"""Puzzles for tests and benchmarks, and a check of solutions that shares no code with the solver."""

import json
import random
from pathlib import Path

from edgematch import Puzzle

ROOT = Path(__file__).parents[2]
CASES = ROOT / "tests/cases"
SAMPLE_IN = (CASES / "judge-sample.in").read_bytes()
SAMPLE_OUT = (CASES / "judge-sample.out").read_bytes()
JUDGE_LABELS = ("BL", "BR", "CL", "CR", "KL", "KR", "PL", "PR")


def cases(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def named(name):
    every = (
        case["problem"]
        for file in ("real-puzzles", "corner-cases", "hard-puzzles", "long-searches")
        for case in cases(file)
    )
    return next(problem for problem in every if problem["name"] == name)


def puzzle_of(problem):
    return Puzzle(**{key: value for key, value in problem.items() if key != "name"})


def planted(rng, rows, cols, pictures, *, border=None, rotate=True):
    """Pieces cut from a solved board, shuffled and turned. Label n fits n ^ 1."""
    pieces = []
    for cell in range(rows * cols):
        top, right, bottom, left = (rng.randrange(2 * pictures) for _ in range(4))
        top = pieces[cell - cols][2] ^ 1 if cell >= cols else top
        left = pieces[cell - 1][1] ^ 1 if cell % cols else left
        pieces.append([top, right, bottom, left])
    for cell, piece in enumerate(pieces) if border is not None else ():
        row, col = divmod(cell, cols)
        outer = (row == 0, col == cols - 1, row == rows - 1, col == 0)
        piece[:] = [border if is_outer else label for label, is_outer in zip(piece, outer, strict=True)]
    rng.shuffle(pieces)
    return [turn(piece, rng.randrange(4) * rotate) for piece in pieces]


def judge_problems(count, seed):
    """The text of each of `count` problems: half cut from a solved board, half random."""
    rng = random.Random(seed)
    problems = []
    for number in range(1, count + 1):
        pieces = planted(rng, 3, 3, 4) if number % 2 else [rng.choices(range(8), k=4) for _ in range(9)]
        lines = (
            f"{at} {' '.join(JUDGE_LABELS[label] for label in piece)}\n" for at, piece in enumerate(pieces, 1)
        )
        problems.append(f"{number}\n{''.join(lines)}")
    return problems


def judge_input(count, seed):
    return "".join(judge_problems(count, seed)) + "0\n"


def endless(seed=0):
    """A problem whose search neither ends nor finds a solution in any time that a test would wait."""
    rng = random.Random(seed)
    pieces = [rng.choices(range(6), k=4) for _ in range(63)] + [["w", "x", "y", "z"]]
    return {"name": f"endless {seed}", "pairs": [], "pieces": pieces}


def teeming(side=16):
    """A problem with solutions as fast as they can be written down: any piece fits in any cell."""
    pieces = [["?", "?", "?", number] for number in range(side * side)]
    return {"name": "teeming", "pairs": [], "wild": "?", "pieces": pieces}


def with_first_id(problem, piece_id):
    first, *others = problem["pieces"]
    return problem | {"pieces": [{"id": piece_id, "edges": first}, *others]}


def turn(edges, turns):
    return [edges[(side - turns) % 4] for side in range(4)]


def fits(problem, one, other):
    pairs = problem["pairs"]
    if problem.get("wild") in (one, other):
        return True
    if any(one in pair for pair in pairs):
        return [one, other] in pairs or [other, one] in pairs
    return one == other


def assert_solves(problem, grid):
    """Takes a JSON problem with bare pieces, and a JSON solution's grid."""
    rows, cols, border = problem["rows"], problem["cols"], problem.get("border")

    def may_face_out(label):
        return border in (None, label) or label == problem.get("wild")

    assert [len(row) for row in grid] == [cols] * rows
    assert sorted(int(cell["piece"]) for row in grid for cell in row) == list(range(1, rows * cols + 1))
    for r, row in enumerate(grid):
        for c, cell in enumerate(row):
            top, right, bottom, left = cell["edges"]
            assert list(cell["edges"]) == turn(problem["pieces"][int(cell["piece"]) - 1], cell["turns"])
            assert problem.get("rotate", True) or cell["turns"] == 0
            assert fits(problem, top, grid[r - 1][c]["edges"][2]) if r else may_face_out(top)
            assert fits(problem, left, row[c - 1]["edges"][1]) if c else may_face_out(left)
            assert r < rows - 1 or may_face_out(bottom)
            assert c < cols - 1 or may_face_out(right)
    for pin in problem.get("fixed", ()):
        cell = grid[pin["row"] - 1][pin["col"] - 1]
        assert cell["piece"] == pin["piece"]
        assert pin.get("turns") in (None, cell["turns"])
    if rows == cols and rows % 2 and not problem.get("fixed"):
        assert grid[rows // 2][cols // 2]["turns"] == 0


def least_turn(problem, grid, key):
    """One value for all turns of a whole board, made of `key(cell)` for each cell."""
    views = []
    for _ in range(4 if problem.get("rotate", True) and not problem.get("fixed") else 1):
        if len(grid) == problem["rows"]:
            views.append(tuple(key(cell) for row in grid for cell in row))
        grid = [
            [cell | {"turns": (cell["turns"] + 1) % 4, "edges": turn(cell["edges"], 1)} for cell in row]
            for row in zip(*grid[::-1], strict=True)
        ]
    return min(views)


def identity(problem, grid):
    return least_turn(problem, grid, lambda cell: (cell["piece"], cell["turns"]))


def appearance(problem, grid):
    return least_turn(problem, grid, lambda cell: tuple(cell["edges"]))


def grid_of(solution):
    return [[placement._asdict() for placement in row] for row in solution.grid]


def lines(pieces, separator=" ", order=range(4)):
    return "".join(separator.join(str(piece[side]) for side in order) + "\n" for piece in pieces)
