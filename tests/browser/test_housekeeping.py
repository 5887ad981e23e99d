"""An upload is gone soon after its visitor, and a server that cannot see to that says so."""

import os
import sys
import time

import pytest
from playwright.sync_api import expect

from hazardlab.benchmarks.fits import simulated
from hazardlab.tests.browser.harness import choose, serve
from hazardlab.tests.browser.parts import upload_large

# The app, with quick housekeeping that fails while a file exists. For each object that is made from
# an upload it writes a file, which a weak reference removes.
WATCHED = """
import pathlib, sys, weakref
from streamlit.web import cli
from hazardlab.pages.your_data import fits, form
from hazardlab.ui.server import housekeeping

folder = pathlib.Path(sys.argv[1])

def watch(kind, name):
    method = getattr(kind, name)
    def watched(owner, *arguments):
        result = method(owner, *arguments)
        path = folder / f"{type(result).__name__}-{id(result)}.alive"
        if result and not path.exists():
            path.touch()
            weakref.finalize(result, path.unlink)
        return result
    setattr(kind, name, watched)

def close_or_fail(close=housekeeping.close_expired_sessions):
    assert not (folder / "fail").exists(), "Streamlit has changed"
    close()

watch(form.DataForm, "table")
watch(form.DataForm, "prepared")
watch(fits.DataFits, "analysis")
watch(fits.DataFits, "completed")
housekeeping._SECONDS, housekeeping.close_expired_sessions = 0.3, close_or_fail
cli.main(["run", "app.py", *sys.argv[2:]])
"""


def watched_server(folder):
    env = {**os.environ, "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
    return serve([sys.executable, "-c", WATCHED, str(folder), "--server.port"], env=env)


def becomes(value, expected):
    deadline = time.monotonic() + 20
    while value() != expected and time.monotonic() < deadline:
        time.sleep(0.1)
    assert value() == expected


def test_the_last_visitors_upload_is_dropped_though_no_one_else_comes(browser, tmp_path):
    def alive():
        return {path.name.partition("-")[0] for path in tmp_path.glob("*.alive")}

    data = simulated(40_000)
    text = data.covariates.assign(time=data.time, event=data.event * 1).to_csv(index=False)
    with watched_server(tmp_path) as url:
        page = browser.new_page()
        page.goto(f"{url}/your-data")
        upload_large(page, tmp_path, text)
        choose(page, "Covariates", "CD40", "Age")
        choose(page, "Time", "time")
        choose(page, "Event", "event")
        page.get_by_role("button", name="Run the selection").click()
        expect(page.get_by_text("Running the elastic net")).to_be_visible()  # with Cancel
        assert alive() == {"Table", "Prepared", "Analysis"}
        page.close()
        becomes(alive, set())


def test_a_failure_of_housekeeping_is_logged_and_fails_the_health_check(browser, tmp_path):
    def use_the_server():
        with watched_server(tmp_path) as url, browser.new_context() as context:

            def health():
                return context.request.get(f"{url}/_stcore/health").status

            (tmp_path / "fail").touch()
            becomes(health, 503)
            (tmp_path / "fail").unlink()
            becomes(health, 200)

    with pytest.raises(RuntimeError, match=r"(?s)Housekeeping failed.*Streamlit has changed"):
        use_the_server()
