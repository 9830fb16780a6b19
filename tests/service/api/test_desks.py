"""Requests that take seconds: their queues are bounded and shared, and they stop when nobody waits."""

import json
import re
import socket

import pytest

from tests.harness.puzzles import SAMPLE_IN, endless
from tests.harness.servers import eventually

HOUR = {"request_time_limit": 3600, "team_keys": "red:r,blue:b"}


def left_open(service, line, body="", length=None):
    connection = socket.create_connection(("127.0.0.1", service.port), timeout=30)
    head = f"{line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer r\r\n"
    connection.sendall(f"{head}Content-Length: {length or len(body)}\r\n\r\n{body}".encode())
    return connection


def check_quickly(service):
    return service.client.post("/v1/check", json={"input": SAMPLE_IN.decode(), "output": ""})


@pytest.mark.parametrize("work", ["best", "fixes", "check"])
def test_work_stops_when_its_client_has_gone(start_service, work):
    service = start_service(**HOUR).use("r")
    if work == "check":
        request = (
            "POST /v1/check",
            json.dumps({"input": json.dumps(endless()), "output": "endless 0:\nNo Solution"}),
        )
    else:
        # It has no solution, which shows at once, but each change of one edge takes a long search.
        rim = {"fixed": [{"piece": 64, "row": 4, "col": 4}]} if work == "fixes" else {}
        (job,) = service.solve(endless() | rim, time_limit=0.2)
        request = (f"GET /v1/puzzles/{job['puzzle_id']}/{work}",)
    connections = [left_open(service, *request) for _ in range(20)]
    eventually(
        lambda: check_quickly(service).status_code == 429 if '"status": 429' in service.api.log else None
    )
    assert check_quickly(service.use("b")).status_code == 200
    for connection in connections:
        connection.close()
    eventually(lambda: check_quickly(service.use("r")).status_code == 200)


def test_a_full_queue_refuses_a_photograph_before_its_body_is_sent(start_service):
    service = start_service(**HOUR)
    connections = [left_open(service, "POST /v1/photos", length=1000) for _ in range(20)]
    eventually(lambda: '"status": 429' in service.api.log)
    with left_open(service, "POST /v1/photos", length=10**7) as last:
        assert re.match(rb"HTTP/1.1 429 .*retry-after", last.recv(1000), re.DOTALL)
    assert service.use("b").client.post("/v1/photos", content=b"x").status_code == 422
    for connection in connections:
        connection.close()
