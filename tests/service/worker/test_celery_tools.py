"""Celery's own commands, and Flower."""

import re
import sys
from contextlib import suppress

import httpx2
import psutil
import pytest

from tests.harness.puzzles import SAMPLE_IN, SAMPLE_OUT, endless
from tests.harness.servers import LocalRedis, eventually, free_port

CELERY = (sys.executable, "-m", "celery", "-A", "edgematch_service.worker.app")


@pytest.fixture
def broker_url():
    # Celery's commands reach every worker of a Redis server that shares the database's number.
    with LocalRedis() as server:
        yield server.url


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def pings(service):
    process = service.spawn(*CELERY, "inspect", "ping", "--timeout", "2")
    process.popen.wait(60)
    return process.log.count("pong")


def test_celerys_worker_serves_both_queues(broker_url, start_service):
    service = start_service(workers=0, broker_url=broker_url)
    worker = service.spawn(*CELERY, "worker", "--concurrency", "1")
    assert service.client.post("/v1/solve", content=SAMPLE_IN).content == SAMPLE_OUT
    assert service.solve(endless(), time_limit=0.3)[0]["stopped_by"] == "time_limit"
    eventually(lambda: pings(service) == 1)
    assert worker.stop() == 0


def test_each_queue_of_our_worker_is_a_node_with_processes_of_its_own(broker_url, start_service, tmp_path):
    service = start_service(workers=0, broker_url=broker_url, heartbeat_file=tmp_path / "beat")
    both = service.add_worker("--concurrency", "3")
    service.add_worker("--queues", "slow", "--concurrency", "1")
    eventually(lambda: pings(service) == 3)
    assert (
        sorted(child.nice() - psutil.Process(both.pid).nice() for child in both.children())
        == [0] * 4 + [10] * 4
    )
    assert (tmp_path / "beat").exists()

    def workers():
        return re.findall(r'edgematch_workers{queue="(\w+)"} (\d+)', service.client.get("/metrics").text)

    eventually(lambda: workers() == [("fast", "3"), ("slow", "4")])
    both.kill()
    eventually(lambda: workers() == [("fast", "0"), ("slow", "1")])


def test_flower_sees_the_workers_and_their_tasks(broker_url, start_service, monkeypatch):
    monkeypatch.setenv("FLOWER_UNAUTHENTICATED_API", "true")
    service, port = start_service(broker_url=broker_url), free_port()
    service.spawn(*CELERY, "flower", "--address=127.0.0.1", f"--port={port}")

    def seen():
        service.solve(SAMPLE_IN)
        with suppress(httpx2.TransportError):
            workers, tasks = (
                httpx2.get(f"http://127.0.0.1:{port}/api/{path}", trust_env=False).json()
                for path in ("workers?refresh=1", "tasks")
            )
            return len(workers) == 2 and "edgematch.fast" in {task["name"] for task in tasks.values()}
        return False

    eventually(seen)


@pytest.mark.parametrize(
    ("nodes", "pools"),
    [("fork", "fork"), ("spawn", "spawn"), ("forkserver", "fork")],
    ids=["Linux", "macOS", "Python 3.14"],
)
def test_however_processes_start_they_solve_and_end_with_a_killed_worker(
    broker_url, start_service, nodes, pools, tmp_path, monkeypatch
):
    # Every new interpreter runs this, so it stands for the system's own defaults.
    (tmp_path / "sitecustomize.py").write_text(
        "import billiard.context as pools, multiprocessing.context as nodes\n"
        f"nodes._default_context._default_context = nodes._concrete_contexts['{nodes}']\n"
        f"pools._default_context._default_context = pools._concrete_contexts['{pools}']\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    service = start_service(workers=0, broker_url=broker_url)
    worker = service.add_worker("--concurrency", "1")
    assert service.client.post("/v1/solve", content=SAMPLE_IN).content == SAMPLE_OUT
    assert service.solve(endless(), time_limit=0.3)[0]["stopped_by"] == "time_limit"
    assert '"event": "task finished"' in worker.log
    children = worker.children()
    started = " ".join(word for child in children for word in child.cmdline())
    assert ("billiard.spawn" in started, "forkserver" in started) == (pools == "spawn", nodes == "forkserver")

    worker.popen.kill()
    eventually(lambda: not any(map(is_alive, children)))
