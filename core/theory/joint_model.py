"""A random intercept that drives both a repeated marker and the hazard."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from hazardlab.core.arrays import Floats, Parameter, as_times, floats, require

from .baselines import Baseline
from .families import LogNormal, Scaled
from .frailty_model import FrailtyModel

# Stands in for a variance of 0, which LogNormal refuses. Its effect is below rounding.
_NO_VARIANCE = 1e-20


@dataclass(frozen=True)
class JointModel:
    """A joint model in which one random intercept b drives both a marker and the hazard.

    A person's marker is level + slope · t + b, and their hazard is exp(γb) · h₀(t) · r^z.

    Parameters
    ----------
    association : float or ndarray
        γ, the change in the log hazard for each unit of b.
    spread : float or ndarray
        The standard deviation of b, which is normal with mean 0.
    hazard_ratio : float or ndarray
        r, the conditional hazard ratio.
    baseline : Baseline
    level, slope : float or ndarray
        The marker's mean at time 0, and its change in each unit of time.
    """

    association: Parameter
    spread: Parameter
    hazard_ratio: Parameter
    baseline: Baseline
    level: Parameter = 0.0
    slope: Parameter = 0.0

    def __post_init__(self) -> None:
        for name in ("association", "spread", "level", "slope"):
            require(name, getattr(self, name), np.isfinite(getattr(self, name)), "finite")
        require("spread", self.spread, floats(self.spread) >= 0, "at least 0")

    @cached_property
    def frailty_model(self) -> FrailtyModel:
        """U = exp(γb) is log-normal, with median 1."""
        log_variance = (self.association * floats(self.spread)) ** 2
        shape = LogNormal(np.maximum(np.expm1(log_variance), _NO_VARIANCE))
        return FrailtyModel(
            Scaled(shape, np.exp(log_variance / 2)), self.hazard_ratio, self.baseline
        )

    def marker(self, t: ArrayLike, intercept: ArrayLike = 0) -> Floats:
        """Compute a person's marker. At b = 0 it is everyone's mean, with or without events.

        Parameters
        ----------
        t : array_like
            Times, of any shape.
        intercept : array_like
            The person's b.

        Returns
        -------
        ndarray
            It has the broadcast shape of `t` and `intercept`.
        """
        return self.level + self.slope * as_times(t) + floats(intercept)

    def survivors_marker(self, t: ArrayLike, *, exposed: bool) -> Floats:
        """Compute the mean marker among the event-free, who are all that a study can measure.

        Parameters
        ----------
        t : array_like
            Times, of any shape.
        exposed : bool
            Which of the two groups.

        Returns
        -------
        ndarray
            It has the shape of `t`, broadcast against any array parameters.
        """
        model = self.frailty_model
        q = model.unit_cumulative_hazard(t, exposed=exposed)
        # Stein's lemma: E[b·f(b)] = σ²·E[f′(b)], for the chance of surviving f = exp(−q·e^γb).
        shift = -self.association * self.spread**2 * q * model.mean_frailty(t, exposed=exposed)
        return self.marker(t, shift)

    def event_time(self, intercept: ArrayLike, luck: ArrayLike, *, exposed: bool) -> Floats:
        """Turn random draws into event times, by inverting each person's cumulative hazard.

        Parameters
        ----------
        intercept : array_like
            Each person's b.
        luck : array_like
            Standard exponential draws. The event comes when the cumulative hazard reaches one.
        exposed : bool
            Which of the two groups.

        Returns
        -------
        ndarray
            It has the broadcast shape of `intercept` and `luck`.
        """
        frailty = np.exp(self.association * floats(intercept))
        return self.frailty_model.event_time(frailty, luck, exposed=exposed)
