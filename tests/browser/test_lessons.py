"""Each lesson, as a visitor meets it."""

import re

import pytest
from playwright.sync_api import expect

from hazardlab.pages import COURSE, PARTS
from hazardlab.tests.browser.course import LESSONS, label
from hazardlab.tests.browser.harness import LESSON_PATHS, serve, settle, streamlit_command
from hazardlab.tests.browser.parts import arrive, onward

# A lesson that is not listed here still gets every other check.
OPENING_NUMBERS = {
    "": ["hazard ratio is 1.50", "35% on placebo and 25% on the drug"],
    "gamma": ["marginal hazard ratio is 1.50", "unexposed 0.06667", "exposed 0.1000"],
    "survivors": ["0.1824", "0.09535", "0.7736", "0.6430", "hazard ratio is 1.25"],
    "families": ["marginal hazard ratio is 1.20", "selection since 0.600"],
    "one-number": ["Cox hazard ratio of 1.63", "16.7 points", "1,000 people"],
    "two-worlds": ["2.00 in world A", "1.33 in world B", "unadjusted one of 1.47"],
    "shared-frailty": ["58% of patients in world A", "44% in world B", "47% if the left eye"],
    "joint-model": ["true mean count is 525", "marginal hazard ratio is 1.44"],
    "crossing": ["hazards do not cross", "survival curves do not cross"],
    "actg175": ["2,139 patients", "cross 18 times", "49.19", "827.9 (804.2 to 851.6)"],
    "immortal-time": ["hazard ratio is 0.27", "41 of the 69", "from 0.27 to 1.14"],
    "diagnostics": ["flags Stopped early and Baseline CD4", "1.89 (1.58 to 2.26)", "0.2514"],
    "selection": [
        "select Age, Injected drugs and Karnofsky",
        "(Baseline CD4 − 221)₊",
        "λ = 0.0213",
    ],
    "simulation": ["Over 500 simulated trials", "no effect, 5.5% of the time", "hazards we agree"],
    "report": ["about 56 die within 365 days", "2.40 times as fast", "p = 0.061"],
    "power": ["finds it in 82% of trials", "MaxCombo 89%", "269 deaths", "not been simulated"],
    "hare": ["knot at 2.50 years", "29.4 higher"],
}


def expect_the_worked_example(page, lesson):
    expect(page.locator("h1")).to_have_text(lesson.heading)
    expect(page.get_by_test_id("stTopNavSection")).to_have_count(sum(map(bool, PARTS)))
    panels = page.locator(".hl-panel")
    expect(panels.filter(has_text=re.compile(r"NaN|undefined|\[object"))).to_have_count(0)
    for text in OPENING_NUMBERS.get(lesson.path, ()):
        expect(panels.first).to_contain_text(text)
    if lesson.panels[0].controls:
        expect(page.locator(".hl-side").first).to_be_in_viewport(ratio=1)
    expect(page.locator(".hl-plot, .hl-matrix").first).to_be_in_viewport(ratio=1)
    expect(page.locator(".hl-question")).to_have_count(len(lesson.own_questions))


def test_no_opening_numbers_are_lost_to_a_change_of_path():
    assert set(OPENING_NUMBERS) <= set(LESSON_PATHS)


def test_a_deep_link_opens_the_worked_example(lesson_page, charted_lesson):
    expect_the_worked_example(lesson_page, charted_lesson)


def test_so_does_a_deep_link_to_a_fresh_server(visit):
    lesson = LESSONS["selection"]  # its first view needs a worker, which has yet to start
    with serve(streamlit_command()) as fresh:
        expect_the_worked_example(visit(f"{fresh}/{lesson.path}"), lesson)


@pytest.mark.parametrize("lesson", COURSE, ids=label)
def test_nothing_overflows_a_phone_and_folds_render(revisit, url, lesson):
    page = revisit(
        f"{url}/{lesson.path}", 390, 844, charts=bool(lesson.panels), color_scheme="dark"
    )
    arrive(page, lesson)
    for fold in page.get_by_test_id("stExpander").all():
        fold.locator("summary").press("Enter")  # a click can miss while the fold above grows
        expect(fold.get_by_test_id("stMarkdown").first).to_be_visible()
        page.wait_for_function(
            "fold => !getComputedStyle(fold, '::before').content.includes('Loading')",
            arg=fold.get_by_test_id("stExpanderDetails").element_handle(),
        )
    if lesson.path and lesson.path in OPENING_NUMBERS:  # these are known to have formulas
        expect(page.locator(".katex").first).to_be_visible()
    expect(page.locator(".katex-error")).to_have_count(0)
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_the_route_leads_through_every_lesson_on_one_copy_of_plotly(visit, url):
    page = visit(url)
    for lesson in COURSE[1:]:
        onward(page).click()
        arrive(page, lesson)
    fetched = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert sum("plotly" in name.lower() for name in fetched) == 1


@pytest.mark.parametrize(
    ("path", "button", "result"),
    [
        ("gamma", "No heterogeneity", "ratio is 2.00, the same as"),
        ("survivors", "Harmful looks protective", "0.74, though .* yet now it looks protective"),
        ("actg175", "Stopped early", "cross 3 times.*76.44"),
        ("actg175", "Landmark", "1,633 patients.*1.41 \\(1.03 to 1.92\\)"),
        ("families", "Reverses", "ratio is 0.78.*ends at 1/2.00 = 0.50"),
        ("one-number", "Twenty years", "Cox hazard ratio of 1.55.*Years 15 to 20"),
        (
            "joint-model",
            "No link",
            "is 525. .* 525 in the unexposed .*marginal hazard ratio is 2.00",
        ),
        (
            "crossing",
            "An effect that reverses",
            "hazards cross at year 2.0, and the survival curves cross at year 4.8",
        ),
        ("diagnostics", "Use the approximation", "flags ZDV.ddI, ZDV.ZAL, Stopped early.*0.0191"),
        ("selection", "Treatments in dispute", "ZDV.ZAL, ddI and Injected drugs.*λ = 0.0549"),
        ("report", "Three years", "1095 days .* cannot say which is better.*about 499 days"),
        ("report", "HIV, at two years", "8 to 18 fewer in 100.*Neither median has been reached"),
        ("power", "Eight months late", "finds it in 71% of trials. The late weight has 93%"),
        ("hare", "An early knot", "rises until the knot at 0.30 years"),
    ],
)
def test_buttons_set_the_scene(revisit, url, path, button, result):
    page = revisit(f"{url}/{path}")
    page.get_by_role("button", name=button, exact=True).click()
    expect(page.locator(".hl-panel").first).to_contain_text(re.compile(result))


@pytest.mark.parametrize("screen", [(1366, 768), (390, 844)])
def test_an_experiment_shows_its_answer_with_the_chart(revisit, url, screen):
    page = revisit(f"{url}/gamma", *screen)
    page.get_by_role("button", name="Go to year 10").click()
    expect(page.locator(".hl-answer")).to_contain_text("No, it is 1.33")
    for part in (".hl-answer", ".hl-sentence", ".hl-plot"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)


def test_a_simulation_runs_when_asked_and_never_stands_beside_other_settings(revisit, url):
    page = revisit(f"{url}/power?section=simulate")
    panel = page.locator(".hl-panel").first
    page.get_by_role("button", name="Check by simulation").click()
    expect(panel).to_contain_text("from seed 1", timeout=60_000)  # a worker may have to start
    page.get_by_role("button", name="Simulate again").click()
    expect(panel).to_contain_text("from seed 2")
    settle(page)
    assert "check=2" in page.url

    panel.get_by_role("slider").first.hover()  # the middle of its track
    page.mouse.down()
    expect(panel).to_contain_text("starts at month 6")
    assert "from seed" not in panel.inner_text()
    page.mouse.up()
    settle(page)
    expect(panel).to_contain_text("not been simulated")
    expect(page.get_by_role("button", name="Check by simulation")).to_be_visible()
    assert "check=2" not in page.url

    page.goto(f"{url}/power?hr=1&check=3")
    expect(panel).to_contain_text(re.compile("useless drug significant in .*from seed 3"))
    page.get_by_role("button", name="At once").click()
    expect(panel).to_contain_text("not been simulated")


def test_play_thins_the_crowd_until_paused(revisit, url):
    page = revisit(f"{url}/survivors?t=0")
    present = page.locator(".hl-crowd [data-state=F], .hl-crowd [data-state=R]")
    expect(present).to_have_count(200)
    page.get_by_role("button", name="Play").click()
    expect(present).not_to_have_count(200)
    page.get_by_role("button", name="Pause").click()
    settle(page)
    t = page.get_by_label("Time in years, typed").input_value()
    assert float(t) > 0
    assert f"?t={t}&" in page.url


def test_the_at_risk_table_stands_under_its_ticks(revisit, url):
    chart = revisit(f"{url}/actg175", 390, 844).locator(".hl-plot").first

    def centres(selector):
        boxes = [node.bounding_box() for node in chart.locator(selector).all()]
        return [box["x"] + box["width"] / 2 for box in boxes]

    first_row = '.xy2 .trace:has(text:text-is("532")) text'
    assert len(centres(first_row)) == 7
    assert centres(first_row) == pytest.approx(centres(".xtick text"), abs=1)


def test_charts_follow_a_change_of_theme(revisit, url):
    page = revisit(f"{url}/gamma", color_scheme="light")
    curve = page.locator(".hl-plot .js-line").last
    expect(curve).to_have_css("stroke", "rgb(196, 82, 0)")
    page.emulate_media(color_scheme="dark")
    expect(curve).to_have_css("stroke", "rgb(255, 140, 66)")
