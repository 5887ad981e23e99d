"""What to report from a Cox model, against R: see tests/reference/make_adjusted.R."""

import json
import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from hazardlab import core
from hazardlab.core import DataError, SurvivalData, adjusted_curves, fit_cox
from hazardlab.core import hazard_ratios_by_period as by_period
from hazardlab.core.models.cox.periods import NO_EVENTS
from hazardlab.tests.locations import REFERENCE

R = json.loads((REFERENCE / "r_adjusted.json").read_text())
VETERAN = pd.read_csv(REFERENCE / "veteran.csv").assign(
    middle=lambda f: f["karno"].between(50, 69), good=lambda f: f["karno"] >= 70
)
GRADES = ["middle", "good"]


def veteran(*covariates, spared=False):
    frame = VETERAN.assign(event=VETERAN["event"].mask(pd.Series(spared, VETERAN.index), 0))
    return SurvivalData.from_frame(frame, time="time", event="event", covariates=covariates)


def test_a_model_of_competing_events_predicts_hazards_and_never_survival():
    mgus, person = core.load_mgus(), {"age": 70, "female": 1}
    paired = replace(mgus, cluster=np.arange(len(mgus)) // 2)
    cox, hare, frailty = fit_cox(mgus), core.fit_hare(mgus), core.fit_shared_frailty(paired)
    for fit in (cox, hare, frailty):
        assert fit.is_cause_specific
        assert fit.cumulative_hazard(120, person) > 0
        with pytest.raises(DataError, match="cause-specific"):
            fit.survival(120, person)
    for predict in (hare.quantile, hare.sample, frailty.conditional_survival):
        with pytest.raises(DataError, match="cause-specific"):
            predict(1, person)
    assert by_period(mgus, "female", 120).is_cause_specific
    assert 0 < fit_cox(mgus.with_any_event()).survival(120, person) < 1


def test_the_gastric_trials_ratio_changes_after_a_year():
    result = by_period(core.load_gastric(), "radiation", [365])
    expected = [[2.4029, 1.246, 4.634], [0.6583, 0.327, 1.324]]
    ratios = result.summary[["hazard_ratio", "lower", "upper"]].to_numpy()
    assert ratios == approx(np.array(expected), abs=5e-4)
    assert result.summary["events"].sum() == core.load_gastric().n_events
    assert (result.equality_test.degrees_of_freedom, result.others.empty) == (1, True)


@pytest.mark.parametrize("case", ["one", "levels", "clustered"])
def test_period_ratios_are_those_of_survsplit(case, studies):
    result = {
        "one": lambda: by_period(veteran("karno", "age", "trt"), "karno", [30, 100], strata="trt"),
        "levels": lambda: by_period(veteran(*GRADES, "age"), GRADES, 30),
        "clustered": lambda: by_period(
            studies["cgd_strata"][0].drop("place"), "treated", [100, 250]
        ),
    }[case]()
    for name in ("coef", "se"):
        assert [*result.summary[name], *result.others[name]] == approx(R["periods"][case][name])
    assert result.equality_test.statistic == approx(R["periods"][case]["statistic"])
    assert result.is_robust == (case == "clustered")


@pytest.mark.parametrize(
    ("case", "spared", "limits"),
    [
        ("level_spared", VETERAN["good"], {2: 0}),
        ("reference_spared", VETERAN["karno"] < 50, {0: np.inf, 2: np.inf}),
    ],
)
def test_an_infinite_period_leaves_the_others_at_their_limits(case, spared, limits):
    data = veteran(*GRADES, "age", spared=spared & (VETERAN["time"] <= 30))
    result = by_period(data, GRADES, 30)
    infinite = result.summary[result.summary["not_estimable"] != ""]
    assert infinite["hazard_ratio"].to_dict() == limits
    assert infinite[["se", "p", "lower", "upper"]].isna().all(axis=None)
    rest = [*result.summary["coef"].drop(infinite.index), *result.others["coef"]]
    assert rest == approx(np.delete(R["periods"][case]["coef"], list(limits)), rel=1e-5)
    assert (result.equality_test is None) == (len(limits) == 2)


def test_a_period_without_events_changes_nothing_else():
    data = veteran("karno", "age")
    gap, plain = by_period(data, "karno", [30.2, 30.4]), by_period(data, "karno", 30.2)
    assert gap.summary["not_estimable"].tolist() == ["", NO_EVENTS, ""]
    assert np.isnan(gap.summary["hazard_ratio"][1])
    assert gap.summary["coef"].dropna().tolist() == approx(plain.summary["coef"].tolist())
    assert gap.equality_test.p == approx(plain.equality_test.p)


def test_a_covariate_may_have_any_name():
    data = veteran("karno", "age", "trt")
    names = {"age": "period", "trt": "karno in period 1"}
    renamed = replace(data, covariates=data.covariates.rename(columns=names))
    pd.testing.assert_frame_equal(*(by_period(d, "karno", 30).summary for d in (data, renamed)))


@pytest.mark.parametrize(
    ("covariate", "cuts", "message"),
    [
        ("karno", [], "one or more times"),
        ("karno", [30, 30], "ascending"),
        ("karno", [0], "positive"),
        ("karno", [np.nan], "positive"),
        ("karno", [999], "before 999"),
        ("weight", [30], "must be one of"),
        ("trt", [30], "not among the strata"),
    ],
)
def test_bad_periods_are_refused(covariate, cuts, message):
    with pytest.raises(ValueError, match=message):
        by_period(veteran("karno", "trt"), covariate, cuts, strata="trt")


MODELS = {
    "plain": (veteran("trt", "karno", "age"), (), "trt"),
    "other_strata": (veteran("trt", "age", "good"), "good", "trt"),
    "own_strata": (veteran("trt", "karno", "age"), "trt", "trt"),
    "levels": (veteran(*GRADES, "age"), (), GRADES),
    "no_events": (veteran("trt", "age", "good", spared=VETERAN["good"]), (), "trt"),
}


def adjusted(case, data=None, times=R["times"]):
    own, strata, group = MODELS[case]
    return adjusted_curves(fit_cox(own if data is None else data, strata=strata), group, times)


@pytest.mark.parametrize("case", MODELS)
def test_adjusted_curves_are_survfits_averaged(case):
    curves = pickle.loads(pickle.dumps(adjusted(case)))
    for row, (level, expected) in enumerate(zip(curves.levels, R["adjusted"][case], strict=True)):
        assert curves.survival[row] == approx(expected["survival"], rel=1e-6)
        before_any_event, *lower = curves.risk_at(level, curves.time).lower
        assert np.isnan(before_any_event)
        assert lower == approx(1 - curves.upper[row, 1:])
        assert curves.restricted_mean(level, curves.time).value == approx(expected["mean"])


def reported(curves):
    first, second = curves.levels[:2]
    risks = curves.compare_risks(first, second, [30, 100])
    means = curves.compare_restricted_means(first, second, [100, 200])
    parts = [p for c in (risks, means) for p in (c.first, c.second, c.difference, c.ratio.log)]
    return np.ravel([p.value for p in parts]), np.ravel([p.se for p in parts])


@pytest.mark.parametrize("case", MODELS)
def test_standard_errors_are_the_bootstraps(case):
    data, rng = MODELS[case][0], np.random.default_rng(0)
    # Four copies make the large-sample formula hold, and noise parts their tied times.
    data = data.stacked(data, data, data)
    data = data.with_times(data.time + rng.random(len(data)))
    draws = [
        reported(adjusted(case, data._take(rng.integers(len(data), size=len(data))), []))[0]
        for _ in range(200)
    ]
    assert reported(adjusted(case, data))[1] == approx(np.std(draws, axis=0), rel=0.15)


def test_copies_of_a_row_in_one_cluster_add_no_precision():
    data = MODELS["own_strata"][0]
    data = replace(data, time=data.time + np.arange(len(data)) / 1000, cluster=range(len(data)))
    once, twice = (reported(adjusted("own_strata", d)) for d in (data, data.stacked(data)))
    assert twice[1] == approx(once[1], rel=0.02)


def test_adjusted_curves_do_not_depend_on_order_or_units(disguise):
    disguised = disguise(MODELS["other_strata"][0], 1, 1e4)
    expected = reported(adjusted("other_strata"))
    assert np.array(reported(adjusted("other_strata", disguised))) == approx(np.array(expected))


def test_the_default_times_span_follow_up_and_time_0_has_no_test():
    curves = adjusted("own_strata", times=None)
    assert (curves.time[0], curves.time[-1], curves.known_until) == (0, 553, 553)
    assert len(curves.time) <= 102
    assert (curves.lower <= curves.survival).all()
    assert (curves.survival <= curves.upper).all()
    assert np.isnan(curves.compare_risks(1, 2, 0).difference.p)
    assert np.isnan(curves.compare_restricted_means(1, 2, 0.5).difference.p)


def test_a_level_without_events_has_a_flat_curve():
    curves = adjusted_curves(fit_cox(MODELS["no_events"][0]), "good", [100])
    assert (curves.survival[1], curves.se[1]) == (1, 0)
    assert curves.restricted_mean(1, 100).value == approx(100)
    assert np.isnan(curves.compare_risks(1, 0, 100).ratio.value)


def test_what_cannot_be_standardised_is_refused():
    plain, good = MODELS["plain"][0], VETERAN["good"]
    gap = veteran("trt", "age", "good").subset(~good | (VETERAN["trt"] == 1))
    for cox, group, message in [
        (fit_cox(core.load_mgus()), "female", "competing events"),
        (fit_cox(core.load_heart_transplants()), [], "start–stop rows"),
        (fit_cox(plain), "age", "must have two values"),
        (fit_cox(plain), ["trt", "age"], "indicators"),
        (fit_cox(plain.assign(copy=VETERAN["trt"])), "copy", "is a copy"),
        (fit_cox(plain.assign(early=plain.time <= 10)), "trt", "predicts the order"),
        (fit_cox(gap, strata=["trt", "good"]), "trt", "no one has trt = 2, good = 1"),
    ]:
        with pytest.raises(DataError, match=message):
            adjusted_curves(cox, group)
    with pytest.raises(DataError, match="at most 553"):
        adjusted("own_strata").risk_at(1, 600)
    with pytest.raises(ValueError, match="one of None, 'middle', 'good'"):
        adjusted("levels").risk_at("poor", 30)
    with pytest.raises(ValueError, match="a result of fit_cox"):
        adjusted_curves(plain, "trt")


def test_memory_does_not_grow_with_people_times_events(random_data):
    cox = fit_cox(random_data(0, people=100_000))
    tracemalloc.start()
    curves = adjusted_curves(cox, "treated")
    assert np.isfinite(curves.se).all()
    assert curves.compare_restricted_means(1, 0, 2).difference.se > 0
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 250e6
