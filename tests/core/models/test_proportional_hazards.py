"""Cox with strata, its residuals, and the tests of proportional hazards."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import approx_fprime

from hazardlab.core import SurvivalData, check_proportional_hazards, fit_cox, smooth_coefficient

UNITS = st.sampled_from([1e-6, 1, 1e6])


@pytest.fixture(params=["cox", "stratified"])
def fit_and_r(request, reference):
    data, r = reference
    strata = data.covariates.columns[0] if request.param == "stratified" else ()
    return fit_cox(data, strata=strata), r[request.param]


def test_cox_and_its_residuals_match_r(fit_and_r):
    fit, r = fit_and_r
    assert fit.summary["coef"].tolist() == approx(r["coef"], rel=1e-6)
    assert fit.summary["se"].tolist() == approx(r["se"], rel=1e-6)
    assert fit.log_likelihood == approx(r["log_likelihood"], abs=1e-6)
    assert sorted(fit.schoenfeld_residuals["age"]) == approx(sorted(r["age_residuals"]), abs=1e-6)


def test_both_tests_match_r(fit_and_r):
    fit, r = fit_and_r
    for transform, statistics in r["score"].items():
        test = check_proportional_hazards(fit, transform=transform)
        assert test.summary["statistic"].tolist() == approx(statistics, abs=1e-6)
    assert check_proportional_hazards(fit).summary["p"].tolist() == approx(r["score_p"], rel=1e-6)
    older = check_proportional_hazards(fit, method="approximate")
    assert older.summary["statistic"].tolist() == approx(r["approximate"], abs=1e-6)


def test_the_smoothed_coefficient_and_its_band_are_what_r_draws(fit_and_r):
    fit, r = fit_and_r
    curve = smooth_coefficient(fit, "age")
    assert curve.position == approx(r["age_curve"]["position"], abs=1e-9)
    assert curve.coef.value == approx(r["age_curve"]["coef"], abs=1e-8)
    assert curve.coef.se == approx(r["age_curve"]["se"], rel=1e-6)


@pytest.mark.parametrize(
    ("group", "below_5_percent", "overall"),
    [
        (
            "all",
            {
                "ZDV+ddI": 0.01910,
                "ZDV+ZAL": 0.00524,
                "Offtrt": 0.00033,
                "CD40": 0.00119,
                "CD80": 0.02871,
            },
            0.00021,
        ),
        (0, {"ZDV+ZAL": 0.00311, "Wtkg": 0.02903, "CD40": 0.00190, "CD80": 0.00570}, 0.00915),
        (1, {"ZDV+ddI": 0.01399, "ZDV+ZAL": 0.02433}, 0.10289),
    ],
)
def test_the_approximate_test_on_the_trial(trial_groups, group, below_5_percent, overall):
    test = check_proportional_hazards(fit_cox(trial_groups[group]), method="approximate")
    assert test.summary["p"][test.flagged].to_dict() == approx(below_5_percent, abs=5e-6)
    assert test.summary["p"]["GLOBAL"] == approx(overall, abs=5e-6)


def test_the_score_test_on_the_trial(trial_groups):
    test = check_proportional_hazards(fit_cox(trial_groups["all"]))
    assert test.flagged == ["Offtrt", "CD40"]
    expected = {"ZDV+ddI": 0.2514, "ZDV+ZAL": 0.0710, "CD80": 0.2303, "GLOBAL": 0.0002}
    assert test.summary["p"][list(expected)].to_dict() == approx(expected, abs=5e-5)


@given(st.permutations(range(8)))
def test_ties_give_one_answer_in_any_order(make_data, order):
    time, x = np.repeat([1, 2], 4)[order], np.array([0, 0, 0, 1, 0, 1, 1, 1])[order]
    row = check_proportional_hazards(fit_cox(make_data(time, 1, x=x))).summary.loc["x"]
    assert row["statistic"] == approx(0.7459, abs=5e-5)
    assert row["p"] == approx(0.388, abs=5e-4)


@given(st.integers(0, 999), UNITS, UNITS, st.sampled_from(["score", "approximate"]))
def test_row_order_and_units_do_not_matter(random_data, disguise, seed, clock, unit, method):
    data = random_data(seed, step=0.1)
    plain, moved = (
        check_proportional_hazards(fit_cox(each, strata="grade"), method=method).summary
        for each in (data, disguise(data, clock, unit))
    )
    assert moved["statistic"].tolist() == approx(plain["statistic"].tolist(), abs=1e-6)


@pytest.mark.parametrize("strata", [(), ["grade"]])
def test_score_and_information_are_the_derivatives(random_data, strata):
    likelihood = fit_cox(random_data(0, step=0.2), strata=strata).likelihood
    coef = np.array([0.3, -0.4, 0.2])[: 3 - len(strata)]
    at = likelihood.evaluate(coef)
    gradient = approx_fprime(coef, lambda b: likelihood.evaluate(b).log_likelihood)
    assert at.score == approx(gradient, abs=1e-4)
    hessian = approx_fprime(coef, lambda b: likelihood.evaluate(b).score)
    assert at.information == approx(-hessian, abs=1e-4)


def test_strata_add_up_and_absorb_what_is_constant_in_them(random_data):
    data = random_data(3)
    twice = SurvivalData(
        np.append(data.time, 5 * data.time),
        np.tile(data.event, 2),
        data.covariates.iloc[np.tile(np.arange(len(data)), 2)].assign(
            site=np.repeat([0.0, 1.0], len(data)), altitude=np.repeat([0.1, 0.7], len(data))
        ),
    )
    single, stratified = fit_cox(data), fit_cox(twice, strata="site")
    assert stratified.log_likelihood == approx(2 * single.log_likelihood)
    assert stratified.summary["coef"].to_dict() == approx(single.summary["coef"].to_dict())
    assert "same for everyone" in stratified.not_estimable["altitude"]


def test_a_covariate_seen_at_one_event_time_cannot_be_tested(make_data):
    data = make_data(
        [1, 1, 1, 2, 3, 4, 5, 6], [1, 1, 0, 1, 1, 1, 1, 0],
        early=[1, 0, 1, 0, 0, 0, 0, 0], x=[1, 4, 2, 3, 9, 1, 5, 2],
    )  # fmt: skip
    summary = check_proportional_hazards(fit_cox(data)).summary
    assert summary.loc["early"].tolist() == [0, 0, 1]
    assert summary.loc["GLOBAL"].tolist() == approx(summary.loc["x"].tolist())


def test_bad_requests_name_the_cause(make_data):
    data = make_data([0, 1, 2, 3], [1, 1, 1, 0], x=[1, 0, 1, 0])
    fit = fit_cox(data)
    for call, message in [
        (lambda: fit_cox(data, strata="sex"), "one of 'x', not 'sex'"),
        (lambda: check_proportional_hazards(fit, method="exact"), "method must be one of"),
        (lambda: check_proportional_hazards(fit, transform="log"), "event at time 0"),
        (lambda: smooth_coefficient(fit, "y"), "covariate must be one of 'x'"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(ValueError, match="two or more times"):
        check_proportional_hazards(fit_cox(make_data([1, 1, 2], [1, 1, 0], x=[0, 1, 1])))
