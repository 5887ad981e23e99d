"""Ways for an exposure to change a baseline hazard, and where two groups' curves then cross."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from hazardlab.core.arrays import Floats, Parameter, as_times, floats, require_positive

from .baselines import Baseline


class TwoGroups(Protocol):
    """An exposed and an unexposed population. A `FrailtyModel` is one too."""

    def marginal_cumulative_hazard(self, t: ArrayLike, *, exposed: bool) -> Floats:
        """−log S(t)."""

    def marginal_hazard_ratio(self, t: ArrayLike) -> Floats:
        """Exposed against unexposed."""


@dataclass(frozen=True)
class Effect:
    """An exposure that changes a `baseline` hazard, in the same way for everyone."""

    baseline: Baseline
    ratio: Parameter

    def __post_init__(self) -> None:
        require_positive("ratio", self.ratio)

    def marginal_cumulative_hazard(self, t: ArrayLike, *, exposed: bool) -> Floats:
        return self._exposed(as_times(t)) if exposed else self.baseline.cumulative_hazard(t)

    def marginal_hazard_ratio(self, t: ArrayLike) -> Floats:
        raise NotImplementedError

    def _exposed(self, t: Floats) -> Floats:
        raise NotImplementedError


class ProportionalHazards(Effect):
    """The hazard is multiplied by `ratio`."""

    def marginal_hazard_ratio(self, t: ArrayLike) -> Floats:
        return self.ratio * np.ones_like(as_times(t))

    def _exposed(self, t: Floats) -> Floats:
        return self.ratio * self.baseline.cumulative_hazard(t)


class AcceleratedTime(Effect):
    """Time runs `ratio` times as fast: S₁(t) = S₀(ratio · t)."""

    def marginal_hazard_ratio(self, t: ArrayLike) -> Floats:
        times = np.maximum(as_times(t), 1e-30)  # a Weibull hazard is 0 or infinite at time 0
        return self.ratio * self.baseline.hazard(self.ratio * times) / self.baseline.hazard(times)

    def _exposed(self, t: Floats) -> Floats:
        return self.baseline.cumulative_hazard(self.ratio * t)


class ProportionalOdds(Effect):
    """The odds of having had the event are multiplied by `ratio`."""

    def marginal_hazard_ratio(self, t: ArrayLike) -> Floats:
        survival = np.exp(-self.baseline.cumulative_hazard(t))
        return floats(self.ratio / (survival + self.ratio * (1 - survival)))

    def _exposed(self, t: Floats) -> Floats:
        cumulative = self.baseline.cumulative_hazard(t)
        return floats(cumulative + special.log1p((1 - self.ratio) * np.expm1(-cumulative)))


@dataclass(frozen=True)
class ChangingEffect(Effect):
    """The hazard is multiplied by `ratio` before time `change`, and by `later` from then on."""

    change: Parameter
    later: Parameter

    def __post_init__(self) -> None:
        for name in ("ratio", "change", "later"):
            require_positive(name, getattr(self, name))

    def marginal_hazard_ratio(self, t: ArrayLike) -> Floats:
        return floats(np.where(as_times(t) < self.change, self.ratio, self.later))

    def _exposed(self, t: Floats) -> Floats:
        early = self.baseline.cumulative_hazard(np.minimum(t, self.change))
        return self.ratio * early + self.later * (self.baseline.cumulative_hazard(t) - early)


def first_crossings(model: TwoGroups, end: float) -> tuple[Floats, Floats]:
    """When the hazards first cross, and when the survival curves do: ∞ if not before `end`.

    They are found to a 2,000th of `end`, and have a last axis of length 1. Touching does not count.
    """
    times = np.linspace(0, end, 2001)[1:]
    unexposed, exposed = (model.marginal_cumulative_hazard(times, exposed=z) for z in (False, True))

    def first_change(ratio: Floats) -> Floats:
        side = np.sign(ratio - 1) * (np.abs(ratio - 1) > 1e-9)
        first = np.take_along_axis(side, (side != 0).argmax(axis=-1, keepdims=True), axis=-1)
        return floats(np.where(side * first < 0, times, np.inf).min(axis=-1, keepdims=True))

    return first_change(model.marginal_hazard_ratio(times)), first_change(exposed / unexposed)
