"""An analysis in plain words, and as JSON. Everything here is text, never markup."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from .analysis import Analysis
from .comparison import CurveDifference, LogRankTest
from .cox import SIGNIFICANCE, CoxFit
from .multiple_tests import significant_by_holm
from .reading import Prepared
from .selection import METHOD_NAMES, Selection
from .survival_curve import SurvivalCurve

REVERSAL = (
    "Each is clearly ahead at some time, judged by the simultaneous 95% band of their difference. "
    "That is evidence of a real reversal."
)

_FEW_EVENTS_A_COVARIATE = 10


def phrase(names: Iterable[str], *, empty: str = "none") -> str:
    *others, last = list(names) or [empty]
    return f"{', '.join(others)} and {last}" if others else last


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def ended_early(curve: SurvivalCurve) -> str:
    """In place of a restricted mean that the curve does not reach."""
    return f"not known after {curve.follow_up:g}"


def understood(prepared: Prepared) -> list[str]:
    data = prepared.data
    lines = [
        f"Rows: {prepared.rows:,} read, {prepared.rows - len(data):,} dropped, {len(data):,} used. "
        f"Events: {data.n_events:,}.",
        *(f"Dropped for an empty {name}: {count:,}." for name, count in prepared.missing.items()),
        *(f"Rows skipped as they {why}: {count:,}." for why, count in prepared.skipped.items()),
        f"Time ({prepared.time_name}) runs from {data.time.min():g} to {data.time.max():g}.",
    ]
    for title, wanted in (("An event", True), ("Censored", False)):
        values = (f"{v} ({n:,})" for v, (n, event) in prepared.statuses.items() if event == wanted)
        lines.append(f"{title}: {phrase(values)}.")
    for name, category in prepared.categories.items():
        (reference, size), *others = category.counts.items()
        rest = phrase((f"{level} ({count:,})" for level, count in others), empty="no other level")
        lines.append(f"{name}: {rest}, against the reference {reference} ({size:,}).")
    coded = {name for category in prepared.categories.values() for name in category.columns}
    if numeric := [name for name in data.covariates.columns if name not in coded]:
        lines.append(f"Taken as numbers: {phrase(numeric)}.")
    return lines


def reading(analysis: Analysis) -> list[str]:
    """A paragraph for each thing that can be said."""
    if analysis.data.n_events == 0:
        return ["There are no events, so nothing can be said about what affects them."]
    paragraphs = _of_groups(analysis)
    if not analysis.data.covariates.empty:
        paragraphs += [_of_cox(analysis), _of_drift(analysis), _of_selection(analysis)]
    caution = "All of this assumes that censoring says nothing about a person’s risk"
    if analysis.prepared.missing:
        caution += ", that the dropped rows are like the rest"
    caution += (
        ", that each row is a different person, and that groups and covariates were known when the "
        "clock started. Unless a covariate was randomised, it shows association and not cause."
    )
    return [*filter(None, paragraphs), caution]


def _of_groups(analysis: Analysis) -> list[str]:
    test = analysis.log_rank
    if test is None:
        median = next(iter(analysis.curves.values())).median
        return [
            "Survival stays above 50%, so the median is not reached."
            if median is None
            else f"The median time to the event is {median:g}."
        ]
    parts = [_of_log_rank(test)]
    if test.degrees_of_freedom and (absent := analysis.never_at_risk):
        names = phrase(map(analysis.group_title, absent))
        parts.append(f"It leaves out {names}, where no one is still followed at the first event.")
    reference = analysis.group_title(next(iter(analysis.curves)))
    for name, comparison in analysis.differences.items():
        if comparison.crossings:
            parts.append(f"The curves of {analysis.group_title(name)} and {reference} cross.")
            parts.append(_of_crossing(comparison))
    return [" ".join(parts)]


def _of_log_rank(test: LogRankTest) -> str:
    if test.degrees_of_freedom == 0:
        return "Only one group is still followed at the first event, so groups cannot be compared."
    if test.p < SIGNIFICANCE:
        return f"The log-rank test finds that the groups differ ({_p(test.p)})."
    return (
        f"The log-rank test finds no clear difference between the groups ({_p(test.p)}). That "
        "does not show that they are the same."
    )


def _of_crossing(comparison: CurveDifference) -> str:
    if all(comparison.clear_leads):
        return (
            f"{REVERSAL} If the groups were randomised, frailty with a constant effect cannot "
            "explain it."
        )
    return "That may be sampling variation, or a reversal that these data are too few to show."


def lead_verdict(comparison: CurveDifference, first: str, second: str) -> str:
    """Which of the two named groups is ever clearly ahead."""
    leads = comparison.clear_leads
    if comparison.band is None:
        return "There are too few events, or too few people at risk, to say that either is ahead."
    if all(leads):
        return REVERSAL
    if any(leads):
        return (
            f"Only {first if leads[0] else second} is ever clearly ahead, judged by the "
            "simultaneous 95% band of their difference."
        )
    return (
        "Neither is ever clearly ahead: the simultaneous 95% band of their difference always "
        "includes 0."
    )


def _of_cox(analysis: Analysis) -> str:
    cox = analysis.cox
    if isinstance(cox, str):
        return cox
    tested = len(cox.summary)
    coef = cox.summary["coef"][significant_by_holm(cox.summary["p"])]
    links = [
        f"{phrase(names)} to a {way} hazard"
        for way, names in (("higher", coef.index[coef > 0]), ("lower", coef.index[coef < 0]))
        if len(names)
    ]
    model = (
        "With the other covariates held fixed, the" if analysis.is_adjusted else "The unadjusted"
    )
    corrected = f", after Holm’s correction for making {tested} tests" if tested > 1 else ""
    parts = [
        f"{model} Cox model links {', and '.join(links) or 'no covariate to the hazard'} at "
        f"p < 0.05{corrected}."
    ]
    if doubtful := [name for name in cox.selected if name not in coef.index]:
        parts.append(
            f"For {phrase(doubtful)}, p is under 0.05 only before that correction, which chance "
            "could explain."
        )
    if analysis.data.n_events < _FEW_EVENTS_A_COVARIATE * tested:
        parts.append(
            f"With under {_FEW_EVENTS_A_COVARIATE} events a covariate, its estimates are rough."
        )
    return " ".join([*parts, *without_estimates(cox)])


def without_estimates(cox: CoxFit) -> list[str]:
    return [f"{name} has no estimate: it {why}." for name, why in cox.not_estimable.items()]


def _of_drift(analysis: Analysis) -> str:
    test = analysis.drift
    if isinstance(test, str):
        return "" if isinstance(analysis.cox, str) else test
    each, overall = test.summary["p"].iloc[:-1], test.summary["p"].iloc[-1]
    singly = ""
    if len(each) > 1 and (flagged := significant_by_holm(each)):
        names = phrase(flagged)
        singly = f" Tested one at a time, with Holm’s correction, they are rejected for {names}."
    if overall < SIGNIFICANCE:
        return (
            f"The overall test rejects proportional hazards ({_p(overall)}).{singly} There are "
            "three usual causes, and the test cannot tell them apart. An effect may change with "
            "time. Frail people may leave the risk set first. Or a covariate may have the wrong "
            "functional form, such as a straight line where its effect is curved."
        )
    return (
        f"The overall test does not reject proportional hazards ({_p(overall)}), which does not "
        f"show that they hold.{singly}"
    )


def agreement(selection: Selection) -> str:
    """What all the methods that ran select. It is empty unless at least two did."""
    summary = selection.summary
    if summary.shape[1] < 2:
        return ""
    methods = f"{summary.shape[1]} methods{' that ran' if selection.failures else ''}"
    if not summary.any(axis=None):
        return f"None of the {methods} selects any covariate."
    agreed = summary.index[summary.all(axis=1)]
    if len(agreed):
        return f"All {methods} select {phrase(agreed)}."
    return f"No covariate is selected by all {methods}."


def _of_selection(analysis: Analysis) -> str:
    selection, hare = analysis.selection, analysis.selection.hare_free
    parts = [need for method, need in selection.failures.items() if method != "cox"]
    parts.append(agreement(selection))
    if selection.disputed:
        parts.append(f"Only some of them select {phrase(selection.disputed)}.")
    if hare and hare.time_varying:
        parts.append(f"Free HARE lets the effect of {phrase(hare.time_varying)} change with time.")
    if hare and hare.rounding_step:
        parts.append(
            f"Times look rounded to {hare.rounding_step:g}, so HARE spread the events over that "
            "interval first."
        )
    return " ".join(filter(None, parts))


def _rows(table: pd.DataFrame) -> dict[str, dict[str, float | None]]:
    return {
        str(name): {str(k): float(v) if math.isfinite(v) else None for k, v in row.items()}
        for name, row in table.iterrows()
    }


def as_json(analysis: Analysis, horizon: float) -> dict[str, Any]:
    prepared, cox, drift, selection = (
        analysis.prepared,
        analysis.cox,
        analysis.drift,
        analysis.selection,
    )
    groups = {}
    for name, mean in analysis.restricted_means(horizon).items():
        difference = analysis.differences.get(name)
        groups[name] = {
            "n": len(analysis.groups[name]),
            "events": analysis.groups[name].n_events,
            "median": analysis.curves[name].median,
            "restricted_mean": {
                "horizon": horizon,
                "value": float(mean.value) if mean else None,
                "se": float(mean.se) if mean else None,
            },
            "crossings": [crossing.time for crossing in difference.crossings] if difference else [],
        }
    tests = None
    if not isinstance(drift, str):
        overall = _rows(drift.summary.iloc[-1:])["GLOBAL"]
        tests = {"covariates": _rows(drift.summary.iloc[:-1]), "global": overall}
    return {
        "n": len(analysis.data),
        "events": analysis.data.n_events,
        "rows": prepared.rows,
        "missing": prepared.missing,
        "levels": {name: category.counts for name, category in prepared.categories.items()},
        "groups": groups,
        "log_rank": vars(analysis.log_rank) if analysis.log_rank else None,
        "cox": {} if isinstance(cox, str) else _rows(cox.summary),
        "not_estimable": {} if isinstance(cox, str) else cox.not_estimable,
        "proportional_hazards": tests,
        "selected": {
            m: getattr(selection, m).selected for m in METHOD_NAMES if m not in selection.failures
        },
        "time_varying": selection.hare_free.time_varying if selection.hare_free else [],
        "failures": selection.failures,
        "reading": reading(analysis),
    }


def as_text(analysis: Analysis, horizon: float) -> str:
    means = analysis.restricted_means(horizon)
    groups = {
        name: {
            "People": len(analysis.groups[name]),
            "Events": analysis.groups[name].n_events,
            "Median": "not reached" if curve.median is None else f"{curve.median:g}",
            f"Restricted mean to {horizon:g}": f"{mean.value:.5g}" if mean else ended_early(curve),
            "SE": f"{mean.se:.4g}" if mean else "-",
        }
        for (name, curve), mean in zip(analysis.curves.items(), means.values(), strict=True)
    }
    sections = {
        "What was understood": "\n".join(understood(analysis.prepared)),
        "Kaplan–Meier": pd.DataFrame(groups).T.to_string(),
    }
    if not isinstance(analysis.cox, str):
        table = analysis.cox.summary.drop(columns="z")
        if not isinstance(analysis.drift, str):
            table = table.assign(drift_p=analysis.drift.summary["p"].to_numpy()[:-1])
        sections["Cox model"] = table.to_string(float_format="{:.4g}".format)
    if not analysis.selection.summary.empty:
        ticks = analysis.selection.summary.map(lambda chosen: "yes" if chosen else "-")
        sections["Selected"] = ticks.rename(columns=METHOD_NAMES).to_string()
    sections["Reading"] = "\n".join(reading(analysis))
    return "\n\n".join(f"{title}\n{'-' * len(title)}\n{body}" for title, body in sections.items())
