"""The workload, and the programs that every figure is a ratio to."""

import re
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import median

import edgematch
from benchmarks.report import agree, duration, row
from tests.harness.puzzles import judge_problems
from tests.harness.service import EDGEMATCH

HERE = Path(__file__).parent
PROBLEMS = 100_000
REPEATS = 5
SAMPLE = 200


@dataclass
class Bench:
    folder: Path
    problems: list[str]
    bitboard: float
    textbook: float
    solution_count: int
    seconds_per_problem: dict[str, float] = field(default_factory=dict)

    def text(self, count: int = PROBLEMS) -> bytes:
        return "".join(self.problems[:count]).encode()

    @cached_property
    def _answers(self) -> list[bytes]:
        output = subprocess.run(
            [*EDGEMATCH, "solve"], input=self.text(), capture_output=True, check=True
        ).stdout
        report = edgematch.check(self.text(), output)
        agree("edgematch solve", (report.accepted, len(report.problems)), (True, PROBLEMS))
        return re.split(rb"(?m)^(?=[0-9]+:$)", output)[1:]

    def answers(self, count: int = PROBLEMS) -> bytes:
        """Judge text that the special judge has accepted."""
        return b"".join(self._answers[:count])


def compile_c(name: str, folder: Path) -> Path:
    subprocess.run(["cc", "-O2", HERE / f"{name}.c", "-o", folder / name], check=True)
    return folder / name


def figures(command: list[str | Path], text: str) -> list[float]:
    output = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout
    return [float(word) for word in output.split()]


def measure_baselines(folder: Path) -> Bench:
    problems = judge_problems(PROBLEMS, seed=2002)
    program, sample = compile_c("bitboard", folder), "".join(problems[:SAMPLE])
    runs = [figures([program], "".join(problems)) for _ in range(REPEATS)]
    slow_runs = [figures([sys.executable, HERE / "textbook.py"], sample) for _ in range(REPEATS)]
    agree("textbook.py", slow_runs[0][1], figures([program], sample)[1])
    bitboard, textbook = (median(run[2] for run in each) / 1e6 for each in (runs, slow_runs))
    bench = Bench(folder, problems, bitboard, textbook, int(runs[0][1]))
    for name, seconds in (("bitboard.c", bench.bitboard), ("textbook.py", bench.textbook)):
        bench.seconds_per_problem[f"{name} (only counts)"] = seconds
        row(f"Baseline: `{name}`, a problem", duration(seconds))
    return bench
