"""A student with no browser: the requests and messages that one sends, over real connections."""

import gzip
import http.client
import json
import random
import re
import time
from urllib.parse import urlencode, urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from hazardlab.ui.live import Json

_TIMEOUT = 60


class Visitor:
    """One with a fold open also waits for Streamlit to rerun the page after each commit."""

    def __init__(self, url: str, seed: int, *, fold_open: bool) -> None:
        self._host, self._fold_open = urlsplit(url).netloc, fold_open
        self._random = random.Random(seed)
        self._panels: dict[str, Json] = {}  # by Streamlit's id
        self._questions: list[str] = []
        self._fold = self._live = self._lesson = ""

    def arrive(self, path: str) -> None:
        """With an empty cache: the page, and every script, style and font that it names."""
        page = self._get(f"/{path}").decode()
        for asset in sorted(set(re.findall(r'"\.(/(?:static|live)/[^"]+)"', page))):
            self._get(asset, unpack=False)
        self._socket = connect(
            f"ws://{self._host}/_stcore/stream", proxy=None, max_size=None, open_timeout=_TIMEOUT
        ).__enter__()
        self.open_lesson(path)

    def leave(self) -> None:
        self._socket.close()

    def open_lesson(self, path: str) -> None:
        self._lesson, self._fold, self._panels, self._questions = path, "", {}, []
        self._rerun()
        for panel in self._panels.values():
            self._frames(panel["name"], panel["settings"])
        for question in self._questions:
            self._get(f"/{self._live}/exercise/{question}", unpack=False)

    def move_a_slider(self) -> float:
        """Seconds that the server takes over all that a press, a drag and a release ask of it."""
        panel, slider = self._random.choice(
            [
                (panel, control)
                for panel in self._panels.values()
                for control in panel["controls"]
                if "stops" in control
                and all(panel["settings"][k] in shown for k, shown in control["shownWhen"].items())
            ]
        )
        settings, key, began = panel["settings"], slider["key"], time.perf_counter()
        others = {name: value for name, value in settings.items() if name != key}
        sweep = self._frames(panel["name"], {**others, "sweep": key})
        settings[key] = self._random.choice(slider["stops"])
        if b'"kind":"Later"' in sweep:
            self._frames(panel["name"], settings)
        if self._fold_open and self._fold:
            self._rerun()
        return time.perf_counter() - began

    def _frames(self, name: str, query: dict[str, str]) -> bytes:
        return self._get(f"/{self._live}/frames/{name}?{urlencode(query)}")

    def _get(self, target: str, *, unpack: bool = True) -> bytes:
        connection = http.client.HTTPConnection(self._host, timeout=_TIMEOUT)
        connection.request("GET", target, headers={"Accept-Encoding": "gzip"})
        response = connection.getresponse()
        body = response.read()
        connection.close()
        if response.status != 200:
            raise RuntimeError(f"{target} gave status {response.status}")
        return gzip.decompress(body) if unpack and response.getheader("Content-Encoding") else body

    def _rerun(self) -> None:
        request = BackMsg()
        request.rerun_script.page_name = self._lesson
        widgets = request.rerun_script.widget_states.widgets
        for identity, panel in self._panels.items():
            widgets.add(id=identity, json_value=json.dumps({"settings": panel["settings"]}))
        if self._fold:
            widgets.add(id=self._fold, bool_value=True)
        self._socket.send(request.SerializeToString())
        while True:
            received = self._socket.recv(_TIMEOUT)
            assert isinstance(received, bytes)
            message = ForwardMsg.FromString(received)
            if message.HasField("script_finished"):
                return
            self._note(message)

    def _note(self, message: ForwardMsg) -> None:
        element = message.delta.new_element
        if element.HasField("exception"):
            raise RuntimeError(f"/{self._lesson} showed an error")
        self._fold = self._fold or message.delta.add_block.expandable.id
        if element.HasField("bidi_component"):
            data = json.loads(element.bidi_component.json)
            self._live = data["path"]
            if data["module"] == "panel":
                self._panels.setdefault(element.bidi_component.id, data)
            elif data["module"] == "exercises":
                self._questions = data["groups"][0]["questions"]
