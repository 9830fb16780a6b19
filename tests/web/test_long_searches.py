"""A search's progress, and making a stopped one go on."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness.page import button, expect_counts, heading, solve
from tests.harness.puzzles import endless, named, teeming

pytestmark = pytest.mark.usefixtures("screen")


def shown_job(page, service):
    return service.get(f"/v1{page.url.partition('#')[2]}")


def search_longer(page):
    before = page.url
    button(page, "Search longer").click()
    expect(page).not_to_have_url(before)


def test_a_running_search_shows_its_progress_and_goes_on_after_a_cancel(page, embedded):
    solve(page, endless(21))
    expect(page.get_by_role("progressbar", name="Share searched")).to_be_visible()
    expect(page.get_by_text(re.compile(r"% searched\. Time left: (about|over|not known)"))).to_be_visible()
    seconds = shown_job(page, embedded)["progress"]["seconds"]
    button(page, "Cancel batch").click()
    search_longer(page)
    expect(heading(page, "endless 21")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert shown_job(page, embedded)["progress"]["seconds"] >= seconds
    button(page, "Cancel batch").click()
    expect(heading(page, "Cancelled")).to_be_visible()


def test_a_search_that_ran_out_of_time_goes_on_within_the_servers_ceiling(page, start_service, tolerated):
    tolerated.append("422")
    service = start_service(time_limit=0.1, time_limit_ceiling=0.3)
    solve(page, endless(), service.url)
    expect(page.get_by_role("region", name="Counts")).to_contain_text("Time left")
    first = shown_job(page, service)
    search_longer(page)
    expect(page.get_by_role("note")).to_contain_text("goes on from where")
    expect(page.get_by_role("region", name="Counts")).to_contain_text("time limit")
    assert shown_job(page, service)["progress"]["seconds"] >= first["progress"]["seconds"] + 0.29


def test_the_limit_on_solutions_is_raised_by_a_button_and_not_under_options(page):
    solve(page, named("Planes") | {"max_solutions": 1})
    expect_counts(page, "≥ 2", "≥ 1")
    expect(page.get_by_role("main")).not_to_contain_text("Options")
    search_longer(page)
    expect_counts(page, "4", "2")
    expect(button(page, "Search longer")).to_have_count(0)


def test_a_stored_puzzle_goes_on_until_the_ceiling_and_then_says_so(page, start_service, tolerated):
    tolerated.append("422")
    service = start_service(max_solutions=2, max_solutions_ceiling=5)
    [job] = service.solve(teeming(3))
    page.goto(f"{service.url}/#/puzzles/{job['puzzle_id']}")
    search_longer(page)
    expect(page.get_by_role("region", name="Counts").locator("dd").last).to_have_text("≥ 5")
    button(page, "Search longer").click()
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text(
        "every search at 5 distinct solutions"
    )
