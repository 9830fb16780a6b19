"""The track, a lost card and the offers without a solution, for a puzzle that was photographed."""

import re

import pytest
from playwright.sync_api import expect

from edgematch import read
from tests.harness.page import TRACK, button, heading, lay, link, verdict
from tests.harness.photo_page import arrive, cards_on, expect_reading, own_board, return_with_photo
from tests.harness.photos import photograph, puzzle_of
from tests.harness.puzzles import SAMPLE_IN

pytestmark = pytest.mark.usefixtures("screen")

LABEL = re.compile(r"\b[A-D][LR]\b")


def unsolvable_photo():
    """The second problem of the sample, with the letters that a photograph's pictures have."""
    text = ",".join(" ".join(piece.edges) for piece in read(SAMPLE_IN)[1].puzzle.pieces)
    return photograph(puzzle_of(text.replace("K", "A").replace("P", "D"))).data


def expect_no_labels(page):
    assert not LABEL.search(page.get_by_role("main").text_content())
    assert not LABEL.search(page.get_by_role("main").aria_snapshot())


def test_the_users_own_cards_are_laid(page):
    return_with_photo(page)
    button(page, TRACK).click()
    expect(page.locator(".loose canvas")).to_have_count(9)
    for part in (page.locator(".loose"), button(page, "Check")):
        expect(part).to_be_in_viewport(ratio=0.99)
    lay(page, 1, 1, 1, turns=1)
    expect(page.locator(".board canvas")).to_have_css("rotate", "90deg")
    button(page, "Start again").click()
    for count in (1, 2, 3):
        button(page, "Lay the next card").click()
        expect(page.locator(".board canvas")).to_have_count(count)
    expect(verdict(page)).to_contain_text("On track")
    expect_no_labels(page)


def test_a_lost_card_is_made_of_the_users_own_halves(page):
    return_with_photo(page)
    button(page, "Solve").click()
    page.get_by_text("A card is lost").click()
    page.get_by_label("Which one").select_option("Card 5")
    button(page, "Show what it could have been").click()
    first = page.get_by_role("region", name="Lost card").get_by_role("img").first
    expect(first.locator("canvas")).to_have_count(4)
    assert cards_on(own_board(page)).count(None) == 1
    expect(page.locator(".seam").and_(page.get_by_label("card 5,"))).to_have_count(0)
    expect_no_labels(page)


def test_without_a_solution_the_reading_comes_first_and_all_offers_show_own_cards(page):
    # The text box passes a photograph on.
    arrive(page, "/")
    file = {"name": "cards.jpg", "mimeType": "image/jpeg", "buffer": unsolvable_photo()}
    page.get_by_role("region", name="Input").locator("input[type=file]").set_input_files(file)
    expect_reading(page)
    button(page, "Solve").click()
    expect(page.locator(".fixes li").first.locator("canvas")).to_have_count(3)
    offers = ["Was the photograph read right?", "Was an edge misread?"]
    expect(page.get_by_role("main").get_by_role("heading", level=2)).to_have_text(offers)
    expect(link(page, "Check the cards")).to_have_attribute("href", "#/photo")
    expect_no_labels(page)

    link(page, "Best board").click()
    expect(heading(page, "8 of 9 cards fit")).to_be_visible()
    expect(page.locator(".board canvas")).to_have_count(8)
    expect_no_labels(page)

    link(page, "What to try").click()
    page.get_by_role("button", name="Apply").first.click()
    expect(page.get_by_role("img", name="Solution 1 of")).to_be_visible()
    expect(page.locator(".solution img")).to_have_count(0)
    expect_no_labels(page)
