"""What the page asks of a browser, and of other sites."""

import re

from playwright.sync_api import expect

from tests.harness.page import button, download, solve
from tests.harness.puzzles import ROOT, named

WEB = ROOT / "services/edgematch_service/web"
# Some of what came after the oldest browsers that docs/page.md names.
TOO_NEW = (
    r"AbortSignal\.any\(|Promise\.(withResolvers|try)|\.groupBy\(|fromAsync|canParse|checkVisibility|[pP]opover"
    r"|\.(union|intersection|difference|isSubsetOf)\(|\.(keys|values|entries)\(\)\.(map|filter|find|some|every)\("
    r"|light-dark\(|@starting-style|@scope"
)


def test_the_page_uses_nothing_that_its_oldest_browsers_lack():
    files = [*WEB.rglob("*.js"), *WEB.rglob("*.css")]
    assert [(path.name, found[0]) for path in files if (found := re.search(TOO_NEW, path.read_text()))] == []


def test_the_dark_scheme_is_followed(page):
    page.goto("/")
    colours = []
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        colours.append(page.evaluate("getComputedStyle(document.body).color"))
    assert colours == ["rgb(236, 234, 228)", "rgb(32, 36, 46)"]


def test_excel_is_told_that_a_csv_is_utf_8(page):
    solve(page, [named("Planes") | {"name": name} for name in ("Käfer", "b")])
    saved = download(page, "Download CSV")
    assert saved.startswith(b"\xef\xbb\xbfid,")
    assert ",Käfer," in saved.decode()


def test_the_api_is_described_and_tried_with_nothing_from_another_site(page, embedded):
    asked = []
    page.on("request", note := lambda request: asked.append(request.url))
    page.goto("/docs")
    page.get_by_text("/healthz").click()
    button(page, "Try it out").click()
    button(page, "Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"status": "ok"')
    page.remove_listener("request", note)
    assert [url for url in asked if not url.startswith((embedded.url, "data:"))] == []
