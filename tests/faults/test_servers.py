"""Redis, PostgreSQL and the disk going wrong."""

import os
import subprocess
import time
from contextlib import suppress

import pytest
import redis

from edgematch_service.worker.messages import celery_app, name_of
from tests.harness.answers import assert_answers_are_the_solvers, busy_batch, submit_and_catch_midway
from tests.harness.puzzles import SAMPLE_IN, SAMPLE_OUT, judge_input
from tests.harness.servers import eventually, missing

pytestmark = pytest.mark.faults

PROBLEMS = busy_batch(seed=2)


def test_redis_restarts_empty(start_distributed, broker):
    service = start_distributed()
    batch = submit_and_catch_midway(service, PROBLEMS)
    broker.stop()
    broker.start()
    assert_answers_are_the_solvers(service, batch, PROBLEMS)


def test_redis_is_down_at_submit(start_distributed, broker):
    service = start_distributed()
    broker.stop()
    batch = service.submit(PROBLEMS)
    assert service.client.get("/readyz").status_code == 503
    assert service.get(batch, wait=3)["state"] == "queued"
    broker.start()
    assert_answers_are_the_solvers(service, batch, PROBLEMS)
    assert service.client.get("/readyz").status_code == 200


def test_redis_freezes(start_distributed, broker):
    service = start_distributed()
    first = submit_and_catch_midway(service, PROBLEMS)
    with broker.frozen():
        second = service.submit(PROBLEMS[:50])
        assert service.client.get("/readyz").status_code == 503
        assert service.get(second, wait=4)["finished_at"] is None
    assert_answers_are_the_solvers(service, first, PROBLEMS)
    assert_answers_are_the_solvers(service, second, PROBLEMS[:50])


def test_messages_that_come_twice_change_nothing(start_distributed, broker):
    service = start_distributed(workers=2)
    batch = submit_and_catch_midway(service, PROBLEMS)
    with celery_app(broker.url) as app:
        for queue in ["fast"] * 120 + ["slow"] * 3:
            app.send_task(name_of(queue), queue=name_of(queue))
    assert_answers_are_the_solvers(service, batch, PROBLEMS)


def test_a_queue_that_is_merely_long_is_not_flooded(start_distributed, broker):
    service = start_distributed(workers=0)
    batch = service.submit(PROBLEMS)
    with redis.Redis.from_url(broker.url) as client:
        eventually(lambda: client.llen("edgematch.fast") == 121)
        service.get(batch, wait=5)
        assert (client.llen("edgematch.fast"), client.llen("edgematch.slow")) == (121, 0)


def test_postgresql_crashes_and_everything_reconnects(start_distributed, postgres):
    service = start_distributed()
    batch = submit_and_catch_midway(service, PROBLEMS)
    postgres.stop()
    try:
        for reply in (service.client.get(batch), service.client.post("/v1/batches", content=SAMPLE_IN)):
            assert (reply.status_code, reply.headers["Retry-After"]) == (503, "2")
        assert [service.client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
        # Longer than a lease.
        time.sleep(3)
    finally:
        postgres.start()
    assert_answers_are_the_solvers(service, batch, PROBLEMS)


@pytest.fixture
def small_disk(tmp_path):
    if (
        os.geteuid()
        or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", tmp_path]).returncode
    ):
        missing("needs the right to mount a tmpfs")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_is_a_503_and_what_was_stored_stays_whole(small_disk, start_embedded):
    service = start_embedded(database_url=f"sqlite:///{small_disk}/edgematch.db")
    finished = service.client.post("/v1/solve", content=SAMPLE_IN).headers["Location"]
    batch = submit_and_catch_midway(service, PROBLEMS)
    with suppress(OSError), (small_disk / "ballast").open("wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(4096))
    refusal = service.client.post("/v1/batches", content=judge_input(20_000, seed=3))
    assert (refusal.status_code, "disk is full" in refusal.json()["detail"]) == (503, True)
    assert service.client.get(f"{finished}/results?format=judge").content == SAMPLE_OUT
    ready = service.client.get("/readyz")
    assert (ready.status_code, "No space left" in ready.json()["detail"]) == (503, True)

    (small_disk / "ballast").unlink()
    assert_answers_are_the_solvers(service, batch, PROBLEMS)
    assert len(service.get("/v1/batches")["items"]) == 2
    assert service.client.get("/readyz").status_code == 200
    assert service.sql("PRAGMA integrity_check") == [("ok",)]
