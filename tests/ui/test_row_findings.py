"""A user's file with an ID or an entry: R's numbers, and words that are true of each layout."""

import json
import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from hazardlab.benchmarks import verdicts
from hazardlab.benchmarks.grouped_rows import ROW_DESIGNS, trial_of_rows
from hazardlab.cli.findings import as_json, as_text
from hazardlab.core.analysis import Analysis, first_parts, later_parts
from hazardlab.core.curves.cumulative_rate import cumulative_rate
from hazardlab.core.datasets.survival import read_study
from hazardlab.core.reading import Choices, prepare, read_table
from hazardlab.ui.report.document import report_html

KIDNEY = read_study("kidney").rename(columns={"status": "event"})
HEART = read_study("heart").rename(columns={"stop": "time"})


def analysis_of(frame, **choices):
    table = read_table(pd.DataFrame(frame).to_csv(index=False).encode(), "a.csv")
    return Analysis(prepare(table, Choices("time", "event", **choices)))


def outputs(analysis):
    """The JSON, and the words of both the command and the report."""
    horizon = analysis.default_horizon
    page = report_html(analysis, "a.csv", horizon).partition("<main")[2].partition("</main>")[0]
    words = as_text(analysis, horizon) + page
    assert not re.search(r"\bnan\b", words)
    return json.loads(json.dumps(as_json(analysis, horizon), allow_nan=False)), words


def test_kidney_gives_rs_fits_and_leans_on_one_patient():
    result, words = outputs(analysis_of(KIDNEY, id="id", group="sex", covariates=["age"]))
    fit = result["shared_frailty"]
    assert (result["n"], result["ids"], result["robust"], len(fit["frailties"])) == (
        76,
        38,
        True,
        38,
    )
    assert result["cox"]["sex=2"]["se"] == approx(0.48346, abs=1e-5)
    assert fit["covariates"]["sex=2"]["coef"] == approx(-1.58323, abs=1e-4)
    assert list(fit["variance"].values()) == approx([0.4078, 0.052, 1.053], abs=1e-3)
    for said in (
        "finds shared frailty (p = 0.010)",
        "without “21”",
        "in doubt too, as their test has p < 0.05 for sex=2.",
        "0.21 (0.08 to 0.55)",
    ):
        assert said in words
    assert words.count("The elastic net and HARE need") == 2  # once in each
    assert not re.search("(?<!your )methods|People|different person", words)


def test_a_test_that_finds_nothing_does_not_rule_frailty_out():
    _, words = outputs(analysis_of(KIDNEY[KIDNEY["id"] != 21], id="id", group="sex"))
    assert "That does not show that there is none" in words


def test_a_group_that_changes_gets_rates_and_no_survival_or_frailty():
    result, words = outputs(analysis_of(HEART, id="id", entry="start", group="transplant"))
    assert result["cox"]["transplant"]["hazard_ratio"] == approx(1.1356, abs=1e-4)
    assert (result["layout"]["kind"], result["shared_frailty"]) == ("start-stop", None)
    for group in result["groups"].values():
        assert group["median"] is group["restricted_mean"]["value"] is None
    assert "no frailty model is fitted" in words
    assert not re.search("Restricted mean|Median|clearly ahead", words)


def test_dividing_a_persons_follow_up_does_not_change_their_survival():
    divided = analysis_of(HEART, id="id", entry="start", group="surgery")
    whole = analysis_of(HEART.groupby("id").last(), group="surgery")
    for name, mean in divided.restricted_means(1000).items():
        assert mean.value == approx(whole.restricted_means(1000)[name].value)


def test_recurrent_events_get_a_mean_count_and_no_survival():
    frame = {"id": [1, 1, 1, 2, 2], "in": [0, 1, 3, 0, 2], "time": [1, 3, 4, 2, 2.5]}
    analysis = analysis_of(frame | {"event": [1, 1, 0, 1, 0]}, id="id", entry="in")
    time, total = cumulative_rate(analysis.data)
    assert (time.tolist(), total.tolist()) == ([0, 1, 2, 3, 4], [0, 0.5, 1, 2, 2])
    result, words = outputs(analysis)
    assert (result["layout"]["kind"], result["groups"]["Everyone"]["median"]) == ("recurrent", None)
    assert "would not be the chance of staying event-free" in words


def test_an_id_that_never_repeats_changes_no_number():
    analysis = partial(analysis_of, KIDNEY.assign(id=range(76)), group="sex")
    with_id, words = outputs(analysis(id="id"))
    assert with_id["cox"] == as_json(analysis(), 1)["cox"]
    assert (with_id["ids"], len(with_id["selected"])) == (76, 4)
    assert "No ID repeats" in words


def test_one_early_event_among_few_does_not_end_the_curve():
    entry = np.array([0, *range(10, 50)])
    frame = {"in": entry, "time": [1, *range(60, 100)], "event": 1}
    result, words = outputs(analysis_of(frame, entry="in"))
    assert (result["layout"]["curves_from"], result["groups"]["Everyone"]["median"]) == (19, 79.5)
    assert "leave out the 1 event up to then" in words


def test_frailty_is_not_judged_from_a_few_ids_that_repeat():
    frame = KIDNEY.assign(id=np.maximum(np.arange(76), 3))
    assert "no verdict on frailty" in outputs(analysis_of(frame, id="id", group="sex"))[1]


@pytest.mark.parametrize("ids", [1, 2, 4])
def test_few_ids_get_no_verdict_on_covariates(ids):
    analysis = analysis_of(KIDNEY.assign(id=np.arange(76) % ids), id="id", group="sex")
    assert not re.search("model links|test rejects|groups differ", outputs(analysis)[1])


def test_frailty_ratios_without_a_cox_model_are_adjusted_and_get_a_warning():
    frame = KIDNEY.assign(id=np.arange(76) % 2)
    result, words = outputs(analysis_of(frame, id="id", group="sex", covariates=["age"]))
    assert (result["cox"], len(result["shared_frailty"]["covariates"])) == ({}, 2)
    assert "Adjusted hazard ratios" in words
    assert "no verdict is drawn on the frailty model’s ratios" in " ".join(result["reading"])


def test_a_large_variance_is_written_without_a_stray_point():
    people = pd.DataFrame({"id": range(80), "time": range(1, 81), "event": 1})
    result, _ = outputs(analysis_of(pd.concat([people] * 3), id="id"))
    assert 100 < result["shared_frailty"]["variance"]["upper"] < 1000
    assert not re.search(r"\d\.[.,]|\d\. to", " ".join(result["reading"]))


def test_a_variance_of_0_is_called_an_estimate():
    frame = {"id": np.arange(40) % 4, "time": range(1, 41), "event": 1}
    assert "variance is estimated as 0" in outputs(analysis_of(frame, id="id"))[1]


def test_a_curve_that_one_id_dominates_is_never_clearly_ahead():
    """The large ID alone is frail, and the groups are otherwise the same."""
    ids = np.append(np.zeros(200, int), np.arange(1, 61))
    time = np.random.default_rng(0).exponential(np.where(ids == 0, 1, 5))
    analysis = analysis_of(
        {"id": ids, "time": time, "event": 1, "arm": ids % 2}, id="id", group="arm"
    )
    assert analysis.differences["1"].band is None
    words = outputs(analysis)[1]
    assert "too large a share of a group’s rows to say that either is ahead" in words
    assert "clearly ahead" not in words


def test_late_entry_names_its_likelihood():
    late = KIDNEY.assign(entry=KIDNEY["time"] // 4)
    _, words = outputs(analysis_of(late, id="id", entry="entry", use_rows=["overlapping"]))
    assert "does not allow for the frail having had the event before" in words


def test_a_worker_fits_frailty_and_sends_back_no_covariates():
    given = analysis_of(KIDNEY, id="id", covariates=["age"]).prepared
    parts = later_parts(first_parts(given).referring_to(given))
    assert parts.data.covariates.empty
    assert list(parts.frailty.summary.index) == ["age"]


@pytest.mark.parametrize("design", ["20 of 10", "8 of 25", "Late entry"])
def test_verdicts_are_seldom_false(design):
    trials = pd.DataFrame(verdicts.about_rows(ROW_DESIGNS[design], seed) for seed in range(25))
    counts = trials.filter(regex=r"^\w").sum()
    assert counts.max() <= stats.binom.ppf(0.999, 25, 0.05)


def test_frailty_is_found_where_there_is_some():
    assert trial_of_rows(ROW_DESIGNS["Recurrent"], 0, variance=1).frailty.no_frailty_test.p < 0.001
