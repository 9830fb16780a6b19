"""One run's settings, its 3×3 problems, and the programs that their figures are ratios to.

Each is made or measured when a section first asks for it, so that a section can run alone.
"""

import re
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import median

import edgematch
from benchmarks.installs import CHECKOUT, Install
from benchmarks.report import agree, duration, row
from tests.harness.puzzles import judge_problems

HERE = Path(__file__).parent
PROBLEMS = 100_000
SAMPLE = 200


@dataclass
class Bench:
    folder: Path
    other: Install | None
    """The commit to compare with."""
    count: int
    repeats: int
    seeds: list[int]
    time_limit: float
    photos: Path | None
    seconds_per_problem: dict[str, float] = field(default_factory=dict)
    """For the chart."""

    @property
    def installs(self) -> list[Install]:
        return [CHECKOUT, self.other] if self.other else [CHECKOUT]

    def file(self, content: bytes, name: str = "problems") -> Path:
        (self.folder / name).write_bytes(content)
        return self.folder / name

    @cached_property
    def problems(self) -> list[str]:
        return judge_problems(self.count, seed=2002)

    def text(self, count: int | None = None) -> bytes:
        return "".join(self.problems[:count]).encode()

    def answers(self, count: int | None = None) -> bytes:
        """Judge text that the special judge has accepted."""
        return b"".join(self._answers[:count])

    @cached_property
    def _answers(self) -> list[bytes]:
        _, output = CHECKOUT.solve_command(self.file(self.text(), "answered"))
        report = edgematch.check(self.text(), output)
        agree("edgematch solve", (report.accepted, len(report.problems)), (True, self.count))
        return re.split(rb"(?m)^(?=[0-9]+:$)", output)[1:]

    def bitboard(self, count: int | None = None) -> tuple[float, int]:
        """One run of `bitboard.c`: its seconds a problem, and the solutions that it counted."""
        _, solutions, microseconds = figures([self._bitboard_program], self.text(count))
        return microseconds / 1e6, int(solutions)

    @cached_property
    def _bitboard_program(self) -> Path:
        return compile_c("bitboard", self.folder)

    @cached_property
    def textbook(self) -> float:
        """Seconds a problem."""
        runs = [
            figures([sys.executable, HERE / "textbook.py"], self.text(SAMPLE)) for _ in range(self.repeats)
        ]
        agree("textbook.py", runs[0][1], self.bitboard(SAMPLE)[1])
        self.seconds_per_problem["textbook.py (only counts)"] = seconds = median(run[2] for run in runs) / 1e6
        row("Baseline: `textbook.py`, a problem", duration(seconds))
        return seconds


def compile_c(name: str, folder: Path) -> Path:
    subprocess.run(["cc", "-O2", HERE / f"{name}.c", "-o", folder / name], check=True)
    return folder / name


def figures(command: list[str | Path], input: bytes) -> list[float]:
    return [float(word) for word in subprocess.check_output(command, input=input).split()]
