"""The copies of edgematch that are measured: the checkout, and a commit to compare it with."""

import json
import resource
import shutil
import subprocess
import sys
import tempfile
import venv
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks.report import agree
from tests.harness.puzzles import ROOT

_COMMITS = ROOT / ".venv/commits"
_PROBE = Path(__file__).with_name("probe.py")
# A child inherits its parent's peak memory as its own first peak, so a small process has to start it.
_PEAK_MEMORY = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


class Searches(NamedTuple):
    """What `probe.py` prints."""

    seconds: float
    clock_seconds: float
    timed_out: bool
    solution_counts: list[int]
    distinct_counts: list[int]
    first_grid: list | None


@dataclass(frozen=True)
class Install:
    name: str
    python: str

    @property
    def program(self) -> tuple[str, ...]:
        return self.python, "-m", "edgematch_service"

    def solve_command(self, source: Path) -> tuple[float, bytes]:
        """The processor time of the whole process, and what it printed."""
        with tempfile.TemporaryFile() as output:
            before = _children_seconds()
            done = subprocess.run([*self.program, "solve", source], stdout=output, stderr=subprocess.PIPE)
            seconds = _children_seconds() - before
            if done.returncode:
                raise SystemExit(f"edgematch solve failed in {self.name}: {done.stderr.decode()}")
            output.seek(0)
            return seconds, output.read()

    def solve_command_megabytes(self, source: Path) -> float:
        command = [sys.executable, "-c", _PEAK_MEMORY, *self.program, "solve", source]
        return int(subprocess.check_output(command)) / 1024

    def solve(self, source: Path, **keywords: object) -> Searches:
        """`edgematch.solve` on each problem of a file, in a fresh process."""
        command = [self.python, _PROBE, source, json.dumps(keywords)]
        return Searches(**json.loads(subprocess.check_output(command)))


CHECKOUT = Install("the checkout", sys.executable)


def install_commit(commit: str) -> Install:
    """Builds the commit in an environment of its own, with its own pins. Later runs find it there."""
    named = subprocess.run(
        ["git", "rev-parse", "--verify", "--quiet", "--short=7", f"{commit}^{{commit}}"],
        cwd=ROOT,
        stdout=subprocess.PIPE,
        text=True,
    )
    if named.returncode:
        raise SystemExit(f"no such commit: {commit}")
    name = named.stdout.strip()
    folder = _COMMITS / name
    install, ready = Install(name, str(folder / "bin/python")), folder / "ready"
    if not ready.exists():
        print(f"Installing {name} into {folder}. This can take a few minutes.", file=sys.stderr)
        venv.create(folder, clear=True, symlinks=True, with_pip=True)
        archive, source = folder / "source.zip", folder / "source"
        subprocess.run(["git", "archive", "--output", archive, name], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, source)
        pip = [install.python, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "."]
        subprocess.run(pip, cwd=source, check=True)
        # pip goes on without the kernel, and beating plain Python would prove nothing.
        version = subprocess.check_output([*install.program, "--version"], text=True)
        agree(f"the version of {name}", version.partition("(")[2], "compiled solver)\n")
        ready.touch()
    return install


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
