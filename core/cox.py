"""Cox's proportional hazards regression, with Efron's handling of ties."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from .arrays import Flags, Floats, Indices
from .errors import DataError
from .estimable import (
    CONSTANT,
    INFINITE,
    find_redundant,
    find_reference_without_events,
    require_estimable,
)
from .estimate import Estimate
from .partial_likelihood import PartialLikelihood
from .risk_sets import RiskSets
from .survival_data import SurvivalData

SIGNIFICANCE = 0.05


@dataclass(frozen=True, eq=False)
class CoxFit:
    """`summary` has a row per fitted covariate: coef, se, z, p, hazard_ratio, lower and upper.

    `lower` and `upper` bound the hazard ratio's 95% interval. `not_estimable` gives the reason for
    each covariate that has no row.
    """

    summary: pd.DataFrame
    log_likelihood: float
    not_estimable: dict[str, str]
    covariance: pd.DataFrame = field(repr=False)
    data: SurvivalData = field(repr=False)
    # The likelihood is of the covariates divided by `scale`.
    likelihood: PartialLikelihood = field(repr=False)
    scale: Floats = field(repr=False)

    @property
    def selected(self) -> list[str]:
        """The covariates whose Wald test has p < 0.05."""
        return list(self.summary.index[self.summary["p"] < SIGNIFICANCE])

    @property
    def coef(self) -> Estimate:
        return Estimate(self.summary["coef"].to_numpy(), self.summary["se"].to_numpy())

    @cached_property
    def schoenfeld_residuals(self) -> pd.DataFrame:
        """A row per event, indexed by its time: x, minus what the model expected of x then."""
        coef = self.coef.value * self.scale
        residuals = self.likelihood.schoenfeld_residuals(coef) * self.scale
        risk_sets = self.likelihood.risk_sets
        time = pd.Index(risk_sets.time[risk_sets.event_rows], name="time")
        return pd.DataFrame(residuals, time, self.summary.index).sort_index(kind="stable")


def fit_cox(data: SurvivalData, *, strata: str | Sequence[str] = ()) -> CoxFit:
    """Maximise the partial likelihood over every covariate that can be estimated.

    `strata` names covariates that get no coefficient. Each mix of their values has its own baseline
    hazard instead. If one coefficient is infinite, the others are their limits as it goes there.
    """
    if data.n_events == 0:
        raise DataError("A Cox model needs at least one event.")
    by = [strata] if isinstance(strata, str) else list(strata)
    covariates = data.drop(by).covariates
    names = list(covariates.columns)

    # As a coefficient goes to infinity, each risk set shrinks to those who share the event's value
    # of that covariate. So the limit is the fit stratified by it.
    infinite: list[str] = []
    while True:
        stratum = _strata(data, by + infinite)
        risk_sets, x = _at_risk(data, covariates, stratum)
        faults = _without_information(names, x, risk_sets) | dict.fromkeys(infinite, INFINITE)
        found = [name for name, fault in faults.items() if fault == INFINITE]
        if len(found) == len(infinite):
            break
        infinite = found
    _require_reference_events(covariates, data.event, stratum)

    not_estimable = find_redundant(names, x, faults)
    require_estimable("A Cox model", names, not_estimable)
    fitted = ~covariates.columns.isin(list(not_estimable))
    x, index = x.compress(fitted, axis=1), covariates.columns[fitted]

    scale = x.std(axis=0)
    likelihood = PartialLikelihood(risk_sets, x / scale)
    best = likelihood.maximise()
    covariance = np.linalg.inv(best.information) / np.outer(scale, scale)
    return CoxFit(
        _summarise(Estimate(best.coef / scale, np.sqrt(covariance.diagonal())), index),
        best.log_likelihood,
        not_estimable,
        pd.DataFrame(covariance, index, index),
        data,
        likelihood,
        scale,
    )


def _strata(data: SurvivalData, by: list[str]) -> Indices:
    if not by:
        return np.zeros(len(data), np.intp)
    return np.asarray(data.covariates.groupby(by).ngroup(), np.intp)


def _at_risk(
    data: SurvivalData, covariates: pd.DataFrame, stratum: Indices
) -> tuple[RiskSets, Floats]:
    """The risk sets, and the centred covariates in their order."""
    # Those who left before their stratum's first event are in no risk set.
    first_event = np.full(stratum.max() + 1, np.inf)
    np.minimum.at(first_event, stratum[data.event], data.time[data.event])
    rows = np.flatnonzero(data.time >= first_event[stratum])
    risk_sets = RiskSets(data.time[rows], data.event[rows], stratum[rows])
    return risk_sets, _centred(covariates.to_numpy()[rows[risk_sets.order]], risk_sets.stratum)


def _require_reference_events(covariates: pd.DataFrame, event: Flags, stratum: Indices) -> None:
    x = covariates.to_numpy()
    if stratum.any():
        rows = np.isin(stratum, stratum[event])
        x, event = x[rows], event[rows]
    if levels := find_reference_without_events(x, event):
        names = ", ".join(repr(covariates.columns[j]) for j in levels)
        raise DataError(
            f"The Cox model has no finite estimate: the reference level of {names} has no events. "
            "Choose a level with events as the reference."
        )


def _centred(x: Floats, stratum: Indices) -> Floats:
    """Within each stratum. What is constant there becomes exactly 0."""
    _, starts, position, sizes = np.unique(
        stratum, return_index=True, return_inverse=True, return_counts=True
    )
    x = x - x[starts][position]
    return x - (np.add.reduceat(x, starts) / sizes[:, None])[position]


def _without_information(names: Sequence[str], x: Floats, risk_sets: RiskSets) -> dict[str, str]:
    at_events = x[risk_sets.event_rows]
    lowest, highest = ((at_events == end).all(axis=0) for end in risk_sets.extremes(x))
    return {
        name: CONSTANT if low and high else INFINITE
        for name, low, high in zip(names, lowest, highest, strict=True)
        if low or high
    }


def _summarise(coef: Estimate, names: "pd.Index[str]") -> pd.DataFrame:
    with np.errstate(over="ignore"):  # a covariate in tiny units has a huge ratio per unit
        ratio, lower, upper = np.exp([coef.value, coef.lower, coef.upper])
    wald = {"coef": coef.value, "se": coef.se, "z": coef.value / coef.se, "p": coef.p}
    return pd.DataFrame({**wald, "hazard_ratio": ratio, "lower": lower, "upper": upper}, names)
