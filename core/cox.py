"""Cox's proportional hazards regression, with Efron's handling of ties."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from .estimate import Estimate
from .partial_likelihood import PartialLikelihood
from .survival_data import SurvivalData


@dataclass(frozen=True, eq=False)
class CoxFit:
    """`summary` has a row per fitted covariate: coef, se, z, p, hazard_ratio, lower and upper.

    `lower` and `upper` bound the hazard ratio's 95% interval. `not_estimable` gives the reason for
    each covariate that was left out.
    """

    summary: pd.DataFrame
    log_likelihood: float
    not_estimable: dict[str, str]


def fit_cox(data: SurvivalData) -> CoxFit:
    """Maximise the partial likelihood over every covariate that can be estimated."""
    if data.n_events == 0:
        raise ValueError("A Cox model needs at least one event.")
    not_estimable = _find_not_estimable(data)
    covariates = data.covariates.drop(columns=list(not_estimable))
    if covariates.empty:
        reasons = "".join(f" {name!r} {reason}." for name, reason in not_estimable.items())
        raise ValueError(f"A Cox model needs a covariate that can be estimated.{reasons}")

    x = covariates.to_numpy()
    scale = x.std(axis=0)
    best = PartialLikelihood(data.time, data.event, (x - x.mean(axis=0)) / scale).maximise()
    se = np.sqrt(np.diag(np.linalg.inv(best.information)))
    summary = _summarise(Estimate(best.coef / scale, se / scale), covariates.columns)
    return CoxFit(summary, best.log_likelihood, not_estimable)


def _find_not_estimable(data: SurvivalData) -> dict[str, str]:
    """Name each covariate whose coefficient is undefined or infinite, with the reason."""
    # Those who left before the first event are in no risk set, so they tell a Cox model nothing.
    data = data.subset(data.time >= data.time[data.event].min())
    latest_first = np.argsort(-data.time)
    last_at_risk = np.searchsorted(-data.time[latest_first], -data.time[data.event], "right") - 1

    reasons = {}
    basis = np.empty((len(data), 0))
    for name in data.covariates:
        x = data.covariates[name].to_numpy()
        centred = x - x.mean()
        novel = centred - basis @ (basis.T @ centred)
        extremes = (
            extreme.accumulate(x[latest_first])[last_at_risk]
            for extreme in (np.minimum, np.maximum)
        )
        if np.ptp(x) == 0:
            reasons[str(name)] = "is the same for everyone at risk"
        elif np.linalg.norm(novel) < 1e-6 * np.linalg.norm(centred):
            reasons[str(name)] = "is a copy or a combination of earlier covariates"
        elif any(np.array_equal(x[data.event], extreme) for extreme in extremes):
            reasons[str(name)] = "is at its extreme at every event, so its coefficient is infinite"
        else:
            basis = np.column_stack([basis, novel / np.linalg.norm(novel)])
    return reasons


def _summarise(coef: Estimate, names: "pd.Index[str]") -> pd.DataFrame:
    z = coef.value / coef.se
    with np.errstate(over="ignore"):  # a covariate in tiny units has a huge ratio per unit
        ratio, lower, upper = np.exp([coef.value, coef.lower, coef.upper])
    wald = {"coef": coef.value, "se": coef.se, "z": z, "p": 2 * special.ndtr(-np.abs(z))}
    return pd.DataFrame({**wald, "hazard_ratio": ratio, "lower": lower, "upper": upper}, names)
