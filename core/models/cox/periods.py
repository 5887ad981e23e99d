"""Hazard ratios for successive periods of follow-up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import linalg, special

from hazardlab.core.arrays import Flags, Floats, floats, require_positive
from hazardlab.core.data import SurvivalData, require_survival_data
from hazardlab.core.errors import DataError, attempt
from hazardlab.core.models.estimable import find_reference_without_events

from .design import named_covariates
from .fit import CoxFit, fit_cox

NO_EVENTS = "has no ratio, as there is no event in this period"
NO_REFERENCE_EVENTS = (
    "has a reference level with no events in this period, so its ratio is infinite"
)


@dataclass(frozen=True)
class WaldTest:
    """A χ² test that several contrasts of coefficients are all 0."""

    statistic: float
    degrees_of_freedom: int
    p: float


@dataclass(frozen=True, eq=False)
class PeriodHazardRatios:
    """The result of `hazard_ratios_by_period`.

    Attributes
    ----------
    summary : DataFrame, shape (covariates × periods, 12)
        A row for each named covariate and each period: covariate, start, stop, the period's events,
        the columns of `CoxFit.summary`, and not_estimable. That is empty, or else says why the row
        is NaN. An infinite coefficient has a hazard_ratio of 0 or ∞, and no interval.
    equality_test : WaldTest or None
        The test that each named covariate has one ratio in all periods. It leaves out the rows that
        are not estimable, and is None if that leaves nothing to compare.
    others : DataFrame, shape (p, 7)
        As `CoxFit.summary`, for the covariates that have one coefficient throughout.
    is_robust, is_cause_specific : bool
        As for `CoxFit`.
    """

    summary: pd.DataFrame
    equality_test: WaldTest | None
    others: pd.DataFrame = field(repr=False)
    is_robust: bool
    is_cause_specific: bool


def hazard_ratios_by_period(
    data: SurvivalData,
    covariate: str | Sequence[str],
    cuts: ArrayLike,
    *,
    strata: str | Sequence[str] = (),
) -> PeriodHazardRatios:
    """Fit one Cox model in which a covariate has its own hazard ratio in each period.

    A later period compares only those who reached it, so randomisation does not protect its ratio.

    Parameters
    ----------
    data : SurvivalData
        Entry and clusters count as in `fit_cox`. Its other covariates have one coefficient each.
    covariate : str or sequence of str
        One column, or several, such as the indicators of a category's levels.
    cuts : array_like, shape (periods − 1,)
        Ascending times within follow-up. An event at a cut is in the period that ends there. Choose
        them before seeing the data.
    strata : str or sequence of str
        As for `fit_cox`.

    Returns
    -------
    PeriodHazardRatios

    References
    ----------
    Therneau and Grambsch, Modeling Survival Data: Extending the Cox Model, 2000, chapter 6.
    """
    require_survival_data(data)
    names, by = named_covariates(data, covariate), named_covariates(data, strata)
    if not names or set(names) & set(by):
        raise ValueError("Name one or more covariates that are not among the strata.")
    if data.n_events == 0:
        raise DataError("Hazard ratios by period need at least one event.")
    periods = list(pairwise(_edges(data, cuts)))
    columns = {
        (name, j): _unused(f"{name} in period {j + 1}", data)
        for name in names
        for j in range(len(periods))
    }
    stratum = _unused("period", data)

    # Each period is a stratum with its own clock. That gives the risk sets of start–stop rows,
    # without the cost of late entry.
    parts, events, faults = [], [0] * len(periods), dict.fromkeys(range(len(periods)), NO_EVENTS)
    for j, period in enumerate(periods):
        part = attempt(partial(_within, data, *period)).result
        if part is None or part.n_events == 0:
            continue
        x, zeros = part.covariates, np.zeros(len(part))
        spared = _reference_without_events(floats(x[names]), part.event)
        events[j], faults[j] = part.n_events, NO_REFERENCE_EVENTS * bool(spared.any())
        split = {new: x[name] if k == j else zeros for (name, k), new in columns.items()}
        parts.append(part.assign(**split, **{stratum: 2 * j + spared}).drop(names))
    split_data = SurvivalData.stacked(*parts)
    del parts
    fit = fit_cox(split_data, strata=[*by, stratum])

    summary = fit.summary.reindex(list(columns.values()))
    reasons = [faults[j] or fit.not_estimable.get(new, "") for (_, j), new in columns.items()]
    for (_, j), new in columns.items():
        if faults[j] or new in fit.infinite:
            limit = np.inf * fit.infinite.get(new, 1 if events[j] else np.nan)
            if faults[j] and limit < 0:  # neither this level nor the reference has an event
                limit = np.nan
            summary.loc[new] = np.nan
            summary.loc[new, ["coef", "hazard_ratio"]] = [limit, np.exp(limit)]
    places = pd.DataFrame(
        [(name, *periods[j], events[j]) for name, j in columns],
        summary.index,
        ["covariate", "start", "stop", "events"],
    )
    summary = places.join(summary).assign(not_estimable=reasons)
    return PeriodHazardRatios(
        summary.reset_index(drop=True),
        _equality_test(summary[summary["not_estimable"] == ""], fit),
        fit.summary.drop(summary.index, errors="ignore"),
        fit.is_robust,
        fit.is_cause_specific,
    )


def fit_cox_by_period(data: SurvivalData, edges: Iterable[float]) -> list[CoxFit | None]:
    """A fit to the events from each edge to the next, or None where the data do not allow one."""

    def fit(start: float, stop: float) -> CoxFit:
        return fit_cox(_within(data, start, stop))

    return [attempt(partial(fit, *period)).result for period in pairwise(edges)]


def _within(data: SurvivalData, start: float, stop: float) -> SurvivalData:
    until = data.censored_at(stop)
    return until.landmark(start) if start else until


def _edges(data: SurvivalData, cuts: ArrayLike) -> list[float]:
    inner, end = np.atleast_1d(floats(cuts)), float(data.time.max())
    require_positive("A cut", inner)
    if inner.ndim > 1 or inner.size == 0 or (np.diff(inner) <= 0).any():
        raise ValueError("The cuts must be one or more times, in ascending order.")
    if inner[-1] >= end:
        raise DataError(f"A cut must be before {end:g}, when follow-up ends, not {inner[-1]:g}.")
    return [0.0, *inner.tolist(), end]


def _unused(name: str, data: SurvivalData) -> str:
    while name in data.covariates:
        name += "′"
    return name


def _reference_without_events(x: Floats, event: Flags) -> Flags:
    """The rows at a category's reference level, if it has no events. In the limit they leave."""
    levels = x[:, find_reference_without_events(x, event)]
    if levels.size == 0:
        return np.zeros(len(x), bool)
    return np.asarray((levels == levels.min(axis=0)).all(axis=1))


def _equality_test(estimable: pd.DataFrame, fit: CoxFit) -> WaldTest | None:
    if estimable.empty:
        return None
    sizes = estimable.groupby("covariate", sort=False).size()
    steps = linalg.block_diag(*(np.diff(np.eye(size), axis=0) for size in sizes))
    if len(steps) == 0:
        return None
    change = steps @ estimable["coef"].to_numpy()
    covariance = steps @ fit.covariance.loc[estimable.index, estimable.index].to_numpy() @ steps.T
    statistic = float(change @ np.linalg.solve(covariance, change))
    return WaldTest(statistic, len(steps), float(special.chdtrc(len(steps), statistic)))
