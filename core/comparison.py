"""Comparing groups without a model: where survival curves cross, and the log-rank test."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .arrays import Floats
from .estimate import Estimate
from .survival_curve import ROUNDING, SurvivalCurve
from .survival_data import SurvivalData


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
    """The first curve minus the second, as a step function, for as long as both are followed."""

    time: Floats
    difference: Estimate
    crossings: tuple[Crossing, ...]

    @property
    def clear_leads(self) -> tuple[bool, bool]:
        """Whether the first, and the second, ever leads by more than the pointwise 95% band."""
        return bool((self.difference.lower > 0).any()), bool((self.difference.upper < 0).any())


@dataclass(frozen=True)
class LogRankTest:
    statistic: float
    degrees_of_freedom: int
    p: float


def compare_curves(first: SurvivalCurve, second: SurvivalCurve) -> CurveDifference:
    """Subtract the curves of two independent groups, and find each change of sign.

    Curves that touch and part on the same side have not crossed.
    """
    end = min(first.follow_up, second.follow_up)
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
    return CurveDifference(time, difference, tuple(crossings))


def log_rank_test(groups: Iterable[SurvivalData]) -> LogRankTest:
    """Test whether two or more groups share one survival function."""
    from lifelines import statistics  # takes over a second to import

    samples = list(groups)
    if len(samples) < 2:
        raise ValueError("A log-rank test needs at least two groups.")
    if not any(sample.n_events for sample in samples):
        raise ValueError("A log-rank test needs at least one event.")
    result = statistics.multivariate_logrank_test(
        np.concatenate([sample.time for sample in samples]),
        np.repeat(np.arange(len(samples)), [len(sample) for sample in samples]),
        np.concatenate([sample.event for sample in samples]),
    )
    return LogRankTest(float(result.test_statistic), len(samples) - 1, float(result.p_value))
