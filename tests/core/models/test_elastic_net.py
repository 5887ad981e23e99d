"""The elastic net, against glmnet, its own optimality conditions, and fold-by-fold fits."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import approx_fprime, minimize

from hazardlab.core import SurvivalData, elastic_net_path, fit_cox, fit_elastic_net, fit_hare
from hazardlab.core.models.elastic_net.breslow import Breslow
from hazardlab.core.models.elastic_net.folds import draw_folds
from hazardlab.core.models.elastic_net.quadratic import minimise

ARMS = ["ZDV+ddI", "ZDV+ZAL", "ddI"]
UNITS = st.sampled_from([1e-6, 1, 1e6])


def breslow(data, x, coef):
    """The log partial likelihood and its gradient, straight from the definition."""
    weights = (data.time >= data.time[data.event, None]) * np.exp(x @ coef)
    total = weights.sum(axis=1)
    gradient = (x[data.event] - weights @ x / total[:, None]).sum(axis=0)
    return np.sum(x[data.event] @ coef - np.log(total)), gradient


def standardised(data):
    x = data.covariates.to_numpy()
    return (x - x.mean(axis=0)) / x.std(axis=0)


def test_the_path_matches_glmnet(reference):
    data, r = reference
    scale = data.covariates.std(ddof=0).to_numpy()
    for theirs in r["elastic_net"]["paths"]:
        path = elastic_net_path(data, alpha=theirs["alpha"])
        assert path.index.tolist() == approx(theirs["penalties"], rel=1e-7)
        assert path.to_numpy() * scale == approx(np.array(theirs["coef"]) * scale, abs=1e-6)
        assert ((path == 0) == (np.abs(theirs["coef"]) < 1e-12)).all(axis=None)


def test_cross_validation_matches_glmnet_where_no_times_tie(reference):
    data, r = reference
    rows, theirs = np.arange(1, len(data) + 1), r["elastic_net"]["cv"]
    untied = SurvivalData(data.time / 365.25 + rows * 1e-6, data.event, data.covariates)
    fit = fit_elastic_net(untied, folds=rows % 10)
    ours = fit.cross_validation
    assert ours.deviance[0] == approx(theirs["deviance"], abs=2e-4)
    assert ours.se[0] == approx(theirs["se"], abs=2e-4)
    assert (ours.best[0], fit.penalty) == approx((theirs["best"], theirs["one_se"]))


@pytest.mark.parametrize(
    ("group", "penalty", "selected"),
    [
        ("all", 0.0213, [*ARMS, "Age", "Drugs", "Karnof", "Preanti", "Symptom", "Offtrt"]),
        (0, 0.0233, [*ARMS, "Karnof", "Oprior", "Preanti", "Symptom"]),
        (1, 0.0549, ["Age", "Preanti", "Symptom"]),
    ],
)
def test_the_long_run_median_gives_the_papers_columns(trial_groups, group, penalty, selected):
    fit = fit_elastic_net(trial_groups[group], repeats=1000)
    assert fit.penalty == approx(penalty, abs=5e-5)
    assert fit.selected == [*selected, "CD40", "CD80"]
    assert (fit.summary["kept"][fit.selected] >= 0.5).all()


@given(st.integers(0, 999), st.sampled_from([0.05, 0.5, 1]), st.sampled_from([None, 0.3]))
@settings(max_examples=15)
def test_every_point_of_a_path_is_optimal(random_data, seed, alpha, step):
    data = random_data(seed, 60, step)
    x, path = standardised(data), elastic_net_path(data, alpha=alpha)
    assert not path.iloc[0].any()
    assert path.iloc[1].any()
    for penalty, coef in (path * data.covariates.std(ddof=0)).iterrows():
        coef = coef.to_numpy()
        pull = breslow(data, x, coef)[1] / len(data) - penalty * (1 - alpha) * coef
        assert pull[coef != 0] == approx(penalty * alpha * np.sign(coef[coef != 0]), abs=1e-7)
        assert (np.abs(pull[coef == 0]) <= penalty * alpha + 1e-7).all()


@pytest.mark.parametrize("effect", [0, 6], ids=["a rare covariate", "a huge effect"])
def test_batched_folds_agree_with_fitting_each_alone(random_data, effect):
    data = random_data(5, 120, None if effect else 0.05)
    rare = np.zeros(len(data))
    rare[[np.flatnonzero(data.event)[0], *np.flatnonzero(~data.event)[:3]]] = 1
    time = data.time * np.exp(effect * data.covariates["dose"].to_numpy())
    data = SurvivalData(time, data.event, data.covariates.assign(rare=rare))
    x, fold = standardised(data), np.arange(len(data)) % 5
    ours = fit_elastic_net(data, alpha=0.9, folds=fold).cross_validation

    def deviance(k, penalty):
        train = data.subset(fold != k)

        def loss(parts):  # β = positive part − negative part, which makes the penalty smooth
            coef = parts[:4] - parts[4:]
            value, gradient = breslow(train, x[fold != k], coef)
            pull = -gradient / len(train) + penalty * 0.1 * coef
            cost = penalty * (0.05 * coef @ coef + 0.9 * parts.sum())
            return cost - value / len(train), np.append(pull, -pull) + 0.9 * penalty

        options = {"ftol": 0, "gtol": 1e-10}
        parts = minimize(loss, np.zeros(8), jac=True, bounds=[(0, 30)] * 8, options=options).x
        coef = parts[:4] - parts[4:]
        return -2 * (breslow(data, x, coef)[0] - breslow(train, x[fold != k], coef)[0])

    for i in (0, 5, 20, -1):
        total = sum(deviance(k, ours.penalties[i]) for k in range(5))
        assert ours.deviance[0, i] == approx(total / data.n_events, abs=3e-4)


def test_a_repeat_is_the_same_alone_or_among_many(trial_groups):
    one, many = (fit_elastic_net(trial_groups[1], repeats=r).cross_validation for r in (1, 30))
    assert many.deviance[0] == approx(one.deviance[0], abs=1e-4)


def test_score_and_information_are_the_derivatives(random_data):
    data = random_data(1, step=0.1)
    order = np.argsort(-data.time)
    members = np.arange(len(data))[:, None] % [2, 3] > 0
    likelihood = Breslow(data.time[order], data.event[order], standardised(data)[order], members)
    coef = np.array([0.3, -0.4, 0.2])

    def at(b):
        return likelihood.evaluate(b[:, None], np.array([1]), information=True)

    assert at(coef).everyone[0] == approx(breslow(data, standardised(data), coef)[0])
    gradient = approx_fprime(coef, lambda b: at(b).log_likelihood[0])
    assert at(coef).score[:, 0] == approx(gradient, abs=1e-4)
    hessian = approx_fprime(coef, lambda b: at(b).score[:, 0])
    assert at(coef).information[0] == approx(-hessian, abs=1e-4)


@given(st.integers(0, 999), st.sampled_from([1, 50]), st.sampled_from([0.1, 30]))
def test_the_quadratic_solver_meets_its_optimality_conditions(seed, problems, shared_part):
    rng = np.random.default_rng(seed)
    root = rng.normal(size=(12, 6)) + shared_part * rng.normal(size=(12, 1))
    hessian, target = root.T @ root, 3 * rng.normal(size=(6, problems))
    coef = minimise(hessian, target, 2, rng.normal(size=target.shape), 1e-9)
    pull = target - hessian @ coef
    assert pull[coef != 0] == approx(2 * np.sign(coef[coef != 0]), abs=1e-6)
    assert (np.abs(pull) <= 2 + 1e-6).all()


@given(st.integers(0, 999), UNITS, UNITS)
@settings(max_examples=8)
def test_row_order_and_units_do_not_matter(random_data, disguise, seed, clock, unit):
    data = random_data(seed, step=0.1)
    plain, moved = (fit_elastic_net(d, repeats=4) for d in (data, disguise(data, clock, unit)))
    assert moved.penalty == approx(plain.penalty)
    assert moved.cross_validation.deviance == approx(plain.cross_validation.deviance, abs=1e-5)
    assert (moved.summary["coef"] * unit).tolist() == approx(plain.summary["coef"].tolist())


def test_folds_are_even_and_each_has_an_event_but_they_are_not_stratified():
    rng, event = np.random.default_rng(0), np.arange(203) < 30
    splits = [draw_folds(event, 10, rng) for _ in range(100)]
    assert all(set(np.bincount(split)) == {20, 21} for split in splits)
    events = np.array([np.bincount(split[event], minlength=10) for split in splits])
    assert events.min() == 1
    assert events.max() > 6


def test_constants_and_copies_are_named_and_change_nothing(random_data):
    data = random_data(2)
    padded = data.covariates.assign(same=0.1, twice=1 - 2 * data.covariates["dose"])
    fit = fit_elastic_net(SurvivalData(data.time, data.event, padded), repeats=3)
    assert list(fit.not_estimable) == ["same", "twice"]
    pd.testing.assert_frame_equal(fit.summary, fit_elastic_net(data, repeats=3).summary)


def test_more_covariates_than_people(make_data):
    rng = np.random.default_rng(0)
    x = {f"x{j}": rng.normal(size=40) for j in range(50)}
    data = make_data(rng.exponential(np.exp(-2 * x["x0"])), 1, **x)
    assert "x0" in fit_elastic_net(data, repeats=1).selected


def test_with_two_events_it_says_what_it_needs_and_the_others_still_run(make_data):
    data = make_data(range(1, 31), np.isin(np.arange(30), [4, 17]), x=np.arange(30) % 7)
    with pytest.raises(ValueError, match="needs at least 10 events, one for each, not 2"):
        fit_elastic_net(data)
    assert len(elastic_net_path(data)) > 5
    assert fit_cox(data).selected == fit_hare(data).selected == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 0}, "alpha must be above 0"),
        ({"repeats": 0}, "repeats must be a whole number"),
        ({"folds": 2}, "at least 3"),
        ({"folds": [1, 2, 3]}, "a label for each of the 150 rows"),
        ({"folds": 100}, "too few to reach each of 100"),
    ],
)
def test_bad_options_name_the_cause(random_data, options, message):
    with pytest.raises(ValueError, match=message):
        fit_elastic_net(random_data(0), **options)
