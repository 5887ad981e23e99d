"""The parts of a page that tests look for, and the hands that work them."""

import io
import time
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import zxingcpp
from PIL import Image
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from hazardlab.tests.browser.harness import settle

PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}

# An answer is counted in the task that hands it to the panel, so the panel has then acted on it.
_COUNT_FRAME_REQUESTS = """() => {
    const send = fetch;
    window.frameRequests = { sent: 0, answered: 0 };
    window.fetch = async (address, ...options) => {
        if (!String(address).includes('/frames/')) return send(address, ...options);
        frameRequests.sent++;
        const response = await send(address, ...options);
        const text = await response.text();
        frameRequests.answered++;
        return Object.assign(response, { text: async () => text });
    };
}"""


def wait_until(page, condition):
    """For a condition in Python. Playwright runs its handlers only while it is being called."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "The condition never came true."
        page.wait_for_timeout(20)


class FrameRequests:
    """A page's requests for frames, from now on."""

    def __init__(self, page):
        self._page = page
        page.evaluate(_COUNT_FRAME_REQUESTS)

    @property
    def sent(self):
        return self._page.evaluate("frameRequests.sent")

    def wait_for_answers(self):
        self._page.wait_for_function("frameRequests.answered === frameRequests.sent")


class Reruns:
    """The reruns that a page asks of Streamlit. Make it before the page opens its address."""

    def __init__(self, page):
        self._page, self.asked, self._finished = page, 0, 0
        page.on("websocket", self._listen)

    def wait_for_all(self):
        wait_until(self._page, lambda: self._finished == self.asked)
        settle(self._page)

    @contextmanager
    def expect_one(self):
        before = self.asked
        yield
        wait_until(self._page, lambda: self.asked > before)
        self.wait_for_all()

    def _listen(self, socket):
        socket.on("framesent", lambda frame: self._note_request(BackMsg.FromString(frame)))
        socket.on("framereceived", lambda frame: self._note_end(ForwardMsg.FromString(frame)))

    def _note_request(self, message):
        self.asked += message.HasField("rerun_script")

    def _note_end(self, message):
        ended = message.HasField("script_finished")
        if ended and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            self._finished = self.asked  # one run may answer several requests


def arrive(page, lesson):
    """Wait until that lesson is open, with any charts that it has."""
    expect(page.locator("h1")).to_have_text(lesson.heading)
    if lesson.panels:
        settle(page)
    else:
        page.locator("[data-test-script-state=notRunning]").wait_for()


def tool(page, name):
    return page.locator(".hl-toolbar").get_by_role("button", name=name)


def onward(page):
    return page.get_by_test_id("stPageLink").get_by_text("Next:").filter(visible=True)


def scanned(page):
    """The link in the page's QR code."""
    tool(page, "QR code").click()
    picture = Image.open(io.BytesIO(page.locator(".hl-qr").screenshot()))
    page.get_by_role("dialog").evaluate("dialog => dialog.close()")
    return zxingcpp.read_barcode(picture).text


def slider(page, key):
    return page.locator(f"input[type=range][name={key}]")


def typed(page, key):
    return page.locator(f".hl-control:has(input[name={key}]) input[type=text]")


def sentence(page):
    return page.locator(".hl-sentence").last


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def point(control, along):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return box["x"] + along * box["width"], box["y"] + box["height"] / 2


def hold(page, control, *positions):
    page.mouse.move(*point(control, positions[0]))
    page.mouse.down()
    for along in positions[1:]:
        page.mouse.move(*point(control, along), steps=4)


def touch(page, first, *others):
    """Put a finger down and move it. Returns the function that lifts it."""
    session = page.context.new_cdp_session(page)

    def send(kind, *points):
        fingers = [{"x": x, "y": y} for x, y in points]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    send("touchStart", first)
    for each in others:
        send("touchMove", each)
    return lambda: send("touchEnd")


def hold_back(page, pattern):
    """Keep requests from the server. Returns the function that lets them through."""
    held = []
    page.route(pattern, lambda route: held.append(route))

    def release():
        wait_until(page, lambda: held)
        with page.expect_request_finished(lambda request: request == held[-1].request):
            page.route(pattern, lambda route: route.continue_())
            for route in held:
                route.continue_()

    return release


def upload_large(page, folder, text):
    """From disk, as Playwright takes most of a second for each megabyte that it is handed."""
    (path := folder / "large.csv").write_text(text)
    page.locator("input[type=file]").set_input_files(path)


def curve_ends(page, name):
    """Where each line of that name ends in the first chart, ghosts first."""
    return page.locator(".hl-plot").first.evaluate(
        "(plot, name) => plot.data.filter(t => t.name == name).map(t => t.y.at(-1))", name
    )


def downloaded_data(page, file):
    """The text of the file that a lesson's "Download these data" saves."""
    with page.expect_download() as download:
        page.get_by_role("button", name=f"Download these data: {file}").click()
    assert download.value.suggested_filename == file
    return download.value.path().read_text(encoding="utf-8")
