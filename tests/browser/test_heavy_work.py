"""The queue as visitors see it, and what their cancelling or leaving ends."""

import os
import re
import time

import psutil
from playwright.sync_api import expect

from hazardlab.benchmarks.classroom import start_study
from hazardlab.benchmarks.fits import simulated
from hazardlab.tests.browser.harness import choose, serve, streamlit_command
from hazardlab.tests.browser.parts import FrameRequests, upload_large


def test_a_second_study_waits_in_view_until_the_first_visitor_leaves(visit, browser, url):
    first, second = browser.new_page(), visit("data:,", charts=False)
    start_study(first, url)
    expect(first.get_by_text(re.compile(r"After \d+ of 200"))).to_be_visible()
    start_study(second, url)
    expect(second.get_by_text("Waiting in the queue, with 1 ahead of you")).to_be_visible()
    first.close()
    expect(second.get_by_text(re.compile(r"After \d+ of 200"))).to_be_visible()
    second.get_by_role("button", name="Stop the study").click()


def test_a_large_fit_can_be_cancelled_and_started_again(revisit, url, tmp_path):
    data = simulated(40_000)
    text = data.covariates.assign(time=data.time, event=data.event * 1).to_csv(index=False)
    page = revisit(f"{url}/your-data", charts=False)
    upload_large(page, tmp_path, text)
    choose(page, "Covariates", "CD40", "CD80", "Age", "Wtkg")
    choose(page, "Time", "time")
    choose(page, "Event", "event")
    page.get_by_role("button", name="Run the selection").click()
    expect(page.get_by_text("Running the elastic net")).to_be_visible()
    bar = "getComputedStyle(document.querySelector('.stApp'), '::after')"
    page.wait_for_function(f"{bar}.height === '4px' && {bar}.visibility === 'visible'")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled.")).to_be_visible()
    page.wait_for_function(f"{bar}.content === 'none'")
    expect(page.get_by_role("table", name="Test of proportional hazards")).to_be_visible()
    expect(page.get_by_role("heading", name="Check yourself")).to_be_visible()
    page.get_by_role("button", name="Start again").click()
    expect(page.get_by_role("button", name="Download the report")).to_be_visible(timeout=90_000)


def test_a_queued_refit_says_so(visit, url):
    page = visit(f"{url}/selection")
    queued = {"status": 202, "json": {"message": "Waiting in the queue, with 3 ahead of you…"}}
    page.route("**/frames/**", lambda route: route.fulfill(**queued), times=4)
    page.get_by_role("button", name="Reshuffle").click()
    expect(page.get_by_text("with 3 ahead of you")).to_be_visible()
    expect(page.get_by_text("with 3 ahead of you")).to_be_hidden()
    expect(page.locator(".hl-panel").first).to_have_attribute("aria-busy", "false")


def test_cancelling_a_refit_returns_to_what_is_drawn_and_stops_asking(visit, url):
    page = visit(f"{url}/selection")
    page.clock.install()
    opening, requests = page.url, FrameRequests(page)
    queued = {"status": 202, "json": {"message": ""}}
    page.route("**/frames/**", lambda route: route.fulfill(**queued))
    page.get_by_role("button", name="Reshuffle").click()
    expect(page.locator(".hl-sentence").first).to_have_css("opacity", "0.25")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator(".hl-sentence").first).to_have_css("opacity", "1")
    expect(page.locator(".hl-panel").first).to_have_attribute("aria-busy", "false")
    expect(page).to_have_url(opening)
    page.clock.run_for(500)  # a request that was already due may still go
    requests.wait_for_answers()
    asked = requests.sent
    page.clock.run_for(5000)
    assert requests.sent == asked > 0
    expect(page.locator(".hl-panel .hl-notice").first).to_be_empty()


def wait_until_idle(server):
    """A new server and its workers fill their caches for a while, which moves its memory."""

    def work_done():
        return sum(each.cpu_times().user for each in (server, *server.children()))

    before, deadline = -1, time.monotonic() + 60
    while (now := work_done()) - before > 0.05:
        assert time.monotonic() < deadline
        before = now
        time.sleep(1)


def test_an_upload_is_dropped_soon_after_its_visitor_leaves_an_idle_server(browser, tmp_path):
    env = {**os.environ, "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
    with serve(streamlit_command(), env=env) as url:
        server = max(psutil.Process().children(), key=psutil.Process.create_time)
        page = browser.new_page()
        page.goto(f"{url}/your-data")
        expect(page.get_by_text("Or try an example", exact=True)).to_be_visible()
        wait_until_idle(server)
        empty = server.memory_info().rss
        upload_large(page, tmp_path, "1," * 24_000_000)
        expect(page.get_by_text("a line of over 1 MB")).to_be_visible()
        holding, deadline = server.memory_info().rss, time.monotonic() + 60
        assert holding > empty + 25e6
        page.close()
        while server.memory_info().rss > min(holding - 25e6, empty + 20e6):
            assert time.monotonic() < deadline
            time.sleep(0.5)
