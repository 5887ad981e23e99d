"""By keyboard, with a screen reader, and before Streamlit has started."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from hazardlab.pages import COURSE, PARTS
from hazardlab.tests.browser.course import LESSONS, MENUS, after, label
from hazardlab.tests.browser.harness import settle
from hazardlab.tests.browser.parts import arrive, wait_until

OURS = ".hl-panel, .hl-toolbar, .hl-exercises, [data-testid=stMarkdown], [data-testid=stHeading]"
# Contrast cannot be judged in the middle of a fade.
FADED_IN = """() => !document.querySelector('.hl-question[aria-busy=true]')
    && document.getAnimations().every(animation => animation.playState !== 'running'
        || animation.effect.getTiming().iterations === Infinity)"""
KEYSTROKE = 30  # ms, of a quick typist


def serious_faults(page):
    page.wait_for_function(FADED_IN)
    found = Axe().run(page, OURS).response["violations"]
    return [
        (fault["id"], node["html"][:120], node["failureSummary"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"][:2]
    ]


def test_axe_finds_no_serious_fault(lesson_page):
    assert serious_faults(lesson_page) == []


@pytest.mark.parametrize(
    ("lesson", "scheme"),
    [
        pytest.param(lesson, scheme, id=f"{label(lesson)}-{scheme}")
        for lesson in COURSE
        for scheme in (["dark"] if lesson.panels else ["light", "dark"])
    ],
)
def test_nor_in_the_dark_or_on_a_page_that_opens_without_charts(revisit, url, lesson, scheme):
    page = revisit(f"{url}/{lesson.path}", charts=bool(lesson.panels), color_scheme=scheme)
    arrive(page, lesson)
    if lesson.path == "your-data":
        page.get_by_text("Lung cancer").click()
        expect(page.get_by_role("button", name="Download the report")).to_be_visible()
        settle(page)
    assert serious_faults(page) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_nor_in_dialogs_verdicts_presenting_or_the_pages_without_charts(visit, url, scheme):
    page = visit(f"{url}/gamma?present=gamma&k=0", color_scheme=scheme)
    for name, result in [
        ("Pin", page.get_by_text("Pinned.")),
        ("QR code", page.locator(".hl-qr")),
        ("Numbers and downloads", page.get_by_role("button", name="Download CSV")),
    ]:
        page.get_by_role("button", name=name).first.click()
        expect(result).to_be_visible()
        settle(page)
        assert serious_faults(page) == []
        if page.get_by_role("dialog").count():
            page.keyboard.press("Escape")

    page = visit(f"{url}/exercises", 390, 844, charts=False, color_scheme=scheme)
    for name in ("start-why", "gamma-pitfall"):
        card = page.locator(f"#question-{name}")
        card.get_by_role("radio").first.check()
        card.get_by_role("button", name="Check").click()
        expect(card.get_by_role("status")).not_to_be_empty()
    glossary = visit(f"{url}/glossary", 390, 844, charts=False, color_scheme=scheme)
    expect(glossary.get_by_role("table")).to_be_visible()
    for each in (page, glossary):
        assert serious_faults(each) == []
        assert each.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def tab_to(page, text):
    name = "() => (document.activeElement.ariaLabel ?? '') + document.activeElement.innerText"
    for _ in range(200):
        page.keyboard.press("Tab")
        pressable = page.locator(":is(a, button, summary, [role=combobox]):focus").count()
        if pressable and page.evaluate(name).strip().startswith(text):
            return
    pytest.fail(f"Tab never reaches {text}")


def test_a_lesson_can_be_taken_by_keyboard_alone(revisit, url):
    page, gamma, menu = revisit(url), LESSONS["gamma"], MENUS["gamma"]
    tab_to(page, menu)
    page.keyboard.press("Enter")
    expect(page.get_by_role("menuitem").first).to_be_focused()
    for _ in range(PARTS[menu].index(gamma)):
        page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    arrive(page, gamma)
    for text, result in [
        ("Pin", page.get_by_text("Pinned.")),
        ("Numbers and downloads", page.get_by_role("dialog")),
        ("Go to year 10", page.get_by_text("No, it is 1.33")),
        ("keyboard_arrow_right", page.get_by_text("at year 10")),
        ("Hint", page.get_by_text("How many people has selection removed")),
    ]:
        tab_to(page, text)
        page.keyboard.press("Enter")
        expect(result.last).to_be_visible()
        if page.get_by_role("dialog").count():
            page.keyboard.press("Escape")
    tab_to(page, f"Next: {after('gamma').heading}")
    page.keyboard.press("Enter")
    arrive(page, after("gamma"))


def test_the_panel_works_before_streamlit_starts_and_then_moves_unchanged(visit, url):
    page, held = visit("data:,", charts=False), []
    page.route("**/static/js/index.*", lambda route: held.append(route), times=1)
    page.goto(f"{url}/gamma?k=2")
    slider = page.locator("input[name=t]")
    slider.press("End")
    expect(page.locator(".hl-sentence")).to_contain_text("ratio is 1.33")
    expect(page.get_by_test_id("stMain")).to_have_count(0)
    place = slider.bounding_box()

    wait_until(page, lambda: held)
    held[0].continue_()
    settle(page)
    assert slider.bounding_box() == pytest.approx(place, abs=1)
    expect(slider).to_be_focused()
    page.get_by_text("The same numbers in Python").click()
    expect(page.get_by_text("marginal_hazard_ratio(20)")).to_be_visible()


def test_a_file_can_be_analysed_by_keyboard_alone(visit, url):
    page = visit(f"{url}/your-data", charts=False)
    # Playwright starts to intercept choosers a moment after it is asked, so ask well before Enter.
    page.on("filechooser", lambda _: None)
    expect(page.get_by_text("Or try an example", exact=True)).to_be_visible()
    tab_to(page, "upload")
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Enter")
    rows = "".join(f"{day},{day % 4 > 0}\n" for day in range(1, 41))
    content = f"days,died\n{rows}".encode()
    chooser.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": content})
    expect(page.get_by_text("Choose the time and the event")).to_be_visible()
    for name, column in [("Time", "days"), ("Event", "died")]:
        tab_to(page, name)
        page.keyboard.type(column, delay=KEYSTROKE)
        expect(page.get_by_role("option", name=column)).to_be_visible()
        page.keyboard.press("Enter")
    expect(page.get_by_text("Rows: 40 read").first).to_be_visible()
    expect(page.get_by_role("button", name="Download the report")).to_be_visible()
    tab_to(page, "Download the report")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert "Rows: 40 read" in download.value.path().read_text(encoding="utf-8")
