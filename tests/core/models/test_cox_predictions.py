"""Cox's predictions and contrasts, against R: see tests/reference/make_predictions.R."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from hazardlab.core import DataError, SurvivalData, fit_cox, fit_hare
from hazardlab.core.curves.rates import person_time_rates
from hazardlab.core.models.cox import contrasts
from hazardlab.core.models.cox.periods import fit_cox_by_period
from hazardlab.tests.locations import REFERENCE

R = json.loads((REFERENCE / "r_predictions.json").read_text())
VETERAN = pd.read_csv(REFERENCE / "veteran.csv")
UNTIED = {"time": VETERAN["time"] + np.arange(1, 138) / 1000}
SPARED = VETERAN["karno"] >= 80
NO_EVENTS = {"level": SPARED, "event": VETERAN["event"] * ~SPARED}
PERSON = {"karno": 60, "age": 60}


def veteran(*covariates, **changes):
    frame = VETERAN.assign(**changes)
    return SurvivalData.from_frame(frame, time="time", event="event", covariates=covariates)


@pytest.mark.parametrize(
    ("case", "changes", "strata"),
    [("plain", {}, ()), ("stratified", {}, "trt"), ("untied", UNTIED, ())],
)
def test_predictions_are_those_of_survfit(case, changes, strata):
    fit, expected = fit_cox(veteran("karno", "age", "trt", **changes), strata=strata), R[case]
    people = pd.DataFrame(expected["people"])
    for name in ("survival", "cumulative_hazard"):
        assert getattr(fit, name)(R["times"], people) == approx(np.array(expected[name]), rel=1e-7)


def test_a_level_with_no_events_survives_as_in_r():
    fit, expected = fit_cox(veteran("karno", "age", "level", **NO_EVENTS)), R["no_events"]
    predicted = fit.survival(R["times"], expected["people"])
    assert predicted == approx(np.array(expected["survival"]), abs=1e-7)
    assert (predicted[1] == 1).all()


def test_a_level_with_all_the_first_events_has_its_own_curve_and_then_no_survivors():
    fit = fit_cox(veteran("karno", "age", "level", level=VETERAN["time"] <= 10))
    later, first = fit.survival(R["times"], R["first_events"]["people"])
    in_r = R["first_events"]["survival"]
    assert (later, first) == (approx(in_r[0], abs=1e-7), approx([*in_r[1], 0, 0, 0], abs=1e-7))


def test_a_level_that_is_not_given_is_the_one_with_events():
    fit = fit_cox(veteran("karno", "age", "level", **NO_EVENTS))
    assert fit.survival(30, PERSON) == fit.survival(30, {**PERSON, "level": 0}) < 1


def test_the_baseline_is_that_of_basehaz():
    data = veteran("karno", "age", "trt", **UNTIED)
    ours, theirs = (
        fit_cox(data, strata="trt").baseline_cumulative_hazard,
        pd.DataFrame(R["baseline"]),
    )
    theirs = theirs[theirs.groupby("strata")["hazard"].diff() != 0]  # it lists censorings too
    assert list(ours.columns) == ["trt", "time", "cumulative_hazard"]
    assert [f"trt={level:g}" for level in ours["trt"]] == theirs["strata"].tolist()
    assert ours.to_numpy()[:, 1:] == approx(theirs[["time", "hazard"]].to_numpy(), rel=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_expected_events_add_up_to_those_seen(random_data, seed):
    data = random_data(seed, step=0.1 * (seed % 2))
    hazard = fit_cox(data).cumulative_hazard(data.time, data.covariates)
    assert hazard.trace() == approx(data.n_events)


def test_predictions_do_not_depend_on_order_units_or_pickling(random_data, disguise):
    data = random_data(0)
    times, people = np.quantile(data.time, [0.1, 0.5, 0.9]), data.covariates.head()
    disguised = pickle.loads(pickle.dumps(fit_cox(disguise(data, 7, 1e6))))
    expected = fit_cox(data).survival(times, people)
    assert disguised.survival(7 * times, (people + 100) * 1e6) == approx(expected)


@pytest.mark.parametrize("t", [30, [10, 30], [[10, 30, 50]]])
@pytest.mark.parametrize(
    "people",
    [
        PERSON,
        pd.Series(PERSON),
        VETERAN.head(4),
        VETERAN.head(0),
        {"karno": [[60], [70]], "age": [1, 2, 3]},
    ],
)
def test_cox_and_hare_predict_in_the_same_shapes(t, people):
    data = veteran("karno", "age")
    assert fit_cox(data).survival(t, people).shape == fit_hare(data).survival(t, people).shape


@pytest.mark.parametrize(
    ("t", "person", "message"),
    [
        (600, {**PERSON, "trt": 1}, "at most 553, when follow-up ends for trt = 1, not 600"),
        (30, {**PERSON, "trt": 3}, "No one in the data is in the stratum trt = 3"),
        (30, PERSON, "needs a value for the covariate 'trt'"),
        (30, {"karno": np.nan, "age": 1, "trt": 1}, "'karno' must be a finite number"),
        (-1, {**PERSON, "trt": 1}, "at least 0"),
    ],
)
def test_what_the_fit_cannot_know_is_refused(t, person, message):
    with pytest.raises(ValueError, match=message):
        fit_cox(veteran("karno", "age", "trt"), strata="trt").survival(t, person)


def test_a_time_past_follow_up_is_the_datas_fault():
    with pytest.raises(DataError, match="at most 999, when follow-up ends, not 1000"):
        fit_cox(veteran("karno")).survival(1000, PERSON)


def test_rates_and_period_fits_are_rs():
    data = veteran("karno")
    assert person_time_rates(data, np.array([0.0, 30, 100, 400])) == approx(R["rates"])
    assert np.isnan(person_time_rates(data, np.array([1000.0, 2000]))).all()
    *fits, empty = fit_cox_by_period(data, [0, 30, 100, 1000, 2000])
    assert ([fit.coef.value.item() for fit in fits], empty) == (approx(R["periods"]), None)


def test_tests_of_a_difference_in_effect_are_rs():
    data = veteran("karno", "age", "trt")
    p = contrasts.interaction_p_value(data.drop("trt"), "karno", "age")
    assert p == approx(R["interaction_p"])
    halves = [fit_cox(data.subset(data.covariates["trt"] == arm).drop("trt")) for arm in (1, 2)]
    test = contrasts.likelihood_ratio_test(fit_cox(data, strata="trt"), *halves)
    assert list(vars(test).values()) == approx(list(R["likelihood_ratio"].values()))
    assert contrasts.difference_p_values(*halves).tolist() == approx(R["difference_p"])


def test_a_baseline_that_cannot_be_held_in_a_float_is_refused():
    fit = fit_cox(veteran("karno", karno=VETERAN["karno"] + 1e5))
    assert 0 < fit.survival(30, {"karno": 1e5 + 60}) < 1
    with pytest.raises(DataError, match="0 is far from the data"):
        _ = fit.baseline_cumulative_hazard


@pytest.mark.parametrize("fit", [fit_cox, fit_hare])
def test_covariates_with_no_names_are_refused(fit):
    with pytest.raises(ValueError, match="under its covariate's name"):
        fit(veteran("karno")).survival(30, np.ones((2, 1)))
