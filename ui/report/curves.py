"""A user's curves as blocks: survival, cumulative incidence or event rates, and adjusted curves."""

from dataclasses import replace
from functools import partial
from html import escape

from hazardlab.core.analysis import Analysis
from hazardlab.core.summaries import competing_risk, event_free, is_followed_at
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts import survival as figures
from hazardlab.ui.charts import survival_tables as tables
from hazardlab.ui.charts.adjusted import adjusted_chart
from hazardlab.ui.charts.cohorts import Cohort, Pair, cohorts_of
from hazardlab.ui.charts.incidence import incidence_chart
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.live import Block
from hazardlab.ui.words import label_text

from .quantities import Format, moment
from .rates import rate_blocks
from .regression import adjusted_table
from .rows import of_curves
from .sentences import crossing_sentence
from .standards import changing_variables
from .summary import adjustment, among
from .tables import Table, paragraphs
from .verdicts import group_title, of_groups


def time_axis(analysis: Analysis) -> Axis:
    """It starts at a round time by the first entry, which on a scale of age is far from 0."""
    entry, end = analysis.data.entry, analysis.longest_horizon
    title = label_text(analysis.prepared.time_name)
    if entry is None or not entry.min():
        return draw.follow_up_axis(title, end)
    step = draw.round_ticks(end - entry.min())[1]
    low = float(step * (entry.min() // step))
    x = draw.follow_up_axis(title, end - low)
    return replace(x, low=low, high=low + x.high, ticks=[round(low + t, 10) for t in x.ticks])


def curves_title(analysis: Analysis) -> str:
    if not analysis.has_curves:
        return "Event rates"
    return "Cumulative incidence" if analysis.has_competing_events else "Survival"


def _cohorts(analysis: Analysis) -> dict[str, Cohort]:
    curves = {name: event_free(curve) for name, curve in analysis.curves.items()}
    return cohorts_of(
        curves if analysis.has_curves else analysis.groups.curves,
        title=partial(group_title, analysis),
    )


def _by_group(analysis: Analysis) -> str:
    return f", by {escape(group)}" if (group := analysis.prepared.group) else ""


def curve_blocks(analysis: Analysis, compared: str | None, horizon: float) -> list[Block]:
    """`compared` is the group that is set against the reference."""
    cohorts, x = _cohorts(analysis), time_axis(analysis)
    members, pair = list(cohorts.values()), None
    findings = of_groups(analysis, with_crossings=False) if analysis.data.n_events else []
    opening = paragraphs(of_curves(analysis), *findings)
    if not analysis.has_curves:
        return [*opening, *rate_blocks(analysis, members, x)]
    if analysis.has_competing_events:
        return [*opening, *_incidence_blocks(analysis, members, horizon)]
    if compared:
        pair = Pair(cohorts[compared], members[0], analysis.differences[compared])
    chart = figures.kaplan_meier_chart(
        members,
        x,
        title=f"Kaplan–Meier curve{'s' * bool(analysis.prepared.group)}{_by_group(analysis)}",
        banded=pair.cohorts if pair else members,
        crossings_of=pair,
        censoring=len(analysis.data) <= figures.MAX_CENSORING_MARKS,
        height=22 + 1.2 * len(members),
        span=7,
    )
    summary = tables.group_table(
        members, analysis.restricted_means(horizon).values(), horizon, span=5
    )
    if pair is None:
        return [*opening, chart, summary]
    return [
        *opening,
        crossing_sentence(pair),
        chart,
        summary,
        figures.difference_chart(pair, x, span=7, height=18),
        tables.crossing_table(pair, span=5, unit="Time"),
    ]


def _incidence_blocks(analysis: Analysis, cohorts: list[Cohort], horizon: float) -> list[Block]:
    curves = analysis.curve_groups.incidence_attempt.result or {}
    chart = incidence_chart(
        cohorts,
        list(curves.values()),
        time_axis(analysis),
        title=f"Cumulative incidence (Aalen–Johansen){_by_group(analysis)}",
        banded=cohorts if len(cohorts) <= 3 else (),
        height=22 + 1.2 * len(cohorts),
        span=7,
    )
    return [chart, endings_table(analysis, horizon).block(span=5)]


def endings_table(analysis: Analysis, horizon: float) -> Table:
    """Each group's two kinds of event, and the share who have had each by the horizon."""
    rows = []
    for name, curve in analysis.curves.items():
        data, shares = curve.data, ["not known"] * 2
        if analysis.has_risks and is_followed_at(curve, horizon):
            risk, other = float(curve.risk_at(horizon).value), competing_risk(curve, horizon)
            shares = [Format(".1f", 100, "%").number(share) for share in (risk, other)]
        counts = (f"{n:,}" for n in (len(data), data.n_events, data.n_competing_events))
        rows.append([group_title(analysis, name), *counts, *shares])
    when = moment(analysis, horizon)
    header = ["", "Rows", "Events", "Competing", f"Event by {when}", f"Competing by {when}"]
    note = "Fewer events in a group can be due to more competing events, so report both."
    title = f"The event, and what competes with it{among(analysis, analysis.curves_from or 0)}"
    return Table(title, header, rows, note)


def of_adjusted(analysis: Analysis) -> str:
    group = analysis.prepared.group
    parts = [
        f"Each curve averages the Cox model’s predictions over all the rows, with {group} set to "
        f"one level. The model is {adjustment(analysis)}. The curves rest on it being right, and "
        "allow for nothing that it leaves out."
    ]
    if group in changing_variables(analysis):
        parts.append(
            f"They assume proportional hazards for {group}, which the test rejects. Stratify on it "
            "to let the curves cross."
        )
    return " ".join(parts)


def adjusted_blocks(analysis: Analysis, horizon: float) -> list[Block]:
    """There are none unless the analysis `can_adjust`."""
    attempt = analysis.adjusted_curves_attempt
    if (curves := attempt.result) is None:
        return paragraphs(attempt.failure)
    chart = adjusted_chart(
        [(each.label, each.colour) for each in _cohorts(analysis).values()],
        curves,
        time_axis(analysis),
        title=f"Adjusted survival curves{_by_group(analysis)}",
        span=7,
        height=20,
    )
    contrasts = analysis.adjusted_contrasts(horizon)
    return [
        *paragraphs(of_adjusted(analysis)),
        chart,
        *paragraphs(contrasts.failure),
        *(
            adjusted_table(analysis, name, contrast, horizon).block(span=5)
            for name, contrast in (contrasts.result or {}).items()
        ),
    ]
