"""A chart as a Plotly figure of its own, which needs none of the app's scripts or styles."""

import re
from typing import Any

import numpy as np
import plotly.graph_objects as go

from hazardlab.ui.live import Chart, Json
from hazardlab.ui.live.colours import light_colours
from hazardlab.ui.words import Words

from .theme import INK, MUTED

_REM, _FONT = 16, 14  # pixels
_ROOM = 1.2  # the app's margins fit Source Sans, and a notebook's font is wider
_TITLE_WIDTH, _CAPTION_WIDTH = 60, 90  # characters
_COLOURED = re.compile(r'(?<=<b style="color:)var\([\w-]+\)')


def to_figure(chart: Chart) -> go.Figure:
    """The chart must have one frame. Its caption becomes a subtitle."""
    title, caption = _lines(chart.title, _TITLE_WIDTH), _lines(chart.caption, _CAPTION_WIDTH)
    above = 14 if len(title) == 1 else 28  # Plotly sets several lines by the first one's baseline
    heading = 12 + 26 * len(title) + 18 * len(caption)
    layout = {
        key: dict(part) if isinstance(part, dict) else part for key, part in chart.layout.items()
    }
    if rows := layout["meta"].get("rowsBelow"):
        _leave_room_below(layout, rows, _REM * chart.height)
    layout["margin"] = {side: _ROOM * size + 6 for side, size in layout["margin"].items()}
    layout["margin"]["t"] += heading
    layout["yaxis"]["automargin"] = True
    layout["xaxis"]["fixedrange"] = layout["yaxis"]["fixedrange"] = False
    layout |= {
        "title": {
            "text": "<br>".join(title),
            "subtitle": {"text": "<br>".join(caption), "font": {"color": MUTED, "size": 13}},
            **{"x": 0, "xanchor": "left", "y": 1, "yanchor": "top", "pad": {"l": 8, "t": above}},
        },
        "height": _REM * chart.height + heading,
        "font": {"color": INK, "size": _FONT, "family": "Arial, sans-serif"},
        "dragmode": "zoom",
        "template": "none",
    }
    return go.Figure(_plain(chart.traces), _plain(layout))


def _lines(words: str | Words, width: int) -> list[str]:
    """Plotly does not wrap text. Lines break between words, and a tag takes no room."""
    lines: list[str] = []
    for word in re.findall(r"(?:<[^>]*>|[^\s<])+", str(np.ravel(words).item())):
        if lines and len(re.sub("<[^>]*>", "", f"{lines[-1]} {word}")) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _leave_room_below(layout: Json, rows: int, height: float) -> None:
    """Make room for a table under the time axis, as the app's scripts do in the browser."""
    line = _FONT / height
    table = 1.4 * line * rows
    layout["yaxis"]["domain"], layout["yaxis2"]["domain"] = [table + 4.2 * line, 1], [0, table]


def _plain(node: Any, key: str = "") -> Any:
    if isinstance(node, np.ndarray):
        (frame,) = np.atleast_2d(node)
        return frame.tolist()
    if isinstance(node, dict):
        return {name: _plain(each, name) for name, each in node.items()}
    if isinstance(node, list | tuple):
        return [_plain(each, key) for each in node]
    if isinstance(node, str) and key.endswith("color"):
        return light_colours().get(node, node)
    if isinstance(node, str):
        return _COLOURED.sub(lambda match: light_colours()[match[0]], node).replace("&quot;", '"')
    return node
