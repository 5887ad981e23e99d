"""Cox regression with delayed entry, start–stop rows and robust variances."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from hazardlab import core
from hazardlab.core import SurvivalData, check_proportional_hazards, fit_cox, smooth_coefficient
from hazardlab.core.models.cox.contrasts import (
    difference_p_values,
    likelihood_ratio_test,
)
from hazardlab.core.models.cox.periods import fit_cox_by_period
from hazardlab.core.risk_sets import RiskSets, ever_at_risk, time_at_risk
from hazardlab.tests.frail_clusters import cut_up, frail_clusters

STUDIES = ["kidney", "rats", "retinopathy", "cgd", "cgd_strata", "heart"]


@pytest.mark.parametrize("name", STUDIES)
def test_plain_and_robust_fits_agree_with_r(studies, r_frailty, name):
    (data, strata), r = studies[name], r_frailty["cox"][name]
    robust, plain = fit_cox(data, strata=strata), fit_cox(data.without_cluster(), strata=strata)
    assert (robust.is_robust, plain.is_robust) == (True, False)
    assert robust.coef.value == approx(r["coef"], rel=1e-6)
    assert robust.log_likelihood == approx(r["log_likelihood"], rel=1e-9)
    assert robust.coef.se == approx(r["robust_se"], rel=1e-6)
    assert plain.coef.se == approx(r["se"], rel=1e-6)
    assert robust.model_covariance.equals(plain.covariance)


@pytest.mark.parametrize("name", STUDIES)
def test_tests_of_proportional_hazards_agree_with_r(studies, r_frailty, name):
    (data, strata), r = studies[name], r_frailty["cox"][name]
    plain = fit_cox(data.without_cluster(), strata=strata)
    for transform, statistics in r["ph"].items():
        test = check_proportional_hazards(plain, transform=transform)
        assert test.summary["statistic"].tolist() == approx(statistics, rel=1e-5), transform
    robust = check_proportional_hazards(fit_cox(data, strata=strata), transform="identity")
    assert robust.summary["statistic"].tolist() == approx(r["robust_ph"], rel=1e-5)


@pytest.mark.parametrize("strata", [1, 3, 250])
def test_sums_over_risk_sets_are_those_counted_one_by_one(strata):
    rng, n = np.random.default_rng(strata), 900
    entry, stratum = rng.integers(0, 9, n), rng.integers(0, strata, n)
    time, event = entry + rng.integers(1, 6, n), rng.random(n) < 0.4
    for given in (entry, None):
        data = SurvivalData(time, event, pd.DataFrame(index=range(n)), given)
        risk_sets, rows = RiskSets.of(data, stratum)
        events = rows[risk_sets.event_rows][:, None]
        at_risk = (time >= time[events]) & (stratum == stratum[events])
        at_risk &= given is None or entry < time[events]
        assert (ever_at_risk(data, stratum) == at_risk.any(axis=0)).all()
        by_row, by_event = rng.random((n, 2)), rng.random((len(events), 2))
        assert risk_sets.sums(by_row[rows]) == approx(at_risk @ by_row)
        assert risk_sets.exposure(by_event) == approx((at_risk.T @ by_event)[rows])
        x = np.column_stack([by_row, -time - ~event / 2, (entry > 0) * -time, np.zeros(n)])
        highest = np.where(at_risk[..., None], x, -np.inf).max(axis=1)
        expected = (x[events[:, 0]] == highest).all(axis=0)
        assert risk_sets.is_highest_at_every_event(x[rows]).tolist() == expected.tolist()


def test_cutting_rows_in_two_changes_nothing():
    data = frail_clusters(60, 3, 1.0)
    whole, cut = fit_cox(data), fit_cox(cut_up(data))
    assert cut.summary.to_numpy() == approx(whole.summary.to_numpy(), rel=1e-7)
    tests = [check_proportional_hazards(fit).summary.to_numpy() for fit in (whole, cut)]
    assert tests[1] == approx(tests[0], rel=1e-6)
    person = {"treated": 1, "age": 0.5}
    assert cut.survival([0.5, 2], person) == approx(whole.survival([0.5, 2], person))
    edges = np.array([0, 0.5, 1, 4])
    assert time_at_risk(cut.data, edges) == approx(time_at_risk(data, edges))
    for part, same in zip(*(fit_cox_by_period(d, edges) for d in (data, cut.data)), strict=True):
        assert same.summary.to_numpy() == approx(part.summary.to_numpy(), rel=1e-6)


def test_a_lone_early_event_does_not_hide_a_later_change_from_the_test(random_data):
    data = random_data(0, people=400)
    late = replace(data, time=data.time + 1, entry=np.ones(len(data)))
    lone = SurvivalData([0.5], [1], data.covariates[:1], entry=[0])
    with_it, without = (
        check_proportional_hazards(fit_cox(each)).summary["statistic"]["treated"]
        for each in (late.stacked(lone), data)
    )
    assert with_it == approx(without)
    assert without > 10


def test_one_huge_risk_that_enters_late_does_not_swamp_the_others():
    data = cut_up(frail_clusters(100, 1, 0)).without_cluster()
    at = np.sort(data.time[data.event])[-10:-8].mean()  # so that it shares no other's event
    x = pd.DataFrame({"treated": [0.0], "age": [250.0]})
    with_outlier = fit_cox(data.stacked(SurvivalData([at], [1], x, entry=[at * (1 - 1e-6)])))
    assert with_outlier.coef.value[1] * 250 > 36  # its risk is over 2⁵² times the others'
    assert with_outlier.coef.value == approx(fit_cox(data).coef.value, rel=1e-6)


def test_a_coefficient_can_be_infinite_only_because_of_who_has_entered():
    # Each event has the highest x of those who have entered, but not of all who are still to leave.
    x = pd.DataFrame({"x": [1, 0, 3, 2, 3, 3], "y": [0, 1, 1, 0, 0, 2]})
    data = SurvivalData([1, 2, 4, 5, 6, 7], [1, 0, 1, 0, 0, 0], x, entry=[0, 0, 3, 3, 3, 3])
    assert fit_cox(data).infinite == {"x": 1}
    assert "x" in fit_cox(replace(data, entry=None)).summary.index


def test_the_band_of_a_smoothed_coefficient_follows_its_spread_over_samples():
    def curve(seed):
        data = frail_clusters(150, 1, 0, seed)
        copies = data.stacked(data, data, data)
        fits = fit_cox(copies), fit_cox(copies.without_cluster())
        robust, plain = (smooth_coefficient(fit, "treated").coef for fit in fits)
        return robust.value[5:30:8], robust.se[5:30:8], plain.se[5:30:8]

    value, robust, plain = np.transpose([curve(seed) for seed in range(100)], (1, 0, 2))
    assert robust.mean(axis=0) == approx(value.std(axis=0), rel=0.2)  # 3 SE of an SD from 100
    assert plain.mean(axis=0) == approx(robust.mean(axis=0) / 2, rel=0.1)


def test_too_few_clusters_are_refused():
    with pytest.raises(core.DataError, match=r"at least 4 clusters at risk.* These data have 3"):
        fit_cox(frail_clusters(3, 30, 0))
    one = frail_clusters(1, 30, 0)
    with pytest.raises(core.DataError, match="not copies of one another"):
        fit_cox(one.stacked(*(replace(one, cluster=one.cluster + k) for k in (1, 2))))


@pytest.mark.parametrize(
    "method",
    [
        core.fit_hare,
        core.fit_elastic_net,
        core.elastic_net_path,
        lambda data: core.fit_hare_terms(data, [core.Term((core.Factor("age"),))]),
    ],
)
def test_methods_of_selection_refuse_what_they_cannot_honour(method):
    with pytest.raises(core.DataError, match="76 rows are in 38 clusters"):
        method(core.load_kidney())
    with pytest.raises(core.DataError, match="cannot take delayed entry"):
        method(core.load_heart_transplants().without_cluster())


def test_tests_that_need_independent_rows_refuse_clusters():
    data = frail_clusters(40, 4, 1.0)
    fit, treated = fit_cox(data), data.covariates["treated"] == 1
    with pytest.raises(core.DataError, match="approximation needs independent rows"):
        check_proportional_hazards(fit, method="approximate")
    with pytest.raises(core.DataError, match="likelihood-ratio test needs independent rows"):
        likelihood_ratio_test(fit_cox(data.keep("age")), fit)
    with pytest.raises(core.DataError, match="share clusters"):
        difference_p_values(*(fit_cox(data.subset(side)) for side in (treated, ~treated)))
