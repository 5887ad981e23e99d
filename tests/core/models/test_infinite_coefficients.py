"""A level with no events, or with all of them: the other estimates are their limits."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from hazardlab.core import (
    Factor,
    SurvivalData,
    Term,
    check_proportional_hazards,
    fit_cox,
    fit_hare,
    fit_hare_terms,
)
from hazardlab.core.reading import Choices, prepare, read_table
from hazardlab.tests.locations import REFERENCE

R = json.loads((REFERENCE / "r_limits.json").read_text())
VETERAN = pd.read_csv(REFERENCE / "veteran.csv")
SPARED = VETERAN["karno"] >= 80
ARMS = (REFERENCE / "arm-without-events.csv").read_bytes()  # A and B are identical; C has no events


def arms(content=ARMS, **choices):
    return prepare(read_table(content, "arms.csv"), Choices("days", "died", group="arm", **choices))


@pytest.mark.parametrize(
    ("case", "changes"),
    [
        ("no_events", {"level": SPARED, "event": VETERAN["event"] * ~SPARED}),
        ("every_event", {"level": ~SPARED, "event": VETERAN["event"] * ~SPARED}),
        ("first_events", {"level": VETERAN["time"] <= 10}),
    ],
)
def test_cox_gives_rs_limits(case, changes):
    frame, names = VETERAN.assign(**changes), ["karno", "age", "level"]
    fit = fit_cox(SurvivalData.from_frame(frame, time="time", event="event", covariates=names))
    assert "infinite" in fit.not_estimable["level"]
    assert fit.coef.value == approx(R[case]["coef"], rel=1e-6)
    assert fit.coef.se == approx(R[case]["se"], rel=1e-6)
    assert fit.log_likelihood == approx(R[case]["log_likelihood"], rel=1e-9)


def test_identical_arms_do_not_differ_beside_one_without_events():
    data = arms().data
    cox = fit_cox(data)
    assert cox.summary.loc["arm=B", ["coef", "se"]].tolist() == approx([0, 0.254], abs=5e-4)
    assert check_proportional_hazards(cox).summary["p"].tolist() == approx([1, 1])
    for proportional in (True, False):
        hare = fit_hare(data, proportional=proportional)
        assert (hare.selected, list(hare.not_estimable)) == ([], ["arm=C"])
    forced = fit_hare_terms(data, [Term((Factor("arm=B"),))])
    assert forced.summary["coef"]["arm=B"] == approx(0, abs=1e-9)


def test_hare_predicts_the_limit_for_a_level_without_events():
    fit = fit_hare(arms().data)
    people = pd.DataFrame({"arm=B": [0, 1, 0], "arm=C": [0, 0, 1]})
    a, b, c = fit.survival([0, 300], people)
    assert (a.tolist(), c.tolist()) == (b.tolist(), [1, 1])
    assert a == approx(fit.survival([0, 300], {}))
    assert 0.3 < a[1] < 0.6
    assert fit.hazard(300, people)[2] == 0
    assert fit.quantile(0.5, people)[2] == fit.sample(1, people, 0)[2, 0] == np.inf
    ratio, lower, _ = fit.hazard_ratio(300, people, people.iloc[0])
    assert ratio.tolist() == [1, 1, 0]
    assert np.isnan(lower).tolist() == [False, False, True]


def test_the_default_reference_has_events():
    prepared = arms(ARMS.replace(b",C", b",0 mg"))
    assert list(prepared.categories["arm"].counts) == ["A", "0 mg", "B"]
    assert fit_cox(prepared.data).summary["coef"].to_dict() == approx({"arm=B": 0}, abs=1e-9)


def test_a_chosen_reference_without_events_is_never_pooled():
    data = arms(references={"arm": "C"}).data
    with pytest.raises(ValueError, match="reference level of 'arm=A', 'arm=B' has no events"):
        fit_cox(data)
    people = pd.DataFrame({"arm=A": [1, 0, 0], "arm=B": [0, 1, 0]})
    expected = fit_hare(arms().data).survival(300, {})
    assert fit_hare(data).survival(300, people) == approx([expected, expected, 1])


def test_a_reference_without_events_is_found_past_another_level_without_events():
    data = arms(ARMS + b"900,0,AB\n" * 5, references={"arm": "C"}).data
    with pytest.raises(ValueError, match="reference level of 'arm=A', 'arm=B' has no events"):
        fit_cox(data)
    assert fit_hare(data).bic == approx(fit_hare(arms().data).bic)


def test_a_reference_that_is_never_at_risk_is_not_swapped_for_another():
    content = (REFERENCE / "arm-never-at-risk.csv").read_bytes()
    with pytest.raises(ValueError, match="has no events"):
        fit_cox(arms(content, references={"arm": "Withdrawn"}).data)


def test_one_limit_can_reveal_another(random_data):
    data = random_data(0)
    first, second = np.arange(len(data)) < 20, (np.arange(len(data)) // 20) == 1
    # The second is at its lowest at every event only once the first level has left.
    x = data.covariates.assign(first=first, second=second * 1.0 - first)
    whole = SurvivalData(data.time, data.event & ~first & ~second, x)
    rest = data.subset(~first & ~second)
    for fit in (fit_cox, fit_hare):
        assert list(fit(whole).not_estimable) == ["first", "second"]
        pd.testing.assert_frame_equal(fit(whole).summary, fit(rest).summary)


@given(seed=st.integers(0, 999), coding=st.sampled_from([(0, 1), (1, 0), (-3.5, 7)]))
@settings(max_examples=12)
def test_people_at_a_level_without_events_change_no_other_estimate(random_data, seed, coding):
    data = random_data(seed)
    spared = np.random.default_rng(seed).random(len(data)) < 0.3
    x = data.covariates.assign(level=np.where(spared, *coding))
    whole = SurvivalData(data.time, data.event & ~spared, x)
    for fit in (fit_cox, fit_hare):
        pd.testing.assert_frame_equal(fit(whole).summary, fit(data.subset(~spared)).summary)
