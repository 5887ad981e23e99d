import os

import pytest
from playwright.sync_api import expect, sync_playwright

from hazardlab.tests.browser.harness import find_chromium, serve, settle, streamlit_command

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = find_chromium(playwright.chromium.executable_path)
        if chromium is None:
            stop = pytest.fail if os.environ.get("CI") else pytest.skip
            stop(
                "BROWSER TESTS DID NOT RUN: there is no Chromium. Put one on PATH, or run "
                "`.venv/bin/playwright install chromium`."
            )
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def url(browser):
    with serve(streamlit_command()) as address:
        yield address


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor. Any script error or outside request fails the test."""
    pages, faults = [], []

    def open_page(address, width=1366, height=768, charts=True, **options):
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        pages.append(page)

        def check_host(request):
            if not request.url.startswith(
                ("http://localhost:", "ws://localhost:", "data:", "blob:", "file:")
            ):
                faults.append(request.url)

        page.on("request", check_host)
        page.on("websocket", check_host)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(address)
        if charts:
            settle(page)
        return page

    yield open_page
    for page in pages:
        faults += page.get_by_test_id("stException").all_inner_texts()
        page.close()
    assert faults == []
