"""Each summary, drawn on the two survival curves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hazardlab.core.arrays import Floats, floats
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.cohorts import Cohort
from hazardlab.ui.charts.primitives import Axis, joined
from hazardlab.ui.charts.survival import MARGINS, step_values, survival_labels
from hazardlab.ui.charts.theme import INK, MUTED, PAPER
from hazardlab.ui.live import Chart, Json
from hazardlab.ui.words import Words

from .sentences import mean_caption, restarted_caption, risk_caption
from .trials import Summaries, Trial

_HEIGHT = 21
_BAR = 0.012  # of the time axis


def _steps(trial: Trial, *arms: Cohort) -> list[Floats]:
    """The outline's times, which the arms share, and each arm's survival."""
    drops = np.concatenate([step_values(arm.curve)[0] for arm in arms])
    time = np.union1d(drops[drops < trial.x.high], trial.x.high)
    return draw.corners(time, *(arm.curve.survival_at(time).value for arm in arms))


def _curves(trial: Trial) -> list[Json]:
    lines = []
    for arm in trial.arms:
        time, survival = _steps(trial, arm)
        lines.append(draw.line(time, survival, arm.colour, name=arm.name, width=2.5))
    return lines


def _cover(each: Summaries, opacity: float) -> Json:
    """Covering what is past the horizon costs four points a frame, not a whole outline."""
    x, y = each.trial.x, each.trial.y
    heights = y.value([0.004, 2, 2, 0.004])
    return draw.shape(joined(each.day, each.day, x.high, x.high), heights, PAPER, opacity)


def _chart(
    each: Summaries,
    title: str,
    caption: str | Words,
    traces: Sequence[Json],
    *,
    height: float = _HEIGHT,
    span: int = 12,
) -> Chart:
    trial, y = each.trial, replace(each.trial.y, grid=False)
    return Chart(
        title=title,
        caption=caption + f" The axis starts at {y.low:.0%}." * bool(y.low),
        traces=[
            *traces,
            draw.vertical_line(each.day, y),
            *survival_labels(trial.arms, trial.x, y, height - MARGINS),
        ],
        layout=draw.layout(trial.x, y, label_room=draw.room_for(a.name for a in trial.arms)),
        span=span,
        height=height,
    )


def risk_chart(each: Summaries) -> Chart:
    trial, bars, dots = each.trial, [], []
    risks = (each.risks.first.value, each.risks.second.value)
    for arm, risk, side in zip(trial.arms, risks, (-1, 1), strict=True):
        edge = each.day + side * _BAR * trial.x.high
        outline = joined(each.day, each.day, edge, edge), joined(1, 1 - risk, 1 - risk, 1)
        bars.append(draw.shape(*outline, arm.colour, 0.45))
        dots.append(draw.marks(each.day, 1 - risk, arm.colour))
    traces = [draw.horizontal_line(trial.x, 1), *bars, *_curves(trial), *dots]
    return _chart(each, "Two risks at the horizon", risk_caption(each), traces, height=23)


def mean_chart(each: Summaries) -> Chart:
    trial = each.trial
    time, *heights = _steps(trial, *trial.arms)
    lower = np.minimum(*heights)
    leads = [
        draw.shape(joined(time, time[::-1]), joined(own, lower[::-1]), arm.colour, 0.3)
        for arm, own in zip(trial.arms, heights, strict=True)
    ]
    traces = [*leads, _cover(each, 1), *_curves(trial)]
    return _chart(each, "The area between the curves", mean_caption(each), traces)


def median_chart(each: Summaries) -> Chart:
    trial, marks = each.trial, []
    for i, arm in enumerate(trial.arms):
        # A median that has not been reached waits off the axis.
        at = floats([[(m.first, m.second)[i].value or -100] for m in each.medians])
        marks += [
            draw.line(joined(at, at), [0.5, 0], arm.colour, width=2, dash="dash"),
            draw.marks(at, 0.5, arm.colour, size=13),
        ]
    traces = [*_curves(trial), _cover(each, 0.75), draw.horizontal_line(trial.x, 0.5), *marks]
    caption = "A dot marks a median. What is past the horizon is faded."
    return _chart(each, "Where each curve reaches one half", caption, traces)


def restarted_chart(each: Summaries) -> Chart:
    trial, traces = each.trial, []
    for arm in trial.arms:
        time, survival = _steps(trial, arm)
        left = arm.curve.survival_at(each.day).value
        later = np.maximum(time, each.day), np.minimum(survival / left, 1)
        traces += [
            draw.line(time, survival, arm.colour, name=arm.name, width=1.2),
            draw.line(*later, arm.colour, name=f"{arm.name}, from the horizon"),
        ]
    return _chart(each, "What the later ratio compares", restarted_caption(each), traces, span=7)


def period_chart(each: Summaries) -> Chart:
    x, is_known = each.trial.x, np.isfinite(each.after[:, :1])
    ticks = [0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10]
    y = Axis("Hazard ratio (log scale)", *each.trial.ratio_limits, log=True, ticks=ticks)
    # A later period with no ratio shrinks to nothing.
    after, end = np.where(is_known, each.after, each.before), np.where(is_known, x.high, each.day)
    days = joined(0, each.day / 2, each.day, np.minimum(each.day + 0.01, end), end)
    ratio, lower, upper = (
        joined(*[each.before[:, [j]]] * 3, *[after[:, [j]]] * 2) for j in range(3)
    )
    return Chart(
        title="Up to the horizon, and after it",
        caption="Each period’s ratio, with its 95% interval",
        traces=[
            draw.band(days, lower, upper, MUTED, of="Hazard ratio"),
            draw.horizontal_line(x, 1),
            draw.line(days, ratio, INK, name="Hazard ratio"),
            draw.vertical_line(each.day, y),
        ],
        layout=draw.layout(x, y, label_room=20),
        span=5,
        height=_HEIGHT,
    )
