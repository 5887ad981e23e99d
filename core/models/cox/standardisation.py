"""A Cox model's predictions averaged over its own people, and each row's influence on the average.

A row moves the average in three ways: as one of the people, through the baseline hazard, and
through the coefficients. Ozenne, Scheike, Stærk and Gerds, Biometrical Journal 2020;62:751–63.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.polynomial import chebyshev

from hazardlab.core.arrays import Floats, Indices, floats
from hazardlab.core.chunks import chunks, summed
from hazardlab.core.errors import DataError

from .fit import CoxFit
from .robust import clusters_of

_NODES_PER_UNIT = 7  # of log H. Interpolation is then good to about nine digits.
_MAX_LOG_RISK = 300


class Steps(NamedTuple):
    """One stratum's cumulative baseline hazard, after each of its events."""

    time: Floats
    hazard: Floats


class Predictions(NamedTuple):
    """Each has a row for each time."""

    value: Floats  # a column a person
    by_predictor: Floats  # the derivative of each value by that person's linear predictor
    by_jump: Floats  # the derivative of their sum by each event's jump in the baseline


type Quantity = Callable[[Steps, Floats, Floats], Predictions]


def survival(steps: Steps, risk: Floats, times: Floats) -> Predictions:
    hazard = np.append(0, steps.hazard)[np.searchsorted(steps.time, times, "right")]
    exponent = np.outer(-hazard, risk)
    value = np.exp(exponent)
    exponent *= value
    return Predictions(value, exponent, -(value @ risk)[:, None] * (steps.time <= times[:, None]))


def restricted_mean(steps: Steps, risk: Floats, horizons: Floats) -> Predictions:
    """The area under each person's steps, without a matrix of people by events.

    Survival is a smooth function of log H, so its values at a few Chebyshev nodes give the rest.
    """
    log_hazard = np.log(steps.hazard)
    middle, half = (log_hazard[-1] + log_hazard[0]) / 2, (log_hazard[-1] - log_hazard[0]) / 2 + 1
    nodes = chebyshev.chebpts1(int(2 * half * _NODES_PER_UNIT))
    position, degree = (log_hazard - middle) / half, len(nodes) - 1
    to_series = np.linalg.inv(chebyshev.chebvander(nodes, degree))
    edges: Floats = np.append(steps.time, np.inf)
    reached: Floats = np.minimum(edges, horizons[:, None])
    widths = np.diff(reached)
    moments = summed(
        widths[:, some] @ chebyshev.chebvander(position[some], degree)
        for some in chunks(len(position), len(nodes))
    )
    weights, at_nodes = moments @ to_series, np.zeros(len(nodes))
    value, by_predictor = np.empty((2, len(horizons), len(risk)))
    for some in chunks(len(risk), len(nodes)):
        exponent = np.outer(-np.exp(middle + half * nodes), risk[some])
        surviving = np.exp(exponent)
        exponent *= surviving
        value[:, some], by_predictor[:, some] = weights @ surviving, weights @ exponent
        at_nodes += exponent.sum(axis=1)
    value += np.minimum(steps.time[0], horizons)[:, None]
    by_step = widths * chebyshev.chebval(position, to_series @ at_nodes) / steps.hazard
    return Predictions(value, by_predictor, by_step[:, ::-1].cumsum(axis=1)[:, ::-1])


class Standardiser:
    """Each of the `settings` gives everyone the same values of some covariates.

    People are in the risk sets' order, followed by those who are in no risk set.
    """

    def __init__(self, cox: CoxFit, settings: Sequence[Mapping[str, float]]) -> None:
        data, self._risk_sets = cox.data, cox.risk_sets
        order = np.append(cox.rows, np.setdiff1d(np.arange(len(data)), cox.rows, True))
        self._on_coef = cox.influence_on_coef().T  # first, as making it needs the most memory
        people = data.covariates[[*cox.strata, *cox.infinite]].take(order)
        self.known_until = _known_until(people[list(cox.strata)], data.time[order], settings)
        # In the limit, each value of a covariate with an infinite coefficient is a stratum.
        own, *self._strata = _numbered(people, settings)
        own = own[: len(cox.rows)]

        fitted = data.covariates[cox.summary.index]
        origin, self._coef = fitted.iloc[order[0]], cox.coef.value
        self._x = floats(fitted)[order]
        self._x -= floats(origin)
        self._set = [floats(pd.Series(each).reindex(origin.index) - origin) for each in settings]
        predictor = self._x[: len(own)] @ self._coef
        self._peak = np.full(own.max() + 1, -np.inf)
        np.maximum.at(self._peak, own, predictor)
        self._risk = np.exp(predictor - self._peak[own])
        self._jumps = 1 / self._risk_sets.sums(self._risk)
        self._events = _places(own[self._risk_sets.event_rows])

        self._clusters = None if data.cluster is None else clusters_of(data, order)

    def average(self, which: int, quantity: Quantity, times: Floats) -> tuple[Floats, Floats]:
        """The mean at each time under one setting, and a row of each cluster's influence on it."""
        is_set = ~np.isnan(self._set[which])
        shift = self._set[which][is_set]
        predictor = self._x @ np.where(is_set, 0, self._coef) + shift @ self._coef[is_set]
        value, by_predictor, by_jump = self._predict(which, predictor, quantity, times)
        mean, at_risk = value.mean(axis=1), slice(len(self._risk))
        by_set = np.outer(by_predictor.sum(axis=1), shift)
        observed_set = self._x[at_risk, is_set]
        influence = value
        for k in range(len(times)):  # one row stays in the processor's cache
            observed = by_jump[k] * self._jumps
            expected = self._risk * self._risk_sets.exposure(observed * self._jumps)
            influence[k] -= mean[k]
            influence[k, at_risk] -= expected
            influence[k][self._risk_sets.event_rows] += observed
            by_predictor[k, at_risk] -= expected  # the baseline moves with the coefficients
            by_set[k] -= expected @ observed_set
        by_coef = by_predictor @ self._x
        by_coef[:, is_set] = by_set
        influence[:, at_risk] += by_coef @ self._on_coef
        if self._clusters is not None:
            influence = self._clusters.sums(influence.T).T
        influence /= len(self._x)
        return mean, influence

    def _predict(
        self, which: int, predictor: Floats, quantity: Quantity, times: Floats
    ) -> Predictions:
        event_time = self._risk_sets.event_time
        whole = Predictions(
            np.empty((len(times), len(predictor))),
            np.zeros((len(times), len(predictor))),
            np.zeros((len(times), len(event_time))),
        )
        for stratum, people in _places(self._strata[which]).items():
            if stratum not in self._events:  # its hazard is 0
                whole.value[:, people] = quantity(_NEVER, np.zeros(1), times).value
                continue
            events = self._events[stratum]  # they run from the latest
            steps = Steps(event_time[events][::-1], self._jumps[events][::-1].cumsum())
            log_risk: Floats = predictor[people] - self._peak[stratum]
            risk = np.exp(log_risk.clip(max=_MAX_LOG_RISK))
            part = quantity(steps, risk, times)
            if part.value.shape == whole.value.shape and part.by_jump.shape == whole.by_jump.shape:
                return part._replace(by_jump=part.by_jump[:, ::-1])  # one stratum needs no copy
            whole.value[:, people], whole.by_predictor[:, people] = part.value, part.by_predictor
            whole.by_jump[:, events] = part.by_jump[:, ::-1]
        return whole


_NEVER = Steps(np.array([np.finfo(float).max]), np.ones(1))


def _places(number: Indices) -> dict[int, Indices | slice]:
    """Where each number stands. A slice, where one will do, is much the faster."""
    order = np.argsort(number, kind="stable")
    return {
        int(number[run[0]]): slice(run[0], run[-1] + 1) if run[-1] - run[0] < len(run) else run
        for run in np.split(order, np.flatnonzero(np.diff(number[order])) + 1)
    }


def _numbered(strata: pd.DataFrame, settings: Sequence[Mapping[str, float]]) -> list[Indices]:
    """Number each person's stratum as it is, and then under each setting."""
    names = list(strata.columns)
    if not names:
        return [np.zeros(len(strata), np.intp)] * (1 + len(settings))
    versions = pd.concat([strata, *(strata.assign(**each)[names] for each in settings)])
    return np.split(np.asarray(versions.groupby(names).ngroup(), np.intp), 1 + len(settings))


def _known_until(
    strata: pd.DataFrame, time: Floats, settings: Sequence[Mapping[str, float]]
) -> float:
    own, *assigned = _numbered(strata, settings)
    ends = np.full(np.max([own, *assigned]) + 1, -np.inf)
    np.maximum.at(ends, own, time)
    for setting, number in zip(settings, assigned, strict=True):
        if np.isinf(ends[number]).any():
            empty = strata.assign(**setting).iloc[ends[number].argmin()]
            where = ", ".join(f"{name} = {empty[name]:g}" for name in strata.columns)
            raise DataError(
                f"Adjusted curves need every group in every stratum, but no one has {where}."
            )
    return float(ends[assigned].min())
