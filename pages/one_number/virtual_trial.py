"""A simulated trial's estimates, each against the value that theory gives."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from hazardlab.core import (
    ConstantHazard,
    CoxFit,
    FrailtyModel,
    Gamma,
    SurvivalCurve,
    SurvivalData,
    fit_cox,
    kaplan_meier,
    simulate_trial,
)
from hazardlab.core.arrays import Parameter
from hazardlab.core.errors import attempt
from hazardlab.core.models.cox.periods import fit_cox_by_period
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.frailty import GROUPS
from hazardlab.ui.charts.primitives import Axis, joined
from hazardlab.ui.charts.theme import GREEN, INK, MUTED, PURPLE
from hazardlab.ui.frailty_controls import BASELINE_RATE
from hazardlab.ui.live import Block, Chart, Json, Settings, Text
from hazardlab.ui.words import estimate_words, interval, say, table

PERIODS = 4
_MAX_STEPS = 300  # of a drawn curve; more could not be seen


@dataclass(frozen=True)
class _Row:
    name: str
    colour: str
    theory: float
    ratio: tuple[float, float, float] | None  # with its interval, if it can be estimated


def model_of(value: Callable[[str], Parameter]) -> FrailtyModel:
    return FrailtyModel(Gamma(value("k")), value("hr"), ConstantHazard(BASELINE_RATE))


def trial_of(settings: Settings) -> SurvivalData:
    """The trial that is drawn, and that is downloaded."""
    size, seed = int(settings.number("size")), int(settings.number("seed"))
    end, dropout = settings.number("follow"), settings.number("dropout")
    model = model_of(settings.number)
    return simulate_trial(model, size, follow_up=end, dropout=dropout, seed=seed)


def _exposure_ratio(fit: CoxFit | None) -> tuple[float, float, float] | None:
    """There is no ratio with too few events, or with all of them in one group."""
    return fit.ratio_interval("exposed") if fit and "exposed" in fit.summary.index else None


def _cox_rows(model: FrailtyModel, data: SurvivalData, end: float, dropout: float) -> list[_Row]:
    plain, logged = data.drop("frailty"), data.assign(frailty=np.log(data.covariates["frailty"]))
    given, without = (attempt(partial(fit_cox, each)).result for each in (logged, plain))
    limit = model.cox_hazard_ratio(end, dropout=dropout)
    rows = [
        _Row("Cox, given log U", INK, float(model.hazard_ratio), _exposure_ratio(given)),
        _Row("Cox, without U", GREEN, limit, _exposure_ratio(without)),
    ]
    edges = np.linspace(0, end, PERIODS + 1).tolist()
    for (start, stop), fit in zip(pairwise(edges), fit_cox_by_period(plain, edges), strict=True):
        theory = model.cox_hazard_ratio(stop, start=start, dropout=dropout)
        rows.append(_Row(f"Years {start:.3g} to {stop:.3g}", PURPLE, theory, _exposure_ratio(fit)))
    return rows


def _ratios_chart(rows: list[_Row]) -> Chart:
    x = draw.ratio_axis(
        "Hazard ratio (log scale)", [r.theory for r in rows], *(r.ratio or 1 for r in rows)
    )
    y = Axis(
        "",
        len(rows) - 0.5,
        -0.6,
        ticks=range(len(rows)),
        tick_labels=[r.name for r in rows],
        grid=False,
    )
    traces: list[Json] = [draw.line([1, 1], joined(y.low, y.high), MUTED, width=1)]
    for i, row in enumerate(rows):
        if row.ratio:
            traces += [
                draw.line(row.ratio[1:], [i, i], row.colour, width=2.5),
                draw.marks(row.ratio[0], i, row.colour, size=12),
            ]
    theory = draw.marks(
        [r.theory for r in rows], np.arange(len(rows)) - 0.25, MUTED, "triangle-down", 13
    )
    layout = draw.layout(x, y, label_room=16)
    layout["margin"]["l"] = 124
    return Chart(
        title="Its hazard ratios",
        caption="Estimates with 95% intervals. Triangles point to the theory.",
        traces=[*traces, theory | {"name": "Theory"}],
        layout=layout,
        numbers=draw.columns(
            ("Fit", "Theory", "Hazard ratio", "Lower", "Upper"),
            [(row.name, row.theory, *(row.ratio or [None] * 3)) for row in rows],
        ),
        span=6,
        height=19,
    )


def _curves_chart(model: FrailtyModel, curves: list[SurvivalCurve], end: float) -> Chart:
    x, y = Axis("Years", 0, end), Axis("Event-free", 0, 1.02, tick_format=".0%")
    times = end * np.linspace(0, 1, 60) ** 2
    traces, names = [], []
    for group, curve in zip(GROUPS, curves, strict=True):
        shown = np.unique(np.linspace(0, len(curve.time) - 1, _MAX_STEPS).astype(int))
        true = model.marginal_survival(times, exposed=group.exposed)
        traces += [
            draw.line(times, true, group.colour, name=f"{group.name}, true", width=7)
            | {"opacity": 0.25},
            draw.step_line(
                curve.time[shown], curve.survival[shown], group.colour, name=group.name, width=1.75
            ),
        ]
        names.append((group.name, true, group.colour))
    return Chart(
        title="Its Kaplan–Meier curves",
        caption="The pale, thick lines are the true curves.",
        traces=traces + draw.end_labels(x, y, names, gap=0.08),
        layout=draw.layout(x, y, label_room=88),
        span=6,
        height=19,
    )


def _absolute_rows(model: FrailtyModel, curves: list[SurvivalCurve], end: float) -> list[list[str]]:

    unexposed, exposed = curves
    risk = mean = "follow-up ended too soon"
    if min(unexposed.known_until, exposed.known_until) >= end:
        risk = estimate_words(
            unexposed.survival_at(end) - exposed.survival_at(end), "+.2f", 100
        ).item()
        gained = exposed.restricted_mean(end) - unexposed.restricted_mean(end)
        mean = estimate_words(gained, "+.2f").item()
    gap = model.restricted_mean(end, exposed=True) - model.restricted_mean(end, exposed=False)
    return [
        ["Risk difference, in points", risk, say("{v:+.2f}", v=100 * model.risk_difference(end))],
        ["Restricted mean difference, in years", mean, say("{v:+.2f}", v=gap)],
    ]


def trial_blocks(
    model: FrailtyModel, data: SurvivalData, end: float, dropout: float
) -> list[Block]:
    """Two charts and a table, for a model of single numbers."""
    curves = [kaplan_meier(data.subset(data.covariates["exposed"] == g.exposed)) for g in GROUPS]
    rows = _cox_rows(model, data, end, dropout)
    kinds = ["conditional", *["marginal"] * (len(rows) - 1)]
    cells = [
        [
            f"{row.name}: {kind} hazard ratio",
            interval(*row.ratio).item() if row.ratio else "too few events",
            f"{row.theory:.2f}",
        ]
        for row, kind in zip(rows, kinds, strict=True)
    ]
    title = f"{len(data):,} people, {data.n_events:,} events"
    html = table(
        title, ["", "Estimate (95% CI)", "Theory"], cells + _absolute_rows(model, curves, end)
    )
    return [
        _curves_chart(model, curves, end),
        _ratios_chart(rows),
        Text(html=html, role="table", span=8),
    ]
