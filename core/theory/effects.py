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
    """An exposure that multiplies the hazard by the same factor at all times.

    Parameters
    ----------
    baseline : Baseline
        The hazard of the unexposed.
    ratio : float or ndarray
        The hazard ratio.
    """

    def marginal_hazard_ratio(self, t: ArrayLike) -> Floats:
        return self.ratio * np.ones_like(as_times(t))

    def _exposed(self, t: Floats) -> Floats:
        return self.ratio * self.baseline.cumulative_hazard(t)


class AcceleratedTime(Effect):
    """An accelerated failure time model: S₁(t) = S₀(ratio · t).

    Parameters
    ----------
    baseline : Baseline
        The hazard of the unexposed.
    ratio : float or ndarray
        Time runs this many times as fast for the exposed.
    """

    def marginal_hazard_ratio(self, t: ArrayLike) -> Floats:
        times = np.maximum(as_times(t), 1e-30)  # a Weibull hazard is 0 or infinite at time 0
        return self.ratio * self.baseline.hazard(self.ratio * times) / self.baseline.hazard(times)

    def _exposed(self, t: Floats) -> Floats:
        return self.baseline.cumulative_hazard(self.ratio * t)


class ProportionalOdds(Effect):
    """An exposure that multiplies the odds of having had the event.

    Parameters
    ----------
    baseline : Baseline
        The hazard of the unexposed.
    ratio : float or ndarray
        The odds ratio.
    """

    def marginal_hazard_ratio(self, t: ArrayLike) -> Floats:
        survival = np.exp(-self.baseline.cumulative_hazard(t))
        return floats(self.ratio / (survival + self.ratio * (1 - survival)))

    def _exposed(self, t: Floats) -> Floats:
        cumulative = self.baseline.cumulative_hazard(t)
        return floats(cumulative + special.log1p((1 - self.ratio) * np.expm1(-cumulative)))


@dataclass(frozen=True)
class ChangingEffect(Effect):
    """An exposure whose hazard ratio changes once.

    Parameters
    ----------
    baseline : Baseline
        The hazard of the unexposed.
    ratio, change, later : float or ndarray
        The hazard ratio is `ratio` before the time `change`, and `later` from then on.
    """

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
    """Find when two groups' hazards first cross, and when their survival curves do.

    Touching does not count.

    Parameters
    ----------
    model : FrailtyModel, ProportionalHazards or another effect
    end : float
        The search goes up to this time, in steps of a 2,000th of it.

    Returns
    -------
    hazards, survival : ndarray, shape (..., 1)
        Each is ∞ if there is no crossing before `end`.

    References
    ----------
    Sheng and Ghosh, Statistics in Biopharmaceutical Research, 2019, on which models can cross.
    """
    times = np.linspace(0, end, 2001)[1:]
    unexposed, exposed = (model.marginal_cumulative_hazard(times, exposed=z) for z in (False, True))

    def first_change(ratio: Floats) -> Floats:
        side = np.sign(ratio - 1) * (np.abs(ratio - 1) > 1e-9)
        first = np.take_along_axis(side, (side != 0).argmax(axis=-1, keepdims=True), axis=-1)
        return floats(np.where(side * first < 0, times, np.inf).min(axis=-1, keepdims=True))

    return first_change(model.marginal_hazard_ratio(times)), first_change(exposed / unexposed)
