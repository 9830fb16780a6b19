"""Laying cards, and asking whether a solution goes on from them."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness.page import MARKUP, TRACK, button, cell, click_in, heading, lay, link, solve, verdict
from tests.harness.puzzles import assert_solves, cases, endless
from tests.harness.servers import eventually

pytestmark = pytest.mark.usefixtures("screen")

PLANES = cases("fixed-and-wild")[0]["problem"] | {"fixed": None}
YES, NO = "A solution goes on from here", "No solution goes on from here"


def expect_answer(page, text):
    button(page, "Check").click()
    expect(verdict(page)).to_contain_text(text)


def laid_grid(page, cols):
    labels = page.locator(".board .cell").evaluate_all("cells => cells.map((each) => each.ariaLabel)")
    found = (re.search(r"Card (\d+)(?:, turned (\d+)°)?: ([^.]*)", label).groups() for label in labels)
    cells = [
        {"piece": piece, "turns": int(angle or 0) // 90, "edges": edges.split(", ")}
        for piece, angle, edges in found
    ]
    return [cells[start : start + cols] for start in range(0, len(cells), cols)]


def test_it_says_yes_or_no_without_showing_a_solution_or_leaving_a_batch(page, embedded):
    solve(page, PLANES, by=TRACK)
    lay(page, 1, 2, 2)
    batches = embedded.get("/v1/batches")["items"]
    expect(page.locator(".solution")).to_have_count(0)
    expect_answer(page, NO)
    button(page, "Take off").tap()
    expect(verdict(page)).to_have_count(0)
    lay(page, 2, 2, 2, turns=1)
    expect_answer(page, YES)
    expect(page.locator(".board .face")).to_have_count(1)
    assert [batch["id"] for batch in embedded.get("/v1/batches")["items"]] == [each["id"] for each in batches]

    page.reload()
    expect(cell(page, 2, 2)).to_have_accessible_name(re.compile("Card 2, turned 90°"))
    link(page, "Solution").click()
    expect(heading(page, "Solution 1 of 4")).to_be_visible()
    link(page, TRACK).click()
    button(page, "Start again").click()
    expect(page.locator(".board .face")).to_have_count(0)


def test_next_cards_go_on_from_those_laid_until_it_is_solved(page):
    solve(page, PLANES, by=TRACK)
    lay(page, 2, 2, 2, turns=3)
    for count in range(2, 10):
        button(page, "Lay the next card").click()
        expect(page.locator(".board .face")).to_have_count(count)
    expect(verdict(page)).to_contain_text("Solved!")
    pin = {"piece": "2", "row": 2, "col": 2, "turns": 3}
    assert_solves(PLANES | {"fixed": [pin]}, laid_grid(page, 3))


def test_no_card_is_laid_after_a_wrong_start(page):
    solve(page, PLANES, by=TRACK)
    lay(page, 1, 2, 2)
    button(page, "Lay the next card").click()
    expect(verdict(page)).to_contain_text(NO)
    expect(page.locator(".board .face")).to_have_count(1)


def test_cards_are_laid_moved_turned_and_taken_off_by_keyboard(page):
    solve(page, PLANES, by=TRACK)
    page.get_by_role("button", name="Card 2:").press("Enter")
    for key in ("Enter", "ArrowRight", "ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(cell(page, 2, 2)).to_be_focused()
    expect(cell(page, 2, 2)).to_have_accessible_name("Row 2, column 2. Card 2, turned 90°: W, y, g, B")
    expect(cell(page, 1, 1)).to_have_accessible_name("Row 1, column 1. Empty")
    button(page, "Take off").press("Enter")
    expect(cell(page, 2, 2)).to_have_accessible_name("Row 2, column 2. Empty")


def test_it_says_where_laid_cards_do_not_fit_each_other_or_the_border(page):
    pieces = [["0", "a", "0", "0"], ["0", "b", "0", "a"], {"id": MARKUP, "edges": ["0", "0", "0", "b"]}]
    solve(page, {"rows": 1, "pairs": [], "border": "0", "pieces": pieces}, by=TRACK)
    lay(page, 2, 1, 1)
    lay(page, re.escape(MARKUP), 1, 2, turns=2)
    lay(page, 1, 1, 3, turns=2)
    button(page, "Check").click()
    expect(verdict(page).get_by_role("listitem")).to_have_text(
        [
            f"Card 2 (row 1, column 1) does not fit card {MARKUP} (row 1, column 2).",
            "Card 2 (row 1, column 1) does not show the border on its left edge.",
            f"Card {MARKUP} (row 1, column 2) does not fit card 1 (row 1, column 3).",
        ]
    )
    expect(page.locator(".cross")).to_have_count(3)


def test_either_of_two_twins_is_right(page):
    solve(page, {"rows": 1, "pairs": [], "border": "0", "pieces": [list("0a00"), list("000a")]}, by=TRACK)
    for twin, turns in ((1, 0), (2, 2)):
        lay(page, twin, 1, 1, turns)
        expect_answer(page, YES)
        button(page, "Take off").tap()


def test_pieces_that_do_not_turn_cannot_be_turned(page):
    solve(page, {"rows": 1, "pairs": [], "rotate": False, "pieces": [list("abcd"), list("efgb")]}, by=TRACK)
    lay(page, 1, 1, 2)
    cell(page, 1, 2).tap()
    expect(button(page, "Turn")).to_have_count(0)
    expect_answer(page, NO)
    cell(page, 1, 1).tap()
    expect_answer(page, YES)


def test_a_fixed_piece_stays_as_it_was_given(page):
    solve(page, PLANES | {"fixed": [{"piece": "2", "row": 2, "col": 2, "turns": 0}]}, by=TRACK)
    for place in ((2, 2), (2, 2), (1, 1)):
        cell(page, *place).tap()
    expect(cell(page, 2, 2)).to_have_accessible_name("Row 2, column 2. Card 2: y, g, B, W. Fixed")
    expect(button(page, "Turn")).to_be_disabled()
    expect(button(page, "Take off")).to_be_disabled()
    expect_answer(page, YES)


def test_a_piece_that_is_fixed_in_any_turn_is_not_held_to_one_until_it_is_turned(page):
    pieces = [list("abcd"), list("efga")]
    solve(
        page,
        {"rows": 1, "pairs": [], "pieces": pieces, "fixed": [{"piece": 1, "row": 1, "col": 1}]},
        by=TRACK,
    )
    lay(page, 2, 1, 2)
    expect_answer(page, YES)
    cell(page, 1, 1).tap()
    button(page, "Turn").tap()
    expect_answer(page, "does not fit")
    button(page, "Turn").tap()
    expect_answer(page, "Solved!")


def test_a_search_that_runs_out_of_time_is_never_answered_with_no(page, start_service, tolerated):
    tolerated.append("422")
    service = start_service(time_limit=0.1, time_limit_ceiling=0.1)
    solve(page, endless(), service.url, by=TRACK)
    lay(page, 1, 1, 1)
    expect_answer(page, "Not known yet")
    button(page, "Search longer").click()
    expect(verdict(page)).to_contain_text("Not known yet")
    newer, older, _ = (service.get(f"/v1/batches/{each['id']}/jobs") for each in service.pages("/v1/batches"))
    assert newer["items"][0]["progress"]["seconds"] > older["items"][0]["progress"]["seconds"]
    link(page, "Batches").click()
    eventually(lambda: len(service.get("/v1/batches")["items"]) == 1)


def test_moving_a_card_drops_the_search_that_is_under_way(page, embedded):
    solve(page, endless(11) | {"time_limit": 0.05}, by=TRACK)
    lay(page, 1, 1, 1)
    newest = embedded.get("/v1/batches")["items"][0]["id"]
    button(page, "Check").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    button(page, "Take off").tap()
    expect(page.get_by_role("progressbar")).to_have_count(0)
    eventually(lambda: embedded.get("/v1/batches")["items"][0]["id"] == newest)
    expect(verdict(page)).to_have_count(0)


def test_clicked_in_cards_lead_to_it_too(page):
    page.goto("/#/pieces")
    page.get_by_label("Rows").select_option("1")
    page.get_by_label("Columns").select_option("2")
    click_in(page, ["abcd", "aaaB"])
    button(page, TRACK).click()
    lay(page, 1, 1, 1)
    expect_answer(page, YES)
