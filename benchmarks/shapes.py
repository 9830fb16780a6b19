"""Boards that are no rectangles, through `edgematch.solve` on one core."""

import json
from statistics import median

import edgematch
from benchmarks.baselines import Bench
from benchmarks.report import agree, duration, row, spent
from tests.harness.puzzles import cases


def classics(_bench: Bench) -> None:
    for case in cases("boards/classics"):
        (problem,) = edgematch.read(json.dumps(case["problem"]))
        seconds, result = spent(edgematch.solve, problem.puzzle, max_solutions=None)
        agree(problem.name, [result.solution_count, result.distinct_count], list(case["expect"].values()))
        row(f"`{problem.name}`, all {result.distinct_count:,} distinct solutions", duration(seconds))


def small_boards(_bench: Bench) -> None:
    for name, count, sides in (("Seven hexagons", 7, 6), ("Nine triangles", 9, 3)):
        problems = [case["problem"] for case in cases("boards/real")]
        chosen = [
            each for each in problems if (len(each["pieces"]), len(each["pieces"][0])) == (count, sides)
        ]
        puzzles = [problem.puzzle for problem in edgematch.read(json.dumps(chosen))]
        seconds = max(median(spent(edgematch.solve, puzzle)[0] for _ in range(21)) for puzzle in puzzles)
        row(f"{name}, all solutions, the slowest of {len(puzzles)}", duration(seconds))
