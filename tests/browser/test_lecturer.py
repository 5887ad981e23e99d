"""Presenting, ghosts, the QR code and downloads."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from benchmarks.harness import LESSON_PATHS, choose, settle

# Whatever is on stage, but is cut off or would need scrolling to.
CUT_OFF = """() => [...document.querySelectorAll(
        '.hl-staged, .hl-stage :is(.hl-side, .hl-control, .hl-plot)')]
    .filter(node => {
        const { right, bottom, width } = node.getBoundingClientRect();
        const scrolls = node.matches('.hl-table, .hl-side')
            && (node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth +
            1); return width && (right > innerWidth || bottom > innerHeight || scrolls);
    }).map(node => node.textContent.slice(0, 40))"""


def tool(page, name):
    return page.locator(".hl-toolbar").get_by_role("button", name=name)


@pytest.mark.parametrize("path", LESSON_PATHS)
def test_every_view_fills_a_projector_with_no_scrolling(visit, url, path):
    page = visit(f"{url}/{path}?present=1", 1920, 1080)
    count = page.locator(".hl-toolbar").get_by_role("status")
    last = int(count.inner_text().split()[-1])
    for size, key in [((1920, 1080), "PageDown"), ((1024, 768), "PageUp")]:
        page.set_viewport_size({"width": size[0], "height": size[1]})
        for step in range(last):
            if step:
                page.keyboard.press(key)
            settle(page)
            assert page.evaluate(CUT_OFF) == [], (size, count.inner_text())
            expect(page.locator(".hl-staged").last).to_be_in_viewport(ratio=0.99)
            expect(page.get_by_text("Check yourself")).to_be_hidden()
    assert "present=1" in page.url


def test_presenting_enlarges_is_kept_in_the_link_and_carries_on_to_the_next_lesson(visit, url):
    page = visit(f"{url}/gamma", 1920, 1080)

    def sizes():
        settle(page)
        return np.array(
            page.locator(".hl-plot").first.evaluate(
                "plot => [plot._fullLayout.font.size, plot.data.find(t => t.name).line.width]"
            )
        )

    before = sizes()
    tool(page, "Present").click()
    assert (sizes() > 1.2 * before).all()
    tool(page, "Next view").click()
    expect(visit(page.url).locator("figure:visible").first).to_contain_text("Marginal hazard, in")
    tool(page, "Next view").click()
    expect(page.locator(".hl-slide-title")).to_have_text("Who is left to compare?")
    expect(page).to_have_url(re.compile(r"/survivors\?.*present=1"))
    page.keyboard.press("Escape")
    expect(page.get_by_text("Check yourself")).to_be_visible()
    assert "present" not in page.url


def test_a_ghost_stays_through_a_change_until_reset(visit, url):
    page = visit(f"{url}/gamma?t=8")

    def ends():
        settle(page)
        return page.locator(".hl-plot").first.evaluate(
            "plot => plot.data.filter(t => t.name == 'Marginal').map(t => t.y.at(-1))"
        )

    tool(page, "Pin").click()
    page.locator("input[name=k]").press("End")
    expect(page.locator(".hl-pinned")).to_have_text("Faint curves: k = 1")
    page.wait_for_timeout(400)
    assert ends() == pytest.approx([1.2, 2])
    tool(page, "Reset").click()
    assert ends() == pytest.approx([1.2])
    assert "k=1&" in page.url
    expect(page.get_by_label("Time in years, typed")).to_have_value("5")


def test_the_qr_code_scans_as_the_current_view(visit, url):
    page = visit(f"{url}/gamma?present=1")
    page.get_by_role("button", name="Very unequal").click()
    tool(page, "QR code").click()
    picture = Image.open(io.BytesIO(page.locator(".hl-qr").screenshot()))
    assert zxingcpp.read_barcode(picture).text == f"{url}/gamma?k=0.2"
    expect(page.get_by_text("Phones cannot reach this address")).to_be_visible()


def downloads(page, index, *formats):
    page.locator(".hl-save").nth(index).click()
    files = []
    for kind in formats:
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download {kind}").click()
        assert download.value.suggested_filename.endswith(f".{kind.lower()}")
        files.append(io.BytesIO(download.value.path().read_bytes()))
    page.keyboard.press("Escape")
    page.wait_for_timeout(400)  # Chromium drops downloads past ten a second
    return files


def test_a_csv_holds_the_curve_that_is_drawn(visit, url):
    (file,) = downloads(visit(f"{url}/gamma?hr=3"), 0, "CSV")
    curve = pd.read_csv(file).query("Series == 'Marginal'")
    t = curve["Years"].to_numpy()
    assert curve["Value"].to_numpy() == pytest.approx(3 * (1 + t / 10) / (1 + 3 * t / 10), rel=1e-6)
    assert (t[0], t[-1]) == (0, 20)


@pytest.mark.parametrize("path", LESSON_PATHS[1:])
def test_every_chart_downloads_and_has_a_text_equivalent(visit, url, path):
    page = visit(f"{url}/{path}")
    for index, figure in enumerate(page.locator("figure").all()):
        title = figure.locator("strong").first.inner_text()
        svg, csv, png = downloads(page, index, "SVG", "CSV", "PNG")
        drawing = ElementTree.parse(svg).getroot()
        assert title.split()[0] in "".join(drawing.itertext())
        assert len(drawing.findall(".//{*}path")) > 1
        assert np.asarray(Image.open(png).convert("L")).std() > 5
        assert len(pd.read_csv(csv)) > 1
        assert len(figure.locator("[role=img]").get_attribute("aria-label")) > len(title) + 30


def test_a_users_names_are_not_formulas_in_a_csv(visit, url):
    page = visit(f"{url}/your-data", charts=False)
    frame = pd.DataFrame({"@time": range(1, 41), "e": 1, "arm": ['=SUM("a"&1)', "-2+<b>3"] * 20})
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": frame.to_csv(index=False).encode()}
    page.locator("input[type=file]").set_input_files(file)
    for label, column in (("Group", "arm"), ("Time", "@time"), ("Event", "e")):
        choose(page, label, column)
    expect(page.get_by_role("button", name="Download the report")).to_be_visible()
    table = pd.read_csv(*downloads(page, 0, "CSV"))
    assert table.columns[1] == "'@time"
    assert {'\'=SUM("a"&1)', "'-2+<b>3"} <= set(table["Series"])
