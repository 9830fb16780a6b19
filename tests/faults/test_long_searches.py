"""Long searches under crashes, and what they may cost others."""

import json
import socket
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.harness.answers import kill_pool_in_a_slice
from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import SAMPLE_IN, endless, named, teeming, with_first_id
from tests.harness.servers import eventually

pytestmark = pytest.mark.faults

POISONED = (sys.executable, Path(__file__).with_name("poisoned.py"))


def progress_of(service, batch):
    return service.get(f"{batch}/jobs")["items"][0]["progress"] or {"seconds": 0, "distinct_count": 0}


def megabytes(pid, field):
    (line,) = (
        line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if line.startswith(field)
    )
    return int(line.split()[1]) / 1024


def test_a_search_outlives_more_crashes_than_a_job_has_attempts(start_either):
    service = start_either()
    batch, searched = service.submit(endless(), time_limit=3600), 0
    for _ in range(7):
        eventually(lambda before=searched: progress_of(service, batch)["seconds"] > before)
        searched = progress_of(service, batch)["seconds"]
        if service.workers:
            service.workers[0].kill()
            service.workers[0] = service.add_worker()
        else:
            service.kill()
            service.start()
        assert progress_of(service, batch)["seconds"] >= searched
    assert service.get(batch)["finished_at"] is None


def test_crashes_lose_no_solution_and_repeat_none(start_distributed):
    service = start_distributed()
    batch = service.submit(named("MacMahon squares"))
    kill_pool_in_a_slice(service)
    for found in (1, 10_000, 25_000):
        eventually(
            lambda found=found: (
                service.get(batch)["finished_at"] or progress_of(service, batch)["distinct_count"] >= found
            )
        )
        for child in service.workers[0].children():
            child.kill()
    (job,) = service.results(batch)
    assert (job["solution_count"], job["distinct_count"]) == (27_295_744, 53_312)
    assert "slice taken back" in service.api.log
    assert_store_is_whole(service)


def test_a_search_that_kills_its_workers_fails_alone(start_distributed):
    service = start_distributed(workers=0, lease_seconds=1)
    service.add_worker(program=POISONED)
    jobs = service.solve([with_first_id(endless(), "poison in a slice"), endless(1)], time_limit=3)
    assert [job["state"] for job in jobs] == ["failed", "done"]
    assert "worker died" in jobs[0]["error"]


def test_a_larger_board_overtakes_long_searches_that_fill_every_worker(start_either):
    service = start_either(time_limit=3600)
    slow = service.submit([endless(seed) for seed in range(20)])
    eventually(lambda: all(job["progress"] for job in service.pages(f"{slow}/jobs")))
    assert service.solve(named("Brendan Owen 6x6 benchmark"))[0]["distinct_count"] == 65
    assert service.get(slow)["counts"]["done"] == 0


def test_ten_million_solutions_fill_no_worker_and_cancelling_them_holds_up_nothing(start_distributed):
    service = start_distributed()
    batch = service.submit(teeming(), max_solutions=10_000_000, time_limit=3600)
    innocent = service.submit(endless(), time_limit=5)
    # These are 512 MB.
    eventually(lambda: progress_of(service, batch)["distinct_count"] > 1_000_000, seconds=180)
    assert service.client.post(f"{batch}/cancel").json()["state"] == "cancelled"
    assert len(service.solve(SAMPLE_IN)) == 3
    assert service.results(innocent)[0]["state"] == "done"
    assert max(megabytes(child.pid, "VmHWM") for child in service.workers[0].children()) < 400
    assert service.client.delete(batch).status_code == 204
    assert_store_is_whole(service)


@pytest.mark.parametrize(
    "path",
    [
        "{batch}/results?solutions=1000",
        "{batch}/results?format=judge",
        "/v1/puzzles/{puzzle}/solutions?limit=1000",
    ],
)
def test_stalled_downloads_hold_little_memory_and_are_ended(start_embedded, path):
    service = start_embedded()
    batch = service.submit([with_first_id(teeming(), f"{at:064}") for at in range(200)], max_solutions=1000)
    eventually(lambda: service.get(batch, wait=5)["finished_at"], seconds=180)
    job = service.get(f"{batch}/jobs")["items"][0]
    assert job["distinct_count"] == 1000
    path = path.format(batch=batch, puzzle=job["puzzle_id"])
    api, before = psutil.Process(service.api.pid), megabytes(service.api.pid, "VmRSS")
    with ExitStack() as stack:
        readers = [
            stack.enter_context(socket.create_connection(("127.0.0.1", service.port))) for _ in range(20)
        ]
        for reader in readers:
            reader.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert all(reader.recv(12) == b"HTTP/1.1 200" for reader in readers)
        ports, held = {reader.getsockname()[1] for reader in readers}, []

        def all_ended():
            held.append(megabytes(service.api.pid, "VmRSS") - before)
            return not ports & {each.raddr.port for each in api.net_connections() if each.raddr}

        eventually(all_ended, seconds=120)
        assert max(held) < 3 * len(readers)
        eventually(
            lambda: (
                sum(json.dumps(path.partition("?")[0]) in line for line in service.api.log.splitlines()) == 20
            )
        )
