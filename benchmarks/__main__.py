"""Runs the named sections, or all of them, and prints a Markdown table. A wrong answer ends the run."""

import argparse
import tempfile
from pathlib import Path
from pkgutil import resolve_name

from benchmarks.baselines import PROBLEMS, Bench
from benchmarks.installs import install_commit

# Imported when they run, so that only those that need OR-Tools or Matplotlib ask for them.
SECTIONS = {
    "small": "small:library_and_command",
    "formats": "small:other_formats",
    "rivals": "others:small_boards",
    "large": "others:large_boards",
    "hard-all": "hard:all_solutions",
    "hard-first": "hard:first_solutions",
    "hard-published": "hard:published_puzzles",
    "hard-threads": "hard:two_threads",
    "shapes-classics": "shapes:classics",
    "shapes-small": "shapes:small_boards",
    "counts-exact": "counts:exact",
    "counts-threads": "counts:two_threads",
    "counts-estimates": "counts:estimates",
    "best": "best:best_boards",
    "photos": "photos:photographs",
    "analysis": "analysis:small_boards",
    "throughput": "throughput:large_batches",
    "latency": "throughput:small_batch",
    "medium-bulk": "medium:in_bulk",
    "medium-behind": "medium:behind_hard_boards",
    "sharing": "long_jobs:sharing",
    "fairness": "long_jobs:fairness",
    "memory": "growth:many_pictures",
    "pressure": "growth:under_pressure",
    "million": "reads:million_puzzles",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add(
        "sections",
        nargs="*",
        metavar="SECTION",
        help=f"{', '.join(SECTIONS)}; a first word names all of its kind",
    )
    add("--against", metavar="COMMIT", help="install this commit beside the checkout, and compare with it")
    add("--chart", type=Path, help="draw the times for one 3×3 problem in this SVG file")
    add("--photos", type=Path, help="a folder of labelled photographs; without it, drawn ones")
    add("--problems", type=int, default=PROBLEMS, help="the size of a large batch (%(default)s)")
    add(
        "--repeats",
        type=int,
        default=5,
        help="how often to time the 3×3 problems, and a shared search (%(default)s)",
    )
    add("--seeds", default="1,2,3,4,5", help="the seeds of the hard boards (%(default)s)")
    add("--time-limit", type=float, default=300, help="seconds at which to stop a search (%(default)s)")
    arguments = parser.parse_args()

    asked, arguments.sections = arguments.sections or SECTIONS, []
    for word in asked:
        meant = [name for name in SECTIONS if word in (name, name.partition("-")[0])]
        arguments.sections += meant or parser.error(f"no such section: {word}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    other = install_commit(arguments.against) if arguments.against else None
    seeds = [int(seed) for seed in arguments.seeds.split(",")]

    print("| Work | Measured | Ratio |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            Path(folder),
            other,
            arguments.problems,
            arguments.repeats,
            seeds,
            arguments.time_limit,
            arguments.photos,
        )
        for name in arguments.sections:
            resolve_name(f"benchmarks.{SECTIONS[name]}")(bench)
    if arguments.chart:
        resolve_name("benchmarks.chart:draw")(bench.seconds_per_problem, arguments.chart)


main()
