"""Counting on, where a limit stopped a listing."""

from playwright.sync_api import expect

from tests.harness.page import button, heading
from tests.harness.puzzles import cases
from tests.harness.servers import needs_kernel


def test_a_stopped_listing_offers_to_count_them_all(page, screen, embedded):
    needs_kernel()
    case = cases("counts")[0]
    (job,) = embedded.solve(case["problem"] | {"name": "teeming"}, max_solutions=3)
    page.goto(f"/#/jobs/{job['id']}")
    button(page, "Count them all").click()
    expect(page.get_by_role("region", name="Counts")).to_contain_text(f"{case['expect']['distinct_count']:,}")
    expect(heading(page, "Solution 1 of the 3 listed")).to_be_visible()
    expect(button(page, "Count them all")).to_have_count(0)


def test_an_estimate_is_shown_as_a_power_of_ten(page, embedded):
    needs_kernel()
    (job,) = embedded.solve(cases("long-counts")[0]["problem"], count=True, max_solutions=3, time_limit=0.3)
    job["progress"]["estimate"] = {"distinct_count": 111 * 10**15, "low": 996 * 10**14, "high": 12 * 10**16}
    # How far a sample gets in its time depends on the machine.
    page.route(f"**/v1/jobs/{job['id']}", lambda route: route.fulfill(json=job), times=1)
    page.goto(f"/#/jobs/{job['id']}")
    expect(page.get_by_role("region", name="Counts")).to_contain_text(
        "about 1.1 × 10¹⁷ distinct ones. With 95% confidence, from about 1.0 × 10¹⁷ to about 1.2 × 10¹⁷"
    )
