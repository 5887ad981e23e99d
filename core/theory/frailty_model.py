"""What a population shows when every individual's hazards are proportional."""

from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike

from hazardlab.core.arrays import Floats, Parameter, as_times, floats, require, require_positive

from .baselines import Baseline
from .families import Frailty
from .quadrature import log_spaced

# Stands in for H₀ = 0 in a ratio, so that a family with no finite mean gives its limit.
_BARELY_STARTED = 1e-200
_MAX_STEPS = 500


class RatioParts(NamedTuple):
    """Three factors whose product is the marginal hazard ratio."""

    effect: Floats
    imbalance: Floats
    selection: Floats


@dataclass(frozen=True)
class FrailtyModel:
    """h(t | U, z) = U · h₀(t) · r^z, with z = 1 for the exposed and 0 for the unexposed.

    `hazard_ratio` is r = exp(β), the conditional hazard ratio. Both groups start with the same
    `frailty`, unless `exposed_frailty` is given. Results have the shape of `t`, broadcast against
    any array parameters.
    """

    frailty: Frailty
    hazard_ratio: Parameter
    baseline: Baseline
    exposed_frailty: Frailty | None = None

    def __post_init__(self) -> None:
        require_positive("hazard_ratio", self.hazard_ratio)

    def frailty_of(self, *, exposed: bool) -> Frailty:
        return (self.exposed_frailty or self.frailty) if exposed else self.frailty

    def unit_cumulative_hazard(self, t: ArrayLike, *, exposed: bool) -> Floats:
        """q = r^z · H₀(t), the cumulative hazard of a person with U = 1."""
        return self._effect(exposed) * self.baseline.cumulative_hazard(t)

    def marginal_cumulative_hazard(self, t: ArrayLike, *, exposed: bool) -> Floats:
        """−log L(q)."""
        q = self.unit_cumulative_hazard(t, exposed=exposed)
        return -self.frailty_of(exposed=exposed).log_laplace(q)

    def marginal_survival(self, t: ArrayLike, *, exposed: bool) -> Floats:
        """The share of a group that is still event-free: L(q)."""
        return np.exp(-self.marginal_cumulative_hazard(t, exposed=exposed))

    def mean_frailty(self, t: ArrayLike, *, exposed: bool) -> Floats:
        """The mean of U among a group's survivors: m(q)."""
        q = self.unit_cumulative_hazard(t, exposed=exposed)
        return self.frailty_of(exposed=exposed).survivor_mean(q)

    def marginal_hazard(self, t: ArrayLike, *, exposed: bool) -> Floats:
        """The event rate among a group's survivors: h₀(t) · r^z · m(q)."""
        hazard = self.baseline.hazard(t) * self._effect(exposed)
        return hazard * self.mean_frailty(t, exposed=exposed)

    def marginal_hazard_ratio(self, t: ArrayLike) -> Floats:
        """Exposed against unexposed survivors: r · m₁(r H₀) / m₀(H₀)."""
        cumulative = np.maximum(self.baseline.cumulative_hazard(t), _BARELY_STARTED)
        return self.hazard_ratio * self._mean_ratio(self.hazard_ratio * cumulative, cumulative)

    def split_hazard_ratio(self, t: ArrayLike) -> RatioParts:
        """r; the ratio of mean frailties at baseline; and what selection has done to that since."""
        marginal = self.marginal_hazard_ratio(t)
        imbalance = self._mean_ratio(floats(_BARELY_STARTED), floats(_BARELY_STARTED))
        parts = self.hazard_ratio, imbalance, marginal / self.hazard_ratio / imbalance
        return RatioParts(*np.broadcast_arrays(*parts))

    def risk_difference(self, t: ArrayLike) -> Floats:
        """The share of the exposed who have had the event, minus that of the unexposed."""
        return self.marginal_survival(t, exposed=False) - self.marginal_survival(t, exposed=True)

    def restricted_mean(self, horizon: ArrayLike, *, exposed: bool) -> Floats:
        """A group's mean event-free time up to `horizon`."""
        require_positive("The horizon", floats(horizon))
        shape = self.marginal_survival(horizon, exposed=exposed).shape
        times, weights = log_spaced(np.broadcast_to(floats(horizon), shape), panels=72)
        return floats((weights * self.marginal_survival(times, exposed=exposed)).sum(axis=0))

    def event_time(self, frailty: ArrayLike, luck: ArrayLike, *, exposed: bool) -> Floats:
        """When a person's cumulative hazard reaches `luck`, which is standard exponential."""
        with np.errstate(divide="ignore", over="ignore"):  # the immune wait for ever
            return self.baseline.time_reaching(
                floats(luck) / (floats(frailty) * self._effect(exposed))
            )

    @overload
    def cox_hazard_ratio(
        self, follow_up: float, *, start: float = 0, dropout: float = 0
    ) -> float: ...

    @overload
    def cox_hazard_ratio(
        self, follow_up: Floats, *, start: Parameter = 0, dropout: Parameter = 0
    ) -> Floats: ...

    def cox_hazard_ratio(
        self, follow_up: Parameter, *, start: Parameter = 0, dropout: Parameter = 0
    ) -> Parameter:
        """What a Cox fit without frailty converges to, on the events from `start` to `follow_up`.

        The groups start equal in size, and both are censored at the rate `dropout`. With y the
        share at risk and h the marginal hazard, it is the exp(b) for which
        ∫ y₀y₁ / (y₀ + y₁eᵇ) · (h₁ − eᵇh₀) dt is 0.
        """
        require_positive("follow_up", follow_up)
        require("start", start, as_times(start) < follow_up, "before follow_up")
        require_dropout(dropout)
        first, last = map(self.baseline.cumulative_hazard, (start, follow_up))
        ratio = self.marginal_hazard_ratio(follow_up) + 0 * (first + dropout)
        # Over H₀ and not t, which takes the baseline's shape out of the integrand.
        q, weight = log_spaced(np.broadcast_to(last - first, ratio.shape))
        q = q + first
        unexposed, exposed = self.frailty, self.frailty_of(exposed=True)
        r = self.hazard_ratio
        log_s0, log_s1 = unexposed.log_laplace(q), exposed.log_laplace(r * q)
        log_lesser = np.minimum(log_s0, log_s1)
        log_at_risk = log_lesser
        if np.any(dropout):
            log_at_risk = log_lesser - dropout * self.baseline.time_reaching(q)
        weight = weight * np.exp(log_at_risk - log_at_risk.max(axis=0))
        rate0, rate1 = (
            weight * unexposed.survivor_mean(q),
            weight * r * exposed.survivor_mean(r * q),
        )
        over0, over1 = np.exp(log_lesser - log_s0), np.exp(log_lesser - log_s1)

        # The weights barely depend on the ratio, so solving with them fixed closes in quickly.
        for _ in range(_MAX_STEPS):
            overlap = 1 / (over1 + ratio * over0)
            before, ratio = ratio, (overlap * rate1).sum(axis=0) / (overlap * rate0).sum(axis=0)
            if np.all(np.abs(ratio / before - 1) < 1e-12):
                break
        return ratio if ratio.ndim else float(ratio)

    def _mean_ratio(self, q_exposed: Floats, q_unexposed: Floats) -> Floats:
        exposed = self.frailty_of(exposed=True).survivor_mean(q_exposed)
        return exposed / self.frailty.survivor_mean(q_unexposed)

    def _effect(self, exposed: bool) -> Parameter:
        return self.hazard_ratio if exposed else 1.0


def require_dropout(rate: Parameter) -> None:
    require("dropout", rate, np.isfinite(rate) & (floats(rate) >= 0), "finite and at least 0")
