"""HARE, against polspline, the paper's models, and numerical integration."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, stats
from scipy.optimize import approx_fprime

from hazardlab.core import Factor, SurvivalData, Term, fit_elastic_net, fit_hare, fit_hare_terms
from hazardlab.core.models.hare.candidates import Scorer
from hazardlab.core.models.hare.knots import Bisections
from hazardlab.core.models.hare.likelihood import Likelihood
from hazardlab.core.models.hare.sample import Sample
from hazardlab.core.models.hare.segments import moments
from hazardlab.core.models.hare.terms import parents

UNITS = st.sampled_from([1e-6, 1, 1e6])
DOSE, TREATED, HINGE = Factor("dose"), Factor("treated", None, 1), Factor("dose", -0.5)
TERMS = (
    *(Term(), Term((DOSE,)), Term((TREATED,)), Term((HINGE,)), Term((DOSE, TREATED))),
    *(Term((), 0.8), Term((), 0.3), Term((TREATED,), 0.8), Term((DOSE,), 0.3)),
)


@pytest.fixture(scope="module")
def free(trial_groups):
    return fit_hare(trial_groups["all"])


@pytest.mark.parametrize("variant", ["free", "proportional"])
def test_the_search_and_its_model_match_polspline(reference, variant):
    data, r = reference[0], reference[1][f"hare_{variant}"]
    fit = fit_hare(data, proportional=variant == "proportional")
    # polspline has no finishing steps.
    search = fit.search.query("action != 'finish'")
    best_by_size = search.groupby("terms")["log_likelihood"].max()
    assert best_by_size.tolist() == approx(r["log_likelihoods"], abs=1e-4)
    assert fit.selected == r["selected"]
    assert fit.bic <= search["bic"].min()

    model, first = fit.steps[search["bic"].idxmin()].model, data.covariates.iloc[0]
    ours, order = model.summary.sort_values("coef"), np.argsort(r["coef"])
    # polspline stops a little short of the maximum, by a distance that scales with the SE.
    assert (np.abs(ours["coef"] - np.take(r["coef"], order)) < 1e-3 * ours["se"]).all()
    assert ours["se"].tolist() == approx(np.take(r["se"], order), rel=1e-3)
    assert model.hazard(r["times"], first) == approx(r["hazard"], rel=1e-4)
    assert model.survival(r["times"], first) == approx(r["survival"], abs=1e-5)
    assert model.quantile([0.25, 0.5, 0.75], first) == approx(r["quartiles"], rel=1e-4)


@pytest.mark.parametrize(
    ("group", "proportional", "terms", "bic", "beyond_linear"),
    [
        ("all", True, 16, 3115.814, "t 0.6105, t 1.306, Age 43, CD40 140, CD40 221, Age Offtrt"),
        (
            *("all", False, 18, 3108.264),
            "t 0.6105, t 1.306, t 0.6105 Offtrt, t 1.306 Offtrt, Age 45, CD40 140, CD40 221, "
            "Age Offtrt",
        ),
        (0, True, 9, 1910.622, "t 1.306, CD40 230, CD80 1226"),
        (0, False, 9, 1907.331, "t 1.306, CD40 356, CD80 1226"),
        (1, True, 10, 1209.269, "t 0.6105, Age 40, CD40 142, CD80 314"),
        (1, False, 10, 1209.269, "t 0.6105, Age 40, CD40 142, CD80 314"),
    ],
)
def test_the_six_models_of_the_trial(trial_groups, group, proportional, terms, bic, beyond_linear):
    fit = fit_hare(trial_groups[group], proportional=proportional)

    def spelled(term):
        words = [f"t {term.time_knot:.4g}"] if term.time_knot else []
        words += [f.covariate + (f" {f.knot:g}" if f.knot else "") for f in term.factors]
        return " ".join(words)

    assert {w for w in map(spelled, fit.terms) if " " in w} == set(beyond_linear.split(", "))
    assert (len(fit.terms), fit.bic) == approx((terms, bic), abs=5e-4)
    assert fit.rounding_step is None


def test_the_trials_wald_statistics_and_survival(trial_groups, free):
    proportional = fit_hare(trial_groups["all"], proportional=True)
    assert proportional.summary["wald"]["Offtrt"] == approx(-1.72, abs=5e-3)
    assert free.summary["wald"]["(0.610541 − t)₊"] == approx(0.02, abs=5e-3)
    assert (proportional.time_varying, free.time_varying) == ([], ["Offtrt"])
    patient = trial_groups["all"].covariates.iloc[1379]
    both = free.survival([1, 2, 3], {**patient, "Offtrt": [0, 1]})
    assert both == approx(np.array([[0.9899, 0.9517, 0.9119], [0.9680, 0.9176, 0.8700]]), abs=5e-5)


# The quadrature underflows to 0 on a subnormal width.
@given(st.floats(-8, 2), st.sampled_from([-1, 0, 1]), st.floats(0, 1, allow_subnormal=False))
def test_closed_forms_and_series_agree_with_quadrature(log_size, sign, width):
    slope = sign * 10**log_size
    ours = moments(*np.reshape([1.0, slope, width, 1.0], (4, 1, 1)))[:, 0, 0]
    exact = [
        integrate.quad(lambda u, r=r: u**r * np.exp(slope * (u - width)), 0, width, epsabs=0)[0]
        for r in range(3)
    ]
    assert ours == approx(exact, rel=1e-9, abs=1e-11 * exact[0])


def test_the_likelihood_is_its_definition(trial_groups):
    data = trial_groups["all"]
    model = max((step.model for step in fit_hare(data).steps), key=lambda model: len(model.terms))
    assert model.time_varying
    # Gauss–Legendre between the knots, with the hazard built from the reported coefficients.
    ends = np.minimum(data.time[:, None], [0, *model.time_knots, np.inf])
    nodes, weights = np.polynomial.legendre.leggauss(30)
    half = np.diff(ends)[..., None] / 2

    def log_hazard(t):
        total = 0
        for (factors, knot), coef in zip(model.terms, model.summary["coef"], strict=True):
            value = coef * (np.maximum(knot - t, 0) if knot else 1)
            for name, hinge, _ in factors:
                x = data.covariates[name].to_numpy()[:, None, None]
                value = value * (x if hinge is None else np.maximum(x - hinge, 0))
            total = total + value
        return total

    cumulative = (
        np.exp(log_hazard(ends[:, :-1, None] + half * (1 + nodes))) * half * weights
    ).sum()
    at_events = log_hazard(data.time[:, None, None])[data.event].sum()
    assert model.log_likelihood == approx(at_events - cumulative, abs=1e-7)


@pytest.mark.parametrize("size", [0, 1e-3, 0.5])
def test_score_and_information_are_the_derivatives(random_data, size):
    likelihood = Likelihood(Sample(random_data(0)), TERMS)
    coef = size * np.random.default_rng(0).normal(size=len(TERMS))

    def derivatives(b):
        return likelihood.derivatives(likelihood.evaluate(b))

    score, information = derivatives(coef)
    gradient = approx_fprime(coef, lambda b: likelihood.evaluate(b).log_likelihood)
    assert score == approx(gradient, abs=1e-4)
    assert information == approx(-approx_fprime(coef, lambda b: derivatives(b)[0]), abs=1e-4)


def test_each_kind_of_candidate_gets_the_score_statistic_of_the_larger_model(random_data):
    sample, zero = Sample(random_data(4, 400)), np.zeros(len(TERMS))
    fit = Likelihood(sample, TERMS).maximise(zero, zero, -np.inf)
    allowed = [Term((Factor("grade", None, 2),)), Term((HINGE, TREATED)), Term((HINGE,), 0.3)]
    seen = set()
    while candidate := Scorer(fit, seen).best(allowed, Bisections(sample)):
        seen.add(candidate.term)
        larger = Likelihood(sample, (*TERMS, candidate.term))
        hazards = larger.evaluate(np.append(fit.coef, 0))
        score, information = larger.derivatives(hazards)
        exact = score @ np.linalg.solve(information, score)
        assert candidate.statistic == approx(exact, rel=1e-3, abs=1e-6)
    assert seen > set(allowed)
    new_knots = [term.time_knot for term in seen if not term.factors]
    assert set(np.searchsorted([0.3, 0.8], new_knots)) == {0, 1, 2}


def test_timed_terms_are_used_again_only_while_they_are_the_same(random_data):
    sample = Sample(random_data(0))
    timed = Likelihood(sample, TERMS).timed
    for terms, same in [(TERMS[:3] + TERMS[5:], True), (TERMS[:-1], False), (TERMS[:5], False)]:
        fresh, reusing = Likelihood(sample, terms), Likelihood(sample, terms, timed)
        assert (reusing.timed is timed) == same
        assert reusing.maximise_from_constant().coef == approx(fresh.maximise_from_constant().coef)


def test_a_gap_with_room_for_one_knot_is_not_bisected(make_data):
    bisections = Bisections(Sample(make_data(range(1, 13), 1)))
    first = bisections.in_time([1, 12])
    assert first.terms == [Term((), 6)]
    assert first.after(0).terms == []
    assert bisections.in_time([1, 12]) is first


@given(st.integers(0, 999), st.booleans())
@settings(max_examples=15)
def test_every_step_keeps_the_hierarchy(random_data, seed, proportional):
    fit = fit_hare(random_data(seed), proportional=proportional)
    for step in fit.steps:
        terms = step.model.terms
        assert all(parents(term) <= set(terms) for term in terms)
        assert (step.term in terms) == (step.action != "delete")
        assert not (proportional and step.model.time_varying)
        assert not step.model.knots.get("treated")
    assert fit.bic == fit.search["bic"].min() == fit.steps[fit.chosen_step].model.bic


@given(st.integers(0, 999), UNITS, UNITS, st.sampled_from([None, 0.01, 0.2]))
@settings(max_examples=25)
def test_row_order_units_and_origin_do_not_matter(random_data, disguise, seed, clock, unit, step):
    data = random_data(seed, step=step)
    plain, moved = fit_hare(data), fit_hare(disguise(data, clock, unit))
    assert moved.bic == approx(plain.bic + 2 * data.n_events * np.log(clock), abs=1e-5)
    assert np.divide(moved.time_knots, clock) == approx(plain.time_knots)
    assert moved.survival(0.5 * clock, (data.covariates + 100) * unit) == approx(
        plain.survival(0.5, data.covariates), abs=1e-6
    )


def test_chosen_terms_can_be_refitted_and_bring_their_parents(trial_groups, free):
    data = trial_groups["all"]
    reordered = SurvivalData(data.time, data.event, data.covariates.iloc[:, ::-1])
    assert fit_hare_terms(reordered, free.terms).bic == approx(free.bic, abs=1e-6)
    model = fit_hare_terms(data, [Term((Factor("Age", 40),), time_knot=1)])
    assert set(model.summary.index) == {
        *("Constant", "Age", "(Age − 40)₊", "(1 − t)₊"),
        *("(1 − t)₊ × Age", "(1 − t)₊ × (Age − 40)₊"),
    }
    for term, message in [
        (Term((Factor("Height"),)), "not 'Height'"),
        (Term((Factor("Age"), Factor("Age", 30))), "on different variables"),
        (Term((Factor("Age", 99),)), "no finite estimate"),
        (Term((Factor("Age", 1),)), "no finite estimate"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit_hare_terms(data, [term])


def test_predictions_agree_with_each_other(trial_groups, free):
    people = trial_groups["all"].covariates.iloc[[0, 574, 2]]
    times, shares = [0, 0.3, 1, 2.5, 40], np.array([0, 1e-4, 0.01, 0.5, 0.999])
    assert free.hazard(times, people).shape == free.quantile(shares, people).shape == (3, 5)
    for i, (_, person) in enumerate(people.iterrows()):
        areas = [
            integrate.quad(free.hazard, 0, t, (person,), points=free.time_knots)[0] for t in times
        ]
        assert free.survival(times, people)[i] == approx(np.exp(-np.array(areas)))
        assert 1 - free.survival(free.quantile(shares, people)[i], person) == approx(shares)
        drawn = free.sample(3000, people, rng=0)[i]
        assert stats.kstest(1 - free.survival(drawn, person), "uniform").pvalue > 0.01


def test_the_hazard_ratio_and_its_band(trial_groups, free):
    person = trial_groups["all"].covariates.iloc[0]
    off, on = {**person, "Offtrt": 1}, {**person, "Offtrt": 0}
    ratio, _, _ = free.hazard_ratio([0.2, 1, 2], off, on)
    assert ratio == approx(free.hazard([0.2, 1, 2], off) / free.hazard([0.2, 1, 2], on))
    # At age 0 and after the last knot, only Offtrt's own term differs.
    late = free.log_hazard_ratio(2, {**off, "Age": 0}, {**on, "Age": 0})
    assert (late.value, late.se) == approx(tuple(free.summary.loc["Offtrt", ["coef", "se"]]))


@pytest.mark.parametrize("rounded", [np.ceil, np.floor, np.round])
def test_rounded_times_do_not_fake_a_time_effect(rounded):
    fits = []
    for seed in range(80):
        time = rounded(np.random.default_rng(seed).exponential(2, 500))
        fits.append(fit_hare(SurvivalData(time, time >= 0, pd.DataFrame(index=range(500)))))
    assert {fit.rounding_step for fit in fits} == {1}
    # Exact times give a false knot in about 6% of samples, and spreading evenly in about 30%.
    assert np.mean([bool(fit.time_knots) for fit in fits]) < 0.15
    assert np.median([fit.hazard(1, {}) for fit in fits]) == approx(0.5, rel=0.05)


def test_a_few_exact_times_do_not_hide_the_rounding(make_data):
    time = np.ceil(np.random.default_rng(0).exponential(2, 500))
    time[:3] = 0.99, 1.7, 2.95
    assert fit_hare(make_data(time, 1)).rounding_step == 1


def test_what_cannot_be_estimated_is_named(random_data):
    data = random_data(2)
    padded = data.covariates.assign(same=0.1, twice=2 * data.covariates["dose"], outcome=data.event)
    fit = fit_hare(SurvivalData(data.time, data.event, padded.astype(float)))
    assert list(fit.not_estimable) == ["same", "twice", "outcome"]
    pd.testing.assert_frame_equal(fit.summary, fit_hare(data.subset(data.event)).summary)


@given(st.integers(0, 999), st.integers(2, 30))
@settings(max_examples=20)
def test_tiny_samples_give_a_model_that_predicts(random_data, seed, people):
    data = random_data(seed, people)
    fit = fit_hare(SurvivalData(data.time, data.event | (np.arange(people) == 0), data.covariates))
    assert np.isfinite(fit.summary).all(axis=None)
    assert (np.diff(fit.survival([0, 0.5, 9], data.covariates)) <= 0).all()
    assert not np.isnan(fit.quantile(0.5, data.covariates)).any()


def test_bad_input_names_the_cause(make_data, free, trial_groups):
    person = trial_groups["all"].covariates.iloc[0]
    for call, message in [
        (lambda: fit_hare(make_data([1, 2], 0)), "HARE needs at least one event"),
        (lambda: fit_elastic_net(make_data([1, 2], 0)), "elastic net needs at least one event"),
        (lambda: fit_hare(make_data([0, 0], 1)), "every time is 0"),
        (lambda: free.survival(1, {"Age": 30}), "needs a value for the covariate 'ZDV"),
        (lambda: free.survival(1, {**person, "Age": "old"}), "'Age' must be a number"),
        (lambda: free.survival(1, {**person, "Age": np.nan}), "'Age' must be a finite number"),
        (lambda: free.hazard(-1, person), "Time must be finite and at least 0"),
        (lambda: free.quantile(1, person), "probability must be at least 0 and below 1"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
