"""Paging, filters, and what deleting leaves behind."""

from itertools import product

import pytest

from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import SAMPLE_IN, SAMPLE_OUT, cases, endless, judge_input, named
from tests.harness.servers import eventually

FILTERS = [
    {},
    {"outcome": "solved"},
    {"outcome": "unsolvable"},
    {"outcome": "unknown"},
    {"min_distinct": 2, "max_distinct": 3},
    {"min_distinct": 30},
    {"max_distinct": 0},
    {"max_distinct": 1},
    {"min_distinct": 1, "max_distinct": 1},
    {"outcome": "unknown", "max_distinct": 5},
    {"outcome": "unsolvable", "min_distinct": 1},
    {"min_distinct": 10**30},
]


def passes(item, filters):
    exact = all(item[key] == value for key, value in filters.items() if not key.endswith("_distinct"))
    if "max_distinct" in filters and not (
        item["complete"] and item["distinct_count"] <= filters["max_distinct"]
    ):
        return False
    return exact and item["distinct_count"] >= filters.get("min_distinct", 0)


@pytest.mark.parametrize("max_solutions", [2, 1000])
def test_job_filters_and_pages_agree_with_the_whole_list(service, max_solutions):
    batch = service.submit(judge_input(2500, seed=1), max_solutions=max_solutions)
    results = service.results(batch, solutions=0)
    assert [result["index"] for result in results] == list(range(2500))
    for filters in [
        *FILTERS,
        {"state": "done"},
        {"state": "failed"},
        {"state": "queued", "outcome": "solved"},
    ]:
        expected = [result["id"] for result in results if passes(result, filters)]
        limit = 3 if len(expected) < 100 else 400
        assert [job["id"] for job in service.pages(f"{batch}/jobs", limit=limit, **filters)] == expected
        assert [result["id"] for result in service.results(batch, solutions=0, **filters)] == expected
    assert len(service.get(f"{batch}/jobs", limit=5000)["items"]) == 1000


def test_max_distinct_passes_only_complete_searches(stores, start_service):
    service = start_service(**stores)
    unique = {"name": "unique", "pairs": [], "pieces": [list("abcd")]}
    batch = service.submit([named("Planes") | {"max_solutions": 1}, endless() | {"time_limit": 0.01}, unique])
    stopped, unknown, complete = service.results(batch)
    assert (stopped["distinct_count"], unknown["distinct_count"], complete["distinct_count"]) == (1, 0, 1)
    assert service.results(batch, max_distinct=1) == [complete]
    assert [job["id"] for job in service.pages(f"{batch}/jobs", max_distinct=1)] == [complete["id"]]
    assert [each["id"] for each in service.pages("/v1/puzzles", max_distinct=1)] == [complete["puzzle_id"]]
    judged = service.client.get(f"{batch}/results?format=judge&max_distinct=1")
    assert (judged.status_code, judged.text.count(":"), judged.text.startswith("unique:")) == (200, 1, True)
    assert service.results(batch, min_distinct=1) == [stopped, complete]


def test_unfinished_jobs_are_listed_by_state(service):
    batch = service.submit([endless(seed) for seed in range(10, 30)])

    def listed(state, limit):
        return [job["index"] for job in service.pages(f"{batch}/jobs", state=state, limit=limit)]

    def each_is_in_one():
        running, queued = listed("running", 1), listed("queued", 3)
        return running and queued == sorted(queued) and sorted(running + queued) == list(range(20))

    service.wait_until_searching(batch)
    # Jobs take turns, and one may do so between two pages.
    eventually(each_is_in_one)
    service.client.post(f"{batch}/cancel")
    assert [job["index"] for job in service.pages(f"{batch}/jobs", state="cancelled", limit=7)] == list(
        range(20)
    )


def test_puzzle_filters_and_pages_agree_with_the_whole_list(stores, start_service):
    service = start_service(**stores)
    problems = [case["problem"] for case in cases("real-puzzles") + cases("corner-cases")]
    results = service.solve([*problems, endless() | {"time_limit": 0.01}])
    every = list(service.pages("/v1/puzzles", limit=7))
    assert sorted(each["id"] for each in every) == sorted({result["puzzle_id"] for result in results})
    for size, filters in product([{}, {"rows": 2}, {"cols": 3}, {"rows": 4, "cols": 4}], FILTERS):
        expected = [each for each in every if passes(each, size | filters)]
        assert list(service.pages("/v1/puzzles", limit=9, **size, **filters)) == expected


def test_batches_are_listed_newest_first(service):
    ids = [service.submit(named("Planes")).rpartition("/")[2] for _ in range(5)]
    assert [batch["id"] for batch in service.pages("/v1/batches", limit=2)][:5] == ids[::-1]


def test_delete_and_prune_remove_only_what_no_other_batch_shows(stores, start_service):
    service = start_service(**stores)
    first, second = service.submit(SAMPLE_IN), service.submit(SAMPLE_IN)
    job = service.results(first)[0]
    service.results(second)
    assert service.client.delete(first).status_code == 204
    assert [service.client.get(path).status_code for path in (first, f"/v1/jobs/{job['id']}")] == [404, 404]
    assert service.client.get(f"{second}/results?format=judge").content == SAMPLE_OUT

    unfinished = service.submit(endless())
    assert service.run("prune", "--older-than", "30d").stdout == "deleted 0 batches\n"
    assert service.run("prune", "--older-than", "0s").stdout == "deleted 1 batch\n"
    assert service.client.get(f"/v1/puzzles/{job['puzzle_id']}").status_code == 404
    assert service.get(unfinished)["total"] == 1
    assert service.sql("SELECT count(*) FROM puzzles WHERE distinct_count IS NOT NULL") == [(0,)]
    assert_store_is_whole(service)


@pytest.mark.parametrize(("jobs_per_message", "tasks"), [(1000, 3), (1, 2100)])
def test_a_large_batch_shares_messages_unless_that_is_turned_off(
    unread_broker_url, start_service, jobs_per_message, tasks
):
    service = start_service(workers=0, broker_url=unread_broker_url, jobs_per_message=jobs_per_message)
    service.submit(judge_input(2100, seed=2))
    service.submit(SAMPLE_IN)
    assert service.sql("SELECT count(*) FROM tasks GROUP BY batch_number ORDER BY batch_number") == [
        (tasks,),
        (3 if jobs_per_message == 1 else 1,),
    ]
