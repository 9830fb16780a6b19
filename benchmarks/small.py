"""Many 3×3 problems, through the library and `edgematch solve`.

The sides of a ratio take turns, so that a busy minute on the machine slows them alike.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import edgematch
from benchmarks.baselines import Bench
from benchmarks.installs import CHECKOUT, Install
from benchmarks.report import agree, duration, row

_CONTEST_PROBLEMS = 1000


def library_and_command(bench: Bench) -> None:
    source, (_, solution_count) = bench.file(bench.text()), bench.bitboard()

    def library(install: Install) -> float:
        searches = install.solve(source)
        agree(f"edgematch.solve in {install.name}", sum(searches.solution_counts), solution_count)
        return searches.seconds

    _against_bitboard(bench, "edgematch.solve", "all solutions", library)
    command = partial(_command_seconds, bench, source)
    _against_bitboard(bench, "edgematch solve", f"{bench.count:,} problems, whole process", command)
    _contest_limits(bench)


def _against_bitboard(bench: Bench, name: str, work: str, run: Callable[[Install], float]) -> None:
    rounds = [
        (bench.bitboard()[0], *(run(install) / bench.count for install in bench.installs))
        for _ in range(bench.repeats)
    ]
    bitboard, *of_installs = zip(*rounds, strict=True)
    bench.seconds_per_problem |= {"bitboard.c (only counts)": median(bitboard), name: median(of_installs[0])}
    for install, seconds in zip(bench.installs, of_installs, strict=True):
        ratios = [ours / theirs for ours, theirs in zip(seconds, bitboard, strict=True)]
        spread = f"{min(ratios):.2f}–{max(ratios):.2f}× in {len(ratios)} runs"
        measured = (
            duration(median(seconds)),
            f"{median(ratios):.2f}× `bitboard.c` ({duration(median(bitboard))}); {spread}",
        )
        row(
            f"`{name}`, {work}, a problem" if install is CHECKOUT else f"The same in {install.name}",
            *measured,
        )


def _contest_limits(bench: Bench) -> None:
    count = min(_CONTEST_PROBLEMS, bench.count)
    source = bench.file(bench.text(count))
    seconds = median(_command_seconds(bench, source, CHECKOUT, count) for _ in range(bench.repeats))
    megabytes = CHECKOUT.solve_command_megabytes(source)
    row(f"`edgematch solve`, {count:,} problems, whole process", f"{duration(seconds)}, {megabytes:.0f} MB")


def other_formats(bench: Bench) -> None:
    """The same problems as JSON and as CSV, in neither of which anything says how the labels pair."""
    problems = edgematch.read(bench.text())
    as_json = [
        {"name": problem.name, "pieces": [piece.edges for piece in problem.puzzle.pieces]}
        for problem in problems
    ]
    as_csv = [",".join((each["name"], *edges)) + "\n" for each in as_json for edges in each["pieces"]]
    for format, text in (
        ("JSON", json.dumps({"problems": as_json})),
        ("CSV", "puzzle,top,right,bottom,left\n" + "".join(as_csv)),
    ):
        source = bench.file(text.encode())
        rounds = [
            [_command_seconds(bench, source, each) for each in bench.installs] for _ in range(bench.repeats)
        ]
        ours, *theirs = map(median, zip(*rounds, strict=True))
        work = f"`edgematch solve`, {bench.count:,} problems as {format}, whole process"
        if bench.other:
            gain = median(other / own for own, other in rounds)
            ratio = f"{gain:.2f}× as fast as {bench.other.name} ({duration(*theirs)})"
            row(work, duration(ours), ratio)
        else:
            row(work, duration(ours))


def _command_seconds(bench: Bench, source: Path, install: Install, count: int | None = None) -> float:
    seconds, output = install.solve_command(source)
    # Another commit may find another solution first.
    if output != bench.answers(count):
        agree(f"edgematch solve in {install.name}", edgematch.check(bench.text(count), output).accepted, True)
    return seconds
