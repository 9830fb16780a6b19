"""From a photograph to the solved board, and what the browser keeps of it."""

import base64
import io

import numpy as np
import pytest
from PIL import Image, ImageOps
from PIL.ExifTags import GPS, IFD
from pillow_heif import register_heif_opener
from playwright.sync_api import expect

from tests.harness.page import button, download, heading, link, solve
from tests.harness.photo_page import (
    READING_TIMEOUT,
    arrive,
    cards_on,
    choose,
    decoded,
    difference,
    expect_reading,
    is_solved,
    kept,
    own_board,
    pixels,
    return_with_photo,
    shot,
)
from tests.harness.photos import saved
from tests.harness.puzzles import named

EXIF_ORIENTATION = 0x0112
AS_DATA_URL = """() => new Promise(resolve => {
    Object.assign(new FileReader(), { onload: event => resolve(event.target.result) }).readAsDataURL(sent);
})"""
TINY = saved(Image.new("RGB", (9, 9)), "PNG")


def solves(page):
    button(page, "Solve").click()
    return is_solved(own_board(page))


def test_a_newcomer_takes_a_photo_and_sees_their_own_cards_solved(page, screen):
    arrive(page, "/")
    expect(page.get_by_role("navigation", name="Sections").get_by_role("link").first).to_have_text("Photo")
    expect(button(page, "Take a photo")).to_be_in_viewport()
    expect(page.get_by_label("Puzzle input")).to_be_visible()
    with page.expect_request("**/v1/photos") as sent:
        camera = choose(page, shot().data, "Take a photo")
    assert camera.get_attribute("capture") == "environment"
    expect(page.get_by_text("Reading the cards…")).to_be_visible()
    expect_reading(page)
    assert sent.value.header_value("content-type").startswith("multipart/form-data")
    expect(page.get_by_text("does not store it")).to_be_visible()
    expect(heading(page, "9 cards in the picture")).to_be_visible()

    expect(button(page, "Solve")).to_be_in_viewport()
    button(page, "Solve").click()
    assert is_solved(own_board(page))
    page.reload()
    expect(page.locator(".own-board canvas")).to_be_visible()
    expect(link(page, "Photo")).to_have_attribute("aria-current", "page")
    expect(link(page, "See the whole batch").or_(button(page, "Print"))).to_have_count(0)
    assert is_solved(decoded(download(page, "Download this picture")))
    link(page, "Check the cards").click()
    expect_reading(page)


def test_a_large_photograph_that_the_phone_stored_sideways_is_cut_as_it_is_seen(page):
    exif = Image.Exif()
    exif[EXIF_ORIENTATION] = 6
    sideways = shot().image.resize((3600, 3000)).transpose(Image.Transpose.ROTATE_90)
    arrive(page)
    choose(page, saved(sideways, "JPEG", exif=exif))
    expect_reading(page)
    assert solves(page)


def test_only_the_reduced_copy_is_sent_and_so_xmp_cannot_turn_the_cuts(page):
    exif = Image.Exif()
    exif.get_ifd(IFD.GPSInfo)[GPS.GPSMapDatum] = "at home"
    xmp = b'<x:xmpmeta><rdf:Description tiff:Orientation="6"/></x:xmpmeta>'
    arrive(page)
    page.evaluate("""() => {
        const send = fetch;
        fetch = (url, init) => ((window.sent ??= init.body?.get("file")), send(url, init));
    }""")
    choose(page, saved(shot().image.resize((3600, 3000)), "JPEG", exif=exif, xmp=xmp))
    expect_reading(page)
    sent = base64.b64decode(page.evaluate(AS_DATA_URL).partition(",")[2])
    assert (max(Image.open(io.BytesIO(sent)).size), b"at home" in sent, b"xmp" in sent) == (
        2000,
        False,
        False,
    )
    assert solves(page)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_the_page_turns_a_picture_as_the_server_does_in_every_orientation(page, format):
    """The page's decoder is called directly, since two dozen readings would take minutes."""
    shown = """async bytes => {
        const { decoded } = await import("/static/js/photo/canvas.js");
        return decoded(new Blob([new Uint8Array(bytes)]));
    }"""
    arrive(page)
    for orientation in range(9):
        exif = Image.Exif()
        if orientation:
            exif[EXIF_ORIENTATION] = orientation
        data = saved(shot().image.resize((120, 100)), format, exif=exif)
        expected = np.array(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))[..., ::-1]
        drawn = pixels(page.evaluate_handle(shown, list(data)))
        assert drawn.shape == expected.shape, orientation
        assert difference(drawn, expected) < 3, orientation


def test_without_spoilers_the_users_cards_are_revealed_one_at_a_time(page, screen):
    return_with_photo(page)
    page.get_by_role("switch", name="No spoilers").check()
    button(page, "Solve").click()
    assert cards_on(own_board(page, "with 0 of 9 cards showing")) == [None] * 9
    link(page, "Reveal the first card").click()
    link(page, "Reveal the next card").click()
    hinted = cards_on(own_board(page, "with 2 of 9 cards showing"))
    expect(page.get_by_role("button", name="These do not match")).to_have_count(1)

    page.get_by_role("switch", name="No spoilers").uncheck()
    expect(page.get_by_role("button", name="These do not match")).to_have_count(12)
    whole = cards_on(own_board(page))
    assert hinted == [card if cell in (1, 4) else None for cell, card in enumerate(whole)]


def test_the_track_can_be_checked_without_seeing_the_solution(page, screen):
    return_with_photo(page)
    button(page, "Am I on the right track?").click()
    expect(link(page, "Am I on the right track?")).to_have_attribute("aria-current", "true")
    expect(page.get_by_role("img", name="Solution 1 of")).to_have_count(0)


def test_another_puzzle_is_not_shown_with_the_photograph(page):
    return_with_photo(page)
    solve(page, named("Planes"))
    expect(page.get_by_alt_text("Solution 1 of 4")).to_be_visible()


def test_a_forgotten_photograph_is_gone_from_the_browser(page, screen):
    return_with_photo(page)
    button(page, "Solve").click()
    link(page, "Check the cards").click()
    page.once("dialog", lambda question: question.accept())
    button(page, "Forget this photo").click()
    expect(heading(page, "For a good reading")).to_be_visible()
    page.reload()
    expect(heading(page, "For a good reading")).to_be_visible()
    page.go_back()
    expect(page.get_by_alt_text("Solution 1 of")).to_be_visible()


def test_a_refusal_is_shown_and_the_earlier_photograph_stays(page, screen, embedded, tolerated):
    tolerated.append("422")
    detail = embedded.client.post("/v1/photos", content=TINY).json()["detail"]
    return_with_photo(page)
    choose(page, TINY)
    expect(page.locator("main").get_by_role("alert")).to_be_in_viewport()
    expect(page.locator("main").get_by_role("alert")).to_have_text(detail, ignore_case=True)
    expect_reading(page)
    assert solves(page)


def test_a_file_that_is_dropped_on_the_view_is_sent(page, tolerated):
    tolerated.append("422")
    arrive(page)
    files = page.evaluate_handle("new DataTransfer()")
    add = "(transfer, bytes) => transfer.items.add(new File([new Uint8Array(bytes)], 'cards.png'))"
    files.evaluate(add, list(TINY))
    with page.expect_response("**/v1/photos") as answer:
        heading(page, "For a good reading").dispatch_event("drop", {"dataTransfer": files})
    assert answer.value.status == 422
    expect(page.locator("main").get_by_role("alert")).to_be_visible()


def test_a_picture_that_only_the_server_can_decode_is_explained(page):
    register_heif_opener()
    arrive(page)
    choose(page, saved(shot().image, "HEIF"), name="cards.heic")
    alert = page.locator("main").get_by_role("alert")
    expect(alert).to_contain_text("This browser cannot show that file", timeout=READING_TIMEOUT)
    expect(button(page, "Take a photo")).to_be_visible()


def test_where_storage_is_forbidden_the_photograph_lasts_in_memory(page):
    arrive(page)
    expect(heading(page, "For a good reading")).to_be_visible()
    page.evaluate(
        "() => { IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError') } }"
    )
    choose(page, shot().data)
    expect_reading(page)
    expect(page.get_by_text("it is lost when you reload")).to_be_visible()
    button(page, "Solve").click()
    assert is_solved(own_board(page))


def test_a_photograph_that_an_earlier_release_kept_opens(page):
    store = """async ([jpeg, corners]) => {
        const done = request => new Promise(resolve => (request.onsuccess = () => resolve(request.result)));
        await done(indexedDB.deleteDatabase("edgematch"));
        const opening = indexedDB.open("edgematch");
        const reading = { corners, disputed: [[0, 4]], submitted: {} };
        const photo = { jpeg: new Uint8Array(jpeg).buffer, reading };
        opening.onupgradeneeded = () => opening.result.createObjectStore("photo").put(photo, "latest");
        (await done(opening)).close();
    }"""
    page.goto("/#/puzzles")
    page.evaluate(store, [list(shot().data), shot().corners.tolist()])
    page.goto("/#/photo")
    button(page, "Read these cards").click()
    assert solves(page)
    assert kept(page)["told"]["misfits"] == [[{"piece": piece, "side": "top"} for piece in "12"]]


def test_a_whole_board_shows_on_a_laptop(page):
    page.set_viewport_size({"width": 1280, "height": 800})
    return_with_photo(page)
    button(page, "Solve").click()
    expect(page.get_by_role("img", name="Solution 1 of")).to_be_in_viewport(ratio=1)
    solve(page, named("Planes"))
    expect(page.get_by_alt_text("Solution 1 of 4")).to_be_in_viewport(ratio=1)
