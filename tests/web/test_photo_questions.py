"""A reading that is not sure, and a visitor who holds the cards and tells the truth."""

import json
import re
from functools import cache
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

import edgematch
from tests.harness.page import TRACK, button, heading, link
from tests.harness.photo_page import (
    READING_TIMEOUT,
    arrive,
    choose,
    expect_reading,
    kept,
    return_with_photo,
    seam_button,
)
from tests.harness.photos import (
    PUZZLE,
    Person,
    loose,
    painted_pieces,
    photograph,
    puzzle_of,
    with_hidden_edges,
)

PIECES = [piece.edges for piece in PUZZLE.pieces]


@cache
def glaring():
    return with_hidden_edges(photograph(), (1, 2), (3, 3), (4, 3))


def true_seams(page, shot, pieces=PIECES, match="halves"):
    """Those of the proposal that the page holds."""
    held = kept(page)["reading"]
    cards = [SimpleNamespace(**card) for card in held["cards"]]
    grid = [[SimpleNamespace(**cell) for cell in row] for row in held["proposal"]["grid"]]
    reading = SimpleNamespace(cards=cards, problem=edgematch.read(json.dumps(held["problem"]))[0])
    return Person(pieces, shot.corners, match).seams(reading, grid)


def answer(page, name):
    """Returns once the next question, or the end, shows."""
    pressed = page.get_by_role("button", name=name).element_handle()
    pressed.tap()
    pressed.wait_for_element_state("hidden", timeout=READING_TIMEOUT)


def show(page, data):
    arrive(page)
    choose(page, data)
    expect_reading(page)


def test_bad_seams_are_tapped_until_a_board_fits_and_only_then_is_it_solved(page, screen):
    show(page, glaring().data)
    for _ in range(4):
        expect(heading(page, "Does this fit?")).to_be_visible()
        expect(page.get_by_role("img", name="The likeliest board")).to_be_in_viewport(ratio=1)
        expect(button(page, "It all fits")).to_be_in_viewport()
        assert not re.search(f"Solved|Distinct|Reveal|{TRACK}", page.get_by_role("main").inner_text())
        if not (misfits := true_seams(page, glaring())["misfits"]):
            break
        for seam in misfits:
            seam_button(page, seam).tap()
        answer(page, "Next board")
    assert misfits == []
    assert kept(page)["told"]["misfits"]
    answer(page, "It all fits")
    page.reload()
    expect(page.get_by_role("img", name="Your solution")).to_be_visible()
    assert "Distinct" not in page.get_by_role("main").inner_text()
    answer(page, "Take back my answers")
    expect(heading(page, "Does this fit?")).to_be_visible()


def test_without_spoilers_it_asks_about_two_edges_at_a_time(page):
    page.set_viewport_size({"width": 360, "height": 740})
    shot = with_hidden_edges(photograph(), (4, 0))
    show(page, shot.data)
    page.get_by_role("switch", name="No spoilers").check()
    expect(heading(page, "Do these two edges fit?")).to_be_visible()
    while button(page, "Yes").count():
        expect(page.locator(".own-board")).to_have_count(0)
        assert true_seams(page, shot)["misfits"] == []
        answer(page, "Yes")
    expect(page.get_by_role("img", name="Your solution, with 0 of 9 cards showing")).to_be_visible()
    link(page, "Reveal the first card").tap()
    expect(heading(page, "1 of 9 cards showing")).to_be_visible()


def test_a_seam_that_was_said_not_to_match_never_comes_back(page, screen):
    return_with_photo(page)
    button(page, "Solve").click()
    page.locator(".seam").first.tap()
    expect(heading(page, "Does this fit?")).to_be_visible(timeout=READING_TIMEOUT)
    (seam,) = kept(page)["told"]["misfits"]
    expect(seam_button(page, seam).or_(seam_button(page, seam[::-1]))).to_have_count(0)
    expect(page.locator(".seam")).to_have_count(12)


def test_cards_that_lie_solved_are_said_to(page):
    solved = [cell.edges for row in next(edgematch.solve(PUZZLE).solutions()).grid for cell in row]
    show(page, photograph(puzzle_of(",".join(map(" ".join, solved)))).data)
    expect(page.get_by_text("These cards already lie solved.")).to_be_visible()


@pytest.mark.parametrize(
    ("board", "match", "seams"), [("triangle:3", "halves", 9), ("hexagon:2", "equal", 12)]
)
def test_other_shapes_and_plain_colours_are_shown_as_the_users_own_cards(page, screen, board, match, seams):
    pieces = painted_pieces(board, match)
    arrive(page)
    page.get_by_label("Edges fit when they show").select_option(match)
    choose(page, loose(pieces).data)
    expect_reading(page)
    assert true_seams(page, loose(pieces), pieces, match)["misfits"] == []
    if kept(page)["reading"]["sure"]:
        button(page, "Solve").click()
    expect(page.locator(".seam")).to_have_count(seams)
