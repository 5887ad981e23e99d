"""Uploading a file, answering its questions, and taking the report away."""

import os
import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from hazardlab.core.datasets.survival import read_study
from hazardlab.tests.browser.harness import choose, serve, settle, streamlit_command
from hazardlab.tests.browser.parts import upload_large

IMAGE, LINK = "![a](http://example.invalid/a.png)", '<a href="//example.invalid">US$/CA$</a>'
SCRIPT = "</script><img src=//example.invalid/b onerror=window.broken=1>"

# Loaded by the server's Python: it records each file that is opened for writing.
WATCH = """
import os, sys

def note_writes(event, arguments):
    by_name = event == "open" and not isinstance(arguments[0], int)  # so not a worker's pipe
    if by_name and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        os.write(log, f"{{arguments[0]}}\\n".encode())

log = os.open({log!r}, os.O_WRONLY | os.O_CREAT)
sys.addaudithook(note_writes)
"""


def upload(page, frame, **options):
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": frame.to_csv(**options).encode()}
    page.locator("input[type=file]").set_input_files(file)


def finished(page):
    expect(page.get_by_role("button", name="Download the report")).to_be_visible(timeout=60_000)
    settle(page)


def test_an_example_shows_every_view_on_a_phone(revisit, url):
    page = revisit(f"{url}/your-data", 390, 844, charts=False)
    page.get_by_text("Lung cancer").click()
    finished(page)
    expect(page.get_by_text("Rows: 228 read, 15 dropped, 213 used").first).to_be_visible()
    expect(page.locator(".js-plotly-plot:not(.hl-question *)")).to_have_count(5)
    table = page.get_by_role("table", name="sex=2 against sex=1").first
    assert table.evaluate("table => table.offsetWidth <= table.parentNode.clientWidth")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_questions_are_asked_and_names_stay_text_in_the_page_and_the_report(visit, url, tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=120)
    frame = pd.DataFrame(
        {
            "days": rng.exponential(100 * np.exp(x)).round(1),
            "status": rng.choice(["dead", "alive"], 120, p=[0.8, 0.2]),
            IMAGE: rng.choice([LINK, SCRIPT], 120),
            SCRIPT: x.round(2),
        }
    )
    page = visit(f"{url}/your-data", charts=False)
    upload(page, frame, sep=";", decimal=",")
    choose(page, "Time", "days")
    choose(page, "Event", "status")
    choose(page, "Group", IMAGE)
    choose(page, "Covariates", SCRIPT)
    expect(page.get_by_text("Which means that the event happened?")).to_be_visible()
    choose(page, "Which value is the event", "dead")
    finished(page)
    assert "?" not in page.url

    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")
    assert download.value.url.startswith("blob:")
    assert not [address for address in fetched if "/media/" in address]

    report = visit((tmp_path / "report.html").as_uri(), charts=False, offline=True)
    for each in (page, report):
        expect(each.locator(".js-plotly-plot:not(.hl-question *)")).to_have_count(5)
        expect(each.get_by_text(f"Taken as numbers: {SCRIPT} (")).to_be_visible()
        expect(each.get_by_text(f"Kaplan–Meier curves, by {IMAGE}")).to_be_visible()
        expect(
            each.locator("a[href*=invalid], img[src*=invalid], .hl-plot a, .katex")
        ).to_have_count(0)
        assert each.evaluate("window.broken") is None


def downloaded_report(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    return download.value.path().read_text(encoding="utf-8")


def enter(page, role, name, text):
    page.get_by_role(role, name=name).fill(text)
    page.keyboard.press("Enter")


def test_the_horizon_the_cuts_the_strata_and_the_selection_reach_the_report(visit, url):
    page = visit(f"{url}/your-data", charts=False)
    page.get_by_text("Breast cancer").click()
    finished(page)
    assert "Selected covariates" not in downloaded_report(page)
    enter(page, "spinbutton", "Horizon", "1095")
    expect(page.get_by_text("By time 1095, the risk").first).to_be_visible()
    enter(page, "textbox", "Cut the periods at", "soon")
    expect(page.get_by_text("The cuts must be")).to_be_visible()
    enter(page, "textbox", "Cut the periods at", "730, 365")
    expect(page.get_by_role("cell", name="365 to 730")).to_be_visible()
    page.get_by_role("button", name="Stratify on tgrade").click()
    expect(page.get_by_role("table", name="Cox model, stratified by tgrade")).to_be_visible()
    page.get_by_role("button", name="Run the selection").click()
    expect(page.get_by_role("table", name="Selected covariates")).to_be_visible(timeout=60_000)
    finished(page)
    report = downloaded_report(page)
    for said in ("Risk by time 1095", "365 to 730", "stratified by tgrade", "Selected covariates"):
        assert said in report


def test_the_example_with_competing_events_shows_cumulative_incidence(revisit, url):
    page = revisit(f"{url}/your-data", charts=False)
    page.get_by_text("MGUS", exact=True).click()
    finished(page)
    expect(page.get_by_text("Cumulative incidence (Aalen–Johansen), by sex")).to_be_visible()
    expect(page.get_by_text("Kaplan–Meier curves")).to_have_count(0)


def test_a_reference_can_be_changed_and_another_visitor_sees_nothing(visit, url):
    page = visit(f"{url}/your-data", charts=False)
    page.get_by_text("Breast cancer").click()
    finished(page)
    page.get_by_role("combobox", name=re.compile("tgrade")).last.focus()
    page.keyboard.type("III")
    page.get_by_role("option", name="III", exact=True).click()
    expect(page.get_by_text("against the reference III (161)")).to_be_visible()

    other = visit(page.url, charts=False)
    expect(other.get_by_text("Or try an example", exact=True)).to_be_visible()
    expect(other.locator(".hl-panel")).to_have_count(0)


def test_a_large_upload_is_never_written_to_disk(visit, tmp_path):
    log = tmp_path / "written.txt"
    (tmp_path / "sitecustomize.py").write_text(WATCH.format(log=str(log)))
    env = {**os.environ, "PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
    with serve(streamlit_command(), env=env) as url:
        page = visit(f"{url}/your-data", charts=False)
        expect(page.get_by_text("Or try an example", exact=True)).to_be_visible()
        before = log.read_text()
        frame = pd.DataFrame({"days": np.arange(150_000) / 7, "status": 1})
        upload_large(page, tmp_path, frame.to_csv(index=False))
        choose(page, "Time", "days")
        choose(page, "Event", "status")
        finished(page)
        assert set(log.read_text().removeprefix(before).split()) <= {os.devnull}


def test_start_stop_rows_are_led_to_their_id_and_entry(revisit, url):
    page = revisit(f"{url}/your-data", charts=False)
    upload(page, read_study("heart"), index=False)
    for label, column in (("Group", "transplant"), ("Time", "stop"), ("Event", "event")):
        choose(page, label, column)
    page.get_by_role("button", name="as the ID").click()
    page.get_by_role("button", name="as the entry").click()
    finished(page)
    for said in ("172 used. IDs: 103.", "Cumulative event rate", "1.14 (0.63 to 2.05)"):
        expect(page.get_by_text(said).first).to_be_visible()
    expect(page.get_by_role("heading", name="Four methods of selection")).to_have_count(0)


def test_the_kidney_example_shows_its_frailty_fit_on_a_phone(revisit, url):
    page = revisit(f"{url}/your-data", 390, 844, charts=False)
    page.get_by_text("Kidney infections").click()
    finished(page)
    for said in ("76 used. IDs: 38.", "Each ID’s estimated frailty", "0.21 (0.08 to 0.55)"):
        expect(page.get_by_text(said).first).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
