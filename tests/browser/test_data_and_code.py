"""A lesson's data match the settings on screen, and its code fold keeps the reader's language."""

import io

import pandas as pd
from playwright.sync_api import expect

from hazardlab.pages import immortal_time, one_number
from hazardlab.tests.browser.harness import navigate, open_fold, settle
from hazardlab.tests.browser.parts import (
    Reruns,
    arrive,
    downloaded_data,
    hold,
    query,
    slider,
    tool,
    typed,
)


def test_the_chosen_tab_outlasts_a_rerun_its_fold_and_its_lesson(revisit, url):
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

    navigate(page, "The trial", "Immortal time")
    arrive(page, immortal_time.LESSON)
    open_fold(page, "The same numbers in Python")
    script = page.get_by_role("tabpanel").locator("pre")
    expect(script).to_contain_text("stanford-transplants.csv")
    expect(script.locator(".comment").first).to_have_css("color", "rgb(89, 100, 115)")
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function("it => it.scrollWidth <= it.clientWidth", arg=script.element_handle())
    page.get_by_role("tab", name="Python").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("core.load_heart_transplants()")


def test_the_virtual_trial_is_downloaded_as_it_stands_after_a_drag(visit, url):
    page = visit(f"{url}/_stcore/health", charts=False)
    reruns, asked = Reruns(page), []
    page.on("request", lambda request: "/data/" in request.url and asked.append(request))
    page.goto(f"{url}/one-number?size=200")
    settle(page)
    reruns.wait_for_all()
    before = reruns.asked

    hold(page, slider(page, "follow"), 0.5, 0.2)
    page.mouse.up()
    settle(page)
    tool(page, "Data").click()
    button = page.get_by_role("button", name="Download these data")
    expect(button).to_be_focused()
    expect(button).to_be_in_viewport()
    assert not asked

    # A typed value counts too, though Python is still reading it when the button is pressed.
    page.locator("input[name=seed]").fill("77")
    text = downloaded_data(page, "virtual-trial.csv")
    follow = float(query(page)["follow"])
    settings = one_number.PANEL.settings(size=200, follow=follow, seed=77)
    assert follow < 10
    assert text == one_number.CODE.data[0].csv(settings)
    events = pd.read_csv(io.StringIO(text))["event"].sum()
    expect(page.get_by_text(f"200 people, {events} events")).to_be_visible()
    assert reruns.asked == before

    page.route("**/data/**", lambda route: route.abort())
    button.click()
    expect(page.locator(".hl-datasets").get_by_role("alert")).to_contain_text("did not answer")
    page.unroute("**/data/**")
    assert downloaded_data(page, "virtual-trial.csv") == text
    expect(page.locator(".hl-datasets .hl-notice")).to_be_hidden()
