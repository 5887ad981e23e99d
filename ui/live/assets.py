"""The panel's scripts and styles, and plotly.js from the installed package."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

import plotly
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_ROOT = Path(__file__).parents[2]
ASSETS = {
    **{path.name: path for path in Path(__file__).with_name("static").iterdir()},
    "plotly.js": Path(plotly.__file__).parent / "package_data" / "plotly.min.js",
}
# Asks Chromium to compile the whole script in the background, and not bit by bit as it runs.
_COMPILE_AHEAD = b"//# allFunctionsCalledOnLoad\n"


@cache
def live_path() -> str:
    """The routes' path. It changes with the code, so browsers may keep what they fetch for ever."""
    digest = hashlib.sha256(plotly.__version__.encode())
    for folder in ("core", "pages", "ui"):
        for path in sorted((_ROOT / folder).rglob("*")):
            if path.suffix in {".py", ".js", ".css", ".csv", ".jsonl", ".toml"}:
                digest.update(path.read_bytes())
    return f"live/{digest.hexdigest()[:12]}"


@cache
def compressed_asset(name: str) -> bytes:
    hint = _COMPILE_AHEAD if name == "plotly.js" else b""
    return gzip.compress(hint + ASSETS[name].read_bytes(), compresslevel=6)


def preload_scripts(app: ASGIApp) -> ASGIApp:
    """Middleware that has the browser fetch the panel's scripts while Streamlit's are starting."""
    scripts = [name for name in ASSETS if name.endswith(".js") and name != "loader.js"]
    links = ", ".join(f"<{live_path()}/{name}>; rel=modulepreload" for name in scripts)

    async def preloading(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_links(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("Content-Type", "").startswith("text/html"):
                    headers.append("Link", links)
            await send(message)

        await app(scope, receive, send_with_links)

    return preloading
