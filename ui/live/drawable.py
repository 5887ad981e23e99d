"""The part of Plotly that the panel's scripts can draw. Anything else is refused here."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .colours import light_colours

# The scripts read these, to scale a chart with its type and to list its numbers.
_TRACE_NEEDS = {
    "line": ("width", "dash"),
    "marker": ("size", "line"),
    "error_x": ("thickness",),
}
_LAYOUT_NEEDS = {
    "xaxis": ("range", "title", "type"),
    "yaxis": ("range", "title", "type"),
    "margin": (),
    "meta": ("quantity",),
}
_VARIABLE = re.compile(r"var\(.*\)")


def require_drawable(
    title: str, traces: Sequence[Mapping[str, Any]], layout: Mapping[str, Any]
) -> None:
    faults = [f"trace {i} {fault}" for i, trace in enumerate(traces) if (fault := _fault_of(trace))]
    for part, keys in _LAYOUT_NEEDS.items():
        if part not in layout or any(key not in layout[part] for key in keys):
            faults.append(f"its layout needs {part}{' with ' * bool(keys)}{', '.join(keys)}")
    # A layout holds still during a drag, so these would not follow it.
    faults += [f"its {key} must be traces" for key in ("annotations", "shapes") if key in layout]
    if faults:
        raise ValueError(
            f"The panel cannot draw the chart {title!r}: {faults[0]}. The functions of "
            "hazardlab.ui.charts.primitives make traces and layouts that it can draw."
        )


def _fault_of(trace: Mapping[str, Any]) -> str:
    if trace.get("type") != "scatter":
        return f"has the type {trace.get('type')!r}, and only 'scatter' is drawn"
    x, y = np.asarray(trace.get("x")), np.asarray(trace.get("y"))
    if not {x.dtype.kind, y.dtype.kind} <= {"f", "i"} or not {x.ndim, y.ndim} <= {1, 2}:
        return "needs x and y as arrays of numbers"
    if x.shape[-1] != y.shape[-1]:
        return f"has {x.shape[-1]} values of x and {y.shape[-1]} of y"
    colours = [trace.get("fillcolor"), trace.get("textfont", {}).get("color")]
    for part, keys in _TRACE_NEEDS.items():
        if part in trace:
            if missing := [key for key in keys if key not in trace[part]]:
                return f"has a {part} with no {' or '.join(missing)}"
            if not isinstance(trace[part][keys[0]], int | float):
                return f"needs one number for its {part}'s {keys[0]}"
            colours.append(trace[part].get("color"))
    if "marker" in trace and "width" not in trace["marker"]["line"]:
        return "has a marker whose line has no width"
    for colour in colours:
        if (
            isinstance(colour, str)
            and colour not in light_colours()
            and _VARIABLE.fullmatch(colour)
        ):
            return f"has the colour {colour}, which the theme does not define"
    return ""
