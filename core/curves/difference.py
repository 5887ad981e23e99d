"""The difference between two survival curves, and where they cross."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from hazardlab.core.arrays import Floats
from hazardlab.core.estimate import Estimate

from .band import SimultaneousBand, simultaneous_band
from .kaplan_meier import ROUNDING, SurvivalCurve


@dataclass(frozen=True)
class Crossing:
    """The lead changes hands at `time`.

    `widest` is the difference where it is furthest from 0 before the next crossing. It is positive
    if the first curve has taken the lead.
    """

    time: float
    widest: Estimate


@dataclass(frozen=True, eq=False)
class CurveDifference:
    """The first curve minus the second, as a step function, for as long as both are known.

    The interval of `difference` is pointwise. To judge the curves as a whole, use `band`.
    """

    time: Floats
    difference: Estimate
    crossings: tuple[Crossing, ...]
    curves: tuple[SurvivalCurve, SurvivalCurve] = field(repr=False)

    @cached_property
    def band(self) -> SimultaneousBand | None:
        """The simultaneous 95% band, or None if there are too few events or people at risk."""
        return simultaneous_band(*self.curves, self.time)

    @property
    def clear_leads(self) -> tuple[bool, bool]:
        """These say whether `band` ever shows the first curve to be higher, and the second.

        If the true curves are the same, one or the other is true in about 5% of trials.
        """
        if self.band is None:
            return False, False
        return bool((self.band.lower > 0).any()), bool((self.band.upper < 0).any())

    def restricted_mean(self, horizon: ArrayLike) -> Estimate:
        """Estimate the first curve's restricted mean minus the second's.

        Parameters
        ----------
        horizon : array_like
            Times, of any shape, at which both curves are known.

        Returns
        -------
        Estimate
            It has the shape of `horizon`.
        """
        first, second = self.curves
        return first.restricted_mean(horizon) - second.restricted_mean(horizon)


def compare_curves(first: SurvivalCurve, second: SurvivalCurve) -> CurveDifference:
    """Subtract two survival curves, and find where they cross.

    Curves that touch and part on the same side have not crossed.

    Parameters
    ----------
    first, second : SurvivalCurve
        The curves of two independent groups.

    Returns
    -------
    CurveDifference
        The first minus the second, with an entry for time 0, each event time and the end. Its
        `band` is the simultaneous band of the reference.

    References
    ----------
    Parzen, Wei and Ying, Scandinavian Journal of Statistics, 1997.
    """
    end = min(first.known_until, second.known_until, max(first.follow_up, second.follow_up))
    steps = np.concatenate([[0, end], first.time[first.events > 0], second.time[second.events > 0]])
    time = np.unique(steps[steps <= end])
    difference = first.survival_at(time) - second.survival_at(time)

    apart = np.flatnonzero(np.abs(difference.value) > ROUNDING)
    stretches = np.split(apart, np.flatnonzero(np.diff(np.sign(difference.value[apart]))) + 1)
    crossings = []
    for stretch in stretches[1:]:
        widest = stretch[np.argmax(np.abs(difference.value[stretch]))]
        gap = Estimate(difference.value[widest], difference.se[widest])
        crossings.append(Crossing(float(time[stretch[0]]), gap))
    return CurveDifference(time, difference, tuple(crossings), (first, second))
