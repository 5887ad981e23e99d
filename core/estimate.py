"""An estimate with its standard error."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from .arrays import Floats

SIGNIFICANCE = 0.05
Z_95 = float(special.ndtri(0.975))


@dataclass(frozen=True)
class Estimate:
    """An estimate with its standard error. Those of independent groups can be subtracted.

    Attributes
    ----------
    value, se : ndarray
        Both have one shape.
    lower, upper : ndarray
        The 95% normal interval, point by point.
    p : ndarray
        The two-sided p-value against a true value of 0.
    """

    value: Floats
    se: Floats

    @property
    def lower(self) -> Floats:
        return self.value - Z_95 * self.se

    @property
    def upper(self) -> Floats:
        return self.value + Z_95 * self.se

    @property
    def p(self) -> Floats:
        """The p-value is two-sided, against a true value of 0."""
        return 2 * special.ndtr(-np.abs(self.value / self.se))

    def __sub__(self, other: Estimate) -> Estimate:
        """The difference between estimates from independent groups."""
        return Estimate(self.value - other.value, np.hypot(self.se, other.se))


@dataclass(frozen=True)
class Ratio:
    """A ratio, whose interval and p-value are made on the log scale.

    Attributes
    ----------
    log : Estimate
        The log of the ratio. It is NaN where the data give no ratio, and so is all the rest.
    value, lower, upper : ndarray
        The ratio, and its 95% interval.
    p : ndarray
        The two-sided p-value against a true ratio of 1.
    """

    log: Estimate

    @property
    def value(self) -> Floats:
        return np.exp(self.log.value)

    @property
    def lower(self) -> Floats:
        return np.exp(self.log.lower)

    @property
    def upper(self) -> Floats:
        with np.errstate(over="ignore"):  # the data then set no upper limit
            return np.exp(self.log.upper)

    @property
    def p(self) -> Floats:
        return self.log.p


@dataclass(frozen=True)
class Probability(Estimate):
    """An estimate of a probability. Its 95% interval is within 0 to 1, and is not symmetric.

    It is made on the log-minus-log scale of 1 − value, so a risk's interval mirrors survival's.
    It is NaN at an estimate of 0 or 1, whose standard error of 0 does not mean certainty.
    """

    @property
    def lower(self) -> Floats:
        return 1 - self._survival_interval[1]

    @property
    def upper(self) -> Floats:
        return 1 - self._survival_interval[0]

    @property
    def _survival_interval(self) -> tuple[Floats, Floats]:
        unknown = np.where(self.se > 0, 0, np.nan)
        lowest, highest = log_minus_log_interval(1 - self.value, self.se)
        return lowest + unknown, highest + unknown


def log_minus_log_interval(survival: Floats, se: Floats) -> tuple[Floats, Floats]:
    """The ends of a 95% interval for a survival probability. It has no width at 0 or at 1."""
    inside = np.where((survival > 0) & (survival < 1), survival, 0.5)
    with np.errstate(over="ignore", divide="ignore"):  # the ends are then 0 and 1
        power = np.exp(-Z_95 * se / inside / np.log(inside))
        return survival**power, survival ** (1 / power)
