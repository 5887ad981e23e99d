"""How often one method selects each covariate in a simulation study."""

import numpy as np
import pandas as pd

from hazardlab.core.arrays import Floats
from hazardlab.core.studies.simulation.rates import (
    COLUMN_NAMES,
    false_positive_rate,
    has_effect,
    true_positive_rate,
)
from hazardlab.core.studies.simulation.study import true_coefficients
from hazardlab.ui.live import Chart, Json
from hazardlab.ui.words import coloured, fill

from . import primitives as draw
from .primitives import Axis
from .theme import GREEN, INK, VERMILLION


def rate_chart(
    method: str, rates: Floats, printed: "pd.Series[float] | None", *, height: float
) -> Chart:
    """A bar for each covariate, and a tick at its `printed` rate. `rates` is (frame, covariate)."""
    order, title = np.argsort(~has_effect(), kind="stable"), COLUMN_NAMES[method]
    names, real = true_coefficients().index[order], has_effect()[order]
    rows = np.arange(len(names)) + 0.6 * ~real
    x = Axis("Share selected", 0, 1.03, ticks=(0, 0.5, 1), tick_labels=("0", "50%", "100%"))
    y = Axis("", rows[-1] + 0.6, -0.6, ticks=rows.tolist(), tick_labels=list(names), grid=False)
    layout = draw.layout(x, y, label_room=16)
    layout["margin"]["l"] = 68
    layout["xaxis"]["showgrid"] = True

    traces: list[Json] = []
    for kind, colour in ((real, GREEN), (~real, VERMILLION)):
        lengths = np.nan_to_num(rates[:, order[kind]])
        outline_x = (lengths[..., None] * [0, 1, 1, 0]).reshape(len(rates), -1)
        outline_y = (rows[kind, None] + np.array([-1, -1, 1, 1]) * 0.36).ravel()
        traces.append(draw.shape(outline_x, outline_y, colour, 0.75) | {"name": title})
    numbers = {
        "Covariate": list(names),
        "Truth": np.where(real, "true", "null").tolist(),
        "Share selected": rates[:, order],
    }
    if printed is not None:
        numbers["Printed"] = ticks = printed[names].tolist()
        traces.append(draw.marks(ticks, rows, INK, "line-ns", 12))
    found = true_positive_rate(rates)[:, None]
    caption = fill(
        f"{coloured('True {found:.0%}', GREEN)}, {coloured('null {false:.1%}', VERMILLION)}",
        found=found,
        false=false_positive_rate(rates),
    )
    return Chart(
        title=title,
        caption=np.where(np.isnan(found), "It failed in every replicate so far.", caption),
        traces=traces,
        layout=layout,
        numbers=numbers,
        span=3,
        height=height,
    )
