"""Comparing whole curves: the simultaneous band, the log-rank test, and curves that reach 0."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from hazardlab.core import compare_curves, kaplan_meier, load_gastric, log_rank_test
from hazardlab.tests.locations import REFERENCE

R = json.loads((REFERENCE / "r_limits.json").read_text())


@pytest.fixture
def groups_in(make_data):
    def read(name, time, event, group):
        frame = pd.read_csv(REFERENCE / name)
        return {key: make_data(rows[time], rows[event]) for key, rows in frame.groupby(group)}

    return read


def test_a_group_that_is_never_at_risk_adds_no_degree_of_freedom(groups_in):
    groups = groups_in("arm-never-at-risk.csv", "days", "died", "arm")
    test = log_rank_test(groups.values())
    assert vars(test) == approx({**R["log_rank"], "degrees_of_freedom": 1})
    alone = log_rank_test([groups["Control"], groups["Withdrawn"]])
    assert vars(alone) == {"statistic": 0, "degrees_of_freedom": 0, "p": 1}


def test_in_the_gastric_trial_only_chemotherapy_is_ever_clearly_ahead():
    trial = load_gastric()
    alone, radiation = (kaplan_meier(trial.subset(trial.covariates.radiation == z)) for z in (0, 1))
    comparison, mirrored = compare_curves(alone, radiation), compare_curves(radiation, alone)
    assert comparison.crossings
    assert (comparison.clear_leads, mirrored.clear_leads) == ((True, False), (False, True))
    assert mirrored.band.lower == approx(-comparison.band.upper)


def test_the_multiplier_is_that_of_a_permutation_test(make_data):
    """Without censoring, the difference is that of two plain proportions."""
    time, rng = np.arange(1, 601), np.random.default_rng(0)
    band = compare_curves(*(kaplan_meier(make_data(time[i::2], 1)) for i in (0, 1))).band
    shares = rng.permuted(np.tile([1, -1], (4000, 300)), axis=1).cumsum(axis=1) / 300
    gone = band.time / 600
    ratios = shares[:, band.time.astype(int) - 1] / np.sqrt(gone * (1 - gone) * 2 / 300)
    assert band.multiplier == approx(np.quantile(np.abs(ratios).max(axis=1), 0.95), abs=0.1)


def test_the_band_keeps_to_times_with_enough_events_and_people(make_data):
    first, second = (kaplan_meier(make_data(np.arange(start, 61, 2), 1)) for start in (1, 2))
    assert compare_curves(first, second).band.time[[0, -1]].tolist() == [10, 41]
    early, late = (kaplan_meier(make_data(np.arange(9) + start, 1)) for start in (1, 100))
    few = compare_curves(early, late)
    assert (few.band, few.clear_leads) == (None, (False, False))


def test_a_group_without_events_can_be_clearly_ahead(groups_in):
    groups = groups_in("arm-without-events.csv", "days", "died", "arm")
    a, b, c = map(kaplan_meier, groups.values())
    assert compare_curves(c, a).clear_leads == (True, False)
    assert compare_curves(b, a).clear_leads == (False, False)


def test_a_large_reversal_is_found(make_data):
    rng = np.random.default_rng(0)
    curves = [kaplan_meier(make_data(rng.weibull(shape, 5000), 1)) for shape in (0.8, 1.25)]
    assert compare_curves(*curves).clear_leads == (True, True)


def test_a_curve_that_has_reached_zero_is_known_for_ever(make_data):
    veteran = pd.read_csv(REFERENCE / "veteran.csv")
    curve = kaplan_meier(make_data(veteran["time"], veteran["event"]))
    assert (curve.follow_up, curve.known_until) == (999, np.inf)
    assert vars(curve.survival_at(2000)) == {"value": 0, "se": 0}
    assert vars(curve.restricted_mean(2000)) == approx(R["restricted_mean_past_zero"])
    short = kaplan_meier(make_data([1, 2], 1))
    assert compare_curves(curve, short).time[-1] == 999
