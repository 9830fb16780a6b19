"""What the service refuses, and how."""

import base64
import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import psutil
import pytest

from tests.harness.puzzles import CASES, SAMPLE_IN, endless, judge_input, named

PIECE = ["a", "b", "c", "d"]
BAD_BODIES = {file.name: file.read_bytes() for file in (CASES / "refused").iterdir()} | {
    "deep JSON": b'{"problems":' + b"[" * 10**6,
    "NUL": SAMPLE_IN.replace(b"KR", b"K\0", 1),
    "NUL in JSON": json.dumps({"name": "a\0b", "pieces": [PIECE]}),
    "lone surrogate": json.dumps({"name": "\ud800", "pieces": [PIECE]}),
    "binary": b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 40,
    "257 pieces": json.dumps({"rows": 1, "pieces": [PIECE] * 257}),
    "long label": json.dumps({"pieces": [["a" * 65, "b", "c", "d"]]}),
    "long name": json.dumps({"name": "n" * 201, "pieces": [PIECE]}),
    "own time_limit": json.dumps({"time_limit": 3601, "pieces": [PIECE]}),
    "own max_solutions": json.dumps({"max_solutions": 10**30, "pieces": [PIECE]}),
}


def assert_refused(response, status):
    assert (response.status_code, response.headers["Content-Type"]) == (status, "application/problem+json")
    problem = response.json()
    assert problem["status"] == status
    assert problem["detail"]
    assert status != 422 or set(problem["errors"][0]) - {"choices"} == {"line", "problem", "message"}
    return problem


@pytest.mark.parametrize("name", sorted(BAD_BODIES))
def test_bad_input_is_refused_and_nothing_is_stored(service, name):
    before = service.sql("SELECT count(*) FROM batches")
    assert_refused(service.client.post("/v1/batches", content=BAD_BODIES[name]), 422)
    assert service.sql("SELECT count(*) FROM batches") == before


def test_a_refusal_names_line_and_problem(service):
    problem = assert_refused(
        service.client.post("/v1/solve", content=BAD_BODIES["unknown-label-line-14.txt"]), 422
    )
    assert (problem["errors"][0]["line"], problem["errors"][0]["problem"]) == (14, "2")


@pytest.mark.parametrize(
    "query",
    [
        "time_limit=3601",
        "time_limit=nan",
        "time_limit=0",
        "max_solutions=10000001",
        "wait=-1",
        "format=svg",
        "max_solution=1",
        "pairs=BL:BR&pairs=CL:CR",
    ],
)
def test_a_bad_option_is_named(service, query):
    problem = assert_refused(service.client.post(f"/v1/solve?{query}", content=SAMPLE_IN), 422)
    assert query.partition("=")[0] in problem["detail"]


@pytest.mark.parametrize(
    "body", [b"", b"[" * 10**6, b'{"input": 1}', b'{"input": "\xff", "output": ""}'], ids=range(4)
)
def test_check_refuses_what_is_not_its_two_texts(service, body):
    assert_refused(service.client.post("/v1/check", content=body), 422)


def test_a_misspelt_filter_is_not_ignored(service):
    problem = assert_refused(service.client.get("/v1/puzzles?max_distnct=1"), 422)
    assert "max_distinct" in problem["detail"]


def test_a_broken_form_is_refused(service):
    assert_refused(service.client.post("/v1/batches", files={"other": SAMPLE_IN}), 422)
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    assert_refused(service.client.post("/v1/batches", content=SAMPLE_IN, headers=headers), 400)


def test_malformed_cursors_and_ids_are_refused(service):
    batch = service.submit(SAMPLE_IN)
    job = service.results(batch)[0]
    lists = {
        "batches": "/v1/batches",
        "jobs": f"{batch}/jobs",
        "puzzles": "/v1/puzzles",
        "solutions": f"/v1/puzzles/{job['puzzle_id']}/solutions",
    }
    for name, path in lists.items():
        forged = [[name, [10**30]], [name, [-1, -1]], [name, [1, 1, 1, "\0"]], ["other", [1]]]
        for cursor in [
            "x",
            "é",
            "\0",
            *(base64.urlsafe_b64encode(json.dumps(each).encode()).decode() for each in forged),
        ]:
            assert_refused(service.client.get(path, params={"cursor": cursor}), 422)
    sibling = job["id"][:31] + "1" + job["id"][32:]
    for kind in ("batches", "jobs", "puzzles"):
        for wrong in ("0" * 32, "%00", "f" * 500, sibling):
            assert_refused(service.client.get(f"/v1/{kind}/{wrong}"), 404)


def test_the_size_limits_hold_under_a_cap_on_memory(start_service):
    service = start_service()
    if hasattr(psutil, "RLIMIT_DATA"):
        process = psutil.Process(service.api.pid)
        process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + 500 * 2**20,) * 2)

    connection = http.client.HTTPConnection("127.0.0.1", service.port, timeout=30)
    connection.request("POST", "/v1/batches", headers={"Content-Length": str(64 * 2**20 + 1)})
    assert connection.getresponse().status == 413
    connection.close()
    assert_refused(service.client.post("/v1/batches", content=(b" " * 2**20 for _ in range(65))), 413)
    one = judge_input(1, seed=0).removesuffix("0\n")
    assert_refused(service.client.post("/v1/batches", content=one * 200_001), 413)
    assert_refused(service.client.post("/v1/batches", content=b"abcd\n" * (12 * 2**20)), 422)
    assert service.get("/v1/batches")["items"] == []


def test_each_limit_has_a_setting(start_service):
    limits = {
        "max_pieces": 64,
        "max_label_length": 2,
        "max_name_length": 10,
        "max_problems": 3,
        "max_body_bytes": 9000,
    }
    service = start_service(**limits, max_waiting_jobs=3, max_solutions=1, max_solutions_ceiling=5)
    for status, body in [
        (422, {"pieces": [PIECE] * 81}),
        (422, {"pieces": [["abc"] * 4]}),
        (422, {"name": "n" * 11, "pieces": [PIECE]}),
        (422, {"max_solutions": 6, "pieces": [PIECE]}),
        (413, [{"pieces": [PIECE]}] * 4),
        (413, {"pieces": [PIECE] * 900}),
    ]:
        assert_refused(service.client.post("/v1/batches", json=body), status)
    assert service.solve(named("Planes"))[0]["stopped_by"] == "max_solutions"

    waiting = service.submit(endless())
    full = service.client.post("/v1/batches", content=SAMPLE_IN)
    assert_refused(full, 429)
    assert int(full.headers["Retry-After"]) > 0
    service.client.post(f"{waiting}/cancel")
    assert len(service.solve(SAMPLE_IN)) == 3


def test_searching_inside_a_request_is_bounded_and_holds_up_no_other(start_service):
    service = start_service(request_time_limit=1)
    body = {"input": json.dumps(endless() | {"name": "1"}), "output": "1:\nNo Solution\n"}
    with ThreadPoolExecutor(4) as pool:
        checks = [pool.submit(service.client.post, "/v1/check", json=body) for _ in range(4)]
        assert len(service.solve(SAMPLE_IN)) == 3
        assert not all(check.done() for check in checks)
    assert [check.result().json()["accepted"] for check in checks] == [False] * 4


def test_the_same_key_and_request_give_the_same_batch_even_at_once(service):
    headers, body = {"Idempotency-Key": uuid4().hex}, judge_input(300, seed=3)
    with ThreadPoolExecutor(8) as pool:
        replies = list(
            pool.map(lambda _: service.client.post("/v1/batches", content=body, headers=headers), range(8))
        )
    assert len({(reply.status_code, reply.json()["id"]) for reply in replies}) == 1
    assert_refused(service.client.post("/v1/batches", content=SAMPLE_IN, headers=headers), 422)
    assert_refused(service.client.post("/v1/batches?max_solutions=1", content=body, headers=headers), 422)


def test_keys_guard_the_api_and_the_metrics_and_are_never_logged(start_service):
    service = start_service(api_keys="first-secret, second-secret")
    for path in ("/v1/batches", "/metrics"):
        for header in ({}, {"Authorization": "Bearer wrong-secret"}, {"Authorization": b"Bearer \xe9"}):
            assert_refused(service.client.get(path, headers=header), 401)
        headers = {"Authorization": "Bearer second-secret", "Host": "puzzles.example"}
        assert service.client.get(path, headers=headers).status_code == 200
    assert [service.client.get(path).status_code for path in ("/healthz", "/readyz", "/", "/docs")] == [
        200
    ] * 4
    assert "secret" not in service.api.log


@pytest.mark.parametrize(
    ("settings", "statuses"),
    [
        ({}, [200, 200, 403, 403]),
        ({"allow_anonymous": True}, [200] * 4),
        ({"allowed_hosts": "Box"}, [200, 200, 200, 403]),
    ],
    ids=["default", "anonymous", "allowed hosts"],
)
def test_without_keys_a_foreign_host_is_refused(start_service, settings, statuses):
    client = start_service(**settings).client
    hosts = ["localhost:1", "[::1]", "box:8000", "127.0.0.1.evil.example"]
    assert [client.get("/v1/batches", headers={"Host": host}).status_code for host in hosts] == statuses


def test_another_sites_page_cannot_write(embedded):
    def post(headers):
        return embedded.client.post("/v1/batches", content=SAMPLE_IN, headers=headers)

    for headers in ({"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}, {"Origin": "null"}):
        assert_refused(post(headers), 403)
    assert_refused(post({"Origin": "http://127.0.0.1:1"}), 403)
    assert (
        post({"Origin": embedded.url}).status_code
        == post({"Sec-Fetch-Site": "same-origin"}).status_code
        == 202
    )
