"""Places a live panel on a Streamlit page."""

from collections.abc import Mapping, Sequence
from functools import cache

import streamlit as st
from streamlit.components.v2.types import ComponentRenderer

from hazardlab.ui.terms import link_html

from .assets import ASSETS, live_path
from .controls import AnyControl, Choice, Counter, Run, Settings, Slider, Ticks, number_text
from .panel import Panel, Preset
from .scene import Block, Json, to_json

_LESSON = "lesson-path"


def open_lesson(path: str) -> None:
    """Name the lesson that the page's views belong to. After Back, the address may name another."""
    st.session_state[_LESSON] = path


def show_panel(panel: Panel, *, followed: bool = False) -> Settings:
    """Show the panel, and return its settings, for the page's folds.

    It opens on the settings in the address bar. From then on the browser owns them, so a slow rerun
    can never pull a slider back. To spare the server a rerun, the browser reports them only when a
    fold is open or about to be, unless the panel is `followed` by something always in view.
    """
    data = {**describe(panel, st.query_params), "followed": followed}
    committed = mount("panel", f"panel-{panel.name}", data)
    return panel.read(committed or st.query_params)[0]


def show_blocks(name: str, blocks: Sequence[Block]) -> None:
    """Show blocks that belong to this visitor alone. They go with the page, and not by a route."""
    # A panel keeps its views, so other kinds or sizes of block need a new one.
    shapes = [(type(b), b.span, getattr(b, "role", ""), getattr(b, "height", 0)) for b in blocks]
    empty: Json = {key: [] for key in ("controls", "presets", "experiments", "faults")}
    scene = to_json({"notes": {}, "blocks": list(blocks)})
    data = {**empty, "name": name, "settings": {}, "defaults": {}, "scene": scene}
    mount("panel", f"blocks-{name}-{hash(tuple(shapes))}", data)


def mount(module: str, key: str, data: Json) -> dict[str, str] | None:
    """Place the view that a script in static/ exports. Returns the settings that it reported."""
    data = {**data, "module": module, "path": live_path(), "lesson": st.session_state.get(_LESSON)}
    data["reloads"] = st.get_option("server.runOnSave")  # as under `make dev`
    reported: dict[str, str] | None = _component()(
        key=key, data=data, on_settings_change=lambda: None
    ).get("settings")
    return reported


def describe(panel: Panel, query: Mapping[str, str]) -> Json:
    """All that the browser needs to build the panel, and open it on a link's settings."""
    linked, faults = panel.read(query)
    return {**_describe(panel), "settings": linked.texts, "faults": faults}


@st.cache_resource(show_spinner=False)
def _component() -> ComponentRenderer:
    loader = ASSETS["loader.js"].read_text(encoding="utf-8")
    # Plotly writes its styles into the document, where a shadow root would not see them.
    return st.components.v2.component("live_panel", js=loader, isolate_styles=False)


@cache
def _describe(panel: Panel) -> Json:
    def button(preset: Preset) -> Json:
        return {"label": preset.label, "settings": panel.settings(**preset.changes).texts}

    return {
        "name": panel.name,
        "defaults": panel.settings().texts,
        "controls": [_describe_control(control) for control in panel.controls],
        "presets": [button(preset) for preset in panel.presets],
        "experiments": [
            {**button(experiment.preset), "question": link_html(experiment.question)}
            for experiment in panel.experiments
        ],
    }


def _describe_control(control: AnyControl) -> Json:
    shared = {"key": control.key, "label": control.label, "shownWhen": control.shown_when}
    own: Json
    match control:
        case Slider():
            stops = [number_text(stop) for stop in control.stops]
            own = {"symbol": control.symbol, "stops": stops, "playable": control.playable}
        case Choice():
            own = {"options": list(control.options.items())}
            own |= {"kind": "Switch"} if control.switch else {}
        case Ticks():
            own = {"options": list(control.options.items()), "usual": control.default}
        case Counter():
            own = {"last": control.last, "button": control.button}
        case Run():
            own = {"last": control.last, "again": control.again}
    return {"kind": type(control).__name__, **shared, **own}
