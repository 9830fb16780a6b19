"""Moving, removing and adding the cards that were found in a photograph."""

import numpy as np
from playwright.sync_api import expect

from tests.harness.page import button, heading, link
from tests.harness.photo_page import (
    READING_TIMEOUT,
    arrive,
    choose,
    difference,
    expect_reading,
    is_solved,
    kept,
    own_board,
    pixels,
    return_with_photo,
    shot,
)
from tests.harness.photos import photograph


def card(page, number):
    return button(page, f"Card {number}: move its corners")


def preview(page):
    return pixels(page.locator(".in-question canvas"))


def centre(element):
    box = element.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def drag(page, screen, start, shift):
    """With a finger on a phone. Playwright itself can only tap."""
    end = start + shift
    if screen == "desktop":
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=4)
        page.mouse.up()
        return
    session = page.context.new_cdp_session(page)
    moves = [("touchMove", [point]) for point in np.linspace(start, end, 5)[1:]]
    for kind, points in [("touchStart", [start]), *moves, ("touchEnd", [])]:
        touches = [{"x": x, "y": y} for x, y in points]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
    session.detach()


def expect_solved_when_read_again(page):
    button(page, "Read these cards").click()
    button(page, "Solve").click(timeout=READING_TIMEOUT)
    assert is_solved(own_board(page))


def test_a_dragged_corner_cuts_the_card_again_at_once_and_ends_the_reading(page, screen):
    return_with_photo(page)
    card(page, 5).click()
    corner, before = button(page, "Corner 1"), preview(page)
    start = centre(corner)
    drag(page, screen, start, [40, 30])
    assert np.allclose(centre(corner), np.add(start, [40, 30]), atol=2)
    moved = preview(page)
    assert difference(moved, before) > 10
    button(page, "Done").click()
    expect(button(page, "Read these cards")).to_be_in_viewport()
    expect(button(page, "Solve")).to_have_count(0)
    page.reload()
    card(page, 5).click()
    assert difference(preview(page), moved) < 1


def test_corners_cannot_cross_and_cancel_puts_them_back(page, screen):
    return_with_photo(page)
    before = kept(page)
    card(page, 1).click()
    corner, opposite = button(page, "Corner 1"), button(page, "Corner 3")
    start, limit = centre(corner), centre(opposite)
    drag(page, screen, start, 1.1 * (limit - start))
    assert 0 < (centre(corner) - start) @ (limit - start) < 0.6 * (limit - start) @ (limit - start)
    button(page, "Cancel").click()
    expect(page.locator(".photo-dialog")).to_have_count(0)
    assert kept(page) == before


def test_a_whole_outline_can_be_dragged_to_another_card(page, screen):
    return_with_photo(page)
    middles, cuts = {}, {}
    for number in (6, 5):
        page.keyboard.press("Escape")
        card(page, number).click()
        page.get_by_role("switch", name="Whole photo").check()
        middles[number] = np.mean([centre(corner) for corner in page.locator(".handle").all()], axis=0)
        cuts[number] = preview(page)
    drag(page, screen, centre(page.locator(".stage")) - [0, 120], middles[6] - middles[5])
    assert difference(preview(page), cuts[6]) < difference(cuts[5], cuts[6]) - 5


def test_cards_are_read_again_from_corners_moved_by_arrow_keys(page):
    return_with_photo(page)
    before = kept(page)["cards"][4]["corners"][2]
    card(page, 5).click()
    for _ in range(3):
        button(page, "Corner 3").press("ArrowLeft")
    button(page, "Done").click()
    expect_solved_when_read_again(page)
    assert kept(page)["cards"][4]["corners"][2][0] < before[0]


def test_a_card_is_removed_and_added_again_by_tapping_its_corners_in_any_order(page, screen):
    return_with_photo(page)
    card(page, 5).tap()
    button(page, "Remove").tap()
    expect(heading(page, "8 cards in the picture")).to_be_visible()
    button(page, "Add a card").tap()
    picture = page.locator(".placed canvas")
    for x, y in shot().corners[4][[0, 2, 1, 3]] * picture.bounding_box()["width"] / shot().image.width:
        picture.tap(position={"x": x, "y": y})
    expect(heading(page, "9 cards in the picture")).to_be_visible()
    expect_solved_when_read_again(page)


def test_a_refusal_shows_the_cards_that_were_found_and_one_can_be_called_lost(page, screen, tolerated):
    tolerated.append("422")
    arrive(page)
    choose(page, photograph(count=8).data)
    expect_reading(page)
    expect(page.locator("main").get_by_role("alert")).to_contain_text("Found 8 cards")
    expect(link(page.locator("main"), "Click in")).to_have_attribute("href", "#/pieces")
    page.get_by_label("Lost cards").select_option("One")
    button(page, "Read these cards").click()
    expect(button(page, "Solve").or_(button(page, "It all fits"))).to_be_visible(timeout=READING_TIMEOUT)
    assert kept(page)["reading"]["problem"]["pieces"][8] == ["?"] * 4
