"""Boards that take a long search, through `edgematch.solve` alone.

A figure is the geometric mean over the seeds, because one seed can take a hundred times as long as the next.
"""

import json
import random
from collections.abc import Callable, Iterable, Sequence
from statistics import geometric_mean, median

from benchmarks.baselines import Bench
from benchmarks.boards import Boards
from benchmarks.installs import CHECKOUT, Install, Searches
from benchmarks.report import agree, duration, row
from tests.harness.puzzles import assert_solves, named

_Average = Callable[[Iterable[float]], float]

_ALL = {"max_solutions": None}
# Such a search goes on to a second solution or to its end, since it must say whether it is complete.
_FIRST = {"max_solutions": 1}

# The boards, and how many of them a seed makes.
_ALL_SOLUTIONS = (
    (Boards("framed", 7, 6, 6), 1),
    (Boards("framed", 7, 7, 7), 1),
    (Boards("framed", 8, 8, 10), 1),
    (Boards("halves", 6, 6, 6), 1),
    (Boards("Tetravex", 8, 8, 9), 1),
    (Boards("halves", 3, 3, 4), 5000),
    (Boards("halves", 4, 4, 4), 200),
)
_FIRST_SOLUTIONS = (
    (Boards("Tetravex", 8, 8, 5), 1),
    (Boards("framed", 10, 10, 30), 1),
    (Boards("halves", 10, 10, 30), 5),
    (Boards("Tetravex", 16, 16, 40), 5),
    (Boards("halves", 3, 3, 4), 5000),
    (Boards("halves", 4, 4, 4), 200),
)
_MANY_SOLUTIONS = Boards("framed", 8, 8, 6)
_FOR_THREADS = Boards("framed", 8, 8, 9)

# The published count takes mirror images, and swapping the two inner colours, as the same.
_MACMAHON_DISTINCT = 13_328 * 4


def all_solutions(bench: Bench) -> None:
    for boards, count in _ALL_SOLUTIONS:
        _compare(bench, "All solutions", boards, count, _ALL)


def first_solutions(bench: Bench) -> None:
    _compare(bench, "Median first solution", _MANY_SOLUTIONS, 1, _FIRST, median)
    for boards, count in _FIRST_SOLUTIONS:
        _compare(bench, "First solution", boards, count, _FIRST)


def published_puzzles(bench: Bench) -> None:
    for name in ("The Ant Trails Puzzle", "MacMahon squares"):
        runs = [_solve(bench, install, [named(name)], _FIRST) for install in bench.installs]
        _report(bench, f"{name}, first solution", [runs])
    runs = [_solve(bench, install, [named("MacMahon squares")], _ALL) for install in bench.installs]
    for run in runs:
        if not run.timed_out:
            agree("MacMahon squares", run.distinct_counts, [_MACMAHON_DISTINCT])
    _report(bench, f"MacMahon squares, all {_MACMAHON_DISTINCT:,} distinct solutions", [runs])


def two_threads(bench: Bench) -> None:
    """On the clock, since threads save no processor time."""
    rounds = [
        [_solve(bench, CHECKOUT, problems, _ALL | {"threads": threads}) for threads in (2, 1)]
        for problems in _problems(bench, _FOR_THREADS, 1)
    ]
    _agree_on_counts("two threads", rounds)
    two, one = zip(
        *([run._replace(seconds=run.clock_seconds) for run in each] for each in rounds), strict=True
    )
    row(
        f"All solutions on two threads, time on the clock: {_FOR_THREADS}",
        _time(two),
        _gain(two, one, "one thread"),
    )


def _compare(
    bench: Bench, task: str, boards: Boards, count: int, keywords: dict, average: _Average = geometric_mean
) -> None:
    rounds = [
        [_solve(bench, install, problems, keywords) for install in bench.installs]
        for problems in _problems(bench, boards, count)
    ]
    work = f"{task}: {boards}" + (f", {count:,} boards" if count > 1 else "")
    if bench.other and keywords == _ALL:
        _agree_on_counts(work, rounds)
    _report(bench, work, rounds, average)


def _report(
    bench: Bench, work: str, rounds: list[list[Searches]], average: _Average = geometric_mean
) -> None:
    ours, *others = zip(*rounds, strict=True)
    row(work, _time(ours, average), _gain(ours, *others, bench.other.name, average) if bench.other else "")


def _problems(bench: Bench, boards: Boards, count: int) -> Iterable[list[dict]]:
    for seed in bench.seeds:
        rng = random.Random(f"{boards}, seed {seed}")
        yield [boards.problem(rng) for _ in range(count)]


def _solve(bench: Bench, install: Install, problems: list[dict], keywords: dict) -> Searches:
    source = bench.file(json.dumps({"problems": problems}).encode())
    run = install.solve(source, time_limit=bench.time_limit, **keywords)
    if not run.timed_out:
        agree(f"{install.name}, on boards that have a solution", all(run.distinct_counts), True)
    if run.first_grid and install is CHECKOUT:
        assert_solves(problems[0], run.first_grid)
    return run


def _agree_on_counts(work: str, rounds: list[list[Searches]]) -> None:
    for one, other in rounds:
        if not one.timed_out and not other.timed_out:
            agree(work, one.solution_counts, other.solution_counts)
            agree(work, one.distinct_counts, other.distinct_counts)


def _time(runs: Sequence[Searches], average: _Average = geometric_mean) -> str:
    text = duration(average(run.seconds for run in runs))
    stopped = sum(run.timed_out for run in runs)
    return f"at least {text}, with {stopped} of {len(runs)} stopped" if stopped else text


def _gain(
    ours: Sequence[Searches], theirs: Sequence[Searches], name: str, average: _Average = geometric_mean
) -> str:
    """How many times as fast our runs were. One of ours that was stopped shows no gain."""
    if any(run.timed_out for run in ours):
        return f"{name}: {_time(theirs, average)}"
    gains = [other.seconds / own.seconds for own, other in zip(ours, theirs, strict=True)]
    spread = f"; {min(gains):.3g}–{max(gains):.3g}× by seed" if len(gains) > 1 else ""
    gain, bound = average(gains), "over " if any(run.timed_out for run in theirs) else ""
    return f"{bound}{gain:.3g}× as fast as {name} ({_time(theirs, average)}){spread}"
