"""Tables and sentences that compare estimated survival curves."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from hazardlab.core import Estimate, SimultaneousBand
from hazardlab.core.arrays import Floats
from hazardlab.ui.live import Text
from hazardlab.ui.report.verdicts import ended_early, lead_verdict
from hazardlab.ui.words import Words, fill, how_often, p_value, table

from .cohorts import Cohort, Cohorts, Pair

_MAX_CROSSINGS = 30


def _interval(estimate: Estimate, spec: str, scale: float = 1) -> Words:
    return fill(
        f"{{value:{spec}}} ({{lower:{spec}}} to {{upper:{spec}}})",
        value=scale * estimate.value,
        lower=scale * estimate.lower,
        upper=scale * estimate.upper,
    )


def hazard_ratio_text(pair: Pair) -> str:
    return "{:.2f} ({:.2f} to {:.2f})".format(*pair.hazard_ratio)


def crossing_sentence(pair: Pair) -> Text:
    """Says how often a pair crosses, and whether either is ever clearly ahead."""
    count = len(pair.comparison.crossings)
    crosses = f"cross {how_often(count)}" if count else "never cross"
    verdict = lead_verdict(pair.comparison, pair.first.label, pair.second.label)
    names = f"{pair.first.badge} and {pair.second.badge}"
    return Text(html=f"The curves of {names} <b>{crosses}</b>. {verdict}", role="sentence")


def _is_clear(band: SimultaneousBand | None, start: float, stop: float) -> str:
    """Whether the band excludes 0 between two crossings."""
    if band is None or not (between := (band.time >= start) & (band.time < stop)).any():
        return "too few data"
    return "<b>yes</b>" if ((band.lower > 0) | (band.upper < 0))[between].any() else "no"


def crossing_table(pair: Pair, *, span: int, unit: str = "Day") -> Text:
    crossings = pair.comparison.crossings
    stops = [*(crossing.time for crossing in crossings), np.inf][1:]
    rows = [
        [
            f"{crossing.time:g}",
            (pair.first if crossing.widest.value > 0 else pair.second).badge,
            f"{100 * abs(crossing.widest.value):.2f}",
            _is_clear(pair.comparison.band, crossing.time, stop),
        ]
        for crossing, stop in zip(crossings, stops, strict=True)
    ][-_MAX_CROSSINGS:]
    header = [unit, "Takes the lead", "Widest gap, in points", "Band excludes 0"]
    title = "Every crossing" if len(rows) == len(crossings) else f"The last {len(rows)} crossings"
    html = table(title, header, rows) if rows else "<p>These curves never cross.</p>"
    return Text(html=html, role="table", span=span)


def log_rank_table(cohorts: Cohorts, *, span: int) -> Text:
    rows = [
        [
            f"{pair.first.badge} : {pair.second.badge}",
            f"{pair.log_rank.statistic:.2f}",
            p_value(pair.log_rank.p),
            hazard_ratio_text(pair),
        ]
        for pair in cohorts.pairs.values()
    ]
    note = "Each ratio is from a Cox model of that pair alone, which assumes that it is constant."
    if len(rows) > 1:
        overall = cohorts.log_rank
        rows.insert(0, ["<b>All groups</b>", f"{overall.statistic:.2f}", p_value(overall.p), ""])
        note += (
            f" The test of all groups has {overall.degrees_of_freedom} degrees of freedom."
            " The others have 1, and are not adjusted for their number."
        )
    header = ["", "χ²", "p", "Unadjusted hazard ratio (95%&nbsp;CI)"]
    html = table("Log-rank tests", header, rows) + f"<p><small>{note}</small></p>"
    return Text(html=html, role="table", span=span)


def group_table(
    cohorts: Sequence[Cohort], means: Iterable[Estimate | None], horizon: float, *, span: int
) -> Text:
    """`means` has each cohort's restricted mean, if it is known."""
    spec = f".{max(3 - int(np.log10(horizon or 1)), 0)}f"

    def in_words(cohort: Cohort, mean: Estimate | None) -> str:
        if mean is None:
            return ended_early(cohort.curve)
        # With no events, or one person, the data hold no measure of the uncertainty.
        return (
            str(_interval(mean, spec).item()) if mean.se else f"{mean.value:{spec}} (no interval)"
        )

    rows = [
        [
            cohort.badge,
            f"{len(cohort.data):,}",
            f"{cohort.data.n_events:,}",
            "not reached" if cohort.curve.median is None else f"{cohort.curve.median:g}",
            in_words(cohort, mean),
        ]
        for cohort, mean in zip(cohorts, means, strict=True)
    ]
    header = ["", "People", "Events", "Median", f"Restricted mean to {horizon:g} (95%&nbsp;CI)"]
    return Text(html=table("Time to the event", header, rows), role="table", span=span)


def restricted_mean_table(cohorts: Sequence[Cohort], horizon: Floats, *, span: int) -> Text:
    # Names go in as values, so that braces in them are not read as slots.
    rows = [[f"{{name{i}}}", f"{{mean{i}}}"] for i in range(len(cohorts))]
    values: dict[str, str | Words] = {}
    for i, cohort in enumerate(cohorts):
        values[f"name{i}"] = cohort.badge
        values[f"mean{i}"] = _interval(cohort.curve.restricted_mean(horizon), ".1f")
    template = table("Restricted mean to day {horizon:g}", ["", "Days (95% CI)"], rows)
    return Text(html=fill(template, horizon=horizon, **values), role="table", span=span)


def restricted_mean_sentence(pair: Pair, horizon: Floats, origin: str) -> Text:
    difference = pair.restricted_difference(horizon)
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
