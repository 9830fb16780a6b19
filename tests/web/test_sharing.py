"""`serve --share`, and the phone that follows its link."""

import re

import cv2
import numpy as np
from playwright.sync_api import expect

from tests.harness.page import button, heading
from tests.harness.photo_page import choose, expect_reading, is_solved, own_board, shot
from tests.harness.puzzles import SAMPLE_IN
from tests.harness.servers import eventually


def scanned(printed):
    """Each character is two modules, and its ink is light, as on a terminal."""
    lines = [line for line in printed.splitlines() if line and set(line) <= set(" ▀▄█")]
    modules = [[255 * (each in light) for each in line] for line in lines for light in ("▀█", "▄█")]
    return cv2.QRCodeDetector().detectAndDecode(np.kron(modules, np.ones((6, 6))).astype(np.uint8))[0]


def test_the_code_opens_the_page_with_a_key_that_reaches_only_its_own_work(page, start_service):
    service = start_service()
    earlier = service.submit(SAMPLE_IN)
    service.stop()
    shared = service.spawn(*service.program, "serve", "--share", "--host=127.0.0.1", f"--port={service.port}")
    eventually(lambda: "ends with this run" in shared.log)
    address = scanned(shared.log)
    key = re.fullmatch(rf"{service.url}/#/photo\?key=([\w-]{{20,}})", address)[1]

    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(address)
    expect(heading(page, "For a good reading")).to_be_visible()
    assert key not in page.url
    choose(page, shot().data)
    expect_reading(page)
    button(page, "Solve").tap()
    assert is_solved(own_board(page))

    assert service.client.get("/v1/batches").status_code == 401
    assert len(service.use(key).get("/v1/batches")["items"]) == 1
    assert [service.client.get(path).status_code for path in (earlier, "/metrics")] == [404, 403]
    assert [line.strip() for line in shared.log.splitlines() if key in line] == [address]
