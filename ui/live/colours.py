"""The values of the theme's colour variables, for a chart that is drawn outside the app."""

import re
import tomllib
from functools import cache

from .assets import ASSETS, ROOT


@cache
def light_colours() -> dict[str, str]:
    """Each variable, as a chart names it, with its value in the light theme."""
    sheet = ASSETS["theme.css"].read_text(encoding="utf-8")
    values = dict(re.findall(r"(--hl-\w+): (#\w+);", sheet.partition("}")[0]))
    config = (ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8")
    theme = tomllib.loads(config)["theme"]["light"]
    values |= {"--hl-ink": theme["textColor"], "--hl-paper": theme["backgroundColor"]}
    return {f"var({name})": value for name, value in values.items()}
