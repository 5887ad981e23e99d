"""Cumulative incidence, and contrasts of risks, restricted means and medians."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from hazardlab import core
from hazardlab.core import DataError, SurvivalData, cumulative_incidence, kaplan_meier
from hazardlab.tests.locations import REFERENCE

R = json.loads((REFERENCE / "r_contrasts.json").read_text())
FAMILIES = pd.DataFrame(R["families"]["rows"])


def with_status(frame, competing_value=2, **columns):
    return SurvivalData.from_frame(
        frame,
        time="time",
        event="status",
        event_value=1,
        competing_value=competing_value,
        **columns,
    )


def arms(data, name, curve=kaplan_meier):
    return [curve(data.subset(data.covariates[name] == level)) for level in (1, 0)]


def test_the_risk_of_progression_is_that_of_r_and_far_below_one_minus_kaplan_meier():
    data, r = core.load_mgus(), R["mgus"]
    curve = cumulative_incidence(data)
    risk = curve.risk_at(r["times"])
    assert (risk.value, risk.se) == (approx(r["risk"]), approx(r["se"]))
    assert curve.time_lost(240).value == approx(r["lost"])
    deaths = cumulative_incidence(data.with_events_swapped())
    assert deaths.risk_at(r["times"]).value == approx(r["death"])
    assert curve.risk + deaths.risk + curve.event_free.survival == approx(1)
    assert 1 - kaplan_meier(data).survival_at(360).value == approx(0.4248, abs=5e-5)


def test_a_case_worked_by_hand():
    frame = pd.DataFrame({"time": [0, 1, 2, 2, 3, 4], "status": [1, 0, 1, 2, 1, 2]})
    curve = cumulative_incidence(with_status(frame))
    steps = np.cumsum([1 / 6, 5 / 6 / 4, 5 / 12 / 2])
    assert curve.risk_at([0, 1.9, 2, 3, 99]).value == approx(steps[[0, 0, 1, 2, 2]])
    assert curve.time_lost(5).value == approx(steps @ [2, 1, 2])
    assert (curve.events.tolist(), curve.competing_events.tolist()) == (
        [1, 0, 1, 1, 0],
        [0, 0, 1, 0, 1],
    )


def test_without_censoring_risk_and_time_lost_are_plain_means():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"time": rng.integers(0, 30, 200), "status": rng.integers(1, 3, 200)})
    curve, hit = cumulative_incidence(with_status(frame)), frame["status"] == 1
    for found, each in (
        (curve.risk_at(17.5), hit & (frame["time"] <= 17.5)),
        (curve.time_lost(17.5), hit * np.maximum(17.5 - frame["time"], 0)),
    ):
        assert (found.value, found.se) == approx((each.mean(), each.sem(ddof=0)))


@pytest.mark.parametrize("columns", [{}, {"entry": "entry"}, {"entry": "entry", "cluster": "id"}])
def test_with_no_competing_event_it_mirrors_kaplan_meier(columns):
    data = with_status(FAMILIES, None, **columns)
    curve, survival = cumulative_incidence(data), kaplan_meier(data)
    mirrored = [1 - survival.survival, survival.se, 1 - survival.upper, 1 - survival.lower]
    assert np.array([curve.risk, curve.se, curve.lower, curve.upper]) == approx(np.array(mirrored))
    lost, mean = curve.time_lost(25), survival.restricted_mean(25)
    assert (lost.value, lost.se) == approx((25 - mean.value, mean.se))
    assert survival.risk_at(20).lower == approx(curve.risk_at(20).lower)


@pytest.mark.parametrize(
    ("compare", "part"), [(core.compare_risks, slice(3)), (core.compare_time_lost, slice(3, 6))]
)
def test_contrasts_allow_for_late_entry_and_shared_clusters_as_r_does(compare, part):
    groups = [with_status(g, entry="entry", cluster="id") for _, g in FAMILIES.groupby("group")]
    r = R["families"]
    found = compare(*map(cumulative_incidence, groups), r["times"])
    parts = {"first": found.first, "difference": found.difference, "log_ratio": found.ratio.log}
    for name, estimate in parts.items():
        assert estimate.value == approx(r["value"][name][part])
        assert estimate.se == approx(r["se"][name][part], rel=1e-5)


def test_the_gastric_trial():
    radiation, alone = arms(core.load_gastric(), "radiation")
    means = core.compare_restricted_means(radiation, alone, 1460)
    assert (means.difference.value, means.difference.se) == approx((-128.88, 99.13), abs=0.005)
    lost = core.compare_time_lost(radiation, alone, 1460).difference
    assert (-lost.value, lost.se) == approx((means.difference.value, means.difference.se))

    # No one is censored in the first year, so these are the textbook formulas for a 2 × 2 table.
    risks = core.compare_risks(radiation, alone, 365)
    assert risks.difference.value == approx(11 / 45)
    assert risks.difference.se == approx(np.sqrt((25 * 20 + 14 * 31) / 45**3))
    reach = np.exp(1.959964 * np.sqrt(1 / 25 + 1 / 14 - 2 / 45))
    ratio = risks.ratio
    assert (ratio.lower, ratio.value, ratio.upper) == approx(25 / 14 * reach ** np.arange(-1, 2))

    medians = core.compare_medians(radiation, alone)
    assert (medians.first, medians.second) == ((254, 185, 484), (499, 383, 748))
    assert medians.difference == approx((-245, -245 - np.hypot(69, 249), -245 + np.hypot(230, 116)))


def test_medians_and_their_intervals_are_those_of_r(make_data):
    for sample in R["medians"]:
        curve = kaplan_meier(make_data(**sample["rows"]))
        assert [curve.median, *curve.median_interval] == sample["median"]


def test_medians_of_groups_that_share_clusters_have_a_difference_but_no_interval():
    eyes = core.load_retinopathy()
    treated, untreated = arms(eyes, "treated")
    assert core.compare_medians(treated, untreated).difference == (None, None, None)
    groups = [with_status(g, cluster="id") for _, g in FAMILIES.groupby("group")]
    medians = core.compare_medians(*(kaplan_meier(each.with_any_event()) for each in groups))
    assert medians.difference == (medians.first.value - medians.second.value, None, None)


def test_before_any_event_there_is_no_interval_and_no_ratio():
    risks = core.compare_risks(*arms(core.load_gastric(), "radiation"), [0, 5])
    assert risks.difference.value == approx([0, -1 / 45])
    assert np.isnan(risks.difference.p).tolist() == [True, False]
    assert np.isnan([*risks.first.upper, risks.second.upper[0]]).all()
    assert np.isnan([risks.ratio.value, risks.ratio.lower, risks.ratio.p]).all()


def test_groups_that_start_apart_are_compared_from_one_start():
    early = with_status(FAMILIES, entry="entry")
    late = with_status(FAMILIES[FAMILIES["entry"] >= 10], entry="entry")
    risks = core.compare_risks(cumulative_incidence(early), cumulative_incidence(late), 25)
    from_ten = cumulative_incidence(early.landmark(10)).risk_at(15)
    assert (risks.first.value, risks.first.se) == approx((from_ten.value, from_ten.se))


def test_no_risk_or_mean_is_read_from_kaplan_meier_when_events_compete():
    curves = arms(core.load_mgus(), "female")
    for refused in (
        lambda: curves[0].risk_at(120),
        lambda: core.compare_risks(*curves, 120),
        lambda: core.compare_restricted_means(*curves, 120),
        lambda: core.compare_medians(*curves),
    ):
        with pytest.raises(DataError, match=r"competing events.*cumulative_incidence"):
            refused()


def test_a_risk_is_refused_past_follow_up_and_for_recurrent_events():
    with pytest.raises(DataError, match="at most 1000, when follow-up ends"):
        cumulative_incidence(core.load_gastric().censored_at(1000)).risk_at(1001)
    rows = pd.DataFrame(
        {"entry": [0, 2, 0], "time": [2, 5, 4], "status": [2, 1, 0], "id": [1, 1, 2]}
    )
    with pytest.raises(DataError, match="first event"):
        cumulative_incidence(with_status(rows, entry="entry", cluster="id"))


@pytest.mark.parametrize(
    ("value", "message"), [(1, "both the event and a competing"), ([2, 7], "never holds 7")]
)
def test_a_wrong_competing_value_is_refused(value, message):
    with pytest.raises(DataError, match=message):
        with_status(FAMILIES, value)


def test_derived_data_keep_their_competing_events():
    data = with_status(FAMILIES)
    assert data.censored_at(20).n_competing_events == len(
        FAMILIES.query("status == 2 & time <= 20")
    )
    assert data.landmark(20).n_competing_events == len(FAMILIES.query("status == 2 & time > 20"))
    shuffled = with_status(FAMILIES.sample(frac=1, random_state=0))
    assert shuffled.sorted().competing.tolist() == data.sorted().competing.tolist()
