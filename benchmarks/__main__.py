"""Runs the named sections, or all of them, and prints a Markdown table. A wrong answer ends the run."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import chart, growth, searching, throughput
from benchmarks.baselines import measure_baselines

SECTIONS = {
    "small": searching.small_boards,
    "large": searching.large_boards,
    "hard": searching.hard_puzzles,
    "throughput": throughput.large_batches,
    "latency": throughput.small_batch,
    "pressure": growth.under_pressure,
    "million": growth.million_puzzles,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--chart", type=Path, help="draw the times for one 3×3 problem in this SVG file")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")

    print("| Work | Measured | Ratio | Target |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        bench = measure_baselines(Path(folder))
        for name in arguments.sections or SECTIONS:
            SECTIONS[name](bench)
    if arguments.chart:
        chart.draw(bench.seconds_per_problem, arguments.chart)


main()
