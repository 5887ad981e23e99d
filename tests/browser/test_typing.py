"""The server reads what is typed, so the visitor's next move can come before its answer."""

import pytest
from playwright.sync_api import expect

from hazardlab.tests.browser.harness import settle
from hazardlab.tests.browser.parts import hold_back, query, tool, typed

# An iPhone leaves the focus in the box when a button is tapped.
PRESSES = {
    "the focus moves": lambda button: button.click(),
    "the focus stays": lambda button: button.dispatch_event("click"),
}


@pytest.mark.parametrize("press", PRESSES.values(), ids=PRESSES)
def test_a_preset_overrules_what_was_typed_before_it(revisit, url, press):
    page = revisit(f"{url}/gamma")
    typed(page, "hr").fill("3")
    with page.expect_response("**/frames/**"):
        press(page.get_by_role("button", name="Very unequal"))
    page.locator("h1").click()
    settle(page)
    assert (query(page)["k"], query(page)["hr"]) == ("0.2", "2")
    expect(typed(page, "hr")).to_have_value("2")


def test_even_when_the_typed_value_is_read_last(visit, url):
    page = visit(f"{url}/gamma")
    release = hold_back(page, "**/settings/**")
    typed(page, "hr").fill("3")
    page.get_by_role("button", name="Very unequal").click()
    release()
    settle(page)
    assert typed(page, "hr").input_value() == query(page)["hr"] == "2"


@pytest.mark.parametrize("press", PRESSES.values(), ids=PRESSES)
def test_next_counts_on_from_what_was_typed(visit, url, press):
    page = visit(f"{url}/hare?a=5")
    release = hold_back(page, "**/settings/**")
    typed(page, "a").fill("100")
    press(page.get_by_role("button", name="Next", exact=True).first)
    assert typed(page, "a").input_value() == "100"
    release()
    expect(page.get_by_text("A: row 101")).to_be_visible()


def test_reset_takes_refusals_away(revisit, url):
    page = revisit(f"{url}/gamma?k=0")
    typed(page, "hr").fill("40")
    typed(page, "hr").press("Enter")
    refusals = page.get_by_text("must be a number")
    expect(refusals).to_have_count(2)
    tool(page, "Reset").click()
    expect(refusals).to_have_count(0)
