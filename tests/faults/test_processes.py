"""Workers and API processes that die, freeze or are told to stop."""

import signal
import sys
from pathlib import Path

import psutil
import pytest

from tests.harness.answers import (
    assert_answers_are_the_solvers,
    busy_batch,
    freeze_in_a_slice,
    kill_pool_in_a_slice,
    submit_and_catch_midway,
)
from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import SAMPLE_IN, endless
from tests.harness.servers import eventually

pytestmark = pytest.mark.faults

PROBLEMS = busy_batch(seed=1)


def test_killed_pool_children_are_replaced(start_distributed):
    service = start_distributed()
    batch = submit_and_catch_midway(service, PROBLEMS)
    kill_pool_in_a_slice(service)
    assert_answers_are_the_solvers(service, batch, PROBLEMS)
    assert "edgematch_redeliveries_total 0.0" not in service.client.get("/metrics").text


def test_another_worker_takes_over_from_a_killed_one(start_distributed):
    service = start_distributed()
    batch = submit_and_catch_midway(service, PROBLEMS)
    service.workers[0].kill()
    service.add_worker()
    assert_answers_are_the_solvers(service, batch, PROBLEMS)


def test_slots_do_not_outlive_a_killed_parent(start_distributed):
    service = start_distributed(lease_seconds=600)
    batch = service.submit(endless())
    service.wait_until_searching(batch)
    children = service.workers[0].children()
    service.workers[0].popen.kill()
    eventually(lambda: service.get(batch)["counts"]["queued"])

    def gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(lambda: all(map(gone, children)))


def test_work_goes_on_after_the_server_is_killed(start_either):
    service = start_either()
    batch = submit_and_catch_midway(service, PROBLEMS)
    service.kill()
    service.start()
    assert_answers_are_the_solvers(service, batch, PROBLEMS)


def test_a_worker_that_wakes_after_its_lease_writes_nothing(start_distributed):
    service = start_distributed()
    batch = submit_and_catch_midway(service, PROBLEMS)
    sleeper = freeze_in_a_slice(service)
    service.add_worker()
    assert_answers_are_the_solvers(service, batch, PROBLEMS)
    before = service.get(batch)
    sleeper.signal_all(signal.SIGCONT)
    eventually(lambda: " dropped" in sleeper.log)
    assert service.get(batch) == before
    assert_answers_are_the_solvers(service, batch, PROBLEMS)


def test_a_job_that_kills_its_worker_fails_alone(start_distributed):
    service = start_distributed(workers=0, jobs_per_message=1000, lease_seconds=1)
    service.add_worker(program=(sys.executable, Path(__file__).with_name("poisoned.py")))
    poison = {"pieces": [{"id": "poison", "edges": [1, 2, 3, 4]}]}
    batch = service.submit([*PROBLEMS[1:400], poison, *PROBLEMS[400:900]])
    failed = service.results(batch, state="failed")
    assert [(job["index"], job["outcome"]) for job in failed] == [(399, None)]
    assert "worker died" in failed[0]["error"]
    assert service.get(batch)["counts"]["done"] == 899
    assert failed[0]["id"] in service.client.get(f"{batch}/results?format=judge").json()["detail"]
    assert_answers_are_the_solvers(service, service.submit(PROBLEMS[1:900]), PROBLEMS[1:900])


def test_sigterm_puts_a_long_search_back_in_the_queue(start_either):
    service = start_either(lease_seconds=600)
    service.wait_until_searching(service.submit(endless()))
    process = service.workers[0] if service.workers else service.api
    assert process.stop() in (0, -signal.SIGTERM)
    assert service.sql("SELECT is_leased, lost_attempts FROM tasks") == [(False, 0)]
    assert set(service.sql("SELECT lease_until, lost_attempts FROM parts")) <= {(None, 0)}


def test_cancel_and_delete_free_the_slots_of_running_searches(start_either):
    service = start_either(time_limit=3600)
    for method, suffix in (("POST", "/cancel"), ("DELETE", "")):
        batch = service.submit([endless(seed) for seed in range(20)])
        service.wait_until_searching(batch)
        assert service.client.request(method, batch + suffix).is_success
        assert service.solve(endless(), time_limit=0.01)[0]["outcome"] == "unknown"
    assert_store_is_whole(service)


def test_a_small_batch_overtakes_long_searches_and_a_large_batch(start_either):
    service = start_either(time_limit=3600, jobs_per_message=5)
    slow = service.submit([endless(seed) for seed in range(20)])
    service.wait_until_searching(slow)
    large = service.submit(PROBLEMS[1:] * 10)
    eventually(lambda: service.get(large)["counts"]["done"])
    assert len(service.solve(SAMPLE_IN)) == 3
    assert service.get(large)["counts"]["queued"] > 0
    assert service.get(slow)["counts"]["done"] == 0
