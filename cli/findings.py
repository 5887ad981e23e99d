"""An analysis as the command prints it, in words or as JSON. It is text, and never markup."""

import math
from dataclasses import asdict
from typing import Any

import pandas as pd

from hazardlab.core.analysis import Analysis
from hazardlab.core.frailty_findings import FrailtyFindings
from hazardlab.core.models.selection import METHOD_NAMES
from hazardlab.core.summaries import AbsoluteContrast, Summaries
from hazardlab.ui.report.account import account_as_json, understood
from hazardlab.ui.report.curves import endings_table, of_adjusted
from hazardlab.ui.report.frailty import TWO_RATIOS
from hazardlab.ui.report.headline import conclusion
from hazardlab.ui.report.methods import methods_paragraph
from hazardlab.ui.report.quantities import hazard_words
from hazardlab.ui.report.regression import adjusted_table, cox_title
from hazardlab.ui.report.remedies import Periods, default_periods, of_strata, periods_table
from hazardlab.ui.report.rows import of_no_risks
from hazardlab.ui.report.sentences import median_in_words, off_the_curve, p_in_words
from hazardlab.ui.report.standards import changing_variables
from hazardlab.ui.report.summary import about_summaries, summary_tables
from hazardlab.ui.report.verdicts import conclusions

_ABSOLUTE = ("start", "risk", "restricted_mean", "time_lost", "median")


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _rows(table: pd.DataFrame) -> dict[str, dict[str, float | None]]:
    columns = list(map(str, table.columns))
    return {
        str(name): dict(zip(columns, map(_number, row), strict=True))
        for name, row in zip(table.index, table.to_numpy().tolist(), strict=True)
    }


def as_json(
    analysis: Analysis, horizon: float | None = None, periods: Periods | None = None
) -> dict[str, Any]:
    """With no `horizon`, the means in `groups` run to the last time that the groups share."""
    summaries = analysis.summaries(analysis.default_horizon if horizon is None else horizon)
    periods = periods or default_periods(analysis)
    horizon = analysis.last_shared_time if horizon is None else horizon
    cox, ph_test, selection = analysis.cox, analysis.ph_test, analysis.selection
    has_id, has_curves, groups = analysis.prepared.choices.id, analysis.has_survival_curves, {}
    for name, mean in analysis.restricted_means(horizon).items():
        group, difference = analysis.groups.members[name], analysis.differences.get(name)
        groups[name] = {
            "n": len(group),
            "ids": group.n_clusters if has_id else None,
            "events": group.n_events,
            "competing_events": group.n_competing_events,
            "time_at_risk": analysis.time_at_risk[name],
            "median": analysis.curve_groups.curves[name].median if has_curves else None,
            "restricted_mean": {
                "horizon": horizon,
                "value": float(mean.value) if mean else None,
                "se": _number(float(mean.se)) if mean else None,
            },
            "crossings": [crossing.time for crossing in difference.crossings] if difference else [],
        }
    tests = None
    if ph_test:
        overall = _rows(ph_test.summary.iloc[-1:])["GLOBAL"]
        tests = {"covariates": _rows(ph_test.summary.iloc[:-1]), "global": overall}
    return {
        "n": len(analysis.data),
        "ids": analysis.data.n_clusters if has_id else None,
        "events": analysis.data.n_events,
        **account_as_json(analysis.prepared),
        "layout": {
            "kind": analysis.layout.kind,
            "late_entry": analysis.layout.has_late_entry,
            "changing": analysis.layout.changing,
            "effective_ids": None if analysis.data.cluster is None else analysis.effective_ids,
            "survival_curves": has_curves,
            "curves_from": analysis.curves_from,
        },
        "groups": groups,
        "log_rank": vars(analysis.groups.log_rank) if analysis.groups.log_rank else None,
        "cox": _rows(cox.summary) if cox else {},
        "robust": analysis.data.cluster is not None,
        "shared_frailty": _frailty_as_json(analysis.frailty) if analysis.frailty else None,
        "not_estimable": cox.not_estimable if cox else {},
        "proportional_hazards": tests,
        "selected": selection.selected,
        "time_varying": selection.hare_free.time_varying if selection.hare_free else [],
        "failures": selection.failures,
        "reading": conclusions(analysis),
        "conclusion": conclusion(analysis, summaries),
        "cause_specific": analysis.has_competing_events,
        "competing_events": analysis.data.n_competing_events,
        "summaries": _summaries_as_json(analysis, summaries),
        "adjusted": _adjusted_as_json(analysis, summaries.horizon),
        "not_proportional": changing_variables(analysis),
        "periods": _periods_as_json(analysis, periods),
        "methods": methods_paragraph(analysis, summaries.horizon, periods),
    }


def _summaries_as_json(analysis: Analysis, summaries: Summaries) -> dict[str, Any]:
    contrasts = {}
    for name, hazards in summaries.hazards.items():
        absolute = asdict(summaries.absolute.get(name) or AbsoluteContrast())
        log_rank, max_combo = hazards.log_rank.result, hazards.max_combo.result
        failures = {
            "risk": absolute["failure"] or of_no_risks(analysis),
            "log_rank": hazards.log_rank.failure,
            "max_combo": hazards.max_combo.failure,
        }
        contrasts[name] = {
            **{key: absolute[key] for key in _ABSOLUTE},
            "hazard_ratio": hazards.hazard_ratio and asdict(hazards.hazard_ratio),
            "adjusted_hazard_ratio": hazards.adjusted_hazard_ratio
            and asdict(hazards.adjusted_hazard_ratio),
            "log_rank": log_rank and vars(log_rank),
            "max_combo": max_combo
            and {
                "statistic": max_combo.statistic,
                "p": max_combo.p,
                "z": {f"{rho},{gamma}": z for (rho, gamma), z in max_combo.z.items()},
            },
            "failures": {key: why for key, why in failures.items() if why},
        }
    return {
        "horizon": summaries.horizon,
        "reference": next(iter(analysis.groups.members)),
        "groups": {name: asdict(each) for name, each in summaries.groups.items()},
        "contrasts": contrasts,
    }


def _adjusted_as_json(analysis: Analysis, horizon: float) -> dict[str, Any] | None:
    if not analysis.can_adjust:
        return None
    attempt = analysis.adjusted_contrasts(horizon)
    contrasts = {name: asdict(each) for name, each in (attempt.result or {}).items()}
    return {"contrasts": contrasts, "failure": attempt.failure or None}


def _periods_as_json(analysis: Analysis, periods: Periods | None) -> dict[str, Any] | None:
    if periods is None:
        return None
    attempt = analysis.periods(periods.variable, periods.cuts)
    fit = attempt.result
    return {
        **asdict(periods),
        "ratios": [
            {key: _number(each) if isinstance(each, float) else each for key, each in row.items()}
            for row in (fit.summary.to_dict("records") if fit else [])
        ],
        "equality_test": vars(fit.equality_test) if fit and fit.equality_test else None,
        "failure": attempt.failure or None,
    }


def _frailty_as_json(fit: FrailtyFindings) -> dict[str, Any]:
    def with_interval(value: float, ends: tuple[float, float]) -> dict[str, float | None]:
        return dict(zip(("value", "lower", "upper"), map(_number, (value, *ends)), strict=True))

    return {
        "covariates": _rows(fit.summary),
        "variance": with_interval(fit.variance, fit.variance_interval),
        "kendall_tau": with_interval(fit.kendall_tau, fit.kendall_tau_interval),
        "no_frailty_test": vars(fit.no_frailty_test),
        "frailties": _rows(fit.frailties),
    }


def _group_table(analysis: Analysis, horizon: float) -> str:
    means, groups = analysis.restricted_means(horizon), {}
    members = (analysis.curve_groups if analysis.has_survival_curves else analysis.groups).members
    for name, group in members.items():
        curve, mean = analysis.curve_groups.curves[name], means[name]
        row: dict[str, object] = {"People": len(group)}
        if group.cluster is not None:
            row = {"IDs": group.n_clusters, "Rows": len(group)}
        row["Events"] = group.n_events
        if analysis.has_survival_curves:
            row |= {
                "Median": median_in_words(curve),
                f"Restricted mean to {horizon:g}": f"{mean.value:.5g}"
                if mean
                else off_the_curve(curve, horizon),
                "SE": f"{mean.se:.4g}" if mean and math.isfinite(mean.se) else "-",
            }
        else:
            row["Time at risk"] = f"{analysis.time_at_risk[name]:g}"
        groups[name] = row
    return pd.DataFrame(groups).T.to_string()


def _frailty_as_text(fit: FrailtyFindings) -> str:
    def with_interval(value: float, ends: tuple[float, float]) -> str:
        return f"{value:.4g} (95% interval {ends[0]:.4g} to {ends[1]:.4g})"

    test = fit.no_frailty_test
    lines = [
        f"Variance θ: {with_interval(fit.variance, fit.variance_interval)}",
        f"Kendall’s τ: {with_interval(fit.kendall_tau, fit.kendall_tau_interval)}",
        f"Test of no frailty: χ² = {test.statistic:.4g}, one-sided {p_in_words(test.p)}",
    ]
    if len(fit.summary):
        ratios = fit.summary.drop(columns="z").to_string(float_format="{:.4g}".format)
        lines = [ratios, TWO_RATIOS, *lines]
    return "\n".join(lines)


def _summaries_as_text(analysis: Analysis, summaries: Summaries) -> str:
    parts = [about_summaries(analysis, summaries)]
    for tables, sentence in summary_tables(analysis, summaries):
        parts += [*(table.text() for table in tables), sentence and f"To copy: {sentence}"]
    return "\n\n".join(filter(None, parts))


def _curves_as_text(analysis: Analysis, horizon: float) -> dict[str, str]:
    if analysis.has_curves and analysis.has_competing_events:
        return {"Cumulative incidence": endings_table(analysis, horizon).text()}
    title = "Kaplan–Meier" if analysis.has_survival_curves else "Events"
    if (start := analysis.curves_from) is not None:
        title += f", for those event-free at {start:g}"
    return {title: _group_table(analysis, horizon)}


def _adjusted_as_text(analysis: Analysis, horizon: float) -> str:
    attempt = analysis.adjusted_contrasts(horizon)
    if attempt.result is None:
        return attempt.failure
    tables = [adjusted_table(analysis, *each, horizon).text() for each in attempt.result.items()]
    return "\n\n".join([*tables, of_adjusted(analysis)])


def _models_as_text(analysis: Analysis, periods: Periods | None) -> dict[str, str]:
    sections = {}
    if analysis.cox:
        summary = analysis.cox.summary.drop(columns="z")
        digits = 6 if (summary["se"] < 0.005).any() else 4  # or a ratio per small unit reads as 1
        table = summary.to_string(float_format=f"{{:.{digits}g}}".format)
        sections[cox_title(analysis)] = f"{table}\nEach ratio is per unit, with its 95% interval."
    if test := analysis.ph_test:
        tests = test.summary.to_string(float_format="{:.4g}".format)
        parts = [tests, of_strata(analysis, with_options=True)]
        sections["Test of proportional hazards"] = "\n".join(filter(None, parts))
    if periods:
        attempt = analysis.periods(periods.variable, periods.cuts)
        sections["By period"] = attempt.failure
        if attempt.result:
            table = periods_table(analysis, periods, attempt.result).text()
            sections["By period"] = f"{table} To give your own: --cuts T1,T2"
    if analysis.frailty:
        title = hazard_words(analysis, "shared frailty model").capitalize()
        sections[title] = _frailty_as_text(analysis.frailty)
    if analysis.can_select and analysis.variables and not analysis.selection.summary.empty:
        ticks = analysis.selection.summary.map(lambda chosen: "yes" if chosen else "-")
        title = "Selected" + ", for the cause-specific hazard" * analysis.has_competing_events
        sections[title] = ticks.rename(columns=METHOD_NAMES).to_string()
    return sections


def as_text(
    analysis: Analysis, horizon: float | None = None, periods: Periods | None = None
) -> str:
    summaries = analysis.summaries(analysis.default_horizon if horizon is None else horizon)
    periods = periods or default_periods(analysis)
    sections = {
        "Conclusion": "\n".join(conclusion(analysis, summaries)),
        "What to report": _summaries_as_text(analysis, summaries),
        **_curves_as_text(analysis, summaries.horizon),
        "Adjusted curves": _adjusted_as_text(analysis, summaries.horizon),
        **_models_as_text(analysis, periods),
        "Reading": "\n".join(conclusions(analysis)),
        "What was understood": "\n".join(understood(analysis.prepared, with_options=True)),
        "A draft of your methods": methods_paragraph(analysis, summaries.horizon, periods),
    }
    return "\n\n".join(
        f"{title}\n{'-' * len(title)}\n{body}" for title, body in sections.items() if body
    )
