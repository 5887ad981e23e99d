"""The form on /your-data: its questions, and what it remembers."""

from urllib.parse import urlsplit

import pandas as pd
from playwright.sync_api import expect

from hazardlab.tests.browser.harness import (
    choose,
    navigate,
    open_fold,
    serve,
    settle,
    streamlit_command,
)
from hazardlab.tests.locations import REFERENCE

FILES = REFERENCE / "files"
CLEAN = pd.read_csv(FILES / "clean.csv")
CLEAN_RATIO = "0.51 (0.29 to 0.87)"  # exp(−0.6787), as in R


def upload(page, file):
    if isinstance(file, pd.DataFrame):
        content = file.to_csv(index=False).encode()
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
    # Until a run ends, Streamlit keeps the uploader that was last used, hidden after the new one.
    page.locator("input[type=file]").first.set_input_files(file)


def opened(visit, url, file, time="days", event="died", **options):
    page = visit(f"{url}/your-data", charts=False, **options)
    upload(page, file)
    for label, column in (("Group", "arm"), ("Time", time), ("Event", event)):
        choose(page, label, column)
    return page


def sees(page, *texts):
    for text in texts:
        expect(page.get_by_text(text).first).to_be_visible()


def test_zero_can_be_the_event_and_that_answer_stays_with_its_column(revisit, url):
    page = opened(revisit, url, CLEAN.assign(CNSR=1 - CLEAN["died"]), event="CNSR")
    sees(page, "1 is the event in some files and 0 is in others")
    expect(page.get_by_text("What was understood")).to_have_count(0)
    choose(page, "Which value is the event", "0")
    sees(page, "An event, by CNSR: 0 (54)", CLEAN_RATIO)
    choose(page, "Event", "died")
    sees(page, "An event, by died: 1 (54)", "Which value is the event")


def test_the_first_rows_are_shown_and_a_file_may_have_no_header(revisit, url):
    page = revisit(f"{url}/your-data", charts=False)
    upload(page, FILES / "no-header.csv")
    page.get_by_role("button", name="It has no header").click()
    preview = page.get_by_role("table", name="The first rows of 80")
    expect(preview.get_by_role("columnheader").last).to_have_text("column4numbers")
    expect(preview.get_by_role("row").nth(1)).to_have_text("1P000ControlDead69")


def test_a_question_can_be_answered_and_a_default_overruled(revisit, url):
    frame = CLEAN.assign(arm=CLEAN["arm"].map({"Control": "EU", "Drug": "NA"}))
    frame.loc[0, "arm"] = "--"
    page = opened(revisit, url, frame)
    page.get_by_text("It is a level of its own.").first.click()
    sees(page, "80 read, 1 dropped", "arm: NA (40), against the reference EU (39)")
    open_fold(page, "What was decided for you")
    page.get_by_test_id("stExpander").get_by_text("It is a level of its own.").click()
    sees(page, "80 read, 0 dropped")


def test_a_code_for_missing_can_be_typed(revisit, url):
    page = opened(revisit, url, CLEAN.assign(arm=CLEAN["arm"].mask(CLEAN.index < 3, "Unknown")))
    sees(page, "Unknown (3)")
    page.get_by_role("combobox", name="Other codes for missing").press_sequentially("unknown")
    page.get_by_role("option", name="unknown").click()
    sees(page, "Taken as missing in arm: “Unknown” (3)")


def test_a_sheet_is_chosen_and_named(revisit, url, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "two.xlsx") as book:
        CLEAN[:9].to_excel(book, sheet_name="Pilot")
        CLEAN.to_excel(book, sheet_name="Trial")
    page = revisit(f"{url}/your-data", charts=False)
    upload(page, path)
    for label, option in (("Sheet", "Trial"), ("Time", "days"), ("Event", "died")):
        choose(page, label, option)
    sees(page, "The sheet is “Trial”", "Rows: 80 read")
    choose(page, "Sheet", "Pilot")
    sees(page, "The sheet is “Pilot”", "Rows: 9 read")


def test_a_second_column_fills_the_gaps_in_the_time(revisit, url):
    page = opened(revisit, url, FILES / "two-time-columns.csv", time="days_to_death")
    sees(page, "26 of 26 who are censored")
    choose(page, "Where the time is missing, use", "days_to_last_visit")
    sees(page, "gives the time in 26 rows", CLEAN_RATIO)


def test_the_file_and_the_choices_outlast_a_lesson_and_a_corrected_upload(revisit, url):
    page = opened(revisit, url, CLEAN.assign(died=CLEAN["died"].map({0: "no", 1: "yes"})))
    choose(page, "Which value is the event", "yes")
    sees(page, CLEAN_RATIO)
    navigate(page, "Frailty", "Gamma frailty")
    sees(page, "If the effect never fades")
    navigate(page, "On your own", "Your data")
    sees(page, "mine.csv", "An event, by died: yes (54)", CLEAN_RATIO)

    upload(page, CLEAN.assign(died=CLEAN["died"].map({0: "no", 1: "yes"}))[:60])
    sees(page, "Rows: 60 read", "An event, by died: yes")
    upload(page, CLEAN.drop(columns="age"))
    sees(page, "Choose the time and the event")
    page.get_by_role("button", name="Remove the file").click()
    expect(page.locator(".hl-panel")).to_have_count(0)
    expect(page.get_by_text("no longer has your file")).to_have_count(0)


def test_a_restart_that_loses_the_file_is_said(visit):
    with serve(streamlit_command()) as url:
        page = opened(visit, url, CLEAN)
        sees(page, CLEAN_RATIO)
    with serve(streamlit_command(), port=urlsplit(url).port):
        expect(page.get_by_text("no longer has your file")).to_be_visible(timeout=60_000)
        upload(page, CLEAN)
        sees(page, "Choose the time and the event")
        expect(page.get_by_text("no longer has your file")).to_have_count(0)


def test_long_levels_stay_distinct_and_leave_the_results_in_view(revisit, url):
    name = "Chemotherapy_every_three_weeks_at_a_{}_dose_and_then_radiation_for_up_to_six_weeks"
    arms = CLEAN["arm"].map({"Control": "low", "Drug": "high"}).map(name.format)
    page = opened(revisit, url, CLEAN.assign(arm=arms.mask(CLEAN.index < 9, name.format("mid"))))
    sees(page, "Download the report")
    settle(page)
    labels = page.locator(".hl-plot").evaluate_all(
        """([curves, , forest]) => [curves.data.map(t => t.name).filter(Boolean),
                                    forest.layout.yaxis.ticktext]"""
    )
    assert [len(set(each)) for each in labels] == [3, 2]
    overflow = "tables => tables.slice(1).map(table => table.scrollWidth - table.clientWidth)"
    assert max(page.locator(".hl-table").evaluate_all(overflow)) <= 1


def test_each_further_status_is_asked_about_and_strata_can_be_chosen(revisit, url):
    frame = CLEAN.assign(died=CLEAN["died"].mask(CLEAN.index < 9, 2), site=CLEAN.index // 40)
    page = opened(revisit, url, frame)
    choose(page, "Which value is the event", "1")
    sees(page, "such as death from another cause")
    page.get_by_role("radiogroup", name="Is “2”").get_by_text("It is a competing event").click()
    expect(page.get_by_role("radio", checked=True, name="It is a competing event")).to_have_count(1)
    expect(page.get_by_text("What was understood")).to_have_count(0)
    page.get_by_role("radiogroup", name="Is “0”").get_by_text("It is censoring").click()
    choose(page, "Strata", "site")
    for line in ("A competing event, by died: 2 (9)", "Strata, by site: 0 (40) and 1 (40)"):
        expect(page.get_by_text(line)).to_have_count(1)


def test_an_example_can_be_saved_for_its_scripts_which_fit_a_phone(revisit, url):
    page = revisit(f"{url}/your-data", charts=False)
    page.set_viewport_size({"width": 375, "height": 700})
    page.get_by_text("Gastric cancer", exact=True).click()
    script = page.get_by_role("region", name="The R script")
    expect(script).to_contain_text('path <- "gastric.csv"')
    box = script.bounding_box()
    assert box["x"] + box["width"] <= 375
    script.click()
    assert page.evaluate("getSelection().toString().trim()") == script.text_content().strip()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download these data").click()
    assert (saved.value.suggested_filename, len(pd.read_csv(saved.value.path()))) == (
        "gastric.csv",
        90,
    )
