"""What a team's key reaches, and what it does not."""

import json
import re
from base64 import urlsafe_b64decode
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import pairwise

import pytest

from tests.harness.puzzles import SAMPLE_IN, endless, judge_input, named
from tests.harness.released import CROWDED, KEY, restore
from tests.harness.service import Service

KEYS = {"team_keys": "red:r1, red:r2 ,blue:b1", "api_keys": "all"}
NO_ID = "0" * 32
# Routes without an id. A new one fails the walk until it is listed here, and so has been thought about.
LISTS = {"/v1/batches", "/v1/puzzles"}
READ_NO_BATCH = {
    "/v1/batches",
    "/v1/solve",
    "/v1/check",
    "/v1/photos",
    "/v1/outline",
    "/v1/generate",
    "/healthz",
    "/readyz",
}


def ids(service, path, **params):
    return [item["id"] for item in service.pages(path, **params)]


def test_no_route_shows_or_changes_another_teams_work(stores, start_service):
    service = start_service(**stores, **KEYS).use("r1")
    batch = service.submit(SAMPLE_IN, name="secret")
    results = service.results(batch)
    job = results[0]
    own = {"batches": job["batch_id"], "jobs": job["id"], "puzzles": job["puzzle_id"]}

    def ask(key, method, path, these_ids):
        path = re.sub(r"/(\w+)/{\w+}", lambda part: f"/{part[1]}/{these_ids[part[1]]}", path)
        return service.use(key).client.request(method, path)

    document = service.get("/openapi.json")
    routes = [(method.upper(), path) for path, methods in document["paths"].items() for method in methods]
    for method, path in routes:
        reply = ask("b1", method, path, own)
        if "{" in path:
            absent = ask("all", method, path, dict.fromkeys(own, NO_ID))
            assert (reply.status_code, reply.json()) == (404, absent.json()), (method, path)
            assert method != "GET" or ask("b1", "HEAD", path, own).status_code == 404
        elif method == "GET" and path in LISTS:
            assert reply.json()["items"] == []
        else:
            assert reply.status_code == 403 if path == "/metrics" else path in READ_NO_BATCH, path
    assert service.use("b1").get("/v1/batches", name="secret")["items"] == []
    assert service.use("r1").results(batch) == results

    for method, path in sorted(routes, key=lambda route: route[0] == "DELETE"):
        for key in ("r2",) if method == "DELETE" else ("r2", "all"):
            if "{" in path:
                assert ask(key, method, path, own).status_code in (200, 204, 409), (key, method, path)
    assert service.use("all").client.get("/metrics").status_code == 200


def test_teams_share_no_puzzles_batches_names_or_idempotency_keys(stores, start_service):
    service, key = start_service(**stores, **KEYS), {"Idempotency-Key": "first"}

    def post(team_key, name):
        body = json.dumps(named("Planes") | {"name": name})
        return service.use(team_key).client.post("/v1/batches", content=body, headers=key).headers["Location"]

    red, blue, other = post("r1", "red's"), post("b1", "blue's"), post("all", "nobody's")
    assert (post("r2", "red's"), len({red, blue, other})) == (red, 3)
    (job,) = service.use("r1").results(red)
    puzzle = f"/v1/puzzles/{job['puzzle_id']}"
    (blues,), (others,) = service.use("b1").results(blue), service.use("all").results(other)
    assert len({job["puzzle_id"], blues["puzzle_id"], others["puzzle_id"]}) == 3
    service.use("b1")
    assert "red's" not in service.client.get(puzzle).text + service.client.get("/v1/puzzles").text
    assert (ids(service, "/v1/puzzles"), ids(service, "/v1/batches")) == ([blues["puzzle_id"]], [blue[-32:]])
    service.client.delete(blue)
    assert (service.client.get(puzzle).status_code, ids(service, "/v1/puzzles")) == (404, [])
    assert service.use("r1").get(puzzle)["distinct_count"] == 2
    assert len(ids(service.use("all"), "/v1/batches")) == 2


def test_a_team_cannot_tell_what_another_has_searched(stores, start_service):
    service = start_service(**stores, **KEYS)
    service.use("r1").solve([CROWDED, endless() | {"time_limit": 1}], max_solutions=500, analyse=True)
    crowded, searched = service.use("b1").solve([CROWDED, endless()], max_solutions=2, time_limit=0.01)
    puzzle = service.get(f"/v1/puzzles/{crowded['puzzle_id']}")
    assert (puzzle["distinct_count"], "fingerprint" in puzzle) == (2, False)
    assert searched["progress"]["seconds"] < 1


def test_ids_and_cursors_count_no_batches(stores, start_service):
    service = start_service(**stores, **KEYS).use("r1")
    batches = [service.submit(named("Planes")) for _ in range(4)]
    endings = [int(service.results(batch)[0]["id"][32:], 16) for batch in batches]
    assert min(abs(later - earlier) for earlier, later in pairwise(endings)) > 1000

    cursor = service.get("/v1/batches", limit=2)["next_cursor"]
    assert json.loads(urlsafe_b64decode(f"{cursor}=="))[1] == [
        service.get(batches[2])["created_at"],
        f"{endings[2]:016x}",
    ]
    service.client.delete(batches[2])
    assert ids(service, "/v1/batches", cursor=cursor, limit=1) == [batch[-32:] for batch in batches[1::-1]]


@pytest.mark.parametrize("count", [60, 5100], ids=["a small team", "a large team"])
def test_a_team_lists_exactly_its_own_puzzles(stores, start_service, count):
    service = start_service(**stores, **KEYS)
    service.use("b1").solve(judge_input(200, seed=1))
    batch = service.use("r1").submit(judge_input(count, seed=2))
    jobs = service.results(batch, solutions=0) + service.solve({"pieces": [[1, 2, 3, 4]]})
    solved = {job["puzzle_id"] for job in jobs if job["outcome"] == "solved"}
    everyones = ids(service.use("all"), "/v1/puzzles", outcome="solved", limit=1000)
    listed = ids(service.use("r1"), "/v1/puzzles", outcome="solved", limit=count // 6)
    assert listed == [each for each in everyones if each in solved] != everyones


def test_a_waiting_puzzle_is_its_teams_alone(stores, start_service):
    service = start_service(**stores, **KEYS).use("r1")
    batch = service.submit(endless(1))
    puzzle = f"/v1/puzzles/{service.get(f'{batch}/jobs')['items'][0]['puzzle_id']}"
    assert service.get(puzzle)["outcome"] is None
    assert service.use("b1").client.get(puzzle).status_code == 404


def test_a_team_with_a_full_queue_and_slow_requests_keeps_no_other_out(start_service):
    service = start_service(**KEYS, max_waiting_jobs=3, request_time_limit=60).use("r1")
    batch = service.submit([endless(seed) for seed in range(3)])
    assert service.client.post("/v1/batches", content=SAMPLE_IN).status_code == 429
    best = f"{service.url}/v1/puzzles/{service.get(f'{batch}/jobs')['items'][0]['puzzle_id']}/best?goal=edges"
    with ThreadPoolExecutor(4) as pool:
        asked = [
            pool.submit(service.client.get, best, headers={"Authorization": "Bearer r1"}) for _ in range(4)
        ]
        for _ in range(3):
            reply = service.use("b1").client.post("/v1/solve", content=SAMPLE_IN)
            check = {"input": SAMPLE_IN.decode(), "output": reply.text}
            assert service.client.post("/v1/check", json=check).json()["accepted"]
        assert not any(each.done() for each in asked)
        service.kill()


def test_team_keys_alone_close_the_server_and_released_batches_are_no_teams(stores, start_service):
    batches, _ = restore(stores["database_url"])
    service = start_service(**stores, team_keys="red:r1")
    assert [service.client.get(path).status_code for path in ("/v1/batches", "/metrics")] == [401, 401]
    assert service.use("red").client.get("/v1/batches").status_code == 401
    assert service.use("r1").client.get("/v1/batches", headers={"Host": "any.example"}).json()["items"] == []
    assert service.client.get(batches["sample"]).status_code == 404
    again = service.client.post("/v1/batches", content=SAMPLE_IN, headers=KEY)
    assert again.headers["Location"] != batches["sample"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"team_keys": "s3cret"}, "TEAM_KEYS: entry 1 is not TEAM:KEY"),
        ({"team_keys": "red:s3cret,blue:"}, "TEAM_KEYS: entry 2 is not TEAM:KEY"),
        ({"team_keys": ":s3cret"}, "TEAM_KEYS: entry 1 is not TEAM:KEY"),
        ({"team_keys": "red:s3cret blue:other"}, "TEAM_KEYS: entry 1 is not TEAM:KEY"),
        ({"team_keys": "red:s3cret;blue:other"}, "TEAM_KEYS: entry 1 is not TEAM:KEY"),
        ({"team_keys": " , "}, "TEAM_KEYS: names nothing"),
        ({"team_keys": "red:s3cret,blue:s3cret"}, "the key of entry 2 is in two teams"),
        ({"team_keys": "red:s3cret", "api_keys": "s3cret"}, "a key is in both"),
    ],
)
def test_a_bad_setting_stops_start_up_with_one_line_that_shows_no_key(tmp_path, settings, message):
    with closing(Service(tmp_path, **settings)) as service:
        run = service.run("serve", "--port", str(service.port))
    assert (run.returncode, run.stderr.count("\n"), "s3cret" in run.stderr) == (2, 1, False)
    assert message in run.stderr
