"""Counts that could never be listed, and how near their estimates come."""

import edgematch
from benchmarks.baselines import Bench
from benchmarks.report import agree, duration, row, spent, timed
from tests.harness.puzzles import cases, puzzle_of


def exact(_: Bench) -> None:
    for case in cases("counts") + cases("long-counts"):
        seconds, result = spent(edgematch.solve, puzzle_of(case["problem"]), count=True, time_limit=None)
        agree(case["problem"]["name"], {key: getattr(result, key) for key in case["expect"]}, case["expect"])
        row(f"Counting {case['problem']['name']}: {result.distinct_count:,} distinct", duration(seconds))


def two_threads(_: Bench) -> None:
    puzzle = puzzle_of(cases("long-counts")[1]["problem"])
    one, two = (timed(edgematch.solve, puzzle, count=True, threads=threads)[0] for threads in (1, 2))
    row("Counting MacMahon's squares without a border on two threads", duration(two), f"{one / two:.2f}× one")


def estimates(_: Bench) -> None:
    for case in cases("long-counts"):
        progress = edgematch.solve(puzzle_of(case["problem"]), count=True, time_limit=2).progress
        if found := progress and progress.estimate:
            truth = case["expect"]["distinct_count"]
            middle, low, high = (
                f"{each / truth - 1:+.1%}" for each in (found.distinct_count, found.low, found.high)
            )
            row(f"The estimate of {case['problem']['name']} after 2 s", f"{middle}, from {low} to {high}")
