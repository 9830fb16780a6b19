"""Commands that run for long: they count, stream, and keep what they have found."""

import json
import random
import signal
import subprocess

import psutil
import pytest

from tests.harness.puzzles import cases, endless
from tests.harness.servers import eventually, needs_kernel
from tests.harness.service import EDGEMATCH, heed_ctrl_c

TEEMING = cases("counts")[0]
NO_LIMITS = "--time-limit=inf", "--max-solutions=inf"


@pytest.fixture
def started(tmp_path):
    processes = []

    def start(problem, *arguments):
        (tmp_path / "in.json").write_text(json.dumps(problem))
        command = [*EDGEMATCH, *arguments, tmp_path / "in.json"]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=heed_ctrl_c))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def interrupted(process, number):
    eventually(lambda: psutil.Process(process.pid).cpu_times().user > 1.5)
    process.send_signal(number)
    (result,) = json.loads(process.communicate(timeout=60)[0])["results"]
    assert (process.returncode, result["stopped_by"], result["complete"]) == (
        128 + number,
        "interrupted",
        False,
    )
    return result


def test_a_count_is_in_every_format(edgematch):
    needs_kernel()
    flags, distinct = ("solve", "--count", "--max-solutions=2"), TEEMING["expect"]["distinct_count"]
    text, table = (
        edgematch(*flags, "--format", each, input=json.dumps(TEEMING["problem"])) for each in ("judge", "csv")
    )
    assert (text.status, f"{distinct:,} distinct" in text.err) == (0, True)
    assert table.out.splitlines()[1].endswith(f",{distinct},2")


@pytest.mark.parametrize("format", ["judge", "json"])
def test_all_solutions_are_written_as_they_are_found(started, format):
    """This board has more of them than could ever be held."""
    process = started(TEEMING["problem"], "solve", "--all", "--distinct", "--format", format, *NO_LIMITS)
    assert len(process.stdout.read(200_000)) == 200_000


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_search_prints_what_it_has_found(started, number):
    result = interrupted(started(TEEMING["problem"], "solve", "--format=json", *NO_LIMITS), number)
    assert result["distinct_count"] > len(result["solutions"]) == 10


def test_an_interrupted_best_prints_its_board(started):
    result = interrupted(
        started(endless(), "best", "--format=json", "--time-limit=inf", "--threads=2"), signal.SIGINT
    )
    assert result["placed"] > 40


def test_a_seed_settles_which_of_the_best_boards_is_found(edgematch):
    needs_kernel()
    rng = random.Random(1)
    problem = json.dumps({"pairs": [], "pieces": [rng.choices(range(9), k=4) for _ in range(9)]})
    first, again, *others = (edgematch("best", "--seed", seed, input=problem).out for seed in (1, 1, 2, 3))
    assert first == again
    assert {first} != set(others)
