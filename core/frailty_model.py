"""What a population shows when every individual's hazards are proportional."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Parameter, require_positive
from .baselines import Baseline
from .families import Frailty

# Stands in for H₀ = 0 in a ratio, so that a family with no finite mean gives its limit.
_BARELY_STARTED = 1e-200


@dataclass(frozen=True)
class FrailtyModel:
    """h(t | U, z) = U · h₀(t) · r^z, with z = 1 for the exposed and 0 for the unexposed.

    `hazard_ratio` is r = exp(β), the conditional hazard ratio. U has the same distribution in both
    groups at baseline. Results have the shape of `t`, broadcast against any array parameters.
    """

    frailty: Frailty
    hazard_ratio: Parameter
    baseline: Baseline

    def __post_init__(self) -> None:
        require_positive("hazard_ratio", self.hazard_ratio)

    def unit_cumulative_hazard(self, t: ArrayLike, *, exposed: bool) -> Floats:
        """q = r^z · H₀(t), the cumulative hazard of a person with U = 1."""
        return self._effect(exposed) * self.baseline.cumulative_hazard(t)

    def marginal_survival(self, t: ArrayLike, *, exposed: bool) -> Floats:
        """The share of a group that is still event-free: L(q)."""
        return np.exp(self.frailty.log_laplace(self.unit_cumulative_hazard(t, exposed=exposed)))

    def mean_frailty(self, t: ArrayLike, *, exposed: bool) -> Floats:
        """The mean of U among a group's survivors: m(q)."""
        return self.frailty.survivor_mean(self.unit_cumulative_hazard(t, exposed=exposed))

    def marginal_hazard(self, t: ArrayLike, *, exposed: bool) -> Floats:
        """The event rate among a group's survivors: h₀(t) · r^z · m(q)."""
        hazard = self.baseline.hazard(t) * self._effect(exposed)
        return hazard * self.mean_frailty(t, exposed=exposed)

    def marginal_hazard_ratio(self, t: ArrayLike) -> Floats:
        """Exposed against unexposed survivors: r · m(r H₀) / m(H₀)."""
        cumulative = np.maximum(self.baseline.cumulative_hazard(t), _BARELY_STARTED)
        mean = self.frailty.survivor_mean
        return self.hazard_ratio * (mean(self.hazard_ratio * cumulative) / mean(cumulative))

    def cox_hazard_ratio(self, follow_up: float) -> float:
        """What a Cox fit without frailty converges to, in equal groups censored at `follow_up`.

        It is exp(b) for the root b of ∫ S₀S₁ / (S₀ + S₁eᵇ) · (h₁ − eᵇh₀) dt, with each group's
        marginal survival S and hazard h. The model's parameters must be single numbers.
        """
        from scipy import optimize  # slow to import, and needed only here

        require_positive("follow_up", follow_up)
        q, weight = _log_spaced_quadrature(float(self.baseline.cumulative_hazard(follow_up)))
        r = float(self.hazard_ratio)
        log_s0, log_s1 = self.frailty.log_laplace(q), self.frailty.log_laplace(r * q)
        h0, h1 = self.frailty.survivor_mean(q), r * self.frailty.survivor_mean(r * q)

        def score(b: float) -> float:
            overlap = np.exp(-np.logaddexp(-log_s1, b - log_s0))
            return float(np.sum(weight * overlap * (h1 - np.exp(b) * h0)))

        log_ratio = np.log(h1 / h0)
        return float(np.exp(optimize.brentq(score, log_ratio.min() - 1, log_ratio.max() + 1)))

    def _effect(self, exposed: bool) -> Parameter:
        return self.hazard_ratio if exposed else 1.0


def _log_spaced_quadrature(end: float) -> tuple[Floats, Floats]:
    """Nodes and weights on (0, end), even in log scale: selection can be over in an instant."""
    nodes, weights = np.polynomial.legendre.leggauss(8)
    edges = np.linspace(np.log(min(end, 1)) - 30, np.log(end), 121)
    half = (edges[1] - edges[0]) / 2
    points = np.exp(edges[:-1, None] + half * (nodes + 1))
    return points.ravel(), (half * weights * points).ravel()
