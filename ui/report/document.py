"""An analysis as one HTML file that opens offline, drawn by the live panel's own scripts."""

import base64
import json
from html import escape
from pathlib import Path

from hazardlab.core.analysis import Analysis
from hazardlab.ui.live import Block, Chart, Text
from hazardlab.ui.live.assets import ASSETS, styles
from hazardlab.ui.live.scene import to_json
from hazardlab.ui.server.patches import text_font

from .blocks import all_blocks, default_focus
from .closing import closing_blocks
from .remedies import Periods, default_periods

_FOLDER = Path(__file__).parent
_MAX_OVER_TIME = 6
_MODULES = ("chart.js", "dom.js", "nudge.js", "requests.js", "sweeps.js")


def report_html(
    analysis: Analysis,
    title: str,
    horizon: float,
    *,
    compared: str | None = None,
    focus: str | None = None,
    periods: Periods | None = None,
) -> str:
    """Write the report. It draws `focus`, and each flagged covariate, over time."""
    over_time = dict.fromkeys(filter(None, [focus or default_focus(analysis), *analysis.flagged]))
    drawn = list(over_time)[:_MAX_OVER_TIME]
    against = compared or next(iter(analysis.differences), None)
    periods = periods or default_periods(analysis)
    blocks = all_blocks(analysis, against, horizon, drawn, periods)
    blocks += closing_blocks(analysis, title, horizon, periods)

    modules = {name: _as_address(name) for name in _MODULES}
    charts = [{"traces": b.traces, "layout": b.layout} for b in blocks if isinstance(b, Chart)]
    return (
        (_FOLDER / "report.html")
        .read_text(encoding="utf-8")
        .format(
            title=escape(title),
            style=styles("panel.css", "panel_blocks.css", "theme.css")
            + _font_face()
            + (_FOLDER / "report.css").read_text(encoding="utf-8"),
            body="\n".join(map(_markup, blocks)),
            charts=to_json({"charts": charts}).replace("<", "\\u003c"),
            modules=json.dumps({"imports": modules}),
            plotly=ASSETS["plotly.js"].read_text(encoding="utf-8"),
        )
    )


def _font_face() -> str:
    """Charts leave room for labels in this font."""
    source = f"url(data:font/woff2;base64,{base64.b64encode(text_font()).decode()})"
    return f'@font-face {{ font-family: "Source Sans"; font-weight: 100 900; src: {source}; }}'


def _as_address(name: str) -> str:
    """A module in a data address has no folder, so its imports go by bare names."""
    source = ASSETS[name].read_bytes().replace(b'from "./', b'from "')
    return f"data:text/javascript;base64,{base64.b64encode(source).decode()}"


def _markup(block: Block) -> str:
    """Words are in the page itself, and so can be read and searched without scripts."""
    span = f'style="--span:{block.span}"'
    if isinstance(block, Text):
        kind = "matrix hl-table" if block.role == "matrix" else block.role
        return f'<div class="hl-block hl-{kind}" {span}>{block.html}</div>'
    assert isinstance(block, Chart)
    caption = f"<figcaption><strong>{block.title}</strong><span>{block.caption}</span></figcaption>"
    style = f'style="--span:{block.span};--height:{block.height}rem"'
    return f'<figure class="hl-block" {style}>{caption}</figure>'
