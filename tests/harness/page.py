"""Steps that a visitor takes on the web page."""

import json
import re
from xml.etree import ElementTree

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>&amp;\"'"
TRACK = "Am I on the right track?"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


def solve(page, given, address="/", by="Solve"):
    """Pastes text, or anything else as JSON."""
    page.goto(address)
    page.get_by_label("Puzzle input").fill(given if isinstance(given, str) else json.dumps(given))
    button(page, by).click()


def click_in(page, pieces):
    """Takes pieces such as "aBcD", where a small letter is a head and a capital a tail."""
    for letter in "".join(pieces):
        button(page, f"{letter.upper()}/{'head' if letter.islower() else 'tail'}").click()


def without_spoilers(page):
    page.goto("/")
    page.get_by_role("switch", name="No spoilers").check()


def cell(page, row, col):
    """A cell of the board on which cards are laid."""
    return page.get_by_role("button", name=f"Row {row}, column {col}.")


def lay(page, piece, row, col, turns=0):
    page.get_by_role("button", name=re.compile(f"^Card {piece}(:|$)")).tap()
    cell(page, row, col).tap()
    for _ in range(turns):
        button(page, "Turn").tap()


def verdict(page):
    return page.get_by_role("region", name="Your cards").locator(".notice")


def expect_counts(page, solutions, distinct):
    expect(page.get_by_role("region", name="Counts").locator("dd")).to_have_text([solutions, distinct])


def download(page, name):
    with page.expect_download() as event:
        button(page, name).click()
    return event.value.path().read_bytes()


def picture(page, description):
    """The SVG that the page shows, once it has this description."""
    expect(page.get_by_alt_text(description, exact=True)).to_be_visible()
    return download(page, "Download this picture")


def drawn_pieces(svg):
    """What each piece in a picture says of itself."""
    return [title.text for title in ElementTree.fromstring(svg).findall("{*}g/{*}title")]
