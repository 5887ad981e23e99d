"""What a study of a frailty model reports, against direct integration and large trials."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, optimize

from hazardlab import core
from hazardlab.core import (
    ConstantHazard,
    FrailtyModel,
    Gamma,
    GompertzHazard,
    Scaled,
    WeibullHazard,
)

BASELINES = [ConstantHazard(0.1), WeibullHazard(0.1, 0.5), GompertzHazard(0.1, 0.2)]
MODELS = [
    FrailtyModel(Gamma(1), 2, BASELINES[0]),
    FrailtyModel(Gamma(0.1), 0.33, BASELINES[1]),
    FrailtyModel(core.CompoundPoisson(2), 3, BASELINES[2]),
    FrailtyModel(core.TwoPoint(0.2, 5, 0.5), 2, WeibullHazard(0.1, 2)),
    FrailtyModel(Gamma(2), 1.5, BASELINES[2], exposed_frailty=Scaled(core.LogNormal(2), 1.5)),
]


@pytest.mark.parametrize("baseline", BASELINES, ids=repr)
def test_a_baseline_agrees_with_its_integral_and_its_inverse(baseline):
    cumulative = baseline.cumulative_hazard(7)
    assert cumulative == approx(integrate.quad(baseline.hazard, 0, 7)[0])
    assert baseline.time_reaching(cumulative) == approx(7)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("start", "end", "dropout"), [(0, 20, 0), (0, 20, 0.4), (5, 7.5, 0.1)])
def test_the_cox_limit_is_the_root_of_the_expected_score(model, start, end, dropout):
    def integrand(root, ratio):  # over √t, as a falling Weibull hazard is infinite at 0
        t = root**2
        y0, y1 = (model.marginal_survival(t, exposed=z) * np.exp(-dropout * t) for z in (0, 1))
        h0, h1 = (model.marginal_hazard(t, exposed=z) for z in (0, 1))
        return root * y0 * y1 / (y0 + y1 * ratio) * (h1 - ratio * h0)

    def score(ratio):
        return integrate.quad(integrand, start**0.5, end**0.5, (ratio,), epsabs=1e-11, limit=200)[0]

    exact = optimize.brentq(score, 0.1, 10)
    assert model.cox_hazard_ratio(end, start=start, dropout=dropout) == approx(exact, rel=1e-6)


@pytest.mark.parametrize("model", MODELS)
def test_a_large_trial_finds_the_theory(model):
    trial = core.simulate_trial(model, 200_000, follow_up=10, dropout=0.1, seed=1)
    plain = trial.drop("frailty")
    for data, start, end in [(plain, 0, 10), (plain.censored_at(6).landmark(3), 3, 6)]:
        coef = core.fit_cox(data).coef
        limit = model.cox_hazard_ratio(end, start=start, dropout=0.1)
        assert coef.value == approx(np.log(limit), abs=3.5 * coef.se.item())

    for exposed in (False, True):
        curve = core.kaplan_meier(trial.subset(trial.covariates["exposed"] == exposed))
        for estimate, theory in [
            (curve.survival_at(8), model.marginal_survival(8, exposed=exposed)),
            (curve.restricted_mean(8), model.restricted_mean(8, exposed=exposed)),
        ]:
            assert estimate.value == approx(theory, abs=3.5 * estimate.se)

    mortal = trial.subset(trial.covariates["frailty"] > 0)
    told = mortal.covariates.assign(frailty=np.log(mortal.covariates["frailty"]))
    coef = core.fit_cox(core.SurvivalData(mortal.time, mortal.event, told)).coef
    assert (np.abs(coef.value - [np.log(model.hazard_ratio), 1]) < 3.5 * coef.se).all()


def test_limits_and_restricted_means_take_arrays():
    k, ends = np.array([[0.5], [np.inf]]), np.array([1.0, 5, 20])
    model = FrailtyModel(Gamma(k), 2, BASELINES[0])
    singles = [FrailtyModel(Gamma(each), 2, BASELINES[0]) for each in k[:, 0]]
    apart = [[single.cox_hazard_ratio(end, dropout=0.1) for end in ends] for single in singles]
    assert model.cox_hazard_ratio(ends, dropout=0.1) == approx(np.array(apart))
    assert model.restricted_mean(ends, exposed=True)[1] == approx(-np.expm1(-0.2 * ends) / 0.2)


def test_the_worked_examples_absolute_summaries():
    assert MODELS[0].risk_difference(10) == approx(1 / 2 - 1 / 3)
    assert MODELS[0].restricted_mean(10, exposed=False) == approx(10 * np.log(2), rel=1e-10)
    assert MODELS[0].restricted_mean(10, exposed=True) == approx(5 * np.log(3), rel=1e-10)


def test_the_split_of_a_hand_worked_case():
    model = FrailtyModel(Gamma(1), 2, BASELINES[0], exposed_frailty=Scaled(Gamma(0.5), 1.5))
    # At H = 1 the means are 1/(1 + 1) and 1.5/(1 + 2·1.5·2).
    assert model.split_hazard_ratio(10) == approx((2, 1.5, 2 / 7))
    assert model.marginal_hazard_ratio([0, 10]) == approx([3, 6 / 7])


@given(k=st.floats(0.1, 100), ratio=st.floats(0.33, 3), exposed=st.booleans())
def test_the_two_worlds_agree_to_rounding(k, ratio, exposed):
    model, times = FrailtyModel(Gamma(k), ratio, BASELINES[0]), np.linspace(0, 20, 81)
    twin = core.WorldWithoutFrailty(model).survival(times, exposed=exposed)
    assert twin == approx(model.marginal_survival(times, exposed=exposed), abs=1e-14, rel=0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MODELS[0].cox_hazard_ratio(5, start=5), "start must be before follow_up"),
        (lambda: MODELS[0].cox_hazard_ratio(5, dropout=-1), "dropout must be finite and at least"),
        (lambda: core.simulate_trial(MODELS[0], 1, follow_up=5), "size must be a whole number"),
        (lambda: GompertzHazard(0.1, 0), "growth must be positive"),
    ],
)
def test_bad_parameters_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
