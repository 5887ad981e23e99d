"""The trial against R's survival package: quoted values, and tests/reference/r_values.json."""

import json

import numpy as np
import pytest
from pytest import approx

from hazardlab.core import (
    SurvivalData,
    compare_curves,
    fit_cox,
    kaplan_meier,
    load_actg175,
    load_actg175_table,
    log_rank_test,
)
from hazardlab.tests.locations import REFERENCE

R = json.loads((REFERENCE / "r_values.json").read_text())
TABLE = load_actg175_table()
TRIAL = load_actg175(unit="days")
ARMS = [TRIAL.subset(TABLE["arms"] == code) for code in range(4)]
OFFTRT = [TRIAL.subset(TABLE["offtrt"] == level) for level in range(2)]


def test_counts():
    assert TABLE.shape == (2139, 27)
    assert (len(TRIAL), TRIAL.n_events, TRIAL.covariates.shape[1]) == (2139, 521, 16)
    assert [len(arm) for arm in ARMS] == [532, 522, 524, 561]
    assert [arm.n_events for arm in ARMS] == [181, 103, 109, 128]
    assert [(len(group), group.n_events) for group in OFFTRT] == [(1363, 291), (776, 230)]
    assert load_actg175().time == approx(TABLE["days"].to_numpy() / 365.25)


def test_offtrt_depends_on_the_future():
    assert [np.sum(~group.event & (group.time < 672)) for group in OFFTRT] == [0, 183]


def test_kaplan_meier_at_two_years():
    curves = [kaplan_meier(arm) for arm in ARMS]
    survival = [curve.survival_at(730).value for curve in curves]
    assert survival == approx([0.732183, 0.865045, 0.875237, 0.838071], abs=5e-7)
    assert [curve.at_risk_at(730) for curve in curves] == [342, 411, 417, 425]


def test_restricted_mean_to_day_1000():
    means = [kaplan_meier(arm).restricted_mean(1000) for arm in ARMS]
    assert [mean.value for mean in means] == approx([827.881, 920.952, 918.369, 902.613], abs=5e-4)
    assert [mean.se for mean in means] == approx([12.096, 8.402, 8.743, 9.113], abs=5e-4)


@pytest.mark.parametrize(
    ("group", "expected"),
    list(zip(ARMS + [g.landmark(672) for g in OFFTRT], R["arms"] + R["landmark"], strict=True)),
)
def test_curves_bands_and_means_match_r(group, expected):
    curve = kaplan_meier(group)
    step = np.searchsorted(curve.time, expected["days"], side="right") - 1
    survival, mean = curve.survival_at(expected["days"]), curve.restricted_mean(expected["horizon"])
    ours = {
        "survival": survival.value,
        "se": survival.se,
        "lower": curve.lower[step],
        "upper": curve.upper[step],
        "at_risk": curve.at_risk_at(expected["days"]),
        "restricted_mean": mean.value,
        "restricted_se": mean.se,
    }
    for name, value in ours.items():
        assert value == approx(expected[name], rel=1e-9), name


def test_log_rank():
    assert log_rank_test(ARMS).statistic == approx(49.1941, abs=5e-5)
    assert log_rank_test(ARMS).degrees_of_freedom == 3
    assert log_rank_test(OFFTRT).statistic == approx(76.4355, abs=5e-5)
    after = log_rank_test(group.landmark(672) for group in OFFTRT)
    assert after.statistic == approx(R["landmark_log_rank"], rel=1e-9)
    for level, expected in enumerate(R["stratum_log_rank"]):
        stratum = (arm.subset(arm.covariates["Offtrt"] == level) for arm in ARMS)
        assert log_rank_test(stratum).statistic == approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("first", "second", "days"),
    [
        (ARMS[0], ARMS[1], ""),
        (ARMS[0], ARMS[2], "45 55"),
        (ARMS[0], ARMS[3], "33"),
        (
            ARMS[1],
            ARMS[2],
            "218 269 281 302 310 367 628 643 644 795 822 854 862 866 877 881 882 883",
        ),
        (ARMS[1], ARMS[3], ""),
        (ARMS[2], ARMS[3], "45 204"),
        (*OFFTRT, "33 45 50"),
    ],
)
def test_crossings(first, second, days):
    crossings = compare_curves(kaplan_meier(first), kaplan_meier(second)).crossings
    assert [crossing.time for crossing in crossings] == [int(day) for day in days.split()]


def test_unadjusted_hazard_ratios():
    arms_only = SurvivalData(TRIAL.time, TRIAL.event, TRIAL.covariates.iloc[:, :3])
    ratios = fit_cox(arms_only).summary["hazard_ratio"].tolist()
    assert ratios == approx([0.491952, 0.524862, 0.585797], abs=5e-7)


def test_cox_with_sixteen_covariates():
    fit = fit_cox(load_actg175())
    assert fit.log_likelihood == approx(-3724.567388, abs=5e-7)
    assert fit.summary.loc["Offtrt", "coef"] == approx(0.635969, abs=5e-7)
    assert fit.summary.loc["CD40", "coef"] == approx(-0.00375487, abs=5e-9)
    for column in ("coef", "se", "p"):
        assert fit.summary[column].tolist() == approx(R["cox"][column], rel=1e-6)


def test_cox_after_the_landmark():
    later = TRIAL.landmark(672)
    fit = fit_cox(SurvivalData(later.time, later.event, later.covariates[["Offtrt"]]))
    assert fit.summary.loc["Offtrt", "coef"] == approx(R["landmark_cox"]["coef"], rel=1e-6)


def test_spearman_correlations_behind_the_choice_of_covariates():
    pairs = ["gender homo", "preanti z30", "strat preanti", "cd40 cd420", "cd80 cd820"]
    found = [TABLE[pair.split()].corr(method="spearman").iloc[0, 1] for pair in pairs]
    assert found == approx([0.608, 0.833, 0.958, 0.620, 0.742], abs=5e-4)
