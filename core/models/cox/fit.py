"""Cox's proportional hazards regression, with Efron's handling of ties."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from hazardlab.core.arrays import Flags, Floats, Indices, floats
from hazardlab.core.chunks import chunks
from hazardlab.core.data import SurvivalData
from hazardlab.core.errors import DataError
from hazardlab.core.estimate import SIGNIFICANCE, Estimate
from hazardlab.core.models.estimable import (
    CONSTANT,
    INFINITE,
    find_redundant,
    find_reference_without_events,
    require_estimable,
)
from hazardlab.core.risk_sets import RiskSets

from .partial_likelihood import PartialLikelihood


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
    risk_sets: RiskSets = field(repr=False)
    rows: Indices = field(repr=False)  # of `data`, in the risk sets' order
    scale: Floats = field(repr=False)

    @cached_property
    def likelihood(self) -> PartialLikelihood:
        """Of the covariates divided by `scale`. It is as large as the data."""
        x = _centred(self.data.covariates.to_numpy(), self.rows, self._columns, self.risk_sets)
        x /= self.scale
        return PartialLikelihood(self.risk_sets, x)

    def forget_likelihood(self) -> None:
        """Frees its memory. It is made again if it is needed."""
        vars(self).pop("likelihood", None)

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
        time = pd.Index(self.risk_sets.event_time, name="time")
        return pd.DataFrame(residuals, time, self.summary.index).sort_index(kind="stable")

    def combined_residuals(self, weights: Floats) -> Floats:
        """`schoenfeld_residuals @ weights`, without making a forgotten likelihood again."""
        if "likelihood" in vars(self):
            return floats(self.schoenfeld_residuals.to_numpy() @ weights)
        # They are the residuals of the one covariate x·weights, beside the linear predictor.
        x = self.data.covariates.to_numpy()
        both = np.zeros((x.shape[1], 2))
        both[self._columns] = np.transpose([self.coef.value, weights])
        origin = x[self.rows[0]]  # spares the digits of a covariate that is far from 0
        pair = np.concatenate([(x[some] - origin) @ both for some in chunks(*x.shape)])
        pair = _centred(pair, self.rows, np.arange(2), self.risk_sets)
        residuals = PartialLikelihood(self.risk_sets, pair).schoenfeld_residuals(np.eye(2)[0])
        return residuals[:, 1][np.argsort(self.risk_sets.event_time, kind="stable")]

    @property
    def _columns(self) -> Indices:
        return self.data.covariates.columns.get_indexer(self.summary.index)


def fit_cox(data: SurvivalData, *, strata: str | Sequence[str] = ()) -> CoxFit:
    """Maximise the partial likelihood over every covariate that can be estimated.

    `strata` names covariates that get no coefficient. Each mix of their values has its own baseline
    hazard instead. If one coefficient is infinite, the others are their limits as it goes there.
    """
    if data.n_events == 0:
        raise DataError("A Cox model needs at least one event.")
    by = [strata] if isinstance(strata, str) else list(strata)
    covariates = (data.drop(by) if by else data).covariates
    names, given = list(covariates.columns), covariates.to_numpy()

    # As a coefficient goes to infinity, each risk set shrinks to those who share the event's value
    # of that covariate. So the limit is the fit stratified by it.
    infinite: list[str] = []
    while True:
        stratum = _strata(data, by + infinite)
        risk_sets, rows = _at_risk(data, stratum)
        x = _centred(given, rows, np.arange(len(names)), risk_sets)
        faults = _without_information(names, x, risk_sets) | dict.fromkeys(infinite, INFINITE)
        found = [name for name, fault in faults.items() if fault == INFINITE]
        if len(found) == len(infinite):
            break
        infinite = found
        del x  # or two would be in memory at once
    _require_reference_events(names, given, data.event, stratum)

    not_estimable = find_redundant(names, x, faults)
    require_estimable("A Cox model", names, not_estimable)
    fitted = ~covariates.columns.isin(list(not_estimable))
    x, index = x.compress(fitted, axis=1), covariates.columns[fitted]

    scale = x.std(axis=0)
    x /= scale
    likelihood = PartialLikelihood(risk_sets, x)
    best = likelihood.maximise()
    covariance = np.linalg.inv(best.information) / np.outer(scale, scale)
    fit = CoxFit(
        _summarise(Estimate(best.coef / scale, np.sqrt(covariance.diagonal())), index),
        best.log_likelihood,
        not_estimable,
        pd.DataFrame(covariance, index, index),
        data,
        risk_sets,
        rows,
        scale,
    )
    vars(fit)["likelihood"] = likelihood  # so that a test of the fit need not make it again
    return fit


def _strata(data: SurvivalData, by: list[str]) -> Indices:
    if not by:
        return np.zeros(len(data), np.intp)
    return np.asarray(data.covariates.groupby(by).ngroup(), np.intp)


def _at_risk(data: SurvivalData, stratum: Indices) -> tuple[RiskSets, Indices]:
    """The risk sets, and the data's rows in their order."""
    # Those who left before their stratum's first event are in no risk set.
    first_event = np.full(stratum.max() + 1, np.inf)
    np.minimum.at(first_event, stratum[data.event], data.time[data.event])
    rows = np.flatnonzero(data.time >= first_event[stratum])
    risk_sets = RiskSets(data.time[rows], data.event[rows], stratum[rows])
    return risk_sets, rows[risk_sets.order]


def _require_reference_events(names: list[str], x: Floats, event: Flags, stratum: Indices) -> None:
    if stratum.any():
        rows = np.isin(stratum, stratum[event])
        x, event = x[rows], event[rows]
    if levels := find_reference_without_events(x, event):
        listed = ", ".join(repr(names[j]) for j in levels)
        raise DataError(
            f"The Cox model has no finite estimate: the reference level of {listed} has no events. "
            "Choose a level with events as the reference."
        )


def _centred(x: Floats, rows: Indices, columns: Indices, risk_sets: RiskSets) -> Floats:
    """These rows and columns, centred in each stratum. What is constant there becomes exactly 0."""
    _, starts, position, sizes = np.unique(
        risk_sets.stratum, return_index=True, return_inverse=True, return_counts=True
    )
    centred = np.empty((len(rows), len(columns)))
    for some in chunks(len(columns), len(x)):
        part = x[:, columns[some]][rows]
        part -= part[starts][position]
        centred[:, some] = part - (np.add.reduceat(part, starts) / sizes[:, None])[position]
    return centred


def _without_information(names: Sequence[str], x: Floats, risk_sets: RiskSets) -> dict[str, str]:
    lowest, highest = np.empty((2, len(names)), bool)
    for some in chunks(len(names), len(x)):
        at_events, ends = x[risk_sets.event_rows, some], risk_sets.extremes(x[:, some])
        lowest[some], highest[some] = ((at_events == end).all(axis=0) for end in ends)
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
