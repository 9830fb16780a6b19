"""Mending a reading: an edge's half, the pairing of halves, and a card's corners."""

import re

import numpy as np
from PIL import ImageDraw
from playwright.sync_api import expect

from tests.harness.page import button, heading, link
from tests.harness.photo_page import (
    READING_TIMEOUT,
    SIDES,
    arrive,
    cards_on,
    choose,
    difference,
    edge_button,
    expect_reading,
    half_box,
    half_option,
    is_solved,
    move_edge,
    own_board,
    pixels,
    recognised,
    return_with_photo,
    shown_labels,
)
from tests.harness.photos import photograph, saved


def card(page, number):
    return button(page, f"Card {number}: move its corners")


def cut(page, number):
    return pixels(card(page, number).locator("canvas"))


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


def with_a_hidden_edge():
    image, corners = photograph()
    wedge = [*corners[4, :2], corners[4].mean(axis=0)]
    ImageDraw.Draw(image).polygon([tuple(point) for point in wedge], fill="white")
    return saved(image, "JPEG")


def test_an_edge_is_moved_by_touch_and_the_move_survives_a_reload(page, screen):
    labels = return_with_photo(page)["labels"]
    other = next(label for label in labels if label != labels[17])
    move_edge(page, 17, other)
    page.reload()
    expect_reading(page)
    assert shown_labels(page) == [*labels[:17], other, *labels[18:]]
    with page.expect_request("**/v1/batches") as sent:
        button(page, "Solve").click()
    assert sent.value.post_data_json["pieces"][4][1] == other


def test_an_edge_is_moved_by_keyboard_to_a_new_picture_and_to_its_empty_half(page, screen):
    labels = return_with_photo(page)["labels"]
    edge_button(page, 0).press("Enter")
    expect(half_option(page, labels[0])).to_be_focused()
    button(page, "A new picture").press("Enter")
    expect(edge_button(half_box(page, "EL"), 0)).to_be_focused()
    expect(half_box(page, "ER")).to_contain_text("0 edges")

    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(edge_button(half_box(page, "ER"), 0)).to_be_focused()

    move_edge(page, 0, labels[0])
    expect(page.get_by_role("region", name="Picture E")).to_have_count(0)


def test_doubtful_edges_are_marked_until_each_has_been_looked_at(page, embedded):
    page.set_viewport_size({"width": 360, "height": 740})
    arrive(page)
    flawed = with_a_hidden_edge()
    doubts = embedded.client.post("/v1/photos", content=flawed).json()["doubtful"]
    assert doubts
    choose(page, flawed)
    expect_reading(page)
    marked = page.get_by_role("button", name=", doubtful")
    expect(marked).to_have_text([re.compile(r"^\?")] * len(doubts))

    page.get_by_role("button", name=f"Check {len(doubts)} doubtful").tap()
    expect(heading(page, "Card {piece}, {side} edge".format(**doubts[0]))).to_be_visible()
    page.get_by_role("button", name="here now").tap()
    expect(marked).to_have_count(len(doubts) - 1)


def test_changing_a_pairing_swaps_two_halves(page, screen):
    labels = return_with_photo(page)["labels"]
    button(page, "Change the pairing of Picture A").tap()
    half_option(page, "BR").tap()
    expect(edge_button(half_box(page, "AR"), labels.index("BR"))).to_be_visible()
    assert shown_labels(page) == [{"AR": "BR", "BR": "AR"}.get(label, label) for label in labels]


def test_an_applied_fix_changes_the_reading_too(page, screen):
    return_with_photo(page)
    button(page, "Solve").click()
    seam = page.get_by_role("button", name="These do not match").first.get_attribute("aria-label")
    number, side = re.search(r"card (\d), (\w+)", seam).groups()
    edge = 4 * (int(number) - 1) + SIDES.index(side)
    link(page, "Check the reading").click()
    edge_button(page, edge).click()
    button(page, "A new picture").click()
    expect(half_box(page, "EL")).to_be_visible()
    button(page, "Solve").click()

    with page.expect_request("**/v1/batches") as sent:
        button(page, f"Apply: piece {number}, {side} edge").first.click()
    assert None not in cards_on(own_board(page))
    link(page, "Check the reading").click()
    expect_reading(page)
    assert shown_labels(page) == [
        label for piece in sent.value.post_data_json["pieces"] for label in piece["edges"]
    ]
    expect(half_box(page, "EL")).to_have_count(0)


def test_a_dragged_corner_cuts_the_card_again_at_once(page, screen):
    return_with_photo(page)
    before = cut(page, 5)
    card(page, 5).click()
    corner = button(page, "Top left corner")
    start = centre(corner)
    drag(page, screen, start, [40, 30])
    assert np.allclose(centre(corner), np.add(start, [40, 30]), atol=2)
    moved = pixels(page.locator(".in-question canvas"))
    assert difference(moved, before) > 10
    button(page, "Done").click()
    expect(button(page, "Read these cards again")).to_be_in_viewport()
    page.reload()
    expect_reading(page)
    assert difference(cut(page, 5), moved) < 1


def test_corners_cannot_cross_and_cancel_puts_them_back(page, screen):
    return_with_photo(page)
    before = cut(page, 1)
    card(page, 1).click()
    corner, opposite = button(page, "Top left corner"), button(page, "Bottom right corner")
    start, limit = centre(corner), centre(opposite)
    drag(page, screen, start, 1.1 * (limit - start))
    assert 0 < (centre(corner) - start) @ (limit - start) < 0.6 * (limit - start) @ (limit - start)
    button(page, "Cancel").click()
    expect(page.locator(".photo-dialog")).to_have_count(0)
    button(page, "Solve").click()
    link(page, "Check the reading").click()
    assert difference(cut(page, 1), before) == 0
    expect(button(page, "Read these cards again")).to_have_count(0)


def test_a_whole_outline_can_be_dragged_to_another_card(page, screen):
    return_with_photo(page)
    neighbour = cut(page, 6)
    middles = {}
    for number in (6, 5):
        page.keyboard.press("Escape")
        card(page, number).click()
        page.get_by_role("switch", name="Whole photo").check()
        middles[number] = np.mean([centre(corner) for corner in page.locator(".handle").all()], axis=0)
    own = difference(pixels(page.locator(".in-question canvas")), neighbour)
    drag(page, screen, centre(page.locator(".stage")) - [0, 120], middles[6] - middles[5])
    assert difference(pixels(page.locator(".in-question canvas")), neighbour) < own - 5


def test_cards_are_read_again_from_corners_moved_by_arrow_keys(page, screen):
    labels = return_with_photo(page)["labels"]
    move_edge(page, 17, next(label for label in labels if label != labels[17]))
    card(page, 5).click()
    corner = button(page, "Bottom right corner")
    start = centre(corner)
    for _ in range(3):
        corner.press("ArrowLeft")
    assert centre(corner)[0] < start[0] - 2
    button(page, "Done").click()
    again = button(page, "Read these cards again")
    expect(again).to_be_visible()
    moved = cut(page, 5)

    again.click()
    expect(again).to_have_count(0, timeout=READING_TIMEOUT)
    assert difference(cut(page, 5), moved) == 0
    truth = [label for number in range(1, 10) for label in recognised(cut(page, number))]
    assert len(set(zip(shown_labels(page), truth, strict=True))) == len(set(truth))
    button(page, "Solve").click()
    assert is_solved(own_board(page))
