"""Figures of cumulative incidence: the risk of an event that a competing event can prevent."""

from collections.abc import Sequence

import numpy as np

from hazardlab.core import CumulativeIncidence
from hazardlab.core.arrays import Floats
from hazardlab.ui.live import Chart

from . import primitives as draw
from . import survival
from .cohorts import Cohort
from .primitives import Axis


def risk_steps(curve: CumulativeIncidence) -> list[Floats]:
    """Time, the risk and its band, at the start, the end and each rise."""
    keep = survival.visible_steps(curve.events > 0, curve.time)
    time = np.maximum(curve.time, curve.start)
    return [values[keep] for values in (time, curve.risk, curve.lower, curve.upper)]


def incidence_chart(
    cohorts: Sequence[Cohort],
    curves: Sequence[CumulativeIncidence],
    x: Axis,
    *,
    title: str,
    height: float,
    span: int = 12,
    banded: Sequence[Cohort] = (),
) -> Chart:
    """Curves over the numbers at risk. Make the `cohorts` of the curves' `event_free`, in order."""
    steps = dict(zip(cohorts, map(risk_steps, curves), strict=True))
    bands = {c: draw.corners(*steps[c]) for c in banded if c.curve.has_intervals}
    tops = [risk.max() for _, risk, *_ in steps.values()] + [b[-1].max() for b in bands.values()]
    high = 1.04 * max(*tops, 0.01)
    y = Axis("Risk of the event", 0, high, tick_format=".0%" if high > 0.08 else ".1%")
    ends = [(c.label, risk[time <= x.high], c.colour) for c, (time, risk, *_) in steps.items()]
    traces = [
        *(draw.band(t, low, up, c.colour, of=c.label) for c, (t, _, low, up) in bands.items()),
        *(draw.step_line(t, risk, c.colour, name=c.label) for c, (t, risk, *_) in steps.items()),
        *draw.end_labels(x, y, ends, gap=1.2 / survival.height_above_table(height, cohorts)),
    ]
    notes = [*survival.entry_notes(cohorts, "The risk"), *survival.band_notes(banded)]
    if any(curve.data.competing is not None for curve in curves):
        notes.insert(0, "Anyone who has a competing event first counts as never having the event.")
    return survival.over_numbers_at_risk(
        cohorts, traces, x, y, title=title, caption=" ".join(notes), span=span, height=height
    )
