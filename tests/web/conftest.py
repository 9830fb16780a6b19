import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("the page's tests need Chromium, and there is none on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def tolerated():
    """Chromium logs every refused request as an error. A test that provokes one adds its text here."""
    return []


@pytest.fixture
def page(browser, embedded, tolerated):
    """A new visitor. Any other error in the console, a violation of the CSP among them, fails the test."""
    errors = []
    with browser.new_context(base_url=embedded.url) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error.stack))
        yield page
    assert [error for error in errors if not any(text in error for text in tolerated)] == []
