"""The figure of survival curves that are standardised from a Cox fit."""

from collections.abc import Sequence

import numpy as np

from hazardlab.core import AdjustedCurves
from hazardlab.core.adjusted_findings import StandardisedCurves
from hazardlab.ui.live import Chart

from . import primitives as draw
from .primitives import Axis
from .survival import MARGINS

_MAX_BANDS = 3


def adjusted_chart(
    names: Sequence[tuple[str, str]],
    curves: AdjustedCurves | StandardisedCurves,
    x: Axis,
    *,
    title: str,
    span: int,
    height: float,
) -> Chart:
    """`names` has each curve's label and colour."""
    lowest = min(np.floor(10 * np.fmin(curves.lower, curves.survival).min()) / 10, 0.9)
    y = Axis("Event-free, adjusted", lowest, 1 + (1 - lowest) / 40, tick_format=".0%")
    is_banded = len(names) <= _MAX_BANDS
    bands, lines, ends = [], [], []
    for (label, colour), survival, lower, upper in zip(
        names, curves.survival, curves.lower, curves.upper, strict=True
    ):
        bands.append(draw.band(curves.time, lower, upper, colour, of=label))
        lines.append(draw.line(curves.time, survival, colour, name=label))
        ends.append((label, survival, colour))
    notes = [
        f"The axis starts at {y.low:.0%}." if y.low else "",
        "Bands are 95% intervals for each time alone." * is_banded,
        f"Lines join the estimates at {len(curves.time)} times.",
    ]
    return Chart(
        title=title,
        caption=" ".join(filter(None, notes)),
        traces=[
            *bands * is_banded,
            *lines,
            *draw.end_labels(x, y, ends, gap=1.2 / (height - MARGINS)),
        ],
        layout=draw.layout(x, y, label_room=draw.room_for(label for label, _ in names)),
        span=span,
        height=height,
    )
