"""Searches that take many slices."""

import json
from itertools import islice, pairwise

import edgematch
from tests.harness.answers import assert_views_agree_with_the_api
from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import (
    SAMPLE_IN,
    appearance,
    cases,
    endless,
    grid_of,
    named,
    puzzle_of,
    teeming,
    with_first_id,
)
from tests.harness.released import AWKWARD, CROWDED, FRAMED
from tests.harness.servers import eventually, needs_kernel

MACMAHON = named("MacMahon squares")


def job_of(service, batch):
    return service.get(f"{batch}/jobs")["items"][0]


def seconds_of(service, batch):
    return (job_of(service, batch)["progress"] or {"seconds": 0})["seconds"]


def listed(service, job, count=None):
    solutions = service.pages(f"/v1/puzzles/{job['puzzle_id']}/solutions", distinct=True, limit=1000)
    return [solution["grid"] for solution in islice(solutions, count)]


def test_a_search_that_is_stopped_cancelled_and_resumed_finds_every_solution_once(stores, start_service):
    needs_kernel()
    service = start_service(**stores)
    (first,) = service.solve(MACMAHON, time_limit=0.5)
    assert (first["stopped_by"], first["progress"]["distinct_count"]) == (
        "time_limit",
        first["distinct_count"],
    )
    start = listed(service, first)
    assert 0 < len(start) == first["distinct_count"]

    cancelled = service.submit(MACMAHON)
    eventually(lambda: seconds_of(service, cancelled) > first["progress"]["seconds"])
    service.client.post(f"{cancelled}/cancel")
    assert (job_of(service, cancelled)["state"], job_of(service, cancelled)["progress"]) == (
        "cancelled",
        None,
    )
    assert listed(service, first) == start

    batch, seen = service.submit(MACMAHON), [first["progress"]]
    while not service.get(batch, wait=0.2)["finished_at"]:
        seen += filter(None, [job_of(service, batch)["progress"]])
    assert len({progress["fraction"] for progress in seen}) > 1
    assert all(
        one["fraction"] <= two["fraction"] and one["seconds"] <= two["seconds"] for one, two in pairwise(seen)
    )
    (last,) = service.results(batch)
    assert (last["solution_count"], last["distinct_count"], last["progress"]) == (27_295_744, 53_312, None)

    every = listed(service, last)
    assert every[: len(start)] == start
    assert len({appearance(MACMAHON, grid) for grid in every}) == 53_312
    assert service.get(f"/v1/jobs/{first['id']}/result") == first
    assert_store_is_whole(service)


def test_jobs_of_one_puzzle_share_a_search_and_end_at_their_own_limits(service):
    short, cancelled, long = (service.submit(endless(40), time_limit=limit) for limit in (0.3, 3600, 2))
    service.client.post(f"{cancelled}/cancel")
    (one,), (two,) = service.results(short), service.results(long)
    assert (one["stopped_by"], two["stopped_by"]) == ("time_limit", "time_limit")
    assert 0.3 <= one["progress"]["seconds"] < two["progress"]["seconds"]
    assert service.sql(f"SELECT count(*) FROM searches WHERE puzzle_id = '{one['puzzle_id']}'") == [(1,)]
    (again,) = service.solve(endless(40), time_limit=0.2)
    assert again["progress"]["seconds"] >= two["progress"]["seconds"] + 0.2


def test_a_quick_job_goes_by_the_order_that_a_long_search_has_listed(service):
    problem = with_first_id(CROWDED, "listed by a long search")
    (long,) = service.solve(problem, max_solutions=21_000)
    (quick,) = service.solve(problem, max_solutions=5)
    assert (long["distinct_count"], quick["distinct_count"], quick["stopped_by"]) == (
        21_000,
        5,
        "max_solutions",
    )
    assert quick["solution_count"] == 5 * long["solution_count"] // 21_000
    assert quick["solutions"] == long["solutions"]


def test_boards_that_look_the_same_after_a_turn_are_counted_rightly_at_any_limit(service):
    problem = {"pairs": [], "pieces": [list("aaab")] * 8 + [list("aabb")] * 8}
    for limit in (400, 1, 150, 399):
        (job,) = service.solve(problem, max_solutions=limit)
        own = edgematch.solve(puzzle_of(problem), max_solutions=limit)
        assert (job["solution_count"], job["distinct_count"]) == (own.solution_count, limit)
    assert listed(service, job) == json.loads(
        json.dumps(
            [grid_of(each) for each in edgematch.solve(puzzle_of(problem), max_solutions=400).solutions(True)]
        )
    )


def test_a_quick_job_that_a_limit_stopped_has_progress(service):
    (job,) = service.solve(with_first_id(named("Planes"), "with progress"), max_solutions=1)
    assert (job["progress"]["distinct_count"], 0 < job["progress"]["fraction"] < 1) == (1, True)


def test_progress_goes_on_from_a_job_that_needed_no_long_search(service):
    first, again, further = (service.solve(teeming(4), max_solutions=most)[0] for most in (50, 50, 30_000))
    assert first["progress"]["seconds"] > 0
    assert again["progress"]["fraction"] == first["progress"]["fraction"]
    assert all(further["progress"][key] >= first["progress"][key] for key in ("fraction", "seconds"))


def test_a_puzzle_can_be_read_while_its_job_waits(unread_broker_url, start_service):
    service = start_service(workers=0, broker_url=unread_broker_url)
    for job in service.pages(f"{service.submit(SAMPLE_IN)}/jobs"):
        puzzle = service.get(f"/v1/puzzles/{job['puzzle_id']}")
        assert (job["progress"], puzzle["outcome"], len(puzzle["puzzle"]["pieces"])) == (None, None, 9)
        assert service.client.get(f"/v1/puzzles/{job['puzzle_id']}/solutions").headers["Retry-After"]


def test_past_its_byte_budget_a_batch_ends_each_search_at_its_next_solution(stores, start_service):
    service = start_service(**stores, max_batch_bytes=500_000)
    crowded, unsolvable = service.solve([CROWDED, endless() | {"time_limit": 0.1}])
    assert (crowded["stopped_by"], unsolvable["stopped_by"]) == ("storage_limit", "time_limit")
    assert 500_000 <= 18 * crowded["distinct_count"] <= 3 * 500_000

    jobs = service.solve([with_first_id(CROWDED, f"number {at}") for at in range(6)], max_solutions=10_000)
    assert [job["distinct_count"] for job in jobs][:2] == [10_000] * 2
    assert "storage_limit" in {job["stopped_by"] for job in jobs}
    assert service.solve(SAMPLE_IN)[0]["complete"]
    assert_store_is_whole(service)


def test_the_views_show_what_the_api_does(stores, start_service):
    service = start_service(**stores)
    known = [case["problem"] for case in cases("corner-cases") + cases("fixed-and-wild")]
    batches = [
        service.submit([*known, AWKWARD, CROWDED, named("The Ant Trails Puzzle")], max_solutions=100),
        service.submit(FRAMED, border="0"),
        service.submit([endless(), MACMAHON | {"time_limit": 60}], time_limit=0.1, max_solutions=70),
    ]
    for batch in batches:
        service.results(batch)
    assert_views_agree_with_the_api(service, batches)
    assert service.sql(
        "SELECT count(*) FROM job_results WHERE solution_count > 9 AND solution_count < 10"
    ) == [(0,)]
    assert service.sql("SELECT min(solution_count) FROM job_results WHERE solution_count > 4")[0][0] < 10
