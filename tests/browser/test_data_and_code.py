"""A lesson's data match the settings on screen, and its code fold keeps the reader's language."""

from playwright.sync_api import expect

from hazardlab.tests.browser.harness import open_fold, settle
from hazardlab.tests.browser.parts import downloaded_data, typed


def test_the_chosen_tab_outlasts_a_rerun_and_the_closing_of_its_fold(revisit, url):
    page = revisit(f"{url}/basics")
    open_fold(page, "The same numbers in Python and R")
    page.get_by_role("tab", name="R", exact=True).click()
    expect(page.get_by_role("tabpanel")).to_contain_text("month <- min(51,")
    typed(page, "t").fill("13")
    typed(page, "t").press("Enter")
    expect(page.get_by_role("tabpanel")).to_contain_text("month <- min(13,")

    page.get_by_text("The same numbers in Python and R").click()
    expect(page.locator("[role=tab]")).to_have_count(0)
    settle(page)
    open_fold(page, "The same numbers in Python and R")
    expect(page.get_by_role("tabpanel")).to_contain_text("library(survival)")
    page.get_by_role("tab", name="Python").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("month = min(13,")
    assert downloaded_data(page, "twenty-patients.csv").startswith("patient,months,died\nA,10,0\n")
