"""A lesson's title and live panel, put in Streamlit's page to work while Streamlit is starting.

The panel needs only the stateless routes. Once the page proper is ready, it moves there.
"""

import json
import re
from functools import cache
from html import escape
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from .lesson import Lesson
from .live.assets import ASSETS, live_path
from .live.component import describe

_STREAMLIT_SCRIPT = re.compile(r'<script type="module" crossorigin src="([^"]+)"></script>')
_COLOURS = ("backgroundColor", "secondaryBackgroundColor", "textColor", "borderColor")


def first_screen(lesson: Lesson, request: Request) -> Response:
    page, streamlit_script = _page(lesson)
    panel = describe(lesson.panels[0], request.query_params)
    start = json.dumps({"panel": panel, "streamlit": streamlit_script}).replace("<", "\\u003c")
    data = f'<script type="application/json" id="hl-start">{start}</script>'
    return HTMLResponse(
        page.replace("</body>", f"{data}</body>"), 200, {"Cache-Control": "no-cache"}
    )


def _variable(option: str) -> str:
    """A colour of the theme, as Streamlit will give it to the panel."""
    light, dark = (st.get_option(f"theme.{scheme}.{option}") for scheme in ("light", "dark"))
    name = re.sub("([A-Z])", r"-\1", option).lower()
    return f"--st-{name}:light-dark({light},{dark});"


@cache
def _page(lesson: Lesson) -> tuple[str, str]:
    """Streamlit's page with the first screen in it, and the script that was taken out of it."""
    page = (Path(st.__file__).parent / "static" / "index.html").read_text(encoding="utf-8")
    (script,) = _STREAMLIT_SCRIPT.findall(page)
    live = f"./{live_path()}"
    modules = [name for name in ASSETS if name.endswith(".js") and name != "loader.js"]
    head = (
        "".join(f'<link rel="modulepreload" href="{live}/{name}">' for name in modules)
        + f'<link rel="stylesheet" id="hl-style" href="{live}/style.css">'
        + f'<script type="module" src="{live}/first_screen.js"></script>'
    )
    opening = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", escape(" ".join(lesson.opening.split())))
    body = (
        f'<div id="hl-first-screen" style="{"".join(map(_variable, _COLOURS))}"><div>'
        f"<h1>{escape(lesson.question)}</h1><p>{opening}</p></div></div>"
    )
    page = page.replace("<title>Streamlit", f"<title>{escape(lesson.title)}")
    return _STREAMLIT_SCRIPT.sub(head, page).replace("<body>", f"<body>{body}"), script
