"""Figures of estimated survival curves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hazardlab.core import DataError, SurvivalCurve
from hazardlab.core.arrays import Flags, Floats, Parameter
from hazardlab.core.curves.band import MIN_AT_RISK, MIN_EVENTS, is_dominated
from hazardlab.core.curves.counts import goes_on_after_an_event
from hazardlab.ui.live import Chart, Json

from . import primitives as draw
from .cohorts import Cohort, Pair
from .primitives import Axis, joined
from .theme import INK, MUTED

_AT_RISK_ROW = 1.15  # rem
_TICK = 0.28  # rem on each side of a curve
_MAX_STEPS = 2000
_FEW_CLUSTERS = 20  # in a curve: with fewer, its robust intervals cover too seldom
MAX_CENSORING_MARKS = 3000  # rows: with more, the marks hide the curve
MARGINS = 3.6  # rem of a chart's height that are not the plot


def visible_steps(changes: Flags, time: Floats) -> Flags:
    """The ends and the changes, or of very many only the last in each sliver of the axis."""
    keep = changes.copy()
    if keep.sum() > _MAX_STEPS:
        slivers = np.floor(time[keep] / time[-1] * _MAX_STEPS)
        keep[changes] = np.append(np.diff(slivers) > 0, True)
    keep[[0, -1]] = True
    return keep


def thinned(time: Floats, values: Floats) -> tuple[Floats, Floats]:
    """As many of a step function's steps as can be seen."""
    keep = visible_steps(np.ones(len(time), bool), time)
    return time[keep], values[keep]


def step_values(curve: SurvivalCurve) -> list[Floats]:
    """Time, survival and its band, at the start, the end and each drop."""
    keep = visible_steps(curve.events > 0, curve.time)
    time = np.maximum(curve.time, curve.start)
    return [values[keep] for values in (time, curve.survival, curve.lower, curve.upper)]


def survival_line(cohort: Cohort, width: float = 2.5) -> Json:
    time, survival, *_ = step_values(cohort.curve)
    return draw.step_line(time, survival, cohort.colour, name=cohort.label, width=width)


def _censoring_ticks(cohort: Cohort, reach: Parameter) -> Json:
    """One thin line along the curve, with a spike at each. A mark apiece is slow to draw."""
    curve = cohort.curve
    after, spike = curve.survival, reach * (curve.censored > 0)
    heights = np.stack([np.append(1, after[:-1]), after + spike, after - spike, after], axis=1)
    time = np.maximum(curve.time, curve.start)
    return draw.line(np.repeat(time, 4), heights.ravel(), cohort.colour, width=1.1)


def survival_labels(cohorts: Sequence[Cohort], x: Axis, y: Axis, height: float) -> list[Json]:
    ends = [(c.label, c.curve.survival[c.curve.time <= x.high], c.colour) for c in cohorts]
    return draw.end_labels(x, y, ends, gap=1.2 / height)


def entry_notes(cohorts: Sequence[Cohort], quantity: str = "Survival") -> list[str]:
    """What late entry means for these curves: where each starts, and why any ends early."""
    starts = {cohort.curve.start for cohort in cohorts}
    notes = []
    if len(starts) > 1:
        each = ", ".join(f"{cohort.curve.start:g} for {cohort.label}" for cohort in cohorts)
        notes.append(f"Each curve is for those still event-free at its first entry: {each}.")
    elif start := starts.pop():
        notes.append(f"{quantity} is among those still event-free at {start:g}, where it starts.")
    for cohort in cohorts:
        if stop := cohort.curve.interruption:
            whose = f"The curve of {cohort.label}" if len(cohorts) > 1 else "The curve"
            notes.append(f"{whose} is not known after {stop.time:g}: {stop.reason}.")
    if any(goes_on_after_an_event(cohort.curve.data) for cohort in cohorts):
        notes.append(
            "Some rows start at an event of their own cluster. If events recur, a curve counts "
            "them all, and need not be the share who have had none."
        )
    return notes


def band_notes(banded: Sequence[Cohort]) -> list[str]:
    drawn = [cohort.curve for cohort in banded if cohort.curve.has_intervals]
    clusters = [curve.data.n_clusters for curve in drawn if curve.is_robust]
    notes = []
    if drawn:
        robust = ", and allow for clusters" if clusters else ""
        notes.append(f"Bands are 95% intervals for each time alone{robust}.")
    if clusters and min(clusters) < _FEW_CLUSTERS:
        notes.append(f"A band from only {min(clusters)} clusters tends to be too narrow.")
    return notes + [
        f"There is no band for {cohort.label}, whose rows are all in one cluster."
        for cohort in banded
        if not cohort.curve.has_intervals
    ]


def _is_as_drawn(pair: Pair) -> bool:
    """Whether the comparison is of the cohorts' own curves, and not of ones from a later start."""
    comparison = pair.comparison
    return all(
        comparison.time[-1] <= cohort.curve.known_until
        and cohort.curve.events_by(comparison.start) == compared.events_by(comparison.start)
        for cohort, compared in zip(pair.cohorts, comparison.curves, strict=True)
    )


def kaplan_meier_chart(
    cohorts: Sequence[Cohort],
    x: Axis,
    *,
    title: str,
    height: float,
    span: int = 12,
    banded: Sequence[Cohort] = (),
    crossings_of: Pair | None = None,
    censoring: bool = False,
    y: Axis | None = None,
    note: str = "",
) -> Chart:
    """Curves over a table of the numbers at risk at each of `x.ticks`."""
    if y is None:
        least = min(np.fmin(c.curve.lower, c.curve.survival).min() for c in cohorts)
        lowest = min(np.floor(10 * least) / 10, 0.9)
        y = Axis("Event-free", lowest, 1 + (1 - lowest) / 40, tick_format=".0%")
    plot_height = height_above_table(height, cohorts)
    notes = [note, f"The axis starts at {y.low:.0%}." if y.low else "", *entry_notes(cohorts)]

    traces = []
    for cohort in (each for each in banded if each.curve.has_intervals):
        time, _, lower, upper = draw.corners(*step_values(cohort.curve))
        traces.append(draw.band(time, lower, upper, cohort.colour, of=cohort.label))
    notes += band_notes(banded)
    for cohort in cohorts:
        in_pair = crossings_of is None or cohort in crossings_of.cohorts
        traces.append(survival_line(cohort, 2.75 if in_pair else 1.5))
        if censoring:
            traces.append(_censoring_ticks(cohort, reach=(y.high - y.low) * _TICK / plot_height))
    if censoring:
        notes.append("Ticks mark censoring (last seen event-free).")
    if crossings_of and crossings_of.comparison.crossings and _is_as_drawn(crossings_of):
        days = [crossing.time for crossing in crossings_of.comparison.crossings]
        heights = crossings_of.second.curve.survival_at(days).value
        traces.append(draw.in_numbers(draw.marks(days, heights, INK, "diamond", 9), "Crossings"))
        notes.append("Diamonds mark the pair’s crossings.")
    traces += survival_labels(cohorts, x, y, plot_height)
    caption = " ".join(filter(None, notes))
    return over_numbers_at_risk(
        cohorts, traces, x, y, title=title, caption=caption, span=span, height=height
    )


def height_above_table(height: float, cohorts: Sequence[Cohort]) -> float:
    return height - _AT_RISK_ROW * (len(cohorts) + 1) - MARGINS - 0.5


def over_numbers_at_risk(
    cohorts: Sequence[Cohort],
    traces: list[Json],
    x: Axis,
    y: Axis,
    *,
    title: str,
    caption: str,
    span: int,
    height: float,
) -> Chart:
    # The table shares the time axis, so its columns stay under their ticks at any width.
    layout = draw.layout(x, y, label_room=draw.room_for(c.label for c in cohorts))
    layout["margin"]["b"] = 4
    layout["meta"]["rowsBelow"] = len(cohorts) + 1  # the browser knows how much room they take
    layout["yaxis2"] = {
        "range": [len(cohorts) + 0.5, -0.5],
        "visible": False,
        "fixedrange": True,
    }
    return Chart(
        title=title,
        caption=caption,
        traces=traces + [trace | {"yaxis": "y2"} for trace in _at_risk_table(cohorts, x)],
        layout=layout,
        span=span,
        height=height,
    )


def _at_risk_table(cohorts: Sequence[Cohort], x: Axis) -> list[Json]:
    traces = [draw.label(x.low, 0, "Number at risk", MUTED, "middle right", weight=400)]
    for row, cohort in enumerate(cohorts, start=1):
        counts = [str(count) for count in cohort.curve.at_risk_at(x.ticks)]
        traces += [
            draw.label(x.ticks, [row] * len(counts), counts, cohort.colour, weight=400),
            draw.margin_label(x, row, cohort.label, cohort.colour),
        ]
    return traces


def difference_axis(title: str, *curves: Floats) -> Axis:
    values = np.concatenate(curves)
    reach = 0.06 * np.ptp(values) or 1
    return Axis(title, values.min() - reach, values.max() + reach)


def difference_chart(pair: Pair, x: Axis, *, span: int, height: float) -> Chart:
    comparison, band = pair.comparison, pair.comparison.band
    keep = visible_steps(np.ones(len(comparison.time), bool), comparison.time)
    time, difference = comparison.time[keep], 100 * comparison.difference.value[keep]
    traces = [
        draw.horizontal_line(x, 0),
        draw.step_line(time, difference, INK, name="Difference", width=2),
    ]
    shown = [difference, np.zeros(1)]
    needs = f"{MIN_EVENTS} events so far, and {MIN_AT_RISK} people at risk in each group"
    if pair.first.curve.is_robust:
        needs = f"events in {MIN_EVENTS} clusters, and {MIN_AT_RISK} clusters at risk in each group"
    about_start = ""
    if comparison.start:
        about_start = f"Both curves are for those still event-free at {comparison.start:g}. "
    about_band = f"There is no band, as one needs {needs}."
    if any(map(is_dominated, comparison.curves)):
        about_band = "There is no band, as a few clusters hold too large a share of a group’s rows."
    if band:
        keep = visible_steps(np.ones(len(band.time), bool), band.time)
        outline, *edges = draw.corners(
            band.time[keep], 100 * band.lower[keep], 100 * band.upper[keep]
        )
        traces.insert(0, draw.band(outline, edges[0], edges[1], MUTED, of="Simultaneous 95% band"))
        shown += edges
        about_band = f"The simultaneous 95% band is for the whole curve at once. It needs {needs}."
    if days := [crossing.time for crossing in comparison.crossings]:
        traces.append(
            draw.in_numbers(draw.marks(days, np.zeros(len(days)), INK, "diamond", 10), "Crossings")
        )
    return Chart(
        title=f"Survival of {pair.first.badge} minus {pair.second.badge}",
        caption=f"Above 0, {pair.first.label} is ahead. {about_start}{about_band}",
        traces=traces,
        layout=draw.layout(x, difference_axis("Percentage points", *shown), label_room=16),
        span=span,
        height=height,
    )


def log_minus_log_chart(cohorts: Sequence[Cohort], x: Axis, *, span: int, height: float) -> Chart:
    curves = []
    for cohort in cohorts:
        time, survival, *_ = step_values(cohort.curve)
        defined = (time > 0) & (survival > 0) & (survival < 1)
        if not defined.any():
            raise DataError(
                f"A log-minus-log plot needs survival to be between 0 and 1 after time 0, and that "
                f"of {cohort.name} never is."
            )
        curves.append((cohort, time[defined], np.log(-np.log(survival[defined]))))
    values = np.concatenate([value for *_, value in curves])
    first = min(time[0] for _, time, _ in curves)
    ticks = [digit * 10**power for power in range(5) for digit in (1, 3)]
    if first < 1 or x.high > ticks[-1]:  # time is not in days
        ticks = list(draw.log_axis("", joined(first, x.high)).ticks)
    x = replace(x, title=f"{x.title} (log scale)", low=first / 1.1, log=True, ticks=ticks)
    y = Axis("log(−log S)", values.min() - 0.2, values.max() + 0.2)
    caption = "Under proportional hazards, each vertical gap would be constant."
    if len({cohort.curve.start for cohort in cohorts}) > 1:
        caption = (
            "These curves start at different times, so the vertical gaps can change even under "
            "proportional hazards."
        )
    names = [(cohort.label, value, cohort.colour) for cohort, _, value in curves]
    return Chart(
        title="Log-minus-log plot",
        caption=caption,
        traces=[
            *(draw.step_line(time, value, c.colour, name=c.label) for c, time, value in curves),
            *draw.end_labels(x, y, names, gap=1.2 / (height - MARGINS)),
        ],
        layout=draw.layout(x, y),
        span=span,
        height=height,
    )
