import json

import pytest
from playwright.sync_api import expect

from tests.harness.page import MARKUP, button, download, expect_counts, heading, link, picture, solve
from tests.harness.puzzles import SAMPLE_IN, SAMPLE_OUT, endless, judge_input, named


def expect_jobs(page, names):
    expect(page.get_by_role("table", name="Jobs").get_by_role("link")).to_have_text(names)


def test_a_batch_lists_its_jobs_and_its_results_download(page):
    solve(page, SAMPLE_IN.decode())
    expect(page.locator("tbody td")).to_have_text(
        ["1", "Solved", "2", "2", "2", "No solution", "0", "0", "3", "Solved", "8", "8"]
    )
    assert download(page, "Download judge text") == SAMPLE_OUT
    results = json.loads(download(page, "Download JSON"))["results"]
    assert [result["solution_count"] for result in results] == [2, 0, 8]


def test_filters_and_pages_are_part_of_the_address(page, embedded):
    batch = embedded.submit(judge_input(300, seed=1))
    solved = [result["name"] for result in embedded.results(batch, outcome="solved", solutions=0)]
    page.goto(f"/#{batch.removeprefix('/v1')}")
    expect_jobs(page, [str(number) for number in range(1, 26)])
    page.get_by_label("Outcome").select_option("Solved")
    expect_jobs(page, solved[:25])
    for start in (25, 50):
        link(page, "Next").click()
        expect_jobs(page, solved[start : start + 25])
    page.reload()
    expect_jobs(page, solved[50:75])
    link(page, "Previous").click()
    expect_jobs(page, solved[25:50])

    page.get_by_label("Distinct, at least").fill("99999")
    button(page, "Filter").click()
    expect(heading(page, "No jobs match")).to_be_visible()


def test_a_batch_shows_live_progress_and_can_be_cancelled(page, tolerated):
    tolerated.append("409")
    solve(page, [named("Planes"), endless(1)])
    expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "1")
    expect(page.locator("tbody .badge")).to_have_text(["Solved", "Running"])
    button(page, "Cancel batch").click()
    expect(page.locator("tbody .badge")).to_have_text(["Solved", "Cancelled"])
    button(page, "Download judge text").click()
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("endless 1")


def test_a_lone_job_can_be_cancelled_while_it_searches(page):
    solve(page, endless(2))
    expect(page.get_by_text("Searching…")).to_be_visible()
    button(page, "Cancel batch").click()
    expect(heading(page, "Cancelled")).to_be_visible()


def test_a_search_that_ran_out_of_time_is_not_called_unsolvable(page):
    solve(page, endless(3) | {"time_limit": 0.05})
    expect(page.get_by_role("region", name="Counts")).to_contain_text("Unknown")
    expect(page.get_by_role("region", name="Counts")).to_contain_text("time limit")


def test_batches_and_puzzles_can_be_browsed(page, embedded):
    embedded.solve({"rows": 1, "pairs": [], "pieces": [[label] * 4 for label in "aaaaaaa"]})
    page.goto("/")
    link(page, "Batches").click()
    page.get_by_role("table", name="Batches").get_by_role("link").first.click()
    expect(heading(page, "Batch of 1 problem")).to_be_visible()

    link(page, "Puzzles").click()
    page.get_by_label("Columns").fill("7")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("link", name="1 × 7").click()
    expect(heading(page, "A 1 × 7 puzzle")).to_be_visible()
    page.reload()
    expect_counts(page, "41,287,680", "1")


@pytest.mark.parametrize("address", ["/#/nowhere", "/#/batches/gone", "/#/jobs/gone", "/#/puzzles/gone"])
def test_an_address_of_nothing_says_so(page, tolerated, address):
    tolerated.append("404")
    page.goto(address)
    expect(heading(page, "Nothing here")).to_be_visible()


def test_no_view_is_wider_than_a_phone(page, embedded):
    wide = named("one colour, past 64 bits") | {"name": "W" * 200}
    unsolvable = {"name": MARKUP, "rows": 1, "pairs": [], "pieces": [["W" * 64] * 4, ["M" * 64] * 4]}
    jobs = embedded.solve([wide, unsolvable])
    views = ["", "pieces", "batches", "puzzles", f"batches/{jobs[0]['batch_id']}"]
    page.set_viewport_size({"width": 360, "height": 740})
    for view in views + [f"jobs/{job['id']}" for job in jobs]:
        page.goto(f"/#/{view}")
        page.reload()
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        expect(page.locator(".waiting")).to_have_count(0)
        boxes = page.locator(".card, .list table, .fixes *")
        assert max(boxes.evaluate_all("all => all.map((each) => each.getBoundingClientRect().right)")) <= 360


def test_it_asks_for_the_key_until_it_is_right(page, start_service, tolerated):
    tolerated.append("401")
    service = start_service(api_keys="open-sesame-0123456789")
    solve(page, named("Planes"), service.url)
    page.get_by_label("API key", exact=True).fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("did not accept that key")).to_be_visible()
    page.get_by_label("API key", exact=True).fill("open-sesame-0123456789")
    page.keyboard.press("Enter")
    expect_counts(page, "4", "2")
    page.reload()
    assert picture(page, "Solution 1 of 4").startswith(b"<svg")


def test_it_says_when_the_server_is_away_and_goes_on_when_it_is_back(page, start_service, tolerated):
    tolerated.append("net::ERR_")
    service = start_service()
    page.goto(service.url)
    page.get_by_label("Puzzle input").fill(json.dumps(named("Planes")))
    service.kill()
    button(page, "Solve").click()
    expect(page.get_by_text("The server is unreachable")).to_be_visible()
    service.start()
    expect_counts(page, "4", "2")
    expect(page.get_by_text("The server is unreachable")).to_be_hidden()
    assert len(service.get("/v1/batches")["items"]) == 1
