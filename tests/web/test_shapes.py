"""Triangles, hexagons, frames and backs on the page."""

import pytest
from playwright.sync_api import expect

from tests.harness.page import (
    TRACK,
    button,
    cell,
    click_in,
    drawn_pieces,
    expect_counts,
    heading,
    lay,
    link,
    picture,
    solve,
    verdict,
)
from tests.harness.puzzles import cases

REAL = {case["problem"]["name"]: case["problem"] for case in cases("boards/real")}


@pytest.mark.usefixtures("screen")
def test_triangles_and_their_frame_are_clicked_in(page):
    page.goto("/#/pieces")
    page.get_by_label("Cards").select_option("Triangles")
    page.get_by_label("Board").select_option("Triangle of 4")
    expect(page.locator(".tray .piece")).to_have_count(4)
    page.get_by_role("combobox", name="Frame").select_option("Edges must fit a frame")
    expect(page.get_by_role("group", name="Frame").get_by_role("button")).to_have_count(6)
    click_in(page, ["abc", "BCD", "cad", "ddb"])
    expect(page.locator("legend")).to_have_text("Frame, side 1")
    click_in(page, ["ADBDAC"])
    button(page, "Solve").click()
    page.get_by_text("The puzzle as it was read").click()
    expect(page.get_by_text("Frame: A/tail, D/tail, B/tail, D/tail, A/tail, C/tail.")).to_be_visible()


def test_hexagons_with_colours_are_clicked_in(page):
    page.goto("/#/pieces")
    page.get_by_label("Cards").select_option("Hexagons")
    page.get_by_label("Board").select_option("Triangle of 3")
    expect(page.locator(".tray .piece")).to_have_count(3)
    page.get_by_label("Edges show").select_option("A colour that fits its like")
    for colour in "AAAAAB" + "AAAAAA" * 2:
        button(page, colour).click()
    button(page, "Solve").click()
    expect_counts(page, "288", "4")
    assert len(drawn_pieces(picture(page, "Solution 1 of 288"))) == 3


@pytest.mark.usefixtures("screen")
@pytest.mark.parametrize("name", ["drive-ya-nuts", "rubiks-tangle-two-sided"])
def test_cards_are_laid_one_by_one_until_the_board_is_solved(page, name):
    solve(page, REAL[name], by=TRACK)
    for laid in range(1, len(REAL[name]["pieces"]) + 1):
        button(page, "Lay the next card").click()
        expect(page.locator(".board .face")).to_have_count(laid)
    expect(verdict(page)).to_contain_text("Solved!")


def test_a_triangle_that_does_not_fit_the_frame_is_named_and_arrow_keys_follow_the_seams(page):
    solve(page, REAL["triazzle-birds"], by=TRACK)
    lay(page, 1, 1, 1)
    button(page, "Check").click()
    expect(verdict(page)).to_contain_text("Card 1 (row 1, column 1) does not fit the frame")
    cell(page, 1, 1).press("ArrowDown")
    expect(cell(page, 2, 2)).to_be_focused()


def test_an_unsolvable_flower_has_a_best_board_and_fixes(page):
    solve(page, REAL["home-made-flower-none"])
    link(page, "Best board").click()
    expect(heading(page, "6 of 7 cards fit")).to_be_visible()
    link(page, "What to try").click()
    page.get_by_role("button", name="Apply").first.click()
    expect(page.get_by_role("heading", name="Solution 1 of")).to_be_visible()
