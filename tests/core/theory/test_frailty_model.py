import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate

from hazardlab.core import (
    CompoundPoisson,
    ConstantHazard,
    FrailtyModel,
    Gamma,
    InverseGaussian,
    LogNormal,
    NoFrailty,
    PositiveStable,
    TwoPoint,
    WeibullHazard,
)

GAMMA = FrailtyModel(Gamma(k=1), hazard_ratio=2, baseline=ConstantHazard(0.10))
H = np.array([0, 0.01, 0.4, 1, 7, 300])


def on_the_scale_of_h(frailty, ratio):
    return FrailtyModel(frailty, ratio, ConstantHazard(1))


def test_gamma_worked_example():
    assert GAMMA.marginal_hazard_ratio([0, 5, 10]) == approx([2, 3 / 2, 4 / 3])
    assert GAMMA.marginal_hazard([5, 10], exposed=False) == approx([1 / 15, 1 / 20])
    assert GAMMA.marginal_hazard([5, 10], exposed=True) == approx([1 / 10, 1 / 15])


def test_two_point_worked_example():
    frailty = TwoPoint(0.5, 2, 0.5)
    model = on_the_scale_of_h(frailty, 1.5)
    assert frailty.survivor_share_high(1) == approx(0.1824, abs=5e-5)
    assert frailty.survivor_share_high(1.5) == approx(0.09535, abs=5e-6)
    assert model.mean_frailty(1, exposed=False) == approx(0.7736, abs=5e-5)
    assert model.mean_frailty(1, exposed=True) == approx(0.6430, abs=5e-5)
    assert model.marginal_hazard_ratio(1) == approx(1.247, abs=5e-4)


@pytest.mark.parametrize(
    ("low", "high", "ratio", "lowest", "where"),
    [(0.5, 2, 1.5, 1.2462, 1.05), (0.2, 5, 2, 0.7398, 0.40)],
)
def test_two_point_dips_and_comes_back(low, high, ratio, lowest, where):
    model = on_the_scale_of_h(TwoPoint(low, high, 0.5), ratio)
    grid = np.linspace(0.001, 20, 20_000)
    marginal = model.marginal_hazard_ratio(grid)
    assert marginal.min() == approx(lowest, abs=5e-5)
    assert grid[marginal.argmin()] == approx(where, abs=5e-3)
    assert marginal[-1] == approx(ratio)
    exposed, unexposed = (model.marginal_survival(grid, exposed=z) for z in (True, False))
    assert (exposed < unexposed).all()


@pytest.mark.parametrize("r", [0.4, 2])
@pytest.mark.parametrize(
    ("frailty", "formula", "limit"),
    [
        (NoFrailty(), lambda r: r + 0 * H, lambda r: r),
        (Gamma(np.inf), lambda r: r + 0 * H, lambda r: r),
        (Gamma(3), lambda r: r * (3 + H) / (3 + r * H), lambda r: 1),
        (InverseGaussian(2), lambda r: r * np.sqrt((1 + 4 * H) / (1 + 4 * r * H)), np.sqrt),
        (PositiveStable(0.6), lambda r: r**0.6 + 0 * H, lambda r: r**0.6),
        (CompoundPoisson(1), lambda r: r * ((2 + H) / (2 + r * H)) ** 2, lambda r: 1 / r),
    ],
)
def test_closed_forms_and_long_run(frailty, formula, limit, r):
    model = on_the_scale_of_h(frailty, r)
    assert model.marginal_hazard_ratio(H) == approx(formula(r), rel=1e-12)
    assert model.marginal_hazard_ratio(1e12) == approx(limit(r))


@pytest.mark.parametrize(
    ("follow_up", "expected"), [(1, 1.9147), (5, 1.7309), (10, 1.6314), (20, 1.5477)]
)
def test_cox_limit(follow_up, expected):
    assert GAMMA.cox_hazard_ratio(follow_up=follow_up) == approx(expected, abs=5e-5)


@pytest.mark.parametrize(("frailty", "expected"), [(NoFrailty(), 3), (PositiveStable(0.5), 3**0.5)])
@pytest.mark.parametrize("follow_up", [1e-6, 10, 1e4])
def test_cox_limit_recovers_a_constant_marginal_ratio(frailty, expected, follow_up):
    model = FrailtyModel(frailty, 3, WeibullHazard(0.4, 2))
    assert model.cox_hazard_ratio(follow_up) == approx(expected)


@given(
    frailty=st.sampled_from([Gamma(0.1), TwoPoint(0.1, 6, 0.9), LogNormal(4), CompoundPoisson(2)]),
    ratio=st.floats(0.25, 4),
    shape=st.floats(0.5, 3),
    t=st.floats(0.1, 30),
    exposed=st.booleans(),
)
def test_marginal_hazard_integrates_to_marginal_survival(frailty, ratio, shape, t, exposed):
    model = FrailtyModel(frailty, ratio, WeibullHazard(0.1, shape))
    area, _ = integrate.quad(lambda s: model.marginal_hazard(s, exposed=exposed), 0, t)
    assert np.exp(-area) == approx(model.marginal_survival(t, exposed=exposed), rel=1e-6)


@pytest.mark.parametrize("family", [Gamma, InverseGaussian, LogNormal, PositiveStable])
def test_array_parameters_give_a_model_a_row(family):
    values = np.array([[0.2], [0.9]])
    together = on_the_scale_of_h(family(values), 2).marginal_hazard_ratio(H)
    apart = [on_the_scale_of_h(family(v), 2).marginal_hazard_ratio(H) for v in values[:, 0]]
    assert together == approx(np.array(apart))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Gamma(0), "k must be positive, not 0"),
        (lambda: Gamma(np.nan), "k must be positive, not nan"),
        (lambda: TwoPoint(2, 1, 0.5), "high must be at least low"),
        (lambda: TwoPoint(1, 2, 50), "p_high must be between 0 and 1, not 50"),
        (lambda: LogNormal(-1), "variance must be positive"),
        (lambda: PositiveStable(2), "alpha must be above 0 and at most 1"),
        (lambda: WeibullHazard(1, 0), "shape must be positive"),
        (lambda: on_the_scale_of_h(Gamma(1), -2), "hazard_ratio must be positive"),
        (lambda: GAMMA.marginal_hazard_ratio([1, -3]), "Time must be .* not -3"),
        (lambda: GAMMA.cox_hazard_ratio(0), "follow_up must be positive"),
    ],
)
def test_bad_parameters_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
