"""Samples small enough to work by hand, and the inputs that trip up survival software."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from hazardlab.core import SurvivalData, compare_curves, fit_cox, kaplan_meier, log_rank_test

TIME, EVENT, X = [1, 2, 3, 4, 5, 6], [1, 0, 1, 1, 0, 1], [0, 1, 0, 1, 1, 0]


@pytest.mark.parametrize(
    ("event", "event_value"),
    [
        (EVENT, None),
        ([bool(e) for e in EVENT], None),
        ([2, 1, 2, 2, 1, 2], 2),
        (["dead", "alive", "dead", "dead", "lost", "dead"], "dead"),
    ],
)
def test_every_coding_of_the_event_gives_one_answer(make_data, event, event_value):
    data = make_data(TIME, event, event_value, x=X)
    groups = [data.subset(np.equal(X, level)) for level in (0, 1)]
    assert kaplan_meier(data).survival_at(3).value == approx(0.625)
    assert log_rank_test(groups).statistic == approx(0.6154, abs=5e-5)
    assert fit_cox(data).summary.loc["x", "coef"] == approx(-0.9406, abs=5e-5)


@pytest.mark.parametrize(
    ("time", "event", "message"),
    [
        ([1, 2], [2, 1], "'event' holds 2, 1. Say which"),
        ([1, -1, -2], [1, 1, 1], "negative time in rows 1, 2"),
        ([1, np.inf], [1, 1], "not a finite number in row 1"),
        ([1, "soon"], [1, 1], "not a finite number in row 1"),
        ([1, 2], [None, 1], "'event' has a missing value in row 0"),
        (pd.to_datetime(["2020-01-01"]), [1], "dates or durations"),
        ([], [], "no rows"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(make_data, time, event, message):
    with pytest.raises(ValueError, match=message):
        make_data(time, event)


def test_unknown_names_are_refused(make_data):
    with pytest.raises(ValueError, match="no column 'days'"):
        SurvivalData.from_frame(pd.DataFrame({"t": [1]}), time="days", event="t")
    with pytest.raises(ValueError, match="never holds 'Dead'"):
        make_data([1], ["dead"], "Dead")


def test_restricted_mean(make_data):
    mean = kaplan_meier(make_data(TIME, EVENT)).restricted_mean(5)
    assert (mean.value, mean.se) == approx((3.7083, 0.6032), abs=5e-5)


def test_a_horizon_past_follow_up_is_refused(make_data):
    with pytest.raises(ValueError, match="horizon must be at most 6, when follow-up ends, not 7"):
        kaplan_meier(make_data(TIME, [1, 0, 1, 1, 1, 0])).restricted_mean(7)


@given(st.lists(st.integers(0, 20), min_size=2, max_size=30))
def test_without_censoring_the_restricted_mean_is_a_plain_mean(make_data, times):
    horizon = max(times) * 0.7
    mean = kaplan_meier(make_data(times, 1)).restricted_mean(horizon)
    capped = np.minimum(times, horizon)
    assert mean.value == approx(capped.mean())
    assert mean.se**2 == approx(capped.var() / len(times), abs=1e-10)


def test_at_risk_is_counted_before_removals(make_data):
    curve = kaplan_meier(make_data([1, 2, 2, 3], 1))
    assert curve.at_risk_at([0, 2, 2.5, 4]).tolist() == [4, 3, 1, 0]


@pytest.mark.parametrize(("people", "median"), [(4, 2.5), (5, 3), (6, 3.5), (8, 4.5), (10, 5.5)])
def test_the_median_does_not_depend_on_rounding(make_data, people, median):
    assert kaplan_meier(make_data(range(1, people + 1), 1)).median == median


def test_a_median_may_not_be_reached(make_data):
    assert kaplan_meier(make_data([1, 2, 3], [1, 0, 0])).median is None


def test_near_ties_are_ties(make_data):
    curve = kaplan_meier(make_data([0.1 + 0.2, 0.3, 1, 2], [1, 0, 1, 1]))
    assert curve.survival_at(0.5).value == approx(0.75)


def test_an_event_at_time_zero_counts(make_data):
    assert kaplan_meier(make_data([0, 1], [1, 0])).survival_at(0).value == approx(0.5)


def test_a_landmark_keeps_only_those_followed_past_it(make_data):
    later = make_data(TIME, EVENT, x=X).landmark(3)
    assert later.time.tolist() == [1, 2, 3]
    assert later.covariates["x"].tolist() == [1, 1, 0]
    with pytest.raises(ValueError, match="before 6, when follow-up ends"):
        make_data(TIME, EVENT).landmark(6)


def test_touching_is_not_crossing(make_data):
    first = kaplan_meier(make_data([1, 3, 7, 9], [1, 1, 1, 0]))
    second = kaplan_meier(make_data([2, 4, 5, 9], [1, 1, 1, 0]))
    (crossing,) = compare_curves(first, second).crossings
    assert (crossing.time, crossing.widest.value) == approx((5, 0.25))
    assert crossing.widest.se == approx(np.sqrt(0.5 * 0.5 / 4 + 0.25 * 0.75 / 4))
    assert compare_curves(first, first).crossings == ()


def test_cox_names_what_it_cannot_estimate_and_fits_the_rest(make_data):
    fit = fit_cox(make_data(TIME, EVENT, x=X, same=7, twice=np.multiply(X, 2), outcome=EVENT))
    assert fit.summary["coef"].to_dict() == approx({"x": -0.1285}, abs=5e-5)  # R’s limit
    assert "same for everyone" in fit.not_estimable["same"]
    assert "copy" in fit.not_estimable["twice"]
    assert "infinite" in fit.not_estimable["outcome"]


@given(seed=st.integers(0, 1000), unit=st.sampled_from([1e-6, 1, 1e6]))
def test_cox_ignores_units_and_row_order_under_heavy_ties(make_data, seed, unit):
    rng = np.random.default_rng(seed)
    x, event, order = rng.normal(size=60), rng.random(60) < 0.7, rng.permutation(60)
    time = np.ceil(3 * rng.exponential(np.exp(-x)))
    plain = fit_cox(make_data(time, event, x=x))
    moved = fit_cox(make_data(time[order], event[order], x=(x[order] + 100) * unit))
    assert moved.summary["coef"].item() * unit == approx(plain.summary["coef"].item())
    assert moved.log_likelihood == approx(plain.log_likelihood)


def test_cox_refuses_covariates_that_together_predict_every_event(make_data):
    noise = np.array([9, -9, 20, -3, 8, 0])
    with pytest.raises(ValueError, match="no finite estimate"):
        fit_cox(make_data(TIME, 1, a=noise, b=noise + TIME))


def test_methods_say_when_they_need_events(make_data):
    data = make_data(TIME, 0, x=X)
    with pytest.raises(ValueError, match="at least one event"):
        fit_cox(data)
    with pytest.raises(ValueError, match="at least one event"):
        log_rank_test([data, data])


def test_the_library_loads_nothing_heavy():
    code = (
        "import sys, hazardlab.core; print({'streamlit', 'plotly', 'lifelines'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
