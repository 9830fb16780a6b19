"""How much a team may store."""

import pytest

from edgematch_service.settings import Settings
from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import SAMPLE_IN, teeming
from tests.harness.released import CROWDED, KEY, TEAMS


def assert_is_full(service):
    for path in ("/v1/batches", "/v1/solve"):
        reply = service.client.post(path, content=SAMPLE_IN)
        assert (reply.status_code, "edgematch prune" in reply.json()["detail"]) == (507, True)


def test_there_are_budgets_unless_told_otherwise():
    assert (Settings().max_batch_bytes, Settings().max_team_bytes) == (2**30, 20 * 2**30)


@pytest.mark.parametrize(("key", "other"), [("r1", "all"), ("all", "b1")])
def test_a_full_team_ends_its_searches_and_is_refused_until_it_deletes(stores, start_service, key, other):
    service = start_service(**stores, **TEAMS, max_team_bytes=900_000).use(key)
    first = service.client.post("/v1/solve", content=SAMPLE_IN, headers=KEY).headers["Location"]
    assert service.solve(CROWDED, max_solutions=10_000)[0]["stopped_by"] == "max_solutions"
    large = service.submit(teeming(6))
    (job,) = service.results(large, solutions=0)
    assert job["stopped_by"] == "storage_limit"
    assert 700_000 <= 72 * job["distinct_count"] <= 3 * 900_000

    assert_is_full(service)
    assert len(service.get("/v1/batches")["items"]) == 3
    assert service.client.post("/v1/batches", content=SAMPLE_IN, headers=KEY).headers["Location"] == first
    assert service.use(other).solve(SAMPLE_IN)[0]["complete"]
    service.use(key).client.delete(large)
    assert service.solve(SAMPLE_IN)[0]["complete"]
    assert_store_is_whole(service)


def test_a_team_pays_once_for_a_solution_and_for_as_long_as_any_batch_holds_it(stores, start_service):
    service = start_service(**stores, max_team_bytes=18 * 5000)
    repeats = [service.submit([CROWDED] * 2, max_solutions=most) for most in (1, 400, 400, 300, 400)]
    assert {service.results(batch, solutions=0)[0]["stopped_by"] for batch in repeats} == {"max_solutions"}
    assert service.sql("SELECT stored_bytes FROM budgets") == [(18 * 400,)]
    for batch in repeats[1:]:
        service.client.delete(batch)
    assert service.sql("SELECT stored_bytes FROM budgets") == [(18 * 400,)]
    assert service.run("prune", "--older-than", "0s").returncode == 0
    assert service.sql("SELECT stored_bytes FROM budgets") == [(0,)]
