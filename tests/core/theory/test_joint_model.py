import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from hazardlab.core import ConstantHazard, JointModel

BASELINE = ConstantHazard(0.1)
Z = np.linspace(-12, 12, 4801)


@given(st.floats(-0.015, 0.015), st.floats(0, 150), st.floats(0.33, 3), st.floats(0, 10))
def test_it_agrees_with_integrating_over_the_intercept(association, spread, ratio, t):
    model = JointModel(association, spread, ratio, BASELINE, level=600, slope=-15)
    b, hazards = spread * Z, []
    u = np.exp(association * b)
    for exposed, effect in ((False, 1), (True, ratio)):
        alive = np.exp(-(Z**2) / 2 - u * effect * 0.1 * t)
        mean = 600 - 15 * t + np.average(b, weights=alive)
        assert model.survivors_marker(t, exposed=exposed) == approx(mean, rel=1e-8)
        hazards.append(effect * np.average(u, weights=alive))
    assert model.frailty_model.marginal_hazard_ratio(t) == approx(hazards[1] / hazards[0], rel=1e-7)


@pytest.mark.parametrize(("association", "spread"), [(0, 120), (-0.01, 0)])
def test_with_no_link_or_no_spread_both_drifts_vanish(association, spread):
    model, times = JointModel(association, spread, 2, BASELINE, 600, -15), np.array([0, 3, 10])
    assert model.frailty_model.marginal_hazard_ratio(times) == approx(2, rel=1e-12)
    assert model.survivors_marker(times, exposed=True) == approx(600 - 15 * times, rel=1e-12)


def test_simulated_survivors_have_that_mean():
    model, rng = JointModel(-0.01, 120, 2, BASELINE, 600, -15), np.random.default_rng(0)
    b = rng.normal(0, 120, 200_000)
    alive = model.event_time(b, rng.exponential(size=len(b)), exposed=True) > 5
    assert model.marker(5, b[alive]).mean() == approx(
        model.survivors_marker(5, exposed=True), abs=1
    )
