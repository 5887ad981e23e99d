"""Each verdict in words: how often it is given with nothing there, and that it is given rightly."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from hazardlab.benchmarks import verdicts
from hazardlab.benchmarks.verdicts import DESIGNS, trial
from hazardlab.cli.findings import as_json, as_text
from hazardlab.core import SurvivalData, check_proportional_hazards, fit_cox
from hazardlab.core.analysis import Analysis
from hazardlab.core.models.hare import search
from hazardlab.core.models.selection import METHOD_NAMES, Selection, compare_selections
from hazardlab.core.multiple_tests import significant_by_holm
from hazardlab.core.reading import Choices, prepare, read_table
from hazardlab.ui.live.scene import to_json
from hazardlab.ui.report import blocks as analysis_views
from hazardlab.ui.report.sentences import agreement
from hazardlab.ui.report.verdicts import conclusions, of_proportional_hazards, of_selection


def too_often(counts, trials):
    """The verdicts whose count a true rate of 5% would reach less than once in 1,000 runs."""
    return {name: n for name, n in counts.items() if n > stats.binom.ppf(0.999, trials, 0.05)}


def count(design, trials, *parts):
    analyses = (trial(DESIGNS[design], seed) for seed in range(trials))
    rows = [{k: v for part in parts for k, v in part(each).items()} for each in analyses]
    return pd.DataFrame(rows, dtype=float).sum()


def analysis_of(frame, **choices):
    table = read_table(pd.DataFrame(frame).to_csv(index=False).encode(), "a.csv")
    return Analysis(prepare(table, Choices("t", "e", **choices)))


def shown(analysis):
    compared, focus = (
        next(iter(analysis.groups.differences), None),
        analysis_views.default_focus(analysis),
    )
    blocks = analysis_views.all_blocks(analysis, compared, analysis.default_horizon, [focus])
    return to_json({"blocks": blocks})


@pytest.mark.parametrize("design", [name for name in DESIGNS if name != "1,000 and 1,000"])
def test_verdicts_on_curves_and_cox_models_are_seldom_false(design):
    counts = count(design, 150, verdicts.about_curves, verdicts.about_cox)
    assert counts["The curves show a real reversal"] == 0
    if sum(DESIGNS[design].sizes) < 100:  # these are said only of the trial's hundreds of events
        counts = counts[~counts.index.str.contains("one given")]
    assert too_often(counts, 150) == {}


def test_subgroups_are_seldom_said_to_differ():
    counts = count("200 and 200", 150, verdicts.about_subgroups)
    assert (len(counts), too_often(counts, 150)) == (2, {})


@pytest.mark.parametrize("design", ["15 and 15", "200 and 200"])
def test_verdicts_on_selection_are_seldom_false(design):
    def with_one_repeat(analysis):
        analysis.selection = compare_selections(analysis.data, repeats=1)
        return verdicts.about_selection(analysis)

    counts = count(design, 50, with_one_repeat)
    assert (len(counts), too_often(counts, 50)) == (2, {})


def test_a_real_reversal_gets_every_verdict_and_is_not_put_down_to_frailty():
    arm = np.repeat([0, 1], 1500)
    time = np.random.default_rng(0).weibull(np.where(arm, 1.5, 0.7)) * np.where(arm, 1.8, 1)
    analysis = analysis_of({"t": time, "e": 1, "arm": arm}, group="arm")
    words = " ".join([*conclusions(analysis), of_selection(analysis)])
    for verdict in (
        "evidence of a real reversal. If the groups were randomised, frailty with a constant",
        "The overall test rejects proportional hazards",
        "finds that the hazard ratio of arm changes with time",
    ):
        assert verdict in words


def test_a_wrong_functional_form_fails_the_test_and_is_named_as_a_cause():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 3, 1000)
    time = rng.exponential(np.exp(-(x**2)))
    words = of_proportional_hazards(analysis_of({"t": time, "e": 1, "x": x}, covariates=["x"]))
    assert "rejects proportional hazards" in words
    assert "wrong functional form" in words
    right = fit_cox(SurvivalData(time, np.ones(1000), pd.DataFrame({"square": x**2})))
    assert check_proportional_hazards(right).flagged == []


def test_a_gross_reversal_need_not_raise_false_positives():
    rng, arm, selected = np.random.default_rng(0), np.repeat([0, 1], 200), 0
    for _ in range(200):
        x = pd.DataFrame(rng.normal(size=(400, 5)), columns=list("abcde")).assign(arm=arm)
        fit = fit_cox(SurvivalData(rng.weibull(np.where(arm, 2, 0.5)), np.ones(400), x))
        selected += len(set(fit.selected) - {"arm"})
    assert 0.03 < selected / 1000 < 0.07


def test_hare_says_when_a_large_sample_cuts_its_search_short(monkeypatch):
    rng = np.random.default_rng(0)
    x = {f"x{j}": rng.integers(2, size=400) for j in range(6)}
    frame = {"t": rng.exponential(np.exp(-sum(x.values()))), "e": 1, **x}
    assert "stopped at its limit" not in of_selection(analysis_of(frame, covariates=list(x)))
    monkeypatch.setattr(search, "_MAX_ADDED", 3)
    monkeypatch.setattr(search, "_MAX_NUMBERS", 5 * 400)
    analysis = analysis_of(frame, covariates=list(x))
    assert "Unrestricted HARE stopped at its limit of 5 terms" in of_selection(analysis)


def test_holms_correction_by_hand():
    p = pd.Series({"a": 0.03, "b": 0.012, "c": 0.016, "d": 0.04})  # times 2, 4, 3 and 1
    assert significant_by_holm(p) == ["b", "c"]


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        ([["x"], ["x"], ["x"], []], "No covariate is selected by all 4 methods."),
        ([[], [], [], []], "None of the 4 methods selects any covariate."),
        ([["x", "y"], ["x"], ["x"], ["x"]], "All 4 methods select x."),
    ],
)
def test_agreement_is_claimed_only_where_there_is_some(chosen, words):
    fits = [SimpleNamespace(selected=names) for names in chosen]
    assert agreement(Selection(["x", "y"], dict(zip(METHOD_NAMES, fits, strict=True)), {})) == words


def test_a_ratio_is_called_adjusted_only_if_it_is():
    rng = np.random.default_rng(0)
    frame = {"t": rng.exponential(size=90), "e": 1, "g": list("abc") * 30, "x": rng.random(90)}
    alone, both = (shown(analysis_of(frame, group="g", covariates=c)) for c in ([], ["x"]))
    assert "onditional" not in alone + both
    assert ("Unadjusted hazard ratio" in alone, "other covariates" in alone) == (True, False)
    assert ("Adjusted hazard ratio" in both, "Unadjusted hazard" in both) == (True, False)
    assert ("Hazard ratio, adjusted" in both, "Hazard ratio, adjusted" in alone) == (True, False)


@pytest.mark.parametrize(("event", "mean"), [(0, None), (1, 0.5)])
def test_one_person_alone_does_not_cap_the_restricted_means(event, mean):
    frame = {
        "t": [0.25, *range(1, 40), 0.5],
        "e": [1] * 38 + [0, 0, event],
        "g": ["a", "b"] * 20 + ["c"],
    }
    analysis = analysis_of(frame, group="g")
    assert (analysis.last_shared_time, analysis.default_horizon) == (38, 20)
    groups = as_json(analysis)["groups"]
    means = [group["restricted_mean"]["value"] for group in groups.values()]
    assert means == [pytest.approx(19.0125), pytest.approx(19.95), mean]
    for words in (as_text(analysis, 38), shown(analysis)):
        assert ("not known after 0.5" in words) == (mean is None)
