"""Jobs that go on counting, through the API, the workers, the store and its view."""

import csv

from tests.harness.invariants import assert_store_is_whole
from tests.harness.puzzles import cases, named
from tests.harness.servers import needs_kernel

LONG = {case["problem"]["name"]: case for case in cases("long-counts")}


def test_counts_past_64_bits_are_exact_everywhere_and_pages_end_with_the_list(start_service, stores):
    needs_kernel()
    service, known = start_service(**stores), cases("counts")
    batch = service.submit(
        [*(case["problem"] for case in known), named("Planes")], count=True, max_solutions=1
    )
    *jobs, planes = service.results(batch)
    table = csv.DictReader(service.client.get(f"{batch}/results?format=csv").text.splitlines())
    view = service.sql("SELECT solution_count, distinct_count FROM job_results ORDER BY position")
    for case, job, line, row in zip(known, jobs, table, view, strict=False):
        expected = list(case["expect"].values())
        assert [job[key] for key in case["expect"]] == [int(line[key]) for key in case["expect"]] == expected
        assert (list(map(int, row)), job["complete"], job["listed_count"], line["listed_count"]) == (
            expected,
            True,
            1,
            "1",
        )
        assert len(service.get(f"/v1/puzzles/{job['puzzle_id']}/solutions", distinct=True)["items"]) == 1
    assert (planes["solution_count"], planes["complete"], planes["listed_count"]) == (4, True, 1)

    def passing(**filters):
        return [job["index"] for job in service.get(f"{batch}/jobs", **filters)["items"]]

    assert (passing(min_distinct=10**21), passing(min_distinct=5, max_distinct=10**21)) == ([0], [1, 2])
    assert_store_is_whole(service)
    service.client.delete(batch)
    assert service.sql("SELECT count(*) FROM searches") == [(0,)]


def test_a_count_that_runs_out_of_time_is_estimated_and_goes_on_when_submitted_again(service):
    needs_kernel()
    case = LONG["macmahon-8x3"]
    (first,) = service.solve(case["problem"], count=True, max_solutions=10, time_limit=1)
    assert (first["stopped_by"], first["listed_count"], 0 < first["progress"]["fraction"] < 1) == (
        "time_limit",
        10,
        True,
    )
    estimate, truth = first["progress"]["estimate"], case["expect"]["distinct_count"]
    assert first["distinct_count"] < truth
    assert estimate is None or truth / 2 < estimate["distinct_count"] < 2 * truth
    (second,) = service.solve(case["problem"], count=True, max_solutions=10, time_limit=1)
    assert second["progress"]["fraction"] > first["progress"]["fraction"]
    case = LONG["framed-6x6-2+2-s1"]
    service.solve(case["problem"], count=True, max_solutions=10, time_limit=0.3)
    (whole,) = service.solve(case["problem"], count=True, max_solutions=10, time_limit=600)
    assert ({key: whole[key] for key in case["expect"]}, whole["complete"]) == (case["expect"], True)
    assert_store_is_whole(service)


def test_another_shape_is_counted_by_a_search_in_slices(service):
    needs_kernel()
    (case,) = (
        each
        for each in cases("boards/real") + cases("boards/classics")
        if each["problem"]["name"] == "tantrix-pyramid-15"
    )
    (job,) = service.solve(case["problem"] | {"count": True}, max_solutions=2)
    assert ({key: job[key] for key in case["expect"]}, job["listed_count"]) == (case["expect"], 2)
    assert_store_is_whole(service)
