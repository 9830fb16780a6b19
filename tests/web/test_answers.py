import json

import pytest
from playwright.sync_api import expect
from sqlalchemy import text

from tests.harness.page import (
    MARKUP,
    button,
    download,
    drawn_pieces,
    expect_counts,
    heading,
    link,
    picture,
    solve,
    without_spoilers,
)
from tests.harness.puzzles import SAMPLE_IN, SAMPLE_OUT, cases, named

PLANES = named("Planes")


def test_the_picture_is_the_one_that_the_api_serves(page, embedded):
    solve(page, PLANES)
    shown = picture(page, "Solution 1 of 4")
    served = embedded.client.get(f"/v1{page.url.partition('#')[2]}/result", params={"format": "svg"}).content
    assert shown.partition(b"</title>")[2] == served.partition(b"</title>")[2]


def test_stepping_shows_each_solution_once_and_survives_a_reload(page):
    solve(page, PLANES)
    seen = [picture(page, "Solution 1 of 4")]
    for number in (2, 3, 4):
        link(page, "Next").click()
        seen.append(picture(page, f"Solution {number} of 4"))
    assert len(set(seen)) == 4
    expect(link(page, "Next")).to_be_disabled()

    page.reload()
    assert picture(page, "Solution 4 of 4") == seen[3]
    link(page, "Previous").click()
    assert picture(page, "Solution 3 of 4") == seen[2]

    link(page, "Distinct only").click()
    expect(heading(page, "Solution 1 of 2")).to_be_visible()
    link(page, "Next").click()
    assert picture(page, "Solution 2 of 2") in seen[1:]


def test_without_spoilers_pieces_are_revealed_one_at_a_time(page):
    page.goto("/")
    page.get_by_role("switch", name="No spoilers").check()
    solve(page, PLANES)
    assert drawn_pieces(picture(page, "Solution 1 of 4, with 0 of 9 cards showing")) == []

    link(page, "Reveal the first card").press("Enter")
    expect(link(page, "Reveal the next card")).to_be_focused()
    page.keyboard.press("Enter")
    expect(heading(page, "2 of 9 cards showing")).to_be_visible()
    page.reload()
    hinted = drawn_pieces(picture(page, "Solution 1 of 4, with 2 of 9 cards showing"))
    expect(page.get_by_role("table", name="Where each card goes").locator("tbody tr")).to_have_count(2)

    page.get_by_role("switch", name="No spoilers").uncheck()
    whole = drawn_pieces(picture(page, "Solution 1 of 4"))
    assert hinted == [whole[1], whole[4]]


def test_fixed_pieces_show_from_the_start_and_hints_add_to_them(page):
    page.goto("/")
    page.get_by_role("switch", name="No spoilers").check()
    pieces = cases("fixed-and-wild")[5]["problem"]["pieces"]
    page.get_by_label("Puzzle input").fill("\n".join(map(" ".join, pieces)))
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Fixed cards").fill("2@2:2:0")
    page.get_by_label("Wild label").fill("?")
    button(page, "Solve").click()
    [fixed] = drawn_pieces(picture(page, "Solution 1 of 2, with 1 of 9 cards showing"))
    assert fixed.startswith("Piece 2, fixed")
    expect(link(page, "Hide one")).to_be_disabled()
    link(page, "Reveal the next card").click()
    assert len(drawn_pieces(picture(page, "Solution 1 of 2, with 2 of 9 cards showing"))) == 2
    page.get_by_text("The puzzle as it was read").click()
    expect(page.get_by_text("Fixed: card 2 in row 2, column 2, turned 0°. Wild label: ?.")).to_be_visible()


def test_a_huge_count_shows_exactly_and_can_be_stepped_into(page):
    case = next(case for case in cases("corner-cases") if case["expect"]["solution_count"] > 2**64)
    count = f"{case['expect']['solution_count']:,}"
    solve(page, case["problem"])
    expect_counts(page, count, "1")
    page.goto(f"{page.url}?solution=1002")
    expect(heading(page, f"Solution 1,002 of {count}")).to_be_visible()


def test_a_stopped_search_shows_its_counts_as_lower_bounds(page):
    solve(page, PLANES | {"max_solutions": 1})
    expect_counts(page, "≥ 2", "≥ 1")
    expect(page.get_by_role("region", name="Counts")).to_contain_text("limit on solutions")


def test_one_click_applies_a_likely_typo_and_solves_again(page):
    solve(page, SAMPLE_IN.decode())
    link(page, "2").click()
    fixes = page.get_by_role("button", name="Apply")
    expect(fixes).to_have_count(31)
    change = fixes.first.get_attribute("aria-label").removeprefix("Apply: ")
    fixes.first.click()
    expect(page.get_by_role("heading", name="Solution 1 of")).to_be_visible()
    expect(page.get_by_role("note")).to_have_text(f"Changed {change}.")


def test_it_says_so_when_no_single_change_helps(page):
    solve(page, {"pairs": [], "pieces": [list(edges) for edges in ("abcd", "efgh", "ijkl", "mnop")]})
    expect(page.get_by_text("No change of a single edge gives a solution.")).to_be_visible()


def test_markup_in_names_ids_and_labels_stays_text(page):
    pieces = [{"id": MARKUP, "edges": [MARKUP] * 4}, ["</text><script>"] * 4]
    problem = {"name": f'{MARKUP}"solution_count": 1', "rows": 1, "pairs": [], "pieces": pieces}
    solve(page, [problem, problem | {"name": "twin"}])
    link(page, problem["name"]).click()
    expect(heading(page, problem["name"])).to_be_visible()
    expect(page).to_have_title(f"{problem['name']} · edgematch")
    expect(page.locator(".fixes")).to_contain_text(f"Card {MARKUP}")
    page.get_by_text("The puzzle as it was read").click()
    expect(page.get_by_role("cell", name=MARKUP, exact=True)).to_have_count(5)
    expect(page.locator("main img, main script")).to_have_count(0)

    page.get_by_role("button", name="Apply").first.click()
    expect(page.get_by_role("heading", name="Solution 1 of")).to_be_visible()
    expect(page.locator("main img, main script")).to_have_count(1)


def test_on_a_phone_the_verdict_comes_before_the_fixes(page):
    page.set_viewport_size({"width": 360, "height": 640})
    solve(page, SAMPLE_IN.decode())
    link(page, "2").click()
    expect(page.get_by_role("button", name="Apply")).to_have_count(31)
    expect(page.get_by_text("No solution", exact=True)).to_be_in_viewport()


def test_a_job_can_be_downloaded_and_leads_back_to_its_batch(page):
    solve(page, SAMPLE_IN.decode())
    link(page, "1").click()
    expect(heading(page, "Solution 1 of 2")).to_be_visible()
    assert download(page, "Download judge text") == SAMPLE_OUT.partition(b"2:")[0]
    assert json.loads(download(page, "Download JSON"))["solution_count"] == 2
    link(page, "See the whole batch").click()
    expect(heading(page, "Batch of 3 problems")).to_be_visible()


def test_a_failed_job_says_why(page, start_service):
    service = start_service()
    [job] = service.solve(PLANES)
    fail = text("UPDATE jobs SET error = 'its worker died', solution_count = NULL, distinct_count = NULL")
    service.database.write(lambda connection: connection.execute(fail))
    page.goto(f"{service.url}/#/jobs/{job['id']}")
    expect(heading(page, "The job failed")).to_be_visible()
    expect(page.get_by_text("Its worker died")).to_be_visible()


@pytest.mark.usefixtures("screen")
def test_one_piece_is_not_called_pieces(page):
    without_spoilers(page)
    solve(page, "a b c d")
    expect(heading(page, "0 of 1 card showing")).to_be_visible()
    page.get_by_text("The puzzle as it was read").click()
    expect(page.get_by_text("A 1 × 1 board of 1 card, which may turn.")).to_be_visible()
    assert "1 cards" not in page.content()


def test_a_wide_board_keeps_a_readable_size_and_can_be_fitted_to_a_phone(page, screen):
    page.goto("/")
    page.get_by_role("button", name="MacMahon").click()
    button(page, "Solve").click()
    image = page.get_by_alt_text("Solution 1 of")
    if screen == "phone":
        button(page, "Fit the whole board").click()
        assert image.bounding_box()["width"] <= 360
        button(page, "Enlarge the board").click()
    else:
        expect(image).to_be_visible()
        expect(button(page, "Fit the whole board")).to_be_hidden()
    assert image.bounding_box()["width"] >= 6 * 100
