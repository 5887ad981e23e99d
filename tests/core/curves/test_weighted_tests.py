"""Weighted log-rank tests and MaxCombo, against R, lifelines, closed forms and simulation."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from lifelines.statistics import multivariate_logrank_test
from pytest import approx
from scipy import integrate, special

from hazardlab.core import DataError, SurvivalData, load_gastric, log_rank_test, max_combo_test
from hazardlab.core.curves.max_combo import WEIGHTS
from hazardlab.core.largest_normal import LargestNormal
from hazardlab.tests.frail_clusters import cut_up, frail_clusters
from hazardlab.tests.locations import REFERENCE

R = json.loads((REFERENCE / "r_weighted.json").read_text())


def split(data, labels):
    return [data.subset(np.asarray(labels) == level) for level in np.unique(labels)]


def rows(time, event=None, **fields):
    event = np.ones(len(time)) if event is None else event
    return SurvivalData(time, event, pd.DataFrame(index=range(len(time))), **fields)


@pytest.fixture(scope="module")
def gastric():
    trial = load_gastric()
    return split(trial, trial.covariates["radiation"])


@pytest.fixture(scope="module")
def veteran():
    table = pd.read_csv(REFERENCE / "veteran.csv")
    table["group"] = np.digitize(table["karno"], [45, 65, 85])
    return table, split(rows(table["time"], table["event"]), table["group"])


def test_the_gastric_trial_has_its_known_statistics(gastric):
    known = [1.3164, 0.2662, 4.7309, 0.1089]
    assert [log_rank_test(gastric, *w).statistic for w in WEIGHTS] == approx(known, abs=5e-5)
    combo = max_combo_test(gastric)
    assert np.square(list(combo.z.values())) == approx(known, abs=5e-5)
    assert combo.p == approx(0.061, abs=5e-4)
    assert combo.strongest == (1, 0)
    assert combo.z[1, 0] < 0  # fewer early deaths without radiation
    assert max_combo_test(iter(gastric)) == combo
    assert max_combo_test(gastric[::-1]).p == approx(combo.p, rel=1e-10)


def test_four_groups_agree_with_survdiff(veteran):
    tests = [log_rank_test(veteran[1], rho) for rho in R["veteran"]["rho"]]
    assert [test.statistic for test in tests] == approx(R["veteran"]["statistic"], rel=1e-9)
    assert {test.degrees_of_freedom for test in tests} == {3}


@pytest.mark.parametrize(("rho", "gamma"), [(0, 1), (1, 1), (0.5, 2), (1, 0)])
def test_four_groups_agree_with_lifelines(veteran, rho, gamma):
    table, groups = veteran
    columns = table["time"], table["group"], table["event"]
    theirs = multivariate_logrank_test(*columns, weightings="fleming-harrington", p=rho, q=gamma)
    ours = log_rank_test(groups, rho, gamma)
    assert (ours.statistic, ours.p) == approx((theirs.test_statistic, theirs.p_value), rel=1e-8)


def test_start_stop_rows_in_clusters_agree_with_the_robust_score_test():
    table = pd.read_csv(REFERENCE / "cgd.csv")
    data = SurvivalData.from_frame(
        table, time="tstop", event="status", entry="tstart", cluster="id"
    )
    groups = split(data, table["treat"])
    assert [log_rank_test(groups, *w).statistic for w in WEIGHTS] == approx(R["cgd"], rel=1e-8)
    assert np.square(list(max_combo_test(groups).z.values())) == approx(R["cgd"], rel=1e-8)


@pytest.mark.parametrize("clustered", [False, True])
def test_cutting_rows_in_two_changes_nothing(clustered):
    data = frail_clusters(40, 3, 1)
    data = data if clustered else data.without_cluster()
    whole, cut = (split(each, each.covariates["treated"]) for each in (data, cut_up(data)))
    assert log_rank_test(cut, 1, 1).p == approx(log_rank_test(whole, 1, 1).p)
    assert max_combo_test(cut).p == approx(max_combo_test(whole).p)


def test_a_small_group_without_events_is_not_made_significant_by_clusters():
    large = rows(np.arange(1, 201), np.arange(200) < 10, cluster=np.arange(200))
    small = rows(np.full(20, 300), np.zeros(20), cluster=np.arange(200, 220))
    assert max_combo_test([large, small]).p > 0.3
    assert log_rank_test([large, small], gamma=1).p > 0.3


@pytest.mark.parametrize("bad", [-0.1, np.nan, np.inf, 11, "1", None, 1j, [1]])
@pytest.mark.parametrize("name", ["rho", "gamma"])
def test_a_bad_power_is_refused(gastric, name, bad):
    with pytest.raises(ValueError, match=f"{name} must be a number from 0 to 10"):
        log_rank_test(gastric, **{name: bad})


def test_what_cannot_be_tested_is_refused(gastric):
    with pytest.raises(DataError, match="two groups, not 3"):
        max_combo_test([*gastric, gastric[0]])
    with pytest.raises(DataError, match="at least one event"):
        max_combo_test([rows([1, 2], [0, 0])] * 2)
    with pytest.raises(DataError, match="at least 7 clusters, and there are only 6"):
        max_combo_test(replace(each, cluster=np.arange(45) % 6) for each in gastric)
    late = [rows([1, 5, 6], entry=[0, 2, 2]), rows([4, 7], entry=[3, 3])]
    assert log_rank_test(late).degrees_of_freedom == 1
    for test in (max_combo_test, lambda groups: log_rank_test(groups, rho=1)):
        with pytest.raises(DataError, match="falls to 0 at 1, before some rows have entered"):
            test(late)


def test_one_event_time_has_no_late_weight():
    groups = [rows([1, 1, 1, 2], [1, 1, 1, 0]), rows([2] * 5, [0] * 5)]
    late = log_rank_test(groups, gamma=1)
    assert (late.statistic, late.degrees_of_freedom, late.p) == (0, 0, 1)
    assert max_combo_test(groups).p == approx(log_rank_test(groups).p)


def test_groups_that_never_meet_give_no_evidence():
    combo = max_combo_test([rows([1, 2], [0, 0]), rows([3, 4])])
    assert (combo.statistic, combo.p) == (0, 1)


def test_a_group_with_hardly_any_weight_keeps_its_digits():
    rng = np.random.default_rng(0)
    groups = [rows([0.002, 0.003]), *(rows(rng.exponential(size=2000)) for _ in range(2))]
    forward, backward = (log_rank_test(each, gamma=10) for each in (groups, groups[::-1]))
    assert forward.degrees_of_freedom == 2
    assert forward.statistic == approx(backward.statistic, rel=1e-9)


def test_tiny_tied_samples_stay_within_the_bonferroni_bounds():
    rng = np.random.default_rng(0)
    for _ in range(300):
        groups = [rows(rng.integers(0, 4, n), rng.random(n) < 0.7) for n in rng.integers(1, 7, 2)]
        if any(each.n_events for each in groups):
            least = min(log_rank_test(groups, *weight).p for weight in WEIGHTS)
            assert least - 1e-7 <= max_combo_test(groups).p <= min(1, 4 * least) + 1e-7


def correlation(vectors):
    unit = np.divide(vectors, np.linalg.norm(vectors, axis=-1, keepdims=True))
    return unit @ unit.mT


@pytest.mark.parametrize("c", [0.01, 0.5, 2, 6, 30])
@pytest.mark.parametrize("distinct", [1, 2, 3])
def test_independent_and_repeated_statistics_have_their_exact_tail(c, distinct):
    vectors = np.eye(3)[np.arange(4) % distinct] * [[1], [1], [1], [-1]]
    exact = -np.expm1(distinct * np.log1p(-2 * special.ndtr(-c)))
    assert LargestNormal.of(correlation(vectors)).tail(c) == approx(exact, rel=1e-7, abs=0)


@pytest.mark.parametrize("c", [0.5, 2, 6, 20])
@pytest.mark.parametrize("gap", [1e-8, 1e-6, 1e-3, 0.3])
def test_statistics_in_one_plane_have_their_exact_tail(c, gap):
    angles = np.array([0, gap, 0.7, 1.2])
    vectors = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(4)])
    sectors = np.diff(angles, append=np.pi)
    exact = 4 * special.owens_t(c, np.tan(sectors / 2)).sum()
    assert LargestNormal.of(correlation(vectors)).tail(c) == approx(exact, rel=1e-5, abs=0)


def test_any_four_statistics_agree_with_simulation():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(12, 4, 3)) + np.linspace(0, 6, 12)[:, None, None]
    vectors /= np.linalg.norm(vectors, axis=-1, keepdims=True)
    law = LargestNormal.of(correlation(vectors))
    largest = np.abs(vectors @ rng.normal(size=(3, 200_000))).max(axis=1)
    for c in (0.5, 1.5, 2.5):
        p = law.tail(c)
        assert (np.abs((largest > c).mean(axis=1) - p) < 4 * np.sqrt(p * (1 - p) / 2e5)).all()
    assert law.tail(law.critical_value(0.05)) == approx(np.full(12, 0.05), abs=1e-5)


def test_a_far_tail_agrees_with_integration_over_a_shared_factor():
    r, c = 0.9, 9.0

    def beyond(x):
        one = special.ndtr((np.array([1, -1]) * np.sqrt(r) * x - c) / np.sqrt(1 - r)).sum()
        return np.exp(-x * x / 2) / np.sqrt(2 * np.pi) * one * (3 - 3 * one + one**2)

    exact = 2 * integrate.quad(beyond, 0, 20, points=[8, 9, 10], epsabs=0)[0]
    assert LargestNormal.of(r + (1 - r) * np.eye(3)).tail(c) == approx(exact, rel=1e-7, abs=0)
