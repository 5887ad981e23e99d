"""Distributions of the frailty U, the unseen factor that multiplies one person's hazard.

Throughout, q is the cumulative hazard so far of someone with U = 1, so that a person with frailty U
has survived with probability exp(−qU).
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from hazardlab.core.arrays import Floats, Parameter, floats, require, require_positive


class Frailty(Protocol):
    def log_laplace(self, q: Floats) -> Floats:
        """log L(q), where L(q) = E[exp(−qU)] is the share that has survived."""

    def survivor_mean(self, q: Floats) -> Floats:
        """m(q) = −L′(q) / L(q), the mean of U among the survivors."""

    def sample(self, size: int, rng: np.random.Generator) -> Floats:
        """Draw U for `size` people at baseline."""


@dataclass(frozen=True)
class NoFrailty:
    """Everyone has U = 1."""

    def log_laplace(self, q: Floats) -> Floats:
        return -q

    def survivor_mean(self, q: Floats) -> Floats:
        return np.ones_like(q, dtype=np.float64)

    def sample(self, size: int, rng: np.random.Generator) -> Floats:
        return np.ones(size)


@dataclass(frozen=True)
class Gamma:
    """Shape and rate k: mean 1 and variance 1/k. With k = ∞ everyone has U = 1."""

    k: Parameter

    def __post_init__(self) -> None:
        require("k", self.k, floats(self.k) > 0, "positive")

    def log_laplace(self, q: Floats) -> Floats:
        # −k log(1 + q/k), in a form that has the right limit at k = ∞.
        return floats(-q / special.exprel(np.log1p(q / self.k)))

    def survivor_mean(self, q: Floats) -> Floats:
        return 1 / (1 + q / self.k)

    def survivor_density(self, u: ArrayLike, q: Parameter) -> Floats:
        """The density of U among survivors: gamma with shape k and rate k + q."""
        require("For a density, k", self.k, np.isfinite(self.k), "finite")
        rate = self.k + q
        scaled = rate * floats(u)
        log_density = special.xlogy(self.k - 1, scaled) - scaled - special.gammaln(self.k)
        return floats(np.where(scaled < 0, 0, rate * np.exp(log_density)))

    def sample(self, size: int, rng: np.random.Generator) -> Floats:
        return np.ones(size) if np.isinf(self.k) else rng.gamma(self.k, 1 / self.k, size)


@dataclass(frozen=True)
class TwoPoint:
    """A share `p_high` has U = high, and everyone else has U = low."""

    low: Parameter
    high: Parameter
    p_high: Parameter

    def __post_init__(self) -> None:
        require_positive("low", self.low)
        require_positive("high", self.high)
        require("high", self.high, floats(self.high) >= self.low, "at least low")
        share = floats(self.p_high)
        require("p_high", share, (share >= 0) & (share <= 1), "between 0 and 1")

    @classmethod
    def with_variance(cls, variance: Parameter) -> "TwoPoint":
        """Mean 1, with high = 1 / low."""
        require_positive("variance", variance)
        high = 1 + variance / 2 + np.sqrt(variance + variance**2 / 4)
        return cls(1 / high, high, 1 / (1 + high))

    def log_laplace(self, q: Floats) -> Floats:
        log_low = special.xlog1py(1, -self.p_high) - self.low * q
        log_high = special.xlogy(1, self.p_high) - self.high * q
        return floats(np.logaddexp(log_low, log_high))

    def survival_by_type(self, q: Floats) -> tuple[Floats, Floats]:
        """The chance of having survived with U = low, and with U = high."""
        return np.exp(-self.low * q), np.exp(-self.high * q)

    def survivor_share_high(self, q: Floats) -> Floats:
        """P(U = high) among survivors."""
        return floats(special.expit(special.logit(self.p_high) - (self.high - self.low) * q))

    def survivor_mean(self, q: Floats) -> Floats:
        return self.low + (self.high - self.low) * self.survivor_share_high(q)

    def sample(self, size: int, rng: np.random.Generator) -> Floats:
        return floats(np.where(rng.random(size) < self.p_high, self.high, self.low))


@dataclass(frozen=True)
class _MeanOne:
    variance: Parameter

    def __post_init__(self) -> None:
        require_positive("variance", self.variance)


class InverseGaussian(_MeanOne):
    """Mean 1 and the given variance."""

    def log_laplace(self, q: Floats) -> Floats:
        return floats(-2 * q / (1 + np.sqrt(1 + 2 * self.variance * q)))

    def survivor_mean(self, q: Floats) -> Floats:
        return (1 + 2 * self.variance * q) ** -0.5

    def sample(self, size: int, rng: np.random.Generator) -> Floats:
        return rng.wald(1, 1 / self.variance, size)


class CompoundPoisson(_MeanOne):
    """A Poisson number of exponential jumps, with mean 1. Those with no jump are immune."""

    def log_laplace(self, q: Floats) -> Floats:
        return -q / (1 + self.variance * q / 2)

    def survivor_mean(self, q: Floats) -> Floats:
        return (1 + self.variance * q / 2) ** -2.0

    def sample(self, size: int, rng: np.random.Generator) -> Floats:
        jumps = rng.poisson(2 / self.variance, size)
        return floats(rng.gamma(jumps, self.variance / 2))


class LogNormal(_MeanOne):
    """Mean 1 and the given variance, with log U normal. It has no closed form."""

    def log_laplace(self, q: Floats) -> Floats:
        return self._integrate(q)[0]

    def survivor_mean(self, q: Floats) -> Floats:
        return self._integrate(q)[1]

    def sample(self, size: int, rng: np.random.Generator) -> Floats:
        log_variance = np.log1p(self.variance)
        return rng.lognormal(-log_variance / 2, np.sqrt(log_variance), size)

    def _integrate(self, q: Floats) -> tuple[Floats, Floats]:
        """log L and m, by the trapezoid rule over log U.

        The nodes follow the survivors' mode, which a large q moves far into the left tail.
        """
        log_variance = floats(np.log1p(self.variance))[..., None]
        with np.errstate(divide="ignore"):
            log_q = np.log(floats(q))[..., None]
        fall = special.wrightomega(log_q + np.log(log_variance) - log_variance / 2)
        step = 0.2 * np.sqrt(log_variance / (1 + fall))
        offset = step * np.arange(-100, 61)
        weight = np.exp(-(fall * (np.expm1(offset) - offset) + offset**2 / 2) / log_variance)
        total = weight.sum(axis=-1, keepdims=True)
        log_peak = -(fall + fall**2 / 2) / log_variance
        log_laplace = log_peak + np.log(total * step / np.sqrt(2 * np.pi * log_variance))
        mean = (weight / total * np.exp(offset - fall - log_variance / 2)).sum(axis=-1)
        return np.minimum(log_laplace[..., 0], 0), mean


@dataclass(frozen=True)
class PositiveStable:
    """L(q) = exp(−q^alpha). The mean of U is infinite at baseline."""

    alpha: Parameter

    def __post_init__(self) -> None:
        alpha = floats(self.alpha)
        require("alpha", alpha, (alpha > 0) & (alpha <= 1), "above 0 and at most 1")

    def log_laplace(self, q: Floats) -> Floats:
        return -(floats(q) ** self.alpha)

    def survivor_mean(self, q: Floats) -> Floats:
        with np.errstate(divide="ignore"):
            return self.alpha * floats(q) ** (self.alpha - 1)

    def sample(self, size: int, rng: np.random.Generator) -> Floats:
        # Kanter's representation.
        alpha, angle = self.alpha, rng.uniform(0, np.pi, size)
        tail = (np.sin((1 - alpha) * angle) / rng.exponential(size=size)) ** (1 / alpha - 1)
        return floats(np.sin(alpha * angle) / np.sin(angle) ** (1 / alpha) * tail)


@dataclass(frozen=True)
class Scaled:
    """Any family, with everyone's U multiplied by `factor`."""

    frailty: Frailty
    factor: Parameter

    def __post_init__(self) -> None:
        require_positive("factor", self.factor)

    def log_laplace(self, q: Floats) -> Floats:
        return self.frailty.log_laplace(self.factor * q)

    def survivor_mean(self, q: Floats) -> Floats:
        return self.factor * self.frailty.survivor_mean(self.factor * q)

    def sample(self, size: int, rng: np.random.Generator) -> Floats:
        return self.factor * self.frailty.sample(size, rng)
