"""The conclusion, the "what to report" tables, and what is offered when hazards change."""

import json
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from hazardlab import core
from hazardlab.benchmarks import verdicts
from hazardlab.benchmarks.grouped_rows import ROW_DESIGNS, trial_of_rows
from hazardlab.cli.findings import as_json, as_text
from hazardlab.core import analysis as analysis_module
from hazardlab.core.analysis import Analysis
from hazardlab.core.datasets.gastric import read_gastric
from hazardlab.core.datasets.survival import read_study
from hazardlab.core.errors import InputError
from hazardlab.core.reading import Choices, prepare, read_table
from hazardlab.pages.your_data.examples import EXAMPLES
from hazardlab.ui.report.document import report_html
from hazardlab.ui.report.headline import conclusion
from hazardlab.ui.report.remedies import Periods, can_stratify_on, default_periods, read_cuts

RADIATION = "Chemotherapy+Radiation"


@pytest.fixture(autouse=True)
def one_cross_validation(monkeypatch):
    monkeypatch.setattr(analysis_module, "REPEATS", 1)


def analysis_of(frame, time="time", event="event", **choices):
    table = read_table(pd.DataFrame(frame).to_csv(index=False).encode(), "a.csv")
    return Analysis(prepare(table, Choices(time, event, **choices)))


@cache
def table_of(name):
    return read_table(EXAMPLES[name].content(), "a.csv")


def example(name, **changes):
    answered = {"answers": EXAMPLES[name].answers, "ask_statuses": True}
    choices = EXAMPLES[name].columns | answered | changes
    return Analysis(prepare(table_of(name), Choices(**choices)))


def report_words(analysis, horizon=None):
    html = report_html(analysis, "a.csv", analysis.default_horizon if horizon is None else horizon)
    return html.partition("<main")[2].partition("<h2>Redo these numbers")[0]


def outputs(analysis, horizon=None):
    """The JSON, and the words of both the command and the report."""
    words = as_text(analysis, horizon) + report_words(analysis, horizon)
    assert not re.search(r"\b(nan|None|inf)\b(?! of the)", words)
    return json.loads(json.dumps(as_json(analysis, horizon), allow_nan=False)), words


def concluded(analysis, horizon=None):
    return " ".join(conclusion(analysis, analysis.summaries(horizon or analysis.default_horizon)))


def test_the_gastric_trial_has_the_known_answers():
    analysis = analysis_of(read_gastric(), group="group")
    early = as_json(analysis, 365, Periods("group", (365.0,)))
    contrast = early["summaries"]["contrasts"][RADIATION]
    risks = [contrast["risk"][side]["value"] for side in ("group", "reference")]
    assert risks == approx([1 - 0.444, 1 - 0.689], abs=1e-3)
    assert list(contrast["hazard_ratio"].values())[:3] == approx([1.3031, 0.825, 2.058], abs=1e-3)
    assert contrast["log_rank"]["statistic"] == approx(1.3164, abs=1e-4)
    assert contrast["max_combo"]["p"] == approx(0.061, abs=5e-4)
    ratios = [row["hazard_ratio"] for row in early["periods"]["ratios"]]
    assert ratios == approx([2.4029, 0.6583], abs=1e-4)
    mean = analysis.summaries(1460).absolute[RADIATION].restricted_mean.difference
    assert (mean.value, (mean.upper - mean.value) / 1.96) == approx((-128.88, 99.13), abs=0.01)
    assert "one ratio does not describe it. Report the differences" in concluded(analysis)


def test_the_conclusion_comes_first_and_the_diagnostics_after_the_cox_table():
    analysis = example("Breast cancer")
    headings = re.findall("<h2>(.*?)</h2>", report_words(analysis))
    assert headings[:7] == [
        "Conclusion",
        "What to report",
        "Survival",
        "Adjusted curves",
        "Cox model",
        "Diagnostics",
        "When hazards are not proportional",
    ]
    printed = as_text(analysis)
    assert re.findall(r"(?m)^(.*)\n---", printed)[:6] == [
        *headings[:2],
        "Kaplan–Meier",
        *headings[3:5],
        "Test of proportional hazards",
    ]
    assert "Rows: 686 read, 0 dropped" in printed.partition("What to report")[0]
    assert "To stratify: --strata tgrade" in printed


def test_the_cox_table_is_per_unit_and_the_chart_gives_each_sd():
    analysis = example("Breast cancer")
    html = report_html(analysis, "a.csv", 1000)
    row = re.search(r"progrec</th>(.*?)</tr>", html)[1]
    assert re.sub("<.*?>", "", row) == "0.9979 (0.9968 to 0.9989)&lt;0.001"
    assert "progrec per SD (202)" in html


def test_a_report_starts_no_selection_and_has_one_that_was_run():
    analysis = example("Lung cancer")
    assert "Four methods" not in report_words(analysis)
    assert not analysis.has_selection
    assert len(analysis.selection.fits) == 4
    assert "Selected covariates" in report_words(analysis)


def test_the_default_horizon_leaves_enough_at_risk_and_the_old_key_keeps_its_own():
    analysis = example("Lung cancer")
    result = as_json(analysis)
    assert result["summaries"]["horizon"] == 600
    assert min(group["at_risk"] for group in result["summaries"]["groups"].values()) >= 10
    assert result["groups"]["1"]["restricted_mean"]["horizon"] == 965
    assert as_json(analysis, 300)["groups"]["1"]["restricted_mean"]["horizon"] == 300


@pytest.mark.parametrize("scale", [1e-7, 1, 1e9])
def test_the_default_horizon_is_round_on_any_scale_and_after_late_entry(scale):
    entry = 81 + np.arange(200) / 100
    frame = {"in": entry * scale, "time": (entry + np.arange(1, 201) / 40) * scale, "event": 1}
    origin = "zero" if scale > 1 else None
    assert analysis_of(frame, entry="in", origin=origin).default_horizon == approx(87 * scale)


def test_competing_events_get_cumulative_incidence_and_never_kaplan_meier():
    result, words = outputs(example("MGUS", group=None, covariates=()), 360)
    (everyone,) = result["summaries"]["groups"].values()
    assert everyone["risk"]["value"] == approx(0.13404, abs=1e-5)
    assert everyone["restricted_mean"] is everyone["median"] is None
    result, words = outputs(example("MGUS"))
    assert (result["cause_specific"], result["layout"]["survival_curves"]) == (True, False)
    assert result["groups"]["F"]["restricted_mean"]["value"] is None
    assert result["summaries"]["contrasts"]["M"]["time_lost"]["difference"]["p"] > 0.05
    results = words.replace("Kaplan–Meier-transformed time", "")  # the PH test's own scale
    assert not re.search("Kaplan–Meier|[Rr]estricted mean (to|event)|Median|Survival", results)
    for label in ("Cause-specific Cox model", "cause-specific log-rank", "Cause-specific hazards"):
        assert label in words
    assert "Each method selects for the cause-specific hazard" in words


def test_statuses_that_are_not_settled_give_the_old_results_and_no_risk():
    result, words = outputs(example("MGUS", ask_statuses=False, event_values=["1"]))
    contrast = result["summaries"]["contrasts"]["M"]
    assert result["summaries"]["groups"] == {}
    assert contrast["risk"] is contrast["restricted_mean"] is result["adjusted"] is None
    assert contrast["hazard_ratio"]["value"] == approx(0.94, abs=0.01)
    assert result["groups"]["F"]["restricted_mean"]["value"] > 300
    assert "--competing-value V or --censored-value V" in " ".join(result["conclusion"])
    assert "Risk by" not in words


def test_strata_reach_every_model():
    assert can_stratify_on(example("Breast cancer")) == ["tgrade"]
    analysis = example("Breast cancer", strata=["tgrade"])
    result, words = outputs(analysis)
    cox = core.fit_cox(analysis.data, strata="tgrade")
    assert [row["coef"] for row in result["cox"].values()] == approx(cox.summary["coef"].tolist())
    assert list(result["proportional_hazards"]["covariates"]) == list(cox.summary.index)
    by_period = core.hazard_ratios_by_period(analysis.data, "age", [646], strata="tgrade")
    assert analysis.periods("age", [646]).result.summary.equals(by_period.summary)
    adjusted = core.adjusted_curves(cox, "horTh=yes").compare_risks(1, 0, 1800)
    shown = result["adjusted"]["contrasts"]["yes"]["risk"]["difference"]
    assert shown["value"] == approx(adjusted.difference.value)
    assert "tgrade" not in analysis.selection.covariates
    assert "have no strata, so they leave out tgrade" in words

    kidney = example("Kidney infections", strata=["disease"])
    fit = core.fit_shared_frailty(kidney.data, strata="disease")
    assert kidney.frailty.variance == fit.variance


@pytest.mark.parametrize("covariates", [(), ("age",)])
def test_a_group_among_the_strata_has_differences_and_no_hazard_ratio(covariates):
    result, _ = outputs(example("Lung cancer", strata=["sex"], covariates=covariates))
    contrast = result["summaries"]["contrasts"]["2"]
    assert contrast["hazard_ratio"] is contrast["adjusted_hazard_ratio"] is None
    assert contrast["risk"]["difference"]["value"] < 0
    assert bool(result["adjusted"]) == bool(covariates)


def test_the_default_cut_ignores_the_groups_and_others_are_checked():
    analysis = analysis_of(read_gastric(), group="group")
    assert default_periods(analysis) == Periods("group", analysis_of(read_gastric()).default_cuts)
    assert default_periods(example("MGUS")) is None
    assert read_cuts("730, 365 365", analysis) == (365, 730)
    for text in ("", "soon", "0", "1519", "nan", "-1,5", " ".join(map(str, range(1, 12)))):
        with pytest.raises(InputError, match="after 0 and before 1519"):
            read_cuts(text, analysis)


def test_periods_that_would_need_too_much_memory_are_refused(monkeypatch):
    monkeypatch.setattr(analysis_module, "_MAX_NUMBERS_IN_PERIODS", 400)
    analysis = analysis_of(read_gastric(), group="group")
    assert analysis.periods("group", [365]).result
    assert "Use fewer cuts" in analysis.periods("group", [100, 365]).failure


def test_many_groups_get_a_table_each_and_a_short_conclusion():
    rng, arm = np.random.default_rng(0), np.arange(600) % 6
    frame = {"days": rng.exponential(100 + 20 * arm), "event": 1, "arm": arm}
    result, words = outputs(analysis_of(frame, "days", group="arm"))
    assert len(result["summaries"]["contrasts"]) == words.count("To copy") / 2 == 5
    assert re.search(r"risk by \d+ days ran from .* two extremes", result["conclusion"][0])


def test_a_horizon_past_one_curve_keeps_the_rest():
    result, words = outputs(example("Lung cancer"), 1000)
    contrast = result["summaries"]["contrasts"]["2"]
    assert (contrast["risk"], contrast["median"]["difference"]["value"] > 0) == (None, True)
    assert "not known after 965" in contrast["failures"]["risk"]
    assert "Choose an earlier horizon" in words


def test_late_entry_is_conditional_and_a_changing_group_has_only_hazards():
    late = trial_of_rows(ROW_DESIGNS["Late entry"], 0)
    assert "among those event-free at" in concluded(late)
    assert "cannot take delayed entry" in outputs(late)[0]["adjusted"]["failure"]
    heart = analysis_of(read_study("heart"), "stop", id="id", entry="start", group="transplant")
    result, _ = outputs(heart)
    assert result["summaries"]["contrasts"]["1"]["risk"] is None
    assert result["conclusion"][0].startswith("The hazard ratio of transplant=1 against")


@pytest.mark.parametrize("seed", range(16))
def test_small_and_odd_files_are_all_reported(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.choice([3, 12, 60]))
    frame = pd.DataFrame(
        {
            "time": rng.integers(1, rng.choice([3, 40]), size),
            "event": np.append([0, 1, 2], rng.choice(3, size - 3, p=rng.dirichlet([1, 1, 1]))),
            "arm": rng.integers(rng.choice([1, 2, 4]), size=size),
            "x": rng.normal(size=size).round(2),
            "site": np.arange(size) % 2,
            "litter": rng.integers(size // 2 + 1, size=size),
        }
    )
    frame["in"] = (frame["time"] * rng.random(size)).round(2) * 0.9
    options = [
        {"competing_values": ["2"]},
        {"covariates": ["x"]},
        {"strata": ["site"]},
        {"id": "litter", "use_rows": ["overlapping", "duplicates"]},
        {"entry": "in"},
    ]
    choices = {"event_values": ["1"], "censored_values": ["0"], "group": "arm"}
    for option in options:
        choices |= option if rng.random() < 0.5 else {}
    if "competing_values" not in choices:
        choices["censored_values"] = ["0", "2"]
    analysis = analysis_of(frame, **choices)
    outputs(analysis, rng.choice([None, 0.0, analysis.longest_horizon]))


@pytest.mark.parametrize("design", ["20 and 300", "50 and 500, rare events"])
def test_verdicts_on_the_differences_are_seldom_false(design):
    trials = (verdicts.trial(verdicts.DESIGNS[design], seed) for seed in range(100))
    counts = pd.DataFrame(map(verdicts.about_conclusion, trials)).filter(regex=r"^\w").sum()
    assert (len(counts), counts.max() <= stats.binom.ppf(0.999, 100, 0.05)) == (4, True)


def test_a_real_difference_is_called_clear_and_a_thin_one_gets_no_verdict():
    analysis = example("Breast cancer")
    said = verdicts.about_conclusion(analysis)
    assert said["The difference in risk is clear"]
    assert said["The difference in means is clear"]
    assert "too few events or people at risk" in concluded(analysis, 2500)
    assert "cause" not in concluded(analysis).replace("association and not cause", "")


def test_a_proportional_pair_is_not_blamed_for_a_third_group():
    rng = np.random.default_rng(0)
    time = np.concatenate([rng.exponential(1, 200), rng.exponential(2, 200), rng.weibull(4, 200)])
    frame = {"time": time, "event": 1, "arm": np.repeat(["a", "b", "c"], 200)}
    _, words = outputs(analysis_of(frame, group="arm"))
    assert "not proportional across all the levels of arm" in words
    assert "they are rejected for arm." in words
    assert "Hazards were not proportional, so" not in words


def test_the_conclusion_gives_the_competing_risks_too():
    status = [1] * 10 + [2] * 30 + [0] * 10 + [1] * 20 + [2] * 5 + [0] * 25
    time = [5 if each == 0 else 1 + i % 4 for i, each in enumerate(status)]
    frame = {"time": time, "event": status, "arm": np.repeat(["b", "a"], 50)}
    analysis = analysis_of(frame, group="arm", event_values=["1"], competing_values=["2"])
    assert "That of the competing event was 60.0% against 10.0%." in concluded(analysis, 5)


def test_a_mean_that_starts_late_has_no_ratio_and_no_value_before_its_start():
    rng = np.random.default_rng(0)
    frame = {"entry": 50, "time": 50.1 + rng.exponential(9, 80), "event": 1, "arm": ["a", "b"] * 40}
    analysis = analysis_of(frame, group="arm", entry="entry")
    found, words = outputs(analysis, 60)
    assert found["summaries"]["contrasts"]["b"]["restricted_mean"]["ratio"] is None
    assert "up to then, counted from time 0, was" in words
    found, words = outputs(analysis, 45)
    assert found["groups"]["a"]["restricted_mean"]["value"] is None
    assert "known only after 50" in words


def test_adjusted_curves_end_with_a_groups_follow_up():
    rng = np.random.default_rng(0)
    life, end = rng.exponential(6, 200), np.repeat([9, 3], 100)
    frame = {"time": np.minimum(life, end), "event": 1 * (life < end), "age": rng.normal(size=200)}
    analysis = analysis_of(
        frame | {"arm": np.repeat(["a", "b"], 100)}, group="arm", covariates=["age"]
    )
    assert analysis.adjusted_curves_attempt.result.time[-1] == 3
    found, words = outputs(analysis, 6)
    assert found["adjusted"]["contrasts"] == {}
    assert "The adjusted curves end at 3" in words
    assert "In arm=a, the risk by time 6 was" in words
