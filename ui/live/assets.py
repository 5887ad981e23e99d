"""The panel's scripts and styles, and plotly.js."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
ASSETS = {
    **{path.name: path for path in Path(__file__).with_name("static").iterdir()},
    # Plotly's basic build: parsing the full one took most of the wait for a first chart.
    "plotly.js": Path(__file__).with_name("vendor") / "plotly-basic.min.js",
}
STYLE = "style.css"  # all the style sheets as one


@cache
def live_path() -> str:
    """The routes' path. It changes with the code, so browsers may keep what they fetch for ever."""
    digest = hashlib.sha256()
    for folder in ("core", "pages", "ui"):
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in {".py", ".js", ".css", ".csv", ".jsonl", ".toml"}:
                digest.update(path.read_bytes())
    return f"live/{digest.hexdigest()[:12]}"


def styles(*sheets: str) -> str:
    """The named style sheets, or else all of them."""
    names = sheets or sorted(name for name in ASSETS if name.endswith(".css"))
    return "".join(ASSETS[name].read_text(encoding="utf-8") for name in names)


@cache
def compressed_asset(name: str) -> bytes:
    content = styles().encode() if name == STYLE else ASSETS[name].read_bytes()
    return gzip.compress(content, compresslevel=6)
