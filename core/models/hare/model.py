"""A fitted HARE model: its coefficients, and what it predicts for any covariates."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from hazardlab.core.arrays import Floats, as_times, floats, require, require_count
from hazardlab.core.estimate import Estimate
from hazardlab.core.models.prediction import (
    Covariates,
    SurvivalModel,
    covariate_values,
    limit_direction,
    shape_of_people,
)

from .limits import Limit
from .segments import Segments
from .terms import Term, covariate_knots, time_knots


@dataclass(frozen=True, eq=False)
class HareModel(SurvivalModel):
    """log h(t | x) is the sum of `terms`, each times its coefficient.

    Predictions have the shape of the people followed by the shape of the times: one person at five
    times gives (5,), and a table of three people gives (3, 5).
    """

    terms: tuple[Term, ...] = field(repr=False)
    log_likelihood: float
    bic: float
    follow_up: float = field(repr=False)
    is_cause_specific: bool = field(repr=False)
    # These are for covariates measured from `_origin`, where they lose the fewest digits.
    _coef: Floats = field(repr=False)
    _covariance: Floats = field(repr=False)
    _origin: Floats = field(repr=False)
    _limits: tuple[Limit, ...] = field(repr=False)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per term: coef, se and wald, for covariates as they were given."""
        expand = np.eye(len(self.terms))
        for j, (factors, time_knot) in enumerate(self.terms):
            shifted = [factor for factor in factors if factor.knot is None]
            for gone in (*combinations(shifted, 1), *combinations(shifted, 2)):
                rest = Term(tuple(f for f in factors if f not in gone), time_knot)
                weight = np.prod([-self._origin[factor.position] for factor in gone])
                expand[self.terms.index(rest), j] = weight
        coef, se = expand @ self._coef, np.sqrt(np.vecdot(expand @ self._covariance, expand))
        names = pd.Index(map(str, self.terms), name="term")
        return pd.DataFrame({"coef": coef, "se": se, "wald": coef / se}, names)

    @property
    def selected(self) -> list[str]:
        """The covariates in any term, in the data's order."""
        return list(self.knots)

    @property
    def knots(self) -> dict[str, list[float]]:
        """Each selected covariate's knots."""
        by_factor = covariate_knots(self.terms)
        ordered = sorted(by_factor, key=lambda factor: factor.position)
        return {factor.covariate: sorted(by_factor[factor]) for factor in ordered}

    @property
    def time_knots(self) -> list[float]:
        return time_knots(self.terms)

    @property
    def time_varying(self) -> list[str]:
        """The covariates in a product with time. With none, hazards are proportional."""
        timed = {f.covariate for t in self.terms if t.time_knot is not None for f in t.factors}
        return [name for name in self.selected if name in timed]

    def hazard(self, t: ArrayLike, covariates: Covariates) -> Floats:
        """Predict the hazard h(t | x). It is constant after the last knot in time.

        Parameters
        ----------
        t : array_like
            Times, of any shape.
        covariates : mapping, Series or DataFrame
            One person or many, as for `survival`.

        Returns
        -------
        ndarray
            The shape of the people, followed by that of `t`.
        """
        hazard = np.exp(self._log_hazard(t, self._parts(covariates)))
        return _in_the_limit(hazard, self._direction(covariates), 0, np.inf)

    def cumulative_hazard(self, t: ArrayLike, covariates: Covariates) -> Floats:
        """Predict the cumulative hazard H(t | x).

        Parameters
        ----------
        t : array_like
            Times, of any shape.
        covariates : mapping, Series or DataFrame
            One person or many, as for `survival`.

        Returns
        -------
        ndarray
            The shape of the people, followed by that of `t`.
        """
        times = as_times(t)
        log_start, slope, passed = self._lines(covariates)
        s = np.searchsorted(self._segments.knots, times)
        width = times - self._segments.starts[s]
        total = passed[..., s] + _integral(log_start[..., s], slope[..., s], width)
        return _in_the_limit(total, self._direction(covariates), 0, np.inf)

    def quantile(self, p: ArrayLike, covariates: Covariates) -> Floats:
        """Predict the time by which the event has a given probability.

        Past the last knot in time the hazard is constant, also beyond the end of follow-up.

        Parameters
        ----------
        p : array_like
            Probabilities, of any shape, from 0 to below 1.
        covariates : mapping, Series or DataFrame
            One person or many, as for `survival`.

        Returns
        -------
        ndarray
            The shape of the people, followed by that of `p`.
        """
        self._refuse_cause_specific("event times")
        require("A probability", p, (floats(p) >= 0) & (floats(p) < 1), "at least 0 and below 1")
        target = -np.log1p(-floats(p))
        lines = self._lines(covariates)
        times = self._time_reaching(target.ravel(), lines)
        times = times.reshape(times.shape[:-1] + target.shape)
        return _in_the_limit(times, self._direction(covariates), np.inf, 0)

    def sample(
        self, size: int, covariates: Covariates, rng: np.random.Generator | int | None = None
    ) -> Floats:
        """Draw random event times from the model.

        Parameters
        ----------
        size : int
            The number of draws for each person.
        covariates : mapping, Series or DataFrame
            One person or many, as for `survival`.
        rng : Generator or int, optional
            A generator, or a seed.

        Returns
        -------
        ndarray
            The shape of the people, followed by (size,).
        """
        self._refuse_cause_specific("event times")
        lines = self._lines(covariates)
        shape = (*lines[0].shape[:-1], require_count("size", size, 0))
        times = self._time_reaching(np.random.default_rng(rng).exponential(size=shape), lines)
        return _in_the_limit(times, self._direction(covariates), np.inf, 0)

    def log_hazard_ratio(
        self, t: ArrayLike, covariates: Covariates, reference: Covariates
    ) -> Estimate:
        """Estimate a log hazard ratio over time.

        Its standard error treats the terms as given, and so ignores that they were selected.

        Parameters
        ----------
        t : array_like
            Times, of any shape.
        covariates, reference : mapping, Series or DataFrame
            Who is compared with whom. Each is one person or many, and they broadcast together.

        Returns
        -------
        Estimate
            The shape of the people, followed by that of `t`.
        """
        contrast = self._parts(covariates) - self._parts(reference)
        factors = self._time_factors(t)
        spread = contrast[..., :, None] * self._covariance * contrast[..., None, :]
        pairs = factors[..., :, None] * factors[..., None, :]
        variance = np.tensordot(spread, pairs, axes=([-2, -1], [-2, -1]))
        gaps = map(np.subtract, self._excesses(covariates), self._excesses(reference), strict=True)
        sign = limit_direction(list(gaps), contrast.shape[:-1])
        return Estimate(
            _in_the_limit(self._log_hazard(t, contrast), sign, -np.inf, np.inf),
            _in_the_limit(np.sqrt(np.maximum(variance, 0)), sign, np.nan, np.nan),
        )

    def hazard_ratio(
        self, t: ArrayLike, covariates: Covariates, reference: Covariates
    ) -> tuple[Floats, Floats, Floats]:
        """Estimate a hazard ratio over time, with a pointwise 95% band.

        The band treats the terms as given, and so ignores that they were selected.

        Parameters
        ----------
        t : array_like
            Times, of any shape.
        covariates, reference : mapping, Series or DataFrame
            Who is compared with whom. Each is one person or many, and they broadcast together.

        Returns
        -------
        ratio, lower, upper : ndarray
            The shape of the people, followed by that of `t`.
        """
        ratio = self.log_hazard_ratio(t, covariates, reference)
        return np.exp(ratio.value), np.exp(ratio.lower), np.exp(ratio.upper)

    @cached_property
    def _segments(self) -> Segments:
        return Segments(self.terms)

    def _parts(self, covariates: Covariates) -> Floats:
        """Each term without its time factor, in a last axis."""
        parts = np.ones((*shape_of_people(covariates), len(self.terms)))
        given = {name: covariate_values(covariates, name) for name in self.selected}
        for j, term in enumerate(self.terms):
            for factor in term.factors:
                parts[..., j] *= factor.values(
                    given[factor.covariate], self._origin[factor.position]
                )
        return parts

    def _excesses(self, covariates: Covariates) -> list[Floats]:
        names = {name for limit in self._limits for name in limit.scales if name in covariates}
        given = {name: covariate_values(covariates, name) for name in names}
        return [limit.excess(given) for limit in self._limits]

    def _direction(self, covariates: Covariates) -> Floats:
        shape = shape_of_people(covariates) if self._limits else ()
        return limit_direction(self._excesses(covariates), shape)

    def _time_factors(self, t: ArrayLike) -> Floats:
        segments = self._segments
        hinges = np.maximum(segments.starts - as_times(t)[..., None], 0)
        hinges[..., 0] = 1
        return floats(hinges[..., segments.levels])

    def _log_hazard(self, t: ArrayLike, parts: Floats) -> Floats:
        return floats(np.inner(parts * self._coef, self._time_factors(t)))

    def _lines(self, covariates: Covariates) -> tuple[Floats, Floats, Floats]:
        """Find the log hazard, its slope and the cumulative hazard at each segment's start."""
        segments, weights = self._segments, self._parts(covariates) * self._coef
        log_start = weights @ segments.heights[segments.levels]
        slope = weights @ segments.slopes[segments.levels]
        passed = np.zeros_like(slope)
        whole = _integral(log_start[..., :-1], slope[..., :-1], segments.spans[:, 0])
        passed[..., 1:] = whole.cumsum(axis=-1)
        return log_start, slope, passed

    def _time_reaching(self, target: Floats, lines: tuple[Floats, Floats, Floats]) -> Floats:
        """Find when each person's cumulative hazard reaches each target, along a last axis."""
        s = (lines[2][..., None, 1:] < target[..., None]).sum(axis=-1)
        log_start, slope, passed = (np.take_along_axis(line, s, axis=-1) for line in lines)
        with np.errstate(all="ignore"):  # each formula is used only where it holds
            log_flat = np.log(target - passed) - log_start
            rising = np.logaddexp(0, np.log(slope) + log_flat) / slope
            falling = np.log1p(np.maximum(slope * np.exp(log_flat), -1)) / slope
            width = np.select([slope > 0, slope < 0], [rising, falling], np.exp(log_flat))
        width = np.minimum(width, np.append(self._segments.spans, np.inf)[s])
        return floats(self._segments.starts[s] + width)


def _in_the_limit(values: Floats, sign: Floats, below: float, above: float) -> Floats:
    """`below` and `above` replace the values of people whose log hazard goes to −∞, and to +∞."""
    if not sign.any():
        return values
    sign = sign.reshape(sign.shape + (1,) * (np.ndim(values) - sign.ndim))
    return np.select([sign < 0, sign > 0], [below, above], values)


def _integral(log_start: Floats, slope: Floats, width: Floats) -> Floats:
    """Integrate the hazard over a width, working in logs from its higher end."""
    rise = slope * width
    with np.errstate(over="ignore", divide="ignore"):  # the right answer is then ∞, or 0
        share = special.exprel(-np.abs(rise))
        return floats(np.exp(log_start + np.maximum(rise, 0) + np.log(width * share)))
