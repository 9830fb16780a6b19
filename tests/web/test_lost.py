"""A lost card: saying that one is, and seeing what it could have been."""

import re
from itertools import product

import pytest
from playwright.sync_api import expect

from edgematch import solve as library_solve
from tests.harness.page import button, click_in, expect_counts, heading, link, solve, without_spoilers
from tests.harness.puzzles import cases, puzzle_of, teeming, turn

pytestmark = pytest.mark.usefixtures("screen")

LOST = cases("fixed-and-wild")[4]["problem"]
EIGHT = LOST["pieces"][:8]


def panel(page):
    return page.get_by_role("region", name="Lost card")


def listed(page):
    """Every card of every page, as its four labels."""
    cards, number = [], 1
    while True:
        expect(panel(page).get_by_text(re.compile(f"^{number} of "))).to_be_visible()
        names = panel(page).get_by_role("img").evaluate_all("all => all.map((each) => each.ariaLabel)")
        cards += [tuple(side.split()[1] for side in name.split(", ")) for name in names]
        if link(page, "More").is_disabled():
            return cards
        link(page, "More").click()
        number += 1


def least(edges):
    return min(tuple(turn(edges, turns)) for turns in range(4))


def test_the_cards_listed_are_exactly_those_that_complete_the_puzzle(page):
    solve(page, LOST)
    cards = listed(page)
    expect(panel(page)).to_contain_text(f"{len(cards)} cards would complete the puzzle")
    expect(panel(page)).not_to_contain_text("incomplete")
    assert len(set(map(least, cards))) == len(cards)

    labels = "bBgGwWyY"
    offered = {
        least(edges)
        for card in cards
        for edges in product(*(labels if each == "any" else each for each in card))
    }
    completing = {
        edges
        for edges in set(map(least, product(labels, repeat=4)))
        if library_solve(puzzle_of(LOST | {"wild": None, "pieces": [*EIGHT, edges]})).solution_count
    }
    assert offered == completing


@pytest.mark.parametrize(
    "line",
    ["{0} {1} {2} {3}", "{0}{1}{2}{3}", "{id}, {0}, {1}, {2}, {3}", "| {id} | {0} | {1} | {2} | {3} |"],
)
def test_a_list_that_is_one_short_leads_to_it(page, tolerated, line):
    tolerated.append("422")
    ids = (1, 2, 3, 4, 6, 7, 8, 9)
    solve(page, "\n".join(line.format(*piece, id=at) for at, piece in zip(ids, EIGHT, strict=True)))
    button(page, "A card is lost").click()
    expect(heading(page, "What the lost card could have been")).to_be_visible()
    expect_counts(page, "656", "82")


def test_a_list_that_is_two_short_does_not(page, tolerated):
    tolerated.append("422")
    solve(page, "\n".join(map(" ".join, EIGHT[:7])))
    expect(page.locator(".faults")).to_contain_text("7 pieces")
    expect(button(page, "A card is lost")).to_have_count(0)


def test_a_typed_line_of_question_marks_needs_no_option_and_spoils_nothing(page):
    without_spoilers(page)
    solve(page, "\n".join(map(" ".join, LOST["pieces"])))
    expect(panel(page).get_by_role("img")).to_have_count(12)
    expect(heading(page, "0 of 9 cards showing")).to_be_visible()


def test_a_clicked_in_piece_can_be_marked_as_lost_and_as_found(page):
    page.goto("/#/pieces")
    page.get_by_label("Rows").select_option("1")
    page.get_by_label("Columns").select_option("2")
    button(page, "Mark card 1 as lost").click()
    click_in(page, ["aaaa"])
    button(page, "Solve").click()
    expect(panel(page)).to_contain_text("1 card would complete")
    expect(panel(page).get_by_role("img")).to_have_accessible_name(
        "top A/tail, right any, bottom any, left any"
    )

    link(page, "Click in").click()
    button(page, "Card 1: lost").click()
    button(page, "Mark card 1 as found").click()
    expect(button(page, "Card 1: empty, empty, empty, empty")).to_be_visible()


def test_any_piece_of_a_stored_puzzle_can_be_taken_as_lost(page):
    solve(
        page, {"rows": 1, "pairs": [], "border": "0", "rotate": False, "pieces": [list("0?00"), list("000?")]}
    )
    page.get_by_text("A card is lost").click()
    page.get_by_label("Which one").select_option("Card 2")
    button(page, "Show what it could have been").click()
    expect(panel(page).get_by_role("img")).to_have_accessible_name("top 0, right 0, bottom 0, left ?")


def test_two_lost_cards_are_shown_together(page):
    solve(page, LOST | {"pieces": [*EIGHT[:7], ["?"] * 4, ["?"] * 4]})
    expect(heading(page, "What the lost cards could have been")).to_be_visible()
    expect(panel(page).get_by_role("img").first.locator(".face")).to_have_count(2)


def test_it_says_when_the_search_was_stopped(page):
    solve(page, LOST | {"max_solutions": 3})
    expect(panel(page)).to_contain_text("may be incomplete: it comes from the first 3 distinct solutions")


def test_it_reads_only_so_many_solutions(page):
    problem = teeming(10)
    solve(page, problem | {"pieces": [*problem["pieces"][1:], ["?"] * 4], "max_solutions": 500})
    expect(panel(page)).to_contain_text("the first 450 distinct solutions")
