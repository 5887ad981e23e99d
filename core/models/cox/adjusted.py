"""Survival curves that are adjusted for covariates, by standardising a Cox model's predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from hazardlab.core.arrays import Floats, as_times, floats
from hazardlab.core.chunks import chunks
from hazardlab.core.curves.comparison import Comparison
from hazardlab.core.errors import DataError
from hazardlab.core.estimate import Estimate, Probability, log_minus_log_interval

from .design import named_covariates
from .fit import CoxFit
from .standardisation import Quantity, Standardiser, restricted_mean, survival

type Level = float | str | None

_GRID = 100
_MAX_LEVELS = 50


@dataclass(frozen=True, eq=False)
class AdjustedCurves:
    """The survival of all the people in a fit, if they were all at one level of a group.

    Attributes
    ----------
    levels : tuple
        The values of the group's one column, ascending. For indicator columns: None, which is the
        reference level, and then their names.
    time : ndarray, shape (m,)
    survival, se, lower, upper : ndarray, shape (levels, m)
        The 95% intervals are pointwise, on the log-minus-log scale.
    known_until : float
        The last time at which every stratum is still followed.
    """

    levels: tuple[Level, ...]
    time: Floats = field(repr=False)
    known_until: float
    _people: int = field(repr=False)
    _standardiser: Standardiser = field(repr=False)

    @property
    def survival(self) -> Floats:
        return self._curves.value

    @property
    def se(self) -> Floats:
        return self._curves.se

    @property
    def lower(self) -> Floats:
        return log_minus_log_interval(self.survival, self.se)[0]

    @property
    def upper(self) -> Floats:
        return log_minus_log_interval(self.survival, self.se)[1]

    def risk_at(self, level: Level, t: ArrayLike) -> Probability:
        """Estimate the risk of the event by each time, if everyone were at one of the `levels`."""
        return _risk(self._estimates(survival, t, level)[0])

    def restricted_mean(self, level: Level, horizon: ArrayLike) -> Estimate:
        """Estimate the area under one level's curve. It uses every event time, and not `time`."""
        return self._estimates(restricted_mean, horizon, level)[0]

    def compare_risks(self, first: Level, second: Level, t: ArrayLike) -> Comparison:
        """Compare two levels' risks by each time, as the first minus, and over, the second."""
        one, other, apart = self._estimates(survival, t, first, second)
        return Comparison.of(_risk(one), _risk(other), apart.se)

    def compare_restricted_means(
        self, first: Level, second: Level, horizon: ArrayLike
    ) -> Comparison:
        """Compare two levels' restricted means, as the first minus, and over, the second."""
        one, other, apart = self._estimates(restricted_mean, horizon, first, second)
        return Comparison.of(one, other, apart.se)

    @cached_property
    def _curves(self) -> Estimate:
        curves = [self._estimates(survival, self.time, level)[0] for level in self.levels]
        return Estimate(floats([c.value for c in curves]), floats([c.se for c in curves]))

    def _estimates(self, quantity: Quantity, t: ArrayLike, *levels: Level) -> list[Estimate]:
        """An estimate for one level, or for each of two and then for their difference."""
        times = _followed(t, self.known_until)
        for level in levels:
            if level not in self.levels:
                listed = ", ".join(map(repr, self.levels))
                raise ValueError(f"A level must be one of {listed}, not {level!r}.")
        value, se = np.empty((2, 2 * len(levels) - 1, times.size))
        for some in chunks(times.size, self._people) if times.size else ():
            parts = [
                self._standardiser.average(self.levels.index(level), quantity, times.ravel()[some])
                for level in levels
            ]
            if len(parts) == 2:
                parts.append((parts[0][0] - parts[1][0], parts[0][1] - parts[1][1]))
            for row, (mean, influence) in enumerate(parts):
                value[row, some], se[row, some] = mean, np.sqrt(np.vecdot(influence, influence))
        se[se < 1e-12 * np.abs(value).max(axis=0)] = 0  # rounding, before the first event
        return [
            Estimate(v.reshape(times.shape)[()], s.reshape(times.shape)[()])
            for v, s in zip(value, se, strict=True)
        ]


def adjusted_curves(
    cox: CoxFit, group: str | Sequence[str], times: ArrayLike | None = None
) -> AdjustedCurves:
    """Standardise survival: set everyone's group to each level, and average the predicted curves.

    The standard errors allow for the coefficients, the baseline and the sampling of people. They
    are robust, and honour clusters. A column that was made from the group, such as a product with
    it, is not changed with it, so the model must have none.

    Parameters
    ----------
    cox : CoxFit
        Its data must have no competing events, delayed entry or start–stop rows.
    group : str or sequence of str
        A covariate with two values, or the 0/1 indicators of a category's levels. If it is among
        the fit's strata, each level has its own baseline, so the curves may cross. A single such
        column may have more than two values.
    times : array_like, shape (m,), optional
        Where to give the curves. By default: 0, up to 100 of the event times, and `known_until`.

    Returns
    -------
    AdjustedCurves

    References
    ----------
    Makuch, Journal of Chronic Diseases 1982;35:437–43.
    Ozenne, Scheike, Stærk and Gerds, Biometrical Journal 2020;62:751–63.
    """
    if not isinstance(cox, CoxFit):
        raise ValueError(f"Adjusted curves need a result of fit_cox, not a {type(cox).__name__}.")
    _require_standardisable(cox)
    settings = _settings(cox, named_covariates(cox.data, group))
    standardiser = Standardiser(cox, list(settings.values()))
    end = standardiser.known_until
    if times is None:
        events = np.unique(cox.risk_sets.event_time)
        events = events[events < end]
        kept = np.linspace(0, len(events) - 1, min(len(events), _GRID)).round().astype(int)
        times = np.union1d([0, end], events[kept])
    grid = _followed(times, end).flatten()
    return AdjustedCurves(tuple(settings), grid, end, len(cox.data), standardiser)


def _require_standardisable(cox: CoxFit) -> None:
    data = cox.data
    if cox.is_cause_specific:
        raise DataError(
            "Adjusted curves cannot be made when there are competing events, as a cause-specific "
            "hazard alone gives no one's risk."
        )
    if data.entry is not None and data.entry.any():
        raise DataError(
            "Adjusted curves cannot take delayed entry or start–stop rows, as those rows are not a "
            "sample of the people at time 0."
        )
    for name, sign in cox.infinite.items():
        signed = sign * data.covariates[name].to_numpy()
        if (signed[data.event] < signed.max()).any():
            raise DataError(
                f"Adjusted curves cannot be made, as {name!r} predicts the order of the events "
                "perfectly. Leave it out."
            )


def _settings(cox: CoxFit, names: list[str]) -> dict[Level, dict[str, float]]:
    """The values of the group's columns at each level."""
    if not names:
        raise ValueError("Name the group's column, or its indicator columns.")
    for name in names:
        if name in cox.not_estimable and name not in cox.infinite:
            raise DataError(f"Adjusted curves cannot be made: {name!r} {cox.not_estimable[name]}.")
    x = floats(cox.data.covariates[names])
    if len(names) == 1:
        values, most = np.unique(x).tolist(), _MAX_LEVELS if names[0] in cox.strata else 2
        if not 2 <= len(values) <= most:
            raise DataError(
                f"A group's column must have two values, or up to {_MAX_LEVELS} if it is a "
                f"stratum, but {names[0]!r} has {len(values):,}."
            )
        return {value: {names[0]: value} for value in values}
    held = x.sum(axis=1)
    if not np.isin(x, (0, 1)).all() or (held.min(), held.max()) != (0, 1):
        raise DataError(
            "A group's columns must be indicators of 0 or 1, with at most one 1 in a row, and none "
            "at the reference level."
        )
    levels: list[Level] = [None, *names]
    return {level: {name: float(name == level) for name in names} for level in levels}


def _followed(t: ArrayLike, end: float) -> Floats:
    times = as_times(t)
    if (times > end).any():
        raise DataError(
            f"Time must be at most {end:g}, when follow-up ends in the data or in a stratum, "
            f"not {times.max():g}."
        )
    return times


def _risk(surviving: Estimate) -> Probability:
    return Probability(1 - surviving.value, surviving.se)
