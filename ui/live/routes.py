"""The panel's HTTP routes: its scripts, plotly.js, and sweeps. All are stateless and cacheable."""

import gzip
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import lru_cache

import numpy as np
import streamlit as st
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from .assets import ASSETS, compressed_asset, live_path
from .controls import Settings
from .panel import Panel
from .scene import to_json


def live_routes(panels: Sequence[Panel]) -> list[Route]:
    by_name = {panel.name: panel for panel in panels}

    def asset(request: Request) -> Response:
        name = request.path_params["name"]
        if name not in ASSETS:
            return _refusal(404, "There is no such file.")
        kind = "text/css" if name.endswith(".css") else "text/javascript"
        return _cacheable(request, compressed_asset(name), kind)

    def frames(request: Request) -> Response:
        panel = by_name.get(request.path_params["name"])
        swept = request.query_params.get("sweep")
        if panel is None or (swept and swept not in panel.sliders):
            return _refusal(404, "There is no such panel or slider.")
        settings, faults = panel.read(request.query_params)
        if faults:
            return _refusal(400, " ".join(faults))
        body = _compressed_sweep(panel, tuple(settings.texts.items()), swept)
        return _cacheable(request, body, "application/json")

    base = "/".join(filter(None, [st.get_option("server.baseUrlPath").strip("/"), live_path()]))
    return [Route(f"/{base}/frames/{{name}}", frames), Route(f"/{base}/{{name}}", asset)]


def warm_up(panels: Sequence[Panel]) -> Callable[[object], AbstractAsyncContextManager[None]]:
    """A lifespan that prepares every opening view, and then every preset, in the background."""

    def prepare() -> None:
        compressed_asset("plotly.js")
        views = [(panel, panel.settings()) for panel in panels]
        views += [(panel, panel.settings(**p.changes)) for panel in panels for p in panel.presets]
        for panel, settings in views:
            _compressed_sweep(panel, tuple(settings.texts.items()), None)

    @asynccontextmanager
    async def lifespan(_app: object) -> AsyncIterator[None]:
        threading.Thread(target=prepare, daemon=True).start()
        yield

    return lifespan


@lru_cache(maxsize=256)
def _compressed_sweep(panel: Panel, texts: tuple[tuple[str, str], ...], swept: str | None) -> bytes:
    settings = Settings(dict(texts), panel.sliders[swept] if swept else None)
    notes = {
        key: np.vectorize(slider.note, otypes=[object])(settings[key])
        for key, slider in panel.sliders.items()
        if slider.note
    }
    scene = {
        "settings": settings.texts,
        "notes": notes,
        "blocks": panel.draw(settings),
        "answers": panel.answers(settings),
    }
    return gzip.compress(to_json(scene).encode(), compresslevel=4)


def _cacheable(request: Request, compressed: bytes, media_type: str) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(gzip.decompress(compressed), headers=headers, media_type=media_type)
    headers["Content-Encoding"] = "gzip"
    return Response(compressed, headers=headers, media_type=media_type)


def _refusal(status: int, message: str) -> Response:
    return JSONResponse({"message": message}, status)
