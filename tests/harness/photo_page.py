"""Steps that a visitor takes with a photograph, and checks of the pictures that the page cuts from it."""

import base64
import re
from functools import cache

import cv2
import numpy as np
from playwright.sync_api import expect

from tests.harness.page import button
from tests.harness.photos import PUZZLE, SQUARE, photograph

READING_TIMEOUT = 90_000
_SIZE = 64
_COMPARED = np.pad(np.pad(np.zeros((16, 16), bool), 22, constant_values=True), 2)
_KEPT = "(await import('/static/js/photo/kept.js'))"
_first_reading = {}


@cache
def shot():
    """Tilted enough that only a cut in perspective gives square cards."""
    return photograph(PUZZLE, tilt=18)


def arrive(page, address="/#/photo"):
    """As a visitor whose browser holds no photograph."""
    page.goto("/#/puzzles")
    page.evaluate(f"async () => {_KEPT}.forget()")
    page.goto(address)


def choose(page, data, control="Choose a file", name="cards.jpg"):
    """Returns the file input that the control opened."""
    with page.expect_file_chooser() as opened:
        button(page.get_by_role("region", name=re.compile("^(Photo|This photograph)$")), control).click()
    opened.value.set_files({"name": name, "mimeType": "image/jpeg", "buffer": data})
    return opened.value.element


def expect_reading(page):
    expect(page.get_by_role("region", name="Cards", exact=True)).to_be_visible(timeout=READING_TIMEOUT)


def return_with_photo(page):
    """As a visitor who had `shot()` read before. A reading takes seconds, so it is made only once."""
    arrive(page)
    if not _first_reading:
        choose(page, shot().data)
        expect_reading(page)
        dump = "JSON.stringify({...photo, jpeg: [...new Uint8Array(photo.jpeg)]})"
        _first_reading["kept"] = page.evaluate(f"async () => (photo => {dump})(await {_KEPT}.keptPhoto())")
    photo = "({...photo, jpeg: new Uint8Array(photo.jpeg).buffer})"
    page.evaluate(f"async text => {_KEPT}.keep((photo => {photo})(JSON.parse(text)))", _first_reading["kept"])
    page.reload()
    expect_reading(page)


def kept(page):
    return page.evaluate(f"async () => ({{...await {_KEPT}.keptPhoto(), jpeg: null}})")


def seam_button(page, seam):
    names = ", and ".join("card {piece}, {side} edge".format(**edge) for edge in seam)
    return button(page, f"These do not match: {names}")


def pixels(canvas):
    return decoded(base64.b64decode(canvas.evaluate("canvas => canvas.toDataURL()").partition(",")[2]))


def decoded(data):
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)


def difference(one, other):
    """The mean difference of two pictures' colours, from 0 to 255, away from a card's rim and its number."""
    small = [cv2.resize(picture, (_SIZE, _SIZE), interpolation=cv2.INTER_AREA) for picture in (one, other)]
    return cv2.absdiff(*small)[_COMPARED].mean()


@cache
def _true_cards():
    """Each card of `shot()` in each turn, as its labels and its picture."""
    image, cards = decoded(shot().data), []
    for piece, corners in zip(PUZZLE.pieces, shot().corners, strict=True):
        for turns in range(4):
            start = np.roll(corners, turns, axis=0).astype(np.float32)
            warp = cv2.getPerspectiveTransform(start - 0.5, 256 * SQUARE - 0.5)
            cards.append((np.roll(piece.edges, turns).tolist(), cv2.warpPerspective(image, warp, (256, 256))))
    return cards


def recognised(picture, tolerance=12):
    """The true labels of the card that a picture shows, from the top; None if it shows none."""
    labels, card = min(_true_cards(), key=lambda known: difference(known[1], picture))
    return labels if difference(card, picture) < tolerance else None


def cards_on(board):
    """Row by row, what `recognised` makes of each cell of a board's picture."""
    cells = [cell for row in np.array_split(board, 3) for cell in np.array_split(row, 3, axis=1)]
    return [recognised(cell[2:-2, 2:-2]) for cell in cells]


def is_solved(board):
    cards = cards_on(board)
    if None in cards:
        return False
    seams = [(cards[cell][1], cards[cell + 1][3]) for cell in range(9) if cell % 3 < 2]
    seams += [(cards[cell][2], cards[cell + 3][0]) for cell in range(6)]
    return all(one[0] == other[0] and one != other for one, other in seams)


def own_board(page, description="Solution 1 of"):
    canvas = page.get_by_role("img", name=description)
    expect(canvas).to_be_visible()
    return pixels(canvas)
