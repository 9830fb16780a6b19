"""Everything at once, on the same puzzles."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.answers import (
    assert_answers_are_the_solvers,
    busy_batch,
    freeze_in_a_slice,
    submit_and_catch_midway,
)
from tests.harness.invariants import assert_store_is_whole
from tests.harness.servers import eventually

pytestmark = pytest.mark.faults

PROBLEMS = busy_batch(seed=3, count=6000)
QUICK = PROBLEMS[1:]


def deadlocks(service):
    if "broker_url" not in service.settings:
        return 0
    return service.sql("SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()")[0][0]


def test_batches_of_the_same_puzzles_in_opposite_orders(start_either):
    service = start_either(workers=2, jobs_per_message=500)
    orders = [QUICK, QUICK[::-1], QUICK[1500:3000], QUICK[3000:1500:-1]]
    with ThreadPoolExecutor(4) as pool:
        batches = list(pool.map(service.submit, orders))
    for batch, problems in zip(batches, orders, strict=True):
        assert_answers_are_the_solvers(service, batch, problems)
    assert deadlocks(service) == 0


def test_delete_cancel_and_prune_race_with_workers_and_submits(start_either):
    service = start_either(workers=2)

    def churn(seed):
        rng = random.Random(seed)
        for _ in range(10):
            batch = service.submit(rng.sample(QUICK[:500], 300))
            service.client.get(batch, params={"wait": rng.uniform(0, 0.3)})
            for method, suffix in rng.sample([("POST", "/cancel"), ("DELETE", "")], rng.randint(1, 2)):
                # A prune may have come first.
                assert service.client.request(method, batch + suffix).status_code in (200, 204, 404)

    with ThreadPoolExecutor(4) as pool:
        churning = [pool.submit(churn, seed) for seed in range(4)]
        # Its long search keeps this batch unfinished, and so safe from the prunes.
        kept = service.submit([PROBLEMS[0] | {"time_limit": 3600}, *QUICK[:400]])
        while not all(each.done() for each in churning):
            assert service.run("prune", "--older-than", "0s").returncode == 0
            assert_store_is_whole(service)
    for each in churning:
        each.result()
    eventually(lambda: service.get(kept)["counts"]["done"] == 400)
    assert_answers_are_the_solvers(service, service.submit(QUICK[:500]), QUICK[:500])
    assert deadlocks(service) == 0


def test_two_api_processes_take_a_lease_back_once(start_distributed):
    service, second = start_distributed(), start_distributed(workers=0)
    batch = submit_and_catch_midway(service, PROBLEMS)
    freeze_in_a_slice(service).kill()
    eventually(lambda: service.get(batch)["counts"]["running"] == 0)
    lost = "SELECT lost_attempts FROM tasks UNION SELECT lost_attempts FROM parts"
    eventually(lambda: (1,) in service.sql(lost))
    assert max(service.sql(lost)) == (1,)
    service.add_worker()
    assert_answers_are_the_solvers(second, batch, PROBLEMS)
