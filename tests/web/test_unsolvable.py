"""What is offered without a solution: fixes, another order of sides, and the best board."""

import random
import re

import pytest
from playwright.sync_api import expect

from tests.harness.page import button, click_in, expect_counts, heading, link, solve, without_spoilers
from tests.harness.puzzles import ROOT, SAMPLE_IN, named

pytestmark = pytest.mark.usefixtures("screen")

MISTYPED = (ROOT / "services/edgematch_service/web/examples/mistyped.txt").read_text()


def apply_fix(page, position=0):
    """Returns the piece's number, the side's, and the new label."""
    fix = page.get_by_role("button", name="Apply").nth(position)
    piece, side, label = re.search(
        r"card (\d), (\w+) edge.* to (.*)", fix.get_attribute("aria-label")
    ).groups()
    fix.click()
    expect(page.get_by_role("heading", name="Solution 1 of")).to_be_visible()
    return int(piece), ["top", "right", "bottom", "left"].index(side), label


def test_a_fix_changes_the_cards_that_were_clicked_in(page):
    page.goto("/#/pieces")
    page.get_by_label("Rows").select_option("1")
    page.get_by_label("Columns").select_option("2")
    click_in(page, ["aaaa", "bbbb"])
    button(page, "Solve").click()
    piece, side, label = apply_fix(page)
    link(page, "Click in").click()
    labels = [["A/head"] * 4, ["B/head"] * 4][piece - 1]
    labels[side] = label
    expect(button(page, f"Card {piece}: {', '.join(labels)}")).to_be_visible()
    button(page, "Solve").click()
    expect(page.get_by_role("heading", name="Solution 1 of")).to_be_visible()


def test_a_fix_changes_one_label_of_the_typed_text_and_a_second_choice_replaces_it(page):
    solve(page, MISTYPED)
    apply_fix(page)
    page.go_back()
    piece, side, label = apply_fix(page, 3)
    link(page, "Solve").click()
    expected = [line.split() for line in MISTYPED.splitlines()]
    expected[piece + 1][side] = label
    assert [line.split() for line in page.get_by_label("Puzzle input").input_value().splitlines()] == expected


def test_a_fix_changes_only_its_own_problem_of_several(page):
    solve(page, SAMPLE_IN.decode())
    link(page, "2").click()
    apply_fix(page)
    link(page, "Solve").click()
    button(page, "Solve").click()
    expect(page.locator("tbody .badge")).to_have_text(["Solved"] * 3)


def test_text_in_which_the_piece_is_not_certain_is_left_alone(page):
    text = "// a a a a\na a a a\nb b b b\n// b b b b\n"
    page.goto("/")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Rows").fill("1")
    page.get_by_label("Puzzle input").fill(text)
    button(page, "Solve").click()
    apply_fix(page)
    expect(page.get_by_role("note")).to_contain_text("make the same change there")
    link(page, "Solve").click()
    expect(page.get_by_label("Puzzle input")).to_have_value(text)


def test_one_tap_solves_with_another_order_of_sides(page):
    pieces = [[top, bottom, left, right] for top, right, bottom, left in named("Planes")["pieces"]]
    solve(page, {"pieces": pieces})
    button(page, "Top, bottom, left, right").click()
    expect_counts(page, "4", "2")
    expect(page.get_by_role("note")).to_contain_text("TBLR")


def test_the_best_board_has_two_goals_each_with_its_score_and_proof(page):
    solve(page, MISTYPED)
    link(page, "Best board").click()
    expect(heading(page, "8 of 9 cards fit")).to_be_visible()
    expect(page.get_by_text("Proved: no board is better.")).to_be_visible()
    expect(page.locator(".board .face")).to_have_count(8)
    expect(page.get_by_role("img", name="Empty")).to_have_count(1)
    expect(page.locator(".cross")).to_have_count(0)

    link(page, "Most seams").click()
    expect(heading(page, "11 of 12 seams fit")).to_be_visible()
    expect(page.locator(".board .face")).to_have_count(9)
    expect(page.locator(".cross")).to_have_count(1)
    expect(page.locator(".misfits li")).to_have_count(1)


def test_without_spoilers_the_best_board_is_uncovered_piece_by_piece(page):
    without_spoilers(page)
    solve(page, MISTYPED)
    link(page, "Best board").click()
    expect(heading(page, "8 of 9 cards fit")).to_be_visible()
    expect(page.get_by_role("img", name="Covered")).to_have_count(9)
    link(page, "Reveal the first card").click()
    expect(page.locator(".board .face")).to_have_count(1)
    page.get_by_role("switch", name="No spoilers").uncheck()
    expect(page.locator(".board .face")).to_have_count(8)


def test_a_best_board_that_is_not_proved_says_so(page, start_service):
    rng = random.Random(0)
    problem = {"pairs": [], "pieces": [rng.choices(range(30), k=4) for _ in range(100)]}
    solve(page, problem, start_service(time_limit=0.05, request_time_limit=0.05).url)
    link(page, "Best board").click()
    expect(page.get_by_text("Not proved")).to_be_visible()


def test_a_best_board_that_is_refused_says_why(page, tolerated):
    tolerated.append("409")
    solve(page, {"rows": 1, "pairs": [], "border": "0", "pieces": [list("0aaa"), list("aaaa")]})
    link(page, "Best board").click()
    link(page, "Most seams").click()
    expect(page.get_by_role("main").get_by_role("alert")).to_contain_text("border")
