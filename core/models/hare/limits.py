"""Coefficients that go to infinity. In that limit, some people have a hazard of 0."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from hazardlab.core.arrays import Floats, floats
from hazardlab.core.data import SurvivalData
from hazardlab.core.models.estimable import find_reference_without_events


class Limit(NamedTuple):
    """The sum of (x − origin) / unit over some covariates is `top` at every event.

    No one in the data has a higher sum, and those with a lower one have no events.
    """

    scales: dict[str, tuple[float, float]]  # each covariate's origin and unit
    top: float

    def excess(self, x: Mapping[str, Floats]) -> Floats:
        """The sum minus `top`. It is 0 for people whose covariates are not given."""
        if not self.scales.keys() <= x.keys():
            return floats(0)
        parts = ((x[name] - origin) / unit for name, (origin, unit) in self.scales.items())
        return floats(sum(parts) - self.top)


def take_limits(data: SurvivalData) -> tuple[SurvivalData, tuple[Limit, ...]]:
    """The people who keep a hazard above 0, and the limits that remove the others, in order."""
    limits: list[Limit] = []
    while found := _find_limits(data):
        limits += found
        x = {name: data.covariates[name].to_numpy() for name in data.covariates.columns}
        data = data.subset(~np.any([limit.excess(x) for limit in found], axis=0))
    return data, tuple(limits)


def _find_limits(data: SurvivalData) -> list[Limit]:
    names, x = list(data.covariates.columns), data.covariates.to_numpy()
    lowest, highest, at_events = x.min(axis=0), x.max(axis=0), x[data.event]
    limits = [
        Limit({names[j]: (end[j], unit)}, 0)
        for end, unit in ((lowest, -1), (highest, 1))
        for j in np.flatnonzero((at_events == end).all(axis=0) & (lowest < highest))
    ]
    if not limits and (levels := find_reference_without_events(x, data.event)):
        return [Limit({names[j]: (lowest[j], highest[j] - lowest[j]) for j in levels}, 1)]
    return limits
