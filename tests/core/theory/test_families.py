"""Each family against numerical integration of its distribution, as SciPy defines it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, special, stats

from hazardlab.core import (
    CompoundPoisson,
    Gamma,
    InverseGaussian,
    LogNormal,
    NoFrailty,
    PositiveStable,
    Scaled,
    TwoPoint,
)


def log_uniform(low, high):
    return st.floats(np.log(low), np.log(high)).map(np.exp)


EXPOSURES = log_uniform(1e-3, 4e5)  # as far as any slider reaches
VARIANCES = log_uniform(0.02, 10)
LOG_U = np.linspace(-400, 15, 83_001)


def check_against_density(family, log_density, q, immune=0):
    """The trapezoid rule over log U, where every density here is smooth."""
    u = np.exp(LOG_U)
    log_mass = log_density(u) + LOG_U - q * u + np.log(LOG_U[1] - LOG_U[0])
    log_alive = special.logsumexp([*log_mass, 0], b=[*np.ones_like(u), immune])
    assert family.log_laplace(q) == approx(log_alive, rel=1e-7, abs=1e-9)
    assert family.survivor_mean(q) == approx(np.sum(u * np.exp(log_mass - log_alive)), rel=1e-7)


@given(k=log_uniform(0.1, 100), q=EXPOSURES)
def test_gamma(k, q):
    check_against_density(Gamma(k), stats.gamma(k, scale=1 / k).logpdf, q)


@given(k=log_uniform(0.1, 100), q=log_uniform(1e-3, 30))
def test_gamma_survivor_density_follows_bayes_rule(k, q):
    prior = stats.gamma(k, scale=1 / k)
    u = np.array([0.05, 0.5, 1, 2])
    alive = integrate.trapezoid(
        np.exp(prior.logpdf(np.exp(LOG_U)) + LOG_U - q * np.exp(LOG_U)), LOG_U
    )
    assert Gamma(k).survivor_density(u, q) == approx(prior.pdf(u) * np.exp(-q * u) / alive)


@given(variance=VARIANCES, q=EXPOSURES)
def test_inverse_gaussian(variance, q):
    density = stats.invgauss(variance, scale=1 / variance)
    check_against_density(InverseGaussian(variance), density.logpdf, q)


@given(variance=log_uniform(0.002, 160), q=EXPOSURES)
def test_log_normal(variance, q):
    density = stats.lognorm(np.sqrt(np.log1p(variance)), scale=(1 + variance) ** -0.5)
    assert density.stats() == approx((1, variance))
    check_against_density(LogNormal(variance), density.logpdf, q)


@given(variance=log_uniform(0.05, 10), q=EXPOSURES)
def test_compound_poisson(variance, q):
    rate = 2 / variance

    def log_density(u):  # the Poisson mixture of gammas, summed as a Bessel function
        z = 2 * rate * np.sqrt(u)
        return np.log(rate * special.i1e(z) / np.sqrt(u)) + z - rate * (1 + u)

    check_against_density(CompoundPoisson(variance), log_density, q, immune=np.exp(-rate))


@given(q=log_uniform(0.01, 1e3))
def test_positive_stable_at_one_half_is_levy(q):
    check_against_density(PositiveStable(0.5), stats.levy(scale=0.5).logpdf, q)


@given(low=st.floats(0.05, 1), high=st.floats(1, 10), p=st.floats(0, 1), q=log_uniform(1e-3, 30))
def test_two_point(low, high, p, q):
    weights = np.array([1 - p, p]) * np.exp(-q * np.array([low, high]))
    family = TwoPoint(low, high, p)
    assert family.log_laplace(q) == approx(np.log(weights.sum()))
    assert family.survivor_mean(q) == approx(np.average([low, high], weights=weights))


FAMILIES = [
    *(NoFrailty(), Gamma(0.3), Gamma(np.inf), TwoPoint(0.2, 5, 0.3), InverseGaussian(2)),
    *(CompoundPoisson(1.5), LogNormal(3), PositiveStable(0.3), PositiveStable(0.8)),
    *(PositiveStable(1), Scaled(Gamma(2), 1.7)),
]


@given(variance=VARIANCES)
def test_two_point_can_be_given_a_variance(variance):
    family = TwoPoint.with_variance(variance)
    values, weights = np.array([family.low, family.high]), [1 - family.p_high, family.p_high]
    assert (values @ weights, (values - 1) ** 2 @ weights) == approx((1, variance))


@given(alpha=st.floats(0.3, 0.96), q=log_uniform(0.01, 4))
def test_positive_stable_agrees_with_its_sampler_at_every_index(alpha, q):
    test_sampler_agrees_with_the_formulas(PositiveStable(alpha), q)


@pytest.mark.parametrize("family", FAMILIES, ids=repr)
@pytest.mark.parametrize("q", [0.2, 2.0])
def test_sampler_agrees_with_the_formulas(family, q):
    u = family.sample(100_000, np.random.default_rng(0))
    alive = np.exp(family.log_laplace(q))
    for draws, expected in [
        (np.exp(-q * u), alive),
        (u * np.exp(-q * u), alive * family.survivor_mean(q)),
    ]:
        assert draws.mean() == approx(expected, abs=4 * draws.std() / len(u) ** 0.5 + 1e-12)


@pytest.mark.parametrize("family", [*FAMILIES, TwoPoint(1, 2, 0), TwoPoint(1, 2, 1)], ids=repr)
def test_extreme_exposures_stay_finite(family):
    q = np.array([1e-200, 1e-12, 1e6, 1e15])
    assert np.isfinite(family.log_laplace(q)).all()
    assert (family.survivor_mean(q) > 0).all()
    assert family.log_laplace(np.zeros(1)) == approx(0, abs=1e-12)
