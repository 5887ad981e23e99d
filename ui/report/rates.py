"""Event rates, in place of survival curves where events recur or IDs change group."""

from collections.abc import Sequence
from html import escape

from hazardlab.core.analysis import Analysis
from hazardlab.core.curves.cumulative_rate import cumulative_rate
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts import survival as figures
from hazardlab.ui.charts.cohorts import Cohort
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.live import Block, Chart, Text
from hazardlab.ui.words import table, typeset

from .quantities import hazard_words


def rate_blocks(analysis: Analysis, cohorts: Sequence[Cohort], x: Axis) -> list[Block]:
    return [_chart(analysis, cohorts, x), _table(analysis, cohorts)]


def _chart(analysis: Analysis, cohorts: Sequence[Cohort], x: Axis) -> Chart:
    group, height = analysis.prepared.group, 22 + 1.2 * len(cohorts)
    steps = [figures.thinned(*cumulative_rate(cohort.curve.data)) for cohort in cohorts]
    y = Axis("Cumulative rate", 0, 1.04 * max(total[-1] for _, total in steps) or 1)
    pairs = list(zip(cohorts, steps, strict=True))
    traces = [draw.step_line(*step, cohort.colour, name=cohort.label) for cohort, step in pairs]
    ends = [(cohort.label, total, cohort.colour) for cohort, (_, total) in pairs]
    meaning = (
        "IDs move between the curves, so compare their slopes, and not their heights."
        if analysis.group_changes
        else "A rise between two times is the mean number of events of an ID at risk throughout."
    )
    return figures.over_numbers_at_risk(
        cohorts,
        [
            *traces,
            *draw.end_labels(x, y, ends, gap=1.2 / figures.height_above_table(height, cohorts)),
        ],
        x,
        y,
        title=f"Cumulative {hazard_words(analysis, 'event rate')} (Nelson–Aalen)"
        + (f", by {escape(group)}" if group else ""),
        caption=f"The slope is the event rate. {meaning} Steps are large where few are at risk.",
        span=7,
        height=height,
    )


def _table(analysis: Analysis, cohorts: Sequence[Cohort]) -> Text:
    rows = []
    for cohort, time in zip(cohorts, analysis.time_at_risk.values(), strict=True):
        data = cohort.curve.data
        counts = (f"{count:,}" for count in (data.n_clusters, len(data), data.n_events))
        rows.append([cohort.badge, *counts, typeset(data.n_events / time, "#.3g")])
    html = table("Events", ["", "IDs", "Rows", "Events", "Events per unit of time at risk"], rows)
    if analysis.group_changes:
        html += (
            "<p>An ID counts in each group that it has been in. The groups are at risk at "
            "different times, so these overall rates can differ even if the group has no effect. "
            "The Cox model compares them at the same times.</p>"
        )
    return Text(html=html, role="table", span=5)
