"""An analysis in plain words, and as JSON. Everything here is text, never markup."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd

from .analysis import Analysis
from .cox import SIGNIFICANCE
from .reading import Prepared
from .selection import METHOD_NAMES

_FEW_EVENTS_A_COVARIATE = 10


def phrase(names: Iterable[str], *, empty: str = "none") -> str:
    *others, last = list(names) or [empty]
    return f"{', '.join(others)} and {last}" if others else last


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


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
    text = f"The log-rank test finds that the groups differ ({_p(test.p)})."
    if test.p >= SIGNIFICANCE:
        text = (
            f"The log-rank test finds no clear difference between the groups ({_p(test.p)}). That "
            "does not show that they are the same."
        )
    reference = analysis.group_title(next(iter(analysis.curves)))
    for name, comparison in analysis.differences.items():
        if comparison.crossings:
            text += f" The curves of {analysis.group_title(name)} and {reference} cross, and " + (
                "each at some time leads by more than the pointwise 95% band, which hints at a "
                "reversal."
                if all(comparison.clear_leads)
                else "chance could explain that."
            )
    return [text]


def _of_cox(analysis: Analysis) -> str:
    cox = analysis.cox
    if isinstance(cox, str):
        return cox
    chosen = cox.summary.loc[cox.selected, "coef"]
    text = (
        "With the other covariates held fixed, the Cox model links "
        if len(cox.summary) > 1
        else "The Cox model links "
    )
    links = [
        f"{phrase(names)} to a {way} hazard"
        for way, names in (
            ("higher", chosen.index[chosen > 0]),
            ("lower", chosen.index[chosen < 0]),
        )
        if len(names)
    ]
    text += f"{', and '.join(links) or 'no covariate to the hazard'} at p < 0.05."
    if len(cox.summary) > 1:
        text += " No allowance is made for testing several."
    if analysis.data.n_events < _FEW_EVENTS_A_COVARIATE * len(cox.summary):
        text += (
            f" With under {_FEW_EVENTS_A_COVARIATE} events a covariate, its estimates are rough."
        )
    return " ".join(
        [text, *(f"{name} was left out: it {why}." for name, why in cox.not_estimable.items())]
    )


def _of_drift(analysis: Analysis) -> str:
    test = analysis.drift
    if isinstance(test, str):
        return "" if isinstance(analysis.cox, str) else test
    p = test.summary["p"].iloc[-1]
    singly = f" Taken singly, it flags {phrase(test.flagged)}." if test.flagged else ""
    if p < SIGNIFICANCE:
        return (
            f"The overall test rejects proportional hazards ({_p(p)}).{singly} A drifting hazard "
            "ratio may be an effect that changes, or the frail leaving first. These data cannot "
            "say which."
        )
    return (
        f"The overall test does not reject proportional hazards ({_p(p)}), which does not show "
        f"that they hold.{singly}"
    )


def _of_selection(analysis: Analysis) -> str:
    selection = analysis.selection
    summary = selection.summary
    agreed = phrase(summary.index[summary.all(axis=1)], empty="no covariate")
    parts = [need for method, need in selection.failures.items() if method != "cox"]
    if summary.shape[1] > 1:
        parts.append(f"The {summary.shape[1]} methods that ran agree on selecting {agreed}.")
    if selection.disputed:
        parts.append(
            f"Whether {phrase(selection.disputed)} would be selected depends on the method."
        )
    if selection.hare_free and selection.hare_free.time_varying:
        parts.append(
            f"Free HARE lets the effect of {phrase(selection.hare_free.time_varying)} change with "
            "time."
        )
    if selection.hare_free and selection.hare_free.rounding_step:
        parts.append(
            f"Times look rounded to {selection.hare_free.rounding_step:g}, so HARE spread the "
            "events "
            "over that interval first."
        )
    return " ".join(parts)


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
    for name, curve in analysis.curves.items():
        mean, difference = curve.restricted_mean(horizon), analysis.differences.get(name)
        groups[name] = {
            "n": len(analysis.groups[name]),
            "events": analysis.groups[name].n_events,
            "median": curve.median,
            "restricted_mean": {
                "horizon": horizon,
                "value": float(mean.value),
                "se": float(mean.se),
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
    groups = {
        name: {
            "People": len(analysis.groups[name]),
            "Events": analysis.groups[name].n_events,
            "Median": "not reached" if curve.median is None else f"{curve.median:g}",
            f"Restricted mean to {horizon:g}": f"{curve.restricted_mean(horizon).value:.5g}",
            "SE": f"{curve.restricted_mean(horizon).se:.4g}",
        }
        for name, curve in analysis.curves.items()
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
