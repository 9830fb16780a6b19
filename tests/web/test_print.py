import re
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import hypot
from threading import Thread

import pytest
from playwright.sync_api import expect

from edgematch._engine import sheet_svg
from tests.harness.page import button, expect_counts, heading, link, solve
from tests.harness.puzzles import endless, named, puzzle_of, teeming

PAPERS = ("A4", "Letter")
REAL_SIZE = (1, pytest.approx(184, abs=0.3))
KEY = "open-sesame-0123456789"


def printed(page, paper, **options):
    """How many pages it makes, and the sheet's width on the first in millimetres, if it is there."""
    pdf = page.pdf(format=paper, **options)
    first_page = zlib.decompressobj().decompress(pdf.partition(b"stream\n")[2])
    scales, width = [25.4 / 72], None
    for *numbers, operator in filter(None, map(bytes.split, first_page.splitlines())):
        if operator == b"q":
            scales.append(scales[-1])
        elif operator == b"Q":
            scales.pop()
        elif operator == b"cm":
            scales[-1] *= hypot(*map(float, numbers[:2]))
        elif operator == b"re" and numbers[:3] == [b"0", b"0", b"184"]:
            width = 184 * scales[-1]
    return len(re.findall(rb"/Type /Page\b", pdf)), width


def press_print(page):
    """No test can close the browser's dialog, so `printed` takes its place."""
    page.evaluate("() => { window.asked = false; window.print = () => { window.asked = true } }")
    button(page, "Print").click()
    page.wait_for_function("() => window.asked")


@pytest.mark.parametrize("problem", [named("Planes"), teeming(15)], ids=["small", "large"])
def test_the_file_prints_on_one_page_at_its_real_size(page, tmp_path, problem):
    path = tmp_path / "cards.svg"
    path.write_text(sheet_svg("Cards", puzzle_of(problem)).svg)
    page.goto(path.as_uri())
    margin = dict.fromkeys(("top", "right", "bottom", "left"), "0.5in")
    assert [printed(page, paper, margin=margin) for paper in PAPERS] == [REAL_SIZE] * 2


def test_print_puts_only_the_sheet_on_the_paper(page, screen):
    solve(page, named("Planes"))
    expect_counts(page, "4", "2")
    press_print(page)
    sheet = page.get_by_alt_text("Cards to cut out")
    expect(sheet).to_be_hidden()
    assert [printed(page, paper) for paper in PAPERS] == [REAL_SIZE] * 2
    page.emulate_media(media="print")
    try:
        expect(page.locator("body > :visible")).to_have_count(1)
        expect(sheet).to_be_visible()
    finally:
        page.emulate_media(media="null")


def test_the_page_itself_can_be_printed_afterwards(page):
    solve(page, named("Planes"))
    expect_counts(page, "4", "2")
    press_print(page)
    heading(page, "Planes").click()
    assert printed(page, "A4")[1] is None


def test_a_puzzle_can_be_printed_while_it_is_searched_and_from_its_own_view(page, embedded):
    solve(page, endless(42))
    expect(page.get_by_text("Searching…")).to_be_visible()
    press_print(page)
    assert printed(page, "Letter") == REAL_SIZE
    button(page, "Cancel batch").click()
    expect(heading(page, "Cancelled")).to_be_visible()

    [job] = embedded.solve(named("Planes"))
    page.goto(f"/#/puzzles/{job['puzzle_id']}")
    expect_counts(page, "4", "2")
    press_print(page)
    assert printed(page, "A4") == REAL_SIZE
    page.go_back()
    expect(link(page, "See the whole batch")).to_be_visible()
    expect(page.get_by_alt_text("Cards to cut out")).to_have_count(0)


@pytest.fixture
def behind_proxy(start_service):
    """A service with a key, and the address of a proxy that serves it only under a path prefix."""
    service = start_service(api_keys=KEY)

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith("/games/"):
                return self.send_error(404)
            reply = service.client.get(self.path.removeprefix("/games"), headers=dict(self.headers))
            self.send_response_only(reply.status_code)
            for name in reply.headers.keys() & {"content-type", "content-security-policy"}:
                self.send_header(name, reply.headers[name])
            self.end_headers()
            return self.wfile.write(reply.content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        Thread(target=proxy.serve_forever).start()
        yield service, f"http://127.0.0.1:{proxy.server_port}/games/"
        proxy.shutdown()


def test_it_prints_behind_a_key_and_a_path_prefix(behind_proxy, page, tolerated):
    tolerated.append("401")
    service, address = behind_proxy
    service.client.headers["Authorization"] = f"Bearer {KEY}"
    [job] = service.solve(named("Planes"))
    del service.client.headers["Authorization"]
    page.goto(f"{address}#/jobs/{job['id']}")
    page.get_by_label("API key", exact=True).fill(KEY)
    page.keyboard.press("Enter")
    expect_counts(page, "4", "2")
    press_print(page)
    assert printed(page, "A4") == REAL_SIZE
