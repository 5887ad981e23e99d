"""An analysis as the command prints it, in words or as JSON. It is text, and never markup."""

import math
from typing import Any

import pandas as pd

from hazardlab.core.analysis import Analysis
from hazardlab.core.models.selection import METHOD_NAMES
from hazardlab.ui.report.account import account_as_json, understood
from hazardlab.ui.report.verdicts import ended_early, reading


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
        **account_as_json(prepared),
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
        "What was understood": "\n".join(understood(analysis.prepared, with_options=True)),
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
