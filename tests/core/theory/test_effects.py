import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from hazardlab import core
from hazardlab.core import ChangingEffect, first_crossings

BASELINES = st.one_of(
    st.builds(core.WeibullHazard, st.just(0.1), st.floats(0.5, 2.5)),
    st.builds(core.GompertzHazard, st.just(0.1), st.floats(0.02, 0.3)),
)
RATIOS = st.floats(0.33, 3)
STANDARD = [core.ProportionalHazards, core.AcceleratedTime, core.ProportionalOdds]
TIMES = np.array([0.3, 2, 7])


def survival(model, t, exposed):
    return np.exp(-model.marginal_cumulative_hazard(t, exposed=exposed))


@given(BASELINES, RATIOS)
def test_each_model_is_its_definition(baseline, r):
    hazards, time, odds = (model(baseline, r) for model in STANDARD)
    s0, s1 = survival(hazards, TIMES, False), survival(odds, TIMES, True)
    assert survival(hazards, TIMES, True) == approx(s0**r)
    assert survival(time, TIMES, True) == approx(survival(time, r * TIMES, False))
    assert (1 - s1) / s1 == approx(r * (1 - s0) / s0)


@pytest.mark.parametrize("make", [*STANDARD, lambda b, r: ChangingEffect(b, r, 1, 0.7)])
@given(baseline=BASELINES, r=RATIOS)
def test_the_hazard_ratio_is_the_ratio_of_slopes(make, baseline, r):
    model = make(baseline, r)
    rises = [
        np.diff(model.marginal_cumulative_hazard([TIMES - 1e-5, TIMES + 1e-5], exposed=z), axis=0)[
            0
        ]
        for z in (True, False)
    ]
    assert model.marginal_hazard_ratio(TIMES) == approx(rises[0] / rises[1])


@pytest.mark.parametrize("make", [*STANDARD, lambda b, r: ChangingEffect(b, 1, 3, r)])
@given(baseline=BASELINES, r=RATIOS)
def test_the_standard_models_and_a_delay_never_cross(make, baseline, r):
    assert np.isinf(first_crossings(make(baseline, r), 10)).all()


def test_survival_crosses_only_when_the_early_loss_is_made_up():
    # Two years at twice the hazard take four at half of it.
    model = ChangingEffect(core.ConstantHazard(0.1), 2, 2, 0.5)
    assert np.ravel(first_crossings(model, 10)) == approx([2, 6], abs=0.006)
    assert np.ravel(first_crossings(model, 5)) == approx([2, np.inf], abs=0.006)


def test_frailty_lets_the_hazards_cross_and_never_the_survival_curves():
    model = core.FrailtyModel(core.TwoPoint(0.2, 5, 0.5), 2, core.ConstantHazard(0.1))
    assert np.isfinite(np.ravel(first_crossings(model, 200))).tolist() == [True, False]
