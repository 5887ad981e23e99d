"""Figures and tables of a Cox fit, and of its tests of proportional hazards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from html import escape

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hazardlab.core import (
    CoefficientCurve,
    CoxFit,
    Estimate,
    ProportionalHazardsTest,
    SharedFrailtyFit,
    SurvivalData,
    smooth_coefficient,
)
from hazardlab.core.arrays import Floats, floats
from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.ui.live import Chart, Json, Text
from hazardlab.ui.words import (
    Words,
    interval,
    label_text,
    marked,
    name_html,
    precise_p_value,
    shortened,
    table,
    typeset,
)

from . import primitives as draw
from .primitives import Axis, joined
from .theme import BLUE, INK, MUTED

FLAT_IF_PROPORTIONAL = (
    "With a pointwise 95% band. If hazards are proportional, the true curve is flat."
)
_MIN_TICK_GAP = 0.06  # of the axis


def step_of(data: SurvivalData, name: str) -> float:
    """What a hazard ratio is quoted for: the gap between two values, or else one SD."""
    values = data.covariates[name].to_numpy()
    return float(np.ptp(values) if data.has_two_values(name) else values.std(ddof=1))


def steps_of(data: SurvivalData) -> pd.Series[float]:
    names = data.covariates.columns
    return pd.Series([step_of(data, name) for name in names], names)


def per_sd(sd: float) -> str:
    return f" per SD ({typeset(sd, ',.0f' if 100 <= sd < 1e6 else '.3g')})"


def step_words(data: SurvivalData, name: str) -> str:
    step = step_of(data, name)
    if not data.has_two_values(name):
        return per_sd(step)
    return "" if np.isclose(step, 1) else f" per {typeset(step, 'g')}"


def ratio_name(adjusted: bool) -> str:
    return f"{'Adjusted' if adjusted else 'Unadjusted'} hazard ratio"


def step_ratios(coef: Estimate, step: ArrayLike) -> Floats:
    """The hazard ratio for a step in the covariate, and the ends of its interval."""
    logs = floats([coef.value, coef.lower, coef.upper]) * floats(step)
    return np.exp(np.clip(logs, -30, 30))


@dataclass(frozen=True)
class Series[Fit: CoxFit | SharedFrailtyFit = CoxFit]:
    """One fit's place in a forest plot."""

    fit: Fit
    name: str = "Cox model"
    colour: str = INK
    symbol: str = "circle"


def forest_chart[Fit: CoxFit | SharedFrailtyFit](
    series: Sequence[Series[Fit]],
    data: SurvivalData,
    *,
    title: str,
    span: int,
    height: float,
    adjusted: bool = True,
    quantity: str = "",
) -> Chart:
    """The fits must have the same covariates. `data` sets the SDs, alike for every fit."""
    names, steps = series[0].fit.summary.index, steps_of(data)
    traces: list[Json] = []
    ends = []
    numbers: list[Sequence[object]] = []
    for i, each in enumerate(series):
        fitted = each.fit.summary.index
        rows = names.get_indexer(fitted) + 0.27 * (i - (len(series) - 1) / 2)
        ratio, lower, upper = step_ratios(each.fit.coef, steps[fitted].to_numpy())
        ends += [lower, upper]
        numbers += [
            (each.name, escape(name) + step_words(data, name), *values)
            for name, *values in zip(fitted, ratio, lower, upper, strict=True)
        ]
        bars = {"array": joined(upper - ratio), "arrayminus": joined(ratio - lower), "width": 0}
        hover = f"{each.name}: %{{x:.2f}}<extra></extra>"
        traces.append(
            draw.marks(ratio, rows, each.colour, each.symbol, 11 if each.symbol == "circle" else 13)
            | {"error_x": bars | {"color": each.colour, "thickness": 2}}
            | {"name": each.name, "hoverinfo": "all", "hovertemplate": hover}
        )
    x = draw.ratio_axis(f"{quantity or ratio_name(adjusted)} (log scale)", *ends)
    short = shortened(list(names))
    labels = [label_text(s) + step_words(data, n) for s, n in zip(short, names, strict=True)]
    y = Axis("", len(names) - 0.4, -0.6, ticks=range(len(names)), tick_labels=labels)
    layout = draw.layout(x, y, label_room=16)
    layout["yaxis"] |= {"showgrid": False, "automargin": True}
    stripes = [
        draw.shape(
            joined(x.low, x.high, x.high, x.low), row + np.array([-1, -1, 1, 1]) / 2, MUTED, 0.07
        )
        for row in range(0, len(names), 2)
    ]
    one = draw.line([1, 1], joined(y.low, y.high), MUTED, width=1)
    return Chart(
        title=title,
        caption="With 95% intervals." + " Each ratio holds the other covariates fixed." * adjusted,
        traces=[*stripes, one, *traces],
        layout=layout,
        numbers=draw.columns(("Fit", "Covariate", "Hazard ratio", "Lower", "Upper"), numbers),
        span=span,
        height=height,
    )


def ph_test_table(
    cox: CoxFit, test: ProportionalHazardsTest, title: str, *, span: int, with_ratios: bool = True
) -> Text:
    """Each covariate's hazard ratio, and its test of proportional hazards."""
    names = cox.summary.index
    ratios = step_ratios(cox.coef, steps_of(cox.data)[names].to_numpy()).T
    labels = [name_html(name) + step_words(cox.data, name) * with_ratios for name in names]
    labels.append("All together")
    intervals = [*(interval(*ratio).item() for ratio in ratios), ""]
    rows = [
        [
            marked(label, p < SIGNIFICANCE),
            *[ratio] * with_ratios,
            f"{chi:.2f}",
            marked(precise_p_value(p), p < SIGNIFICANCE),
        ]
        for label, ratio, (chi, _, p) in zip(
            labels, intervals, test.summary.to_numpy(), strict=True
        )
    ]
    html = table(title, ["", *["Hazard ratio"] * with_ratios, "Test’s χ²", "Test’s p"], rows)
    return Text(html=html, role="table", span=span)


def time_varying_chart(
    cox: CoxFit, name: str, x: Axis, *, span: int, height: float = 19, adjusted: bool = True
) -> Chart:
    return coefficient_chart(
        [smooth_coefficient(cox, name)],
        np.array([[cox.summary["coef"][name]]]),
        step_of(cox.data, name),
        x,
        title=f"{'Cause-specific hazard' if cox.is_cause_specific else 'Hazard'} ratio over time "
        f"for {escape(name)}{step_words(cox.data, name)}",
        caption=FLAT_IF_PROPORTIONAL,
        span=span,
        height=height,
        adjusted=adjusted,
    )


def _readable_ticks(curve: CoefficientCurve, ticks: Sequence[float]) -> list[float]:
    """Keep these times, unless stretching the axis crowds them. Then spread others evenly."""

    def inside(times: Iterable[float]) -> list[float]:
        return [time for time in times if curve.time[0] <= time <= curve.time[-1]]

    positions = np.interp(inside(ticks), curve.event_time, curve.event_position)
    if len(positions) > 1 and np.diff(positions).min() > _MIN_TICK_GAP * np.ptp(curve.position):
        return inside(ticks)
    return inside(sorted({float(f"{time:.2g}") for time in curve.time[4::8]}))


def stretched_axis(curve: CoefficientCurve, x: Axis) -> Axis:
    """An axis in time, moved to the scale on which the curve is smooth."""
    times = _readable_ticks(curve, x.ticks)
    return replace(
        x,
        title=f"{x.title} (stretched where events are frequent)",
        low=curve.position.min(),
        high=curve.position.max(),
        ticks=np.interp(times, curve.event_time, curve.event_position).tolist(),
        tick_labels=[f"{time:g}" for time in times],
    )


def coefficient_chart(
    curves: Sequence[CoefficientCurve],
    constant: Floats,
    step: float,
    x: Axis,
    *,
    title: str,
    caption: str | Words,
    span: int,
    height: float,
    y: Axis | None = None,
    transformed: bool = True,
    adjusted: bool = True,
) -> Chart:
    """exp β(t) for a change of `step`, with a curve for each frame, against the Cox fit's value.

    `x` is in time. If `transformed`, it is stretched to the scale on which the curve is smooth.
    """
    along = np.array([curve.position if transformed else curve.time for curve in curves])
    ratio, lower, upper = np.stack([step_ratios(curve.coef, step) for curve in curves], axis=1)
    fixed = np.exp(np.clip(constant * step, -30, 30))
    y = y or draw.ratio_axis(ratio_name(adjusted), lower, upper, fixed)
    if transformed:
        (curve,) = curves
        x = stretched_axis(curve, x)
    names = [("Smoothed", ratio, BLUE), ("Cox fit", fixed, INK)]
    traces = [
        draw.band(along, lower, upper, BLUE),
        draw.horizontal_line(x, 1),
        draw.horizontal_line(x, fixed, INK, name="Cox fit", width=2, dash="dash"),
        draw.line(along, ratio, BLUE, name="exp β(t)")
        | {"hovertemplate": "%{y:.3r}<extra></extra>"},
        *draw.end_labels(x, y, names, gap=1.2 / (height - 3.6)),
    ]
    return Chart(
        title=title,
        caption=caption,
        traces=traces,
        layout=draw.layout(x, y, label_room=86),
        numbers={
            "Time": np.array([curve.time for curve in curves]),
            "exp β(t)": ratio,
            "Lower": lower,
            "Upper": upper,
            "Cox fit": np.broadcast_to(fixed, ratio.shape),
        },
        span=span,
        height=height,
    )
