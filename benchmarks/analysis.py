"""Many 3×3 problems through `edgematch.analyse`. The sides of the ratio take turns."""

import random
from statistics import median

import edgematch
from benchmarks.baselines import SAMPLE, Bench
from benchmarks.report import agree, duration, row, spent
from tests.core.analysis.reference import difficulty_by_trying, disguised, problem_of
from tests.harness.puzzles import puzzle_of


def small_boards(bench: Bench) -> None:
    puzzles = [problem.puzzle for problem in edgematch.read(bench.text())]
    ours, theirs = [], []
    for _ in range(bench.repeats):
        theirs.append(bench.bitboard()[0])
        seconds, analyses = spent(lambda: [edgematch.analyse(puzzle) for puzzle in puzzles])
        ours.append(seconds / bench.count)
    _check(puzzles, analyses)

    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    spread = f"{min(ratios):.1f}–{max(ratios):.1f}× in {len(ratios)} runs"
    row(
        "`edgematch.analyse`, a problem",
        duration(median(ours)),
        f"{median(ratios):.1f}× `bitboard.c` ({duration(median(theirs))}); {spread}",
    )


def _check(puzzles: list[edgematch.Puzzle], analyses: list[edgematch.Analysis]) -> None:
    solvable = [edgematch.solve(puzzle).outcome == "solved" for puzzle in puzzles]
    agree("which have a difficulty", [each.difficulty is not None for each in analyses], solvable)
    rng = random.Random(1)
    for problem, analysis in zip(map(problem_of, puzzles[: SAMPLE // 5]), analyses, strict=False):
        agree("the difficulty", analysis.difficulty, difficulty_by_trying(problem))
        agree("a disguise", edgematch.analyse(puzzle_of(disguised(problem, rng))), analysis)
