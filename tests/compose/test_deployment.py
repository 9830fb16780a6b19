import json
import random
from itertools import islice

import pytest

import edgematch
from tests.compose.deployment import Deployment
from tests.harness.puzzles import ROOT, SAMPLE_IN, SAMPLE_OUT, endless, grid_of, planted
from tests.harness.released import dump_of
from tests.harness.servers import eventually

pytestmark = pytest.mark.compose

SMALL_PROBLEMS = 10_000
TIME_LIMIT = 10
SOLUTIONS_SHOWN = 1000
COUNTS = ("outcome", "complete", "stopped_by", "solution_count", "distinct_count")


@pytest.fixture(scope="module")
def built():
    deployment = Deployment()
    try:
        deployment.compose("build")
        yield deployment
    finally:
        deployment.client.close()
        deployment.docker("image", "rm", "--force", f"{deployment.project}-app")


@pytest.fixture
def deployment(built):
    built.variables, built.is_over_tcp = {}, False
    yield built
    built.down("--volumes", "--timeout=1")


def two_endless_problems_then_small_ones():
    """The first two hold a worker for the whole time limit, however fast the machine."""
    rng = random.Random(1)
    pairs = [[label, label + 1] for label in range(0, 8, 2)]
    solvable = [planted(rng, 3, 3, 4) for _ in range(SMALL_PROBLEMS // 2)]
    by_chance = [[rng.choices(range(8), k=4) for _ in range(9)] for _ in range(SMALL_PROBLEMS // 2)]
    small = [{"pieces": pieces, "pairs": pairs} for pieces in solvable + by_chance]
    return json.dumps([endless(1), endless(2), *small])


def answer_of_the_library(problem):
    result = edgematch.solve(problem.puzzle, time_limit=1)
    solutions = [{"grid": grid_of(solution)} for solution in islice(result.solutions(), SOLUTIONS_SHOWN)]
    counts = {name: getattr(result, name) for name in COUNTS}
    return json.loads(json.dumps(counts | {"name": problem.name, "state": "done", "solutions": solutions}))


def test_a_batch_outlives_a_killed_worker_a_cut_network_a_redis_restart_and_down(deployment):
    deployment.variables = {
        "EDGEMATCH_LEASE_SECONDS": "4",
        "EDGEMATCH_JOBS_PER_MESSAGE": "20",
        # With one slot for each queue, two slow jobs can only run on two workers.
        "WORKER_OPTIONS": "--concurrency 1",
    }
    deployment.is_over_tcp = True
    deployment.up(workers=2)
    killed, cut_off = deployment.containers("worker")
    problems = two_endless_problems_then_small_ones()
    accepted = deployment.client.post("/v1/batches", params={"time_limit": TIME_LIMIT}, content=problems)
    assert accepted.status_code == 202
    batch = f"/v1/batches/{accepted.json()['id']}"

    def counts():
        return deployment.get(batch).json()["counts"]

    def endless_jobs():
        return [job["state"] for job in deployment.get(f"{batch}/jobs", limit=2).json()["items"]]

    def results():
        return deployment.get(f"{batch}/results", format="ndjson", solutions=SOLUTIONS_SHOWN).text

    eventually(lambda: endless_jobs() == ["running"] * 2 and counts()["done"])
    deployment.docker("kill", killed)
    deployment.docker("network", "disconnect", deployment.network, cut_off)
    eventually(lambda: counts()["running"] == 0)
    assert endless_jobs() == ["queued"] * 2

    # No worker can have taken the messages for those jobs, so they are lost here.
    deployment.compose("restart", "redis")
    deployment.docker("network", "connect", deployment.network, cut_off)
    eventually(lambda: deployment.get(batch, wait=5).json()["state"] == "done", seconds=180)
    assert not deployment.inspect(killed)["State"]["Running"]
    assert deployment.inspect(cut_off)["RestartCount"] == 0

    before = results()
    for line, problem in zip(before.splitlines(), edgematch.read(problems), strict=True):
        result, expected = json.loads(line), answer_of_the_library(problem)
        assert {name: result[name] for name in expected} == expected

    deployment.down()
    assert deployment.containers() == []
    deployment.up(workers=1)
    assert results().splitlines() == before.splitlines()


def test_with_no_settings_it_solves_for_this_machine_only_and_a_key_then_closes_it(deployment):
    deployment.up(workers=1)
    assert deployment.client.post("/v1/solve", content=SAMPLE_IN).content == SAMPLE_OUT
    reading = deployment.client.post("/v1/photos", content=(ROOT / "examples/cards.jpg").read_bytes())
    assert len(reading.json()["cards"]) == 9

    containers = [deployment.inspect(container) for container in deployment.containers()]
    published = [ports for container in containers if (ports := container["HostConfig"]["PortBindings"])]
    assert published == [{"8000/tcp": [{"HostIp": "127.0.0.1", "HostPort": str(deployment.port)}]}]
    for server in deployment.containers("postgres", "redis"):
        assert list(deployment.inspect(server)["NetworkSettings"]["Networks"]) == ["none"]
    deployment.compose("kill", "postgres", "redis")
    deployment.up(workers=1)
    assert deployment.client.post("/v1/solve", content=SAMPLE_IN).content == SAMPLE_OUT
    assert deployment.client.get("/v1/batches", headers={"Host": "elsewhere.example"}).status_code == 403
    assert deployment.compose("exec", "-T", "api", "id", "-un") == "edgematch\n"
    assert "compiled" in deployment.compose("exec", "-T", "worker", "edgematch", "--version")

    deployment.variables = {"EDGEMATCH_API_KEYS": "sesame"}
    deployment.up(workers=1)
    assert deployment.client.get("/v1/batches").status_code == 401
    with_key = {"Authorization": "Bearer sesame", "Host": "elsewhere.example"}
    assert len(deployment.client.get("/v1/batches", headers=with_key).json()["items"]) == 2


def test_a_volume_of_the_last_release_opens(deployment):
    dump, recorded = dump_of("postgresql", "0003")
    deployment.is_over_tcp = True
    deployment.compose("up", "--wait", "postgres")
    deployment.compose(
        "exec", "-T", "postgres", "psql", "-U", "edgematch", "-v", "ON_ERROR_STOP=1", input=dump
    )
    deployment.down()

    deployment.is_over_tcp = False
    deployment.up(workers=1)
    batches = recorded["batches"]
    assert deployment.get(f"{batches['red sample']}/results", format="judge").content == SAMPLE_OUT
    assert deployment.get(batches["red unfinished"], wait=60).json()["state"] == "done"
