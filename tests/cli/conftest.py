import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]


class Ran(NamedTuple):
    status: int
    out: str
    err: str


class Command:
    """The real `edgematch` process, run from the project's root with no settings but those given."""

    def __init__(self):
        self.started = []

    def start(self, *arguments, env=None, **streams):
        clean = {name: value for name, value in os.environ.items() if not name.startswith("EDGEMATCH_")}
        process = subprocess.Popen(
            [sys.executable, "-m", "edgematch_service", *map(str, arguments)],
            cwd=ROOT,
            env=clean | {"no_proxy": "*"} | (env or {}),
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams,
        )
        self.started.append(process)
        return process

    def finish(self, process, input=None):
        out, err = process.communicate(input.encode() if isinstance(input, str) else input, timeout=120)
        ran = Ran(process.returncode, (out or b"").decode(), (err or b"").decode())
        assert "Traceback" not in ran.err
        assert "edgematch: unexpected" not in ran.err
        return ran

    def __call__(self, *arguments, input=None, **how):
        return self.finish(self.start(*arguments, **how), input)


@pytest.fixture
def edgematch():
    command = Command()
    yield command
    for process in command.started:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def sample_output():
    return (ROOT / "tests/cases/judge-sample.out").read_text()


@pytest.fixture(scope="session")
def endless_puzzle():
    """Unsolvable, but no search lives to prove it: two pieces fit nothing, and the rest nearly everything."""
    pieces = [[f"{number >> bit & 1}" for bit in range(4)] for number in range(62)]
    return {"name": "endless", "pairs": [], "pieces": [*pieces, list("abcd"), list("efgh")]}
