import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=15_000)

SCREENS = {"desktop": {"width": 1024, "height": 768}, "phone": {"width": 360, "height": 740}}


@pytest.fixture(scope="module")
def window(embedded):
    """Opening one takes longer than most tests do, so a module's tests share it."""
    # The first is Chromium without its windows, which takes far less time over each page.
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("the page's tests need Chromium, and there is none on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser.new_page(base_url=embedded.url, reduced_motion="reduce", has_touch=True)


@pytest.fixture
def tolerated():
    """Chromium logs every refused request as an error. A test that provokes one adds its text here."""
    return []


@pytest.fixture
def page(window, tolerated):
    """A new visitor. Any other error in the console, a violation of the CSP among them, fails the test."""
    errors = []
    listeners = {
        "console": lambda message: message.type == "error" and errors.append(message.text),
        "pageerror": lambda error: errors.append(error.stack),
    }
    window.set_viewport_size(SCREENS["desktop"])
    for event, listener in listeners.items():
        window.on(event, listener)
    yield window
    window.evaluate("localStorage.clear(), sessionStorage.clear()")
    window.goto("about:blank")
    for event, listener in listeners.items():
        window.remove_listener(event, listener)
    assert [error for error in errors if not any(text in error for text in tolerated)] == []


@pytest.fixture(params=SCREENS)
def screen(request, page):
    """Runs a test at each size. What it leaves showing must not make the page scroll sideways."""
    page.set_viewport_size(SCREENS[request.param])
    yield request.param
    assert page.evaluate("document.documentElement.scrollWidth") <= SCREENS[request.param]["width"]
