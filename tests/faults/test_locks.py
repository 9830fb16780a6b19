"""Locks that are held for long, by a process that is slow or frozen."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import psycopg
import pytest

from edgematch_service.store import recovery, tasks
from edgematch_service.store.database import Database
from edgematch_service.store.locks import _LOCK_SPACE, _batch_key
from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import SAMPLE_IN, endless
from tests.harness.servers import eventually

pytestmark = pytest.mark.faults

# A process of the service that locks every batch's row, and freezes while the server waits for it.
FREEZES = """
import os, signal, sys
from edgematch_service.settings import load_settings
from edgematch_service.store.database import Database
from edgematch_service.store.inserts import insert_rows
from edgematch_service.store.tables import solutions

def rows():
    yield "0" * 32, 0, b""
    os.kill(os.getpid(), signal.SIGSTOP)

def freeze(connection):
    connection.exec_driver_sql("UPDATE batches SET had = had")
    if sys.argv[1] == "COPY":
        insert_rows(connection, solutions, solutions.c.keys(), rows())
    long_reply = b"SELECT repeat('x', 1000) FROM generate_series(1, 100000)"
    connection.connection.driver_connection.pgconn.send_query(long_reply)
    os.kill(os.getpid(), signal.SIGSTOP)

Database(load_settings().database_url, 2).write(freeze)
"""


def redeliveries(service):
    return [line for line in service.api.log.splitlines() if "taken back" in line]


def test_a_wait_for_a_lock_is_no_attempt_and_holds_up_no_other_batch(start_distributed, database_url):
    service = start_distributed(workers=0, lease_seconds=1)
    blocked = service.submit(SAMPLE_IN)
    with psycopg.connect(database_url) as holder:
        holder.execute("SELECT pg_advisory_xact_lock(%s::int, %s::int)", (_LOCK_SPACE, _batch_key(1)))
        service.add_worker("--concurrency", "2")
        service.wait_until_running(blocked)
        assert len(service.solve(SAMPLE_IN)) == 3
        assert service.solve(endless(), time_limit=0.5)[0]["state"] == "done"
        # Longer than all the attempts that a job has.
        time.sleep(7)
    assert [job["state"] for job in service.results(blocked)] == ["done"] * 3
    assert redeliveries(service) == []


def test_a_cancel_sees_a_task_that_is_being_queued_again(start_distributed, database_url):
    service = start_distributed(workers=0)
    batch, database = service.submit(endless()), Database(database_url, 2)
    task = database.write(tasks.claim, "fast", 60)

    def queue_again_slowly(connection):
        recovery.queue_again(connection, task, 0)
        cancel = pool.submit(service.client.post, f"{batch}/cancel")
        eventually(lambda: service.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))
        return cancel

    with closing(database), ThreadPoolExecutor() as pool:
        assert database.write(queue_again_slowly).result().json()["state"] == "cancelled"
    assert service.get(f"{batch}/jobs")["items"][0]["state"] == "cancelled"
    assert_store_is_whole(service)


@pytest.mark.parametrize("moment", ["COPY", "reply"])
def test_a_frozen_process_loses_its_locks(start_distributed, moment):
    service = start_distributed(workers=0)
    batch = service.submit(SAMPLE_IN)
    frozen = service.spawn(sys.executable, "-c", FREEZES, moment)
    eventually(lambda: psutil.Process(frozen.pid).status() == psutil.STATUS_STOPPED)
    waits = "SELECT wait_event FROM pg_stat_activity WHERE state = 'active' AND wait_event_type = 'Client'"
    eventually(lambda: service.sql(waits) == [({"COPY": "ClientRead", "reply": "ClientWrite"}[moment],)])
    service.add_worker()
    assert [job["state"] for job in service.results(batch)] == ["done"] * 3
    assert redeliveries(service) == []
    assert_store_is_whole(service)
