"""Spreads coarsely rounded event times, whose heaps a spline in time would otherwise chase."""

import numpy as np
from numpy.typing import NDArray

from hazardlab.core.arrays import Floats
from hazardlab.core.curves.kaplan_meier import kaplan_meier
from hazardlab.core.data import SurvivalData


def spread_rounded_times(data: SurvivalData, seed: int) -> tuple[SurvivalData, float | None]:
    """The data with events moved back into their rounding interval, and that interval's width.

    Times count as rounded up if there are fewer than half as many event times as events. Each event
    then falls where a constant hazard within its interval would put it.
    """
    if 2 * len(np.unique(data.time[data.event])) >= data.n_events:
        return data, None
    data = data.sorted()
    curve = kaplan_meier(data)
    busy = curve.events > 0
    times, events, at_risk = curve.time[busy], curve.events[busy], curve.at_risk[busy]
    step = _rounding_step(times, events, curve.follow_up)

    # Events at 0 cannot have been rounded up. The clock then starts early enough to give them an
    # interval with the next one's hazard: a whole step for times rounded down, half if to nearest.
    share = events / at_risk
    head_start = 0.0
    if times[0] == 0:
        ratio = 1.0
        if len(times) > 1 and share[1] < 1:
            ratio = min(np.log1p(-share[0]) / np.log1p(-share[1]), 1)
        head_start = step * ratio

    which = np.searchsorted(times, data.time[data.event])
    width, q = np.minimum(step, times + head_start)[which], share[which]
    u = np.random.default_rng(seed).random(len(which))
    some_survive = q < 1
    q = np.where(some_survive, q, 0.5)
    elapsed = np.where(some_survive, np.log1p(-u * q) / np.log1p(-q), u)
    time = data.time + head_start
    time[data.event] -= width * (1 - elapsed)
    return data.with_times(time), step


def _rounding_step(times: Floats, events: NDArray[np.int64], follow_up: float) -> float:
    """The typical gap between busy times. The smallest gap would be upset by one exact time."""
    if len(times) == 1:
        return float(times[0]) or follow_up
    typical = np.median(np.repeat(events, events))
    busy = events >= min(typical / 10, np.sort(events)[-2])
    gaps = np.repeat(np.diff(times[busy]), np.minimum(events[busy][1:], events[busy][:-1]))
    return float(np.quantile(gaps, 0.5, method="lower"))
