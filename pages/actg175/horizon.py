"""The restricted means of the compared pair, with a frame for each horizon."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hazardlab.core.arrays import Floats
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.cohorts import Cohort, Pair
from hazardlab.ui.charts.primitives import Axis, joined
from hazardlab.ui.charts.survival import (
    MARGINS,
    difference_axis,
    step_values,
    survival_labels,
    survival_line,
)
from hazardlab.ui.charts.theme import INK, MUTED, PAPER
from hazardlab.ui.live import Chart, Text
from hazardlab.ui.words import Words, estimate_words, fill, table


def restricted_area_chart(
    pair: Pair, x: Axis, horizon: Floats, *, span: int, height: float
) -> Chart:
    y = Axis("", 0, 1.03, tick_format=".0%", grid=False, quantity="Event-free")
    areas = []
    for cohort in pair.cohorts:
        time, survival = draw.corners(*step_values(cohort.curve)[:2])
        areas.append(draw.area(time, survival, 0, cohort.colour))
    # Covering the shading past the horizon costs four points a frame, not a whole outline.
    cover = draw.shape(joined(horizon, horizon, x.high, x.high), [0.004, 2, 2, 0.004], PAPER, 1)
    return Chart(
        title="The area under each curve",
        caption=fill("Up to day {horizon:g}", horizon=horizon),
        traces=[
            *areas,
            cover,
            draw.vertical_line(horizon, y),
            *map(survival_line, pair.cohorts),
            *survival_labels(pair.cohorts, x, y, height - MARGINS),
        ],
        layout=draw.layout(x, y),
        span=span,
        height=height,
    )


def restricted_difference_chart(
    pair: Pair, x: Axis, horizon: Floats, *, span: int, height: float
) -> Chart:
    horizons = np.linspace(0, pair.comparison.time[-1], 120)
    difference, now = (
        pair.comparison.restricted_mean(horizons),
        pair.comparison.restricted_mean(horizon),
    )
    y = difference_axis("Event-free days", difference.lower, difference.upper)
    return Chart(
        title=f"{pair.first.badge} minus {pair.second.badge}",
        caption="Difference in area, with a pointwise 95% band",
        traces=[
            draw.band(horizons, difference.lower, difference.upper, MUTED, of="Difference"),
            draw.horizontal_line(x, 0),
            draw.line(horizons, difference.value, INK, name="Difference", width=2),
            draw.line(joined(horizon, horizon), joined(now.lower, now.upper), INK),
            draw.marks(horizon, now.value, INK, size=13),
        ],
        layout=draw.layout(replace(x, title="Horizon in days"), y, label_room=16),
        span=span,
        height=height,
    )


def restricted_mean_table(cohorts: Sequence[Cohort], horizon: Floats, *, span: int) -> Text:
    # Names go in as values, so that braces in them are not read as slots.
    rows = [[f"{{name{i}}}", f"{{mean{i}}}"] for i in range(len(cohorts))]
    values: dict[str, str | Words] = {}
    for i, cohort in enumerate(cohorts):
        values[f"name{i}"] = cohort.badge
        values[f"mean{i}"] = estimate_words(cohort.curve.restricted_mean(horizon), ".1f")
    template = table("Restricted mean to day {horizon:g}", ["", "Days (95% CI)"], rows)
    return Text(html=fill(template, horizon=horizon, **values), role="table", span=span)


def restricted_mean_sentence(pair: Pair, horizon: Floats, origin: str) -> Text:
    difference = pair.comparison.restricted_mean(horizon)
    shared: dict[str, ArrayLike] = {
        "origin": origin,
        "horizon": horizon,
        "first": pair.first.badge,
        "second": pair.second.badge,
    }
    html = fill(
        "In the {horizon:g} days after {origin}, {first} averages <b>{size:.1f} {way} event-free "
        "days</b> than {second}. The 95% interval of the difference is {lower:+.1f} to "
        "{upper:+.1f} days.",
        **shared,
        size=np.abs(difference.value),
        way=np.where(difference.value < 0, "fewer", "more"),
        lower=difference.lower,
        upper=difference.upper,
    )
    uneventful = fill(
        "In the {horizon:g} days after {origin}, neither {first} nor {second} loses any event-free "
        "time, so there is nothing to compare yet.",
        **shared,
    )
    return Text(html=np.where(difference.se > 0, html, uneventful), role="sentence")
