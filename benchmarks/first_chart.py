"""Time to the first chart, beside a stock Streamlit page.

It drives Chromium itself. Playwright switches on the script debugger, which slows any page's start.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from websockets.sync.client import ClientConnection, connect

from hazardlab.tests.browser.harness import (
    LESSON_PATHS,
    STOCK_PAGE,
    find_chromium,
    serve,
    streamlit_command,
)

VISITS = 5
_WATCH = """
(function look() {
    const chart = document.querySelector('.js-plotly-plot .scatterlayer .trace');
    if (chart) window.firstChart ??= performance.now();
    if (chart?.closest('[data-testid=stMain]')) window.wholePage = performance.now();
    else requestAnimationFrame(look);
})();"""
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --remote-debugging-port=0"
)


class Chromium:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket

    def _call(self, method: str, session: str | None = None, **params: object) -> Any:
        request = {"id": 1, "method": method, "params": params}
        self._socket.send(json.dumps(request | ({"sessionId": session} if session else {})))
        while "id" not in (reply := json.loads(self._socket.recv(60))):
            pass
        return reply["result"]

    def visit_twice(self, url: str) -> list[float]:
        """Milliseconds to the first chart and the whole page, and then to the chart on return."""
        context = self._call("Target.createBrowserContext")  # with nothing cached
        times = [*self._visit(url, context), self._visit(url, context)[0]]
        self._call("Target.disposeBrowserContext", **context)
        return times

    def _visit(self, url: str, context: dict[str, str]) -> list[float]:
        target = self._call("Target.createTarget", None, url="about:blank", **context)
        tab = self._call("Target.attachToTarget", None, flatten=True, **target)["sessionId"]
        screen = {"width": 1366, "height": 768, "deviceScaleFactor": 1, "mobile": False}
        self._call("Emulation.setDeviceMetricsOverride", tab, **screen)
        self._call("Page.enable", tab)
        self._call("Page.addScriptToEvaluateOnNewDocument", tab, source=_WATCH)
        time.sleep(1)  # the new tab's own start-up
        self._call("Page.navigate", tab, url=url)
        question = {
            "expression": "window.wholePage && [firstChart, wholePage]",
            "returnByValue": True,
        }
        for _ in range(120):
            time.sleep(0.5)
            if times := self._call("Runtime.evaluate", tab, **question)["result"].get("value"):
                self._call("Target.closeTarget", **target)
                return list(times)
        raise TimeoutError(f"{url} drew no chart.")


@contextmanager
def chromium() -> Iterator[Chromium]:
    program = find_chromium("") or sys.exit("There is no Chromium on PATH.")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [program, *_FLAGS.split(), *as_root, f"--user-data-dir={profile}"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                time.sleep(15)  # for it, and for the server's work in the background
                port, path = Path(profile, "DevToolsActivePort").read_text().split()
                with connect(f"ws://127.0.0.1:{port}{path}", proxy=None) as socket:
                    yield Chromium(socket)
            finally:
                process.terminate()


def main() -> None:
    with serve(streamlit_command()) as ours, serve(streamlit_command(STOCK_PAGE)) as stock:
        pages = {f"/{path}": f"{ours}/{path}" for path in sys.argv[1:] or LESSON_PATHS}
        pages["stock slider"] = stock
        with chromium() as browser:
            # Pages take turns, so that a busy moment on the machine costs each alike.
            _, *rounds = (
                [browser.visit_twice(url) for url in pages.values()] for _ in range(1 + VISITS)
            )
    print(f"Seconds, the median of {VISITS}: first chart, whole page, and first chart on return")
    for name, times in zip(pages, np.median(rounds, axis=0) / 1000, strict=True):
        print(f"{name:16}" + "".join(f"{each:8.2f}" for each in times))


if __name__ == "__main__":
    main()
