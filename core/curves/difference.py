"""The difference between two survival curves, and where they cross."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from hazardlab.core.arrays import Floats, floats
from hazardlab.core.estimate import Estimate

from .band import SimultaneousBand, simultaneous_band
from .comparison import from_one_start, jointly
from .counts import are_clustered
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
    Both `curves` are those of people who are event-free at `start`.
    """

    time: Floats
    difference: Estimate
    crossings: tuple[Crossing, ...]
    curves: tuple[SurvivalCurve, SurvivalCurve] = field(repr=False)

    @property
    def start(self) -> float:
        """The time from which both groups are followed. It is 0 without late entry."""
        return float(self.time[0])

    @cached_property
    def band(self) -> SimultaneousBand | None:
        """The simultaneous 95% band, or None if there are too few events or too few at risk.

        It is also None if a few clusters hold too large a share of a group's rows.
        """
        return simultaneous_band(*self.curves, self.time, self.difference)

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
        apart = first.restricted_mean(horizon) - second.restricted_mean(horizon)
        if not first.is_robust:
            return apart
        horizons = floats(horizon).ravel()
        return jointly(
            apart, first.influence_on_mean(horizons) - second.influence_on_mean(horizons)
        )


def compare_curves(first: SurvivalCurve, second: SurvivalCurve) -> CurveDifference:
    """Subtract two survival curves, and find where they cross.

    Curves that touch and part on the same side have not crossed. With late entry, curves that start
    at different times are estimated again from when both groups are first at risk together, so that
    both are conditional on survival to that time.

    Parameters
    ----------
    first, second : SurvivalCurve
        The curves of two groups. They must be independent, unless both have clusters. A label that
        is in both is then one cluster, and standard errors allow for the covariance.

    Returns
    -------
    CurveDifference
        The first minus the second, with a value for the start, each event time and the end. Its
        `band` is the simultaneous band of the reference.

    Raises
    ------
    DataError
        If the groups are never at risk together, or only one has clusters.

    References
    ----------
    Parzen, Wei and Ying, Scandinavian Journal of Statistics, 1997.
    """
    clustered = are_clustered([first.data, second.data])
    first, second = from_one_start(first, second)
    end = min(first.known_until, second.known_until, max(first.follow_up, second.follow_up))
    drops = [curve.time[curve.events > 0] for curve in (first, second)]
    steps = np.concatenate([[first.start, end], *drops])
    time = np.unique(steps[steps <= end])
    difference = first.survival_at(time) - second.survival_at(time)
    if clustered:
        influence = first.influence_on_survival(time) - second.influence_on_survival(time)
        difference = jointly(difference, influence)

    apart = np.flatnonzero(np.abs(difference.value) > ROUNDING)
    stretches = np.split(apart, np.flatnonzero(np.diff(np.sign(difference.value[apart]))) + 1)
    crossings = []
    for stretch in stretches[1:]:
        widest = stretch[np.argmax(np.abs(difference.value[stretch]))]
        gap = Estimate(difference.value[widest], difference.se[widest])
        crossings.append(Crossing(float(time[stretch[0]]), gap))
    return CurveDifference(time, difference, tuple(crossings), (first, second))
