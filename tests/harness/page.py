"""Steps that a visitor takes on the web page."""

import json
from xml.etree import ElementTree

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>&amp;\"'"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def heading(page, name):
    return page.get_by_role("heading", name=name, exact=True)


def solve(page, given, address="/"):
    """Pastes text, or anything else as JSON."""
    page.goto(address)
    page.get_by_label("Puzzle input").fill(given if isinstance(given, str) else json.dumps(given))
    button(page, "Solve").click()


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
