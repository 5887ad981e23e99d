"""The panels that compare patients who stopped treatment early with those who stayed on it."""

from dataclasses import replace
from functools import cache

import numpy as np

from hazardlab.core.arrays import Floats
from hazardlab.core.models.cox.periods import fit_cox_by_period
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts import survival as figures
from hazardlab.ui.charts.cohorts import Cohort
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.charts.theme import INK, MUTED
from hazardlab.ui.live import Block, Chart, Panel, Predict, Settings, Text
from hazardlab.ui.shell.lesson import section
from hazardlab.ui.words import say

from .groups import FROM_ENTRY, FROM_LANDMARK, WEEK_96, by_offtrt, cohorts_in, stopping


@cache
def ratios_by_period() -> tuple[Floats, Floats]:
    """The periods' edges in days, and a row for each period: its hazard ratio and 95% limits."""
    pooled = stopping(landmark=False).pooled
    edges = [0, 120, 365, WEEK_96, pooled.time.max()]
    fits = fit_cox_by_period(pooled, edges)
    return np.array(edges), np.array([fit.ratio_interval("group") for fit in fits if fit])


def period_blocks() -> list[Block]:
    edges, ratios = ratios_by_period()
    whole = stopping(landmark=False).hazard_ratio[0]
    # Each period ends just before the next begins, so that the line has one value on each day.
    days = np.column_stack([edges[:-1], edges[1:] - 0.01]).ravel()
    ratio, lower, upper = np.repeat(ratios, 2, axis=0).T
    x = replace(FROM_ENTRY, high=edges[-1], ticks=range(0, 1201, 300))
    y = draw.ratio_axis("Unadjusted hazard ratio", ratios, 10)
    names = [("By period", ratio, INK), ("Whole trial", whole, MUTED)]
    sentence = say(
        "The estimate <b>rises and then falls</b>. It is {r0:.2f} up to day 120, {r1:.2f} from "
        "there to day 365, {r2:.2f} from there to week 96, and {r3:.2f} after that. The first is "
        "so uncertain that the rise may be chance. The one ratio for the whole trial, {whole:.2f}, "
        "understates the peak and overstates the late ratio.",
        whole=whole,
        **{f"r{i}": value for i, value in enumerate(ratios[:, 0])},
    )
    return [
        section("What happens to the hazard ratio after that?", name="by-period"),
        Predict(
            ask="Draw how you think the hazard ratio of stopping early changes over the trial. "
            "The dashed line is one ratio for the whole trial.",
            curve="By period",
            given=("Whole trial",),
        ),
        Text(html=sentence, role="sentence"),
        Chart(
            title="Stopping early against staying on treatment",
            caption="Each period has a Cox model of its own. The band is its 95% interval.",
            traces=[
                draw.band(days, lower, upper, MUTED, of="By period"),
                draw.horizontal_line(x, 1),
                draw.horizontal_line(x, whole, name="Whole trial", width=2, dash="dash"),
                draw.line(days, ratio, INK, name="By period"),
                *draw.end_labels(x, y, names, gap=0.07),
            ],
            layout=draw.layout(x, y, label_room=90),
            height=20,
        ),
    ]


def offtrt_cohorts(*, landmark: bool) -> list[Cohort]:
    return list(cohorts_in(by_offtrt(landmark=landmark)).values())


def draw_delay(_settings: Settings) -> list[Block]:
    cohorts = offtrt_cohorts(landmark=False)
    first_year = replace(FROM_ENTRY, high=385, ticks=range(0, 361, 60))
    y = Axis("Event-free", 0.84, 1.004, tick_format=".0%")
    title = "The first year, by stopping early"
    return [
        figures.kaplan_meier_chart(
            cohorts, first_year, y=y, title=title, banded=cohorts, height=20
        ),
        *period_blocks(),
    ]


def draw_landmark(_settings: Settings) -> list[Block]:
    y = Axis("Event-free", 0.5, 1.012, tick_format=".0%")
    views = [
        ("From day 0, grouped by what happened later", offtrt_cohorts(landmark=False), FROM_ENTRY),
        ("From week 96, grouped by what is known", offtrt_cohorts(landmark=True), FROM_LANDMARK),
    ]
    return [
        figures.kaplan_meier_chart(
            members,
            x,
            y=y,
            title=title,
            banded=members,
            censoring=True,
            span=6,
            height=22,
        )
        for title, members, x in views
    ]


DELAY = Panel("actg175-delay", draw_delay)
LANDMARK = Panel("actg175-landmark", draw_landmark)
