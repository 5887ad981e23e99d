"""The Kaplan–Meier estimate, and what is read from it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hazardlab.core.arrays import Floats, as_times, floats
from hazardlab.core.data import SurvivalData, require_survival_data
from hazardlab.core.errors import DataError
from hazardlab.core.estimate import Z_95, Estimate
from hazardlab.core.risk_sets import count_at_risk

# Equal values of survival can differ by this much through rounding in their running products.
ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class SurvivalCurve:
    """A Kaplan–Meier curve, as a step function.

    Attributes
    ----------
    time : ndarray, shape (m,)
        0, and each time at which someone leaves.
    survival, lower, upper : ndarray, shape (m,)
        The estimate, and its pointwise 95% band, made on the log-minus-log scale.
    at_risk, events, censored : ndarray of int, shape (m,)
        The number at risk just before each time, and those who leave at it.
    """

    time: Floats
    survival: Floats
    lower: Floats
    upper: Floats
    at_risk: NDArray[np.int64]
    events: NDArray[np.int64]
    censored: NDArray[np.int64]

    @property
    def follow_up(self) -> float:
        """The last time observed."""
        return float(self.time[-1])

    @property
    def known_until(self) -> float:
        """The end of follow-up, or ∞ for a curve that has reached 0, where it must stay."""
        return np.inf if self.survival[-1] == 0 else self.follow_up

    @property
    def median(self) -> float | None:
        """The median is when survival falls to a half, or None if it never does.

        If it rests at exactly a half, this is the middle of that stretch.
        """
        reached = self.time[self.survival <= 0.5 + ROUNDING]
        passed = self.time[self.survival < 0.5 - ROUNDING]
        if len(reached) == 0:
            return None
        return float(reached[0] + (passed[0] if len(passed) else self.follow_up)) / 2

    def survival_at(self, t: ArrayLike) -> Estimate:
        """Read S(t) from the curve, with Greenwood's standard error.

        Parameters
        ----------
        t : array_like
            Times, of any shape, up to `known_until`.

        Returns
        -------
        Estimate
            It has the shape of `t`.
        """
        step = self._step_at("Time", t)
        se = self.survival * np.sqrt(np.cumsum(_greenwood_terms(self.at_risk, self.events)))
        return Estimate(self.survival[step], se[step])

    def at_risk_at(self, t: ArrayLike) -> NDArray[np.int64]:
        """Count those who are followed and event-free just before each time.

        Parameters
        ----------
        t : array_like
            Times, of any shape.

        Returns
        -------
        ndarray of int
            It has the shape of `t`.
        """
        return np.asarray(np.append(self.at_risk, 0)[np.searchsorted(self.time, as_times(t))])

    def events_by(self, t: ArrayLike) -> NDArray[np.int64]:
        """Count the events up to and including each time.

        Parameters
        ----------
        t : array_like
            Times, of any shape, up to `known_until`.

        Returns
        -------
        ndarray of int
            It has the shape of `t`.
        """
        return np.asarray(self.events.cumsum()[self._step_at("Time", t)])

    def restricted_mean(self, horizon: ArrayLike) -> Estimate:
        """Estimate the restricted mean survival time (RMST): the area A under the curve.

        Its variance is Σ (A(horizon) − A(tᵢ))² dᵢ / (nᵢ(nᵢ − dᵢ)) over the times tᵢ ≤ horizon, with
        dᵢ events among nᵢ at risk.

        Parameters
        ----------
        horizon : array_like
            Times, of any shape, up to `known_until`.

        Returns
        -------
        Estimate
            It has the shape of `horizon`.
        """
        step = self._step_at("The horizon", horizon)
        area = np.append(0, np.cumsum(self.survival[:-1] * np.diff(self.time)))
        mean = area[step] + self.survival[step] * (floats(horizon) - self.time[step])
        # The square is expanded so that any number of horizons costs one pass over the curve.
        terms = _greenwood_terms(self.at_risk, self.events)
        sums = [np.cumsum(terms * area**power)[step] for power in range(3)]
        variance = mean**2 * sums[0] - 2 * mean * sums[1] + sums[2]
        return Estimate(mean, np.sqrt(np.maximum(variance, 0)))

    def _step_at(self, name: str, t: ArrayLike) -> NDArray[np.intp]:
        times = as_times(t)
        if (times > self.known_until).any():
            raise DataError(
                f"{name} must be at most {self.follow_up:g}, when follow-up ends, not "
                f"{times.max():g}."
            )
        return np.searchsorted(self.time, times, side="right") - 1


def kaplan_meier(data: SurvivalData) -> SurvivalCurve:
    """Estimate the survival function by the Kaplan–Meier (product-limit) method.

    Parameters
    ----------
    data : SurvivalData
        Its covariates are not used. For a group's curve, pass a `subset`.

    Returns
    -------
    SurvivalCurve
        Its arrays have one entry for time 0, and one for each other distinct time.

    References
    ----------
    Kaplan and Meier, Journal of the American Statistical Association 1958;53:457–81.
    """
    require_survival_data(data)
    time, step = np.unique(np.append(data.time, 0), return_inverse=True)
    leaving = np.bincount(step[:-1], minlength=len(time))
    events = np.bincount(step[:-1][data.event], minlength=len(time))
    at_risk = count_at_risk(data, time)
    survival = floats(np.cumprod(1 - events / at_risk))
    log_survival = np.log(np.where((survival > 0) & (survival < 1), survival, 0.5))
    power = np.exp(-Z_95 * np.sqrt(np.cumsum(_greenwood_terms(at_risk, events))) / log_survival)
    lower, upper = survival**power, survival ** (1 / power)
    return SurvivalCurve(time, survival, lower, upper, at_risk, events, leaving - events)


def _greenwood_terms(at_risk: NDArray[np.int64], events: NDArray[np.int64]) -> Floats:
    survivors = at_risk - events
    return np.where(survivors > 0, events / at_risk / np.maximum(survivors, 1), 0)
