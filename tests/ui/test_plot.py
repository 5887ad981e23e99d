"""`hazardlab.plot`: each result becomes a Plotly figure that holds its numbers, in real colours."""

import json
import re
import subprocess
import sys
from functools import cache

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from pytest import approx

from hazardlab import core, plot
from hazardlab.tests.locations import REFERENCE
from hazardlab.ui.charts.kinds import kinds_of

VETERAN = pd.read_csv(REFERENCE / "veteran.csv")
PERSON = {"karno": 60, "age": 60, "trt": 1}
NEEDS = {
    "covariate": "karno",
    "covariates": pd.DataFrame([PERSON, {**PERSON, "karno": 30}]).iloc[0],
    "reference": {**PERSON, "karno": 30},
}
MODEL = core.FrailtyModel(core.Gamma(1), 2, core.ConstantHazard(0.1))


def veteran(frame=VETERAN, covariates=tuple(PERSON)):
    return core.SurvivalData.from_frame(frame, time="time", event="event", covariates=covariates)


@cache
def results():
    data = veteran()
    curves = {arm: core.kaplan_meier(data.subset(VETERAN["trt"] == arm)) for arm in (1, 2)}
    cox, baseline = core.fit_cox(data), core.WeibullHazard(1 / 3650, 0.5)
    return {
        "frailty": MODEL,
        "stable": core.FrailtyModel(core.PositiveStable(0.5), 0.5, baseline),
        "joint": core.JointModel(-0.01, 120, 2, core.GompertzHazard(0.1, 0.15)),
        "effect": core.ChangingEffect(core.ConstantHazard(0.1), 2, 2, 0.5),
        "curve": curves[1],
        "curves": curves,
        "comparison": core.compare_curves(*curves.values()),
        "cox": cox,
        "stratified": core.fit_cox(data, strata="trt"),
        "smoothed": core.smooth_coefficient(cox, "karno"),
        "net": core.fit_elastic_net(data, repeats=3),
        "hare": core.fit_hare(data),
        "terms": core.fit_hare_terms(data, [core.Term((core.Factor("karno"),), 50)]),
        "rates": core.selection_rates([core.Study("weibull", people=100).replicate(0)]),
    }


def every_figure(result):
    for kind, chart in kinds_of(result).items():
        parameters = chart.__code__.co_varnames[: chart.__code__.co_argcount]
        yield kind, plot(result, kind, **{k: v for k, v in NEEDS.items() if k in parameters})


def line(figure, name):
    (trace,) = (trace for trace in figure.data if trace.name == name)
    return np.array(trace.x), np.array(trace.y)


def test_every_kind_of_chart_is_a_figure_with_finite_numbers_and_real_colours():
    figures = [figure for result in results().values() for _, figure in every_figure(result)]
    assert len(figures) == 38
    for figure in figures:
        assert isinstance(figure, go.Figure)
        text = json.dumps(figure.to_dict(), allow_nan=False)
        assert "var(--" not in text
        assert set(re.findall(r'color": "(.)', text)) == {"#"}


def test_with_competing_events_only_cumulative_incidence_is_drawn_as_a_risk():
    data = core.load_mgus()
    curve = core.cumulative_incidence(data)
    t, risk = line(plot({"MGUS": curve}), "MGUS")
    assert risk == approx(curve.risk_at(t).value)
    for result in (km := core.kaplan_meier(data)), core.compare_curves(km, km):
        with pytest.raises(core.DataError, match="Use cumulative_incidence"):
            plot(result)
    assert "Cause-specific" in plot(core.fit_cox(data)).to_json()


def test_adjusted_curves_are_drawn_under_their_names():
    curves = core.adjusted_curves(results()["cox"], "trt")
    assert line(plot(curves), "Level 2")[1] == approx(curves.survival[1])
    assert line(plot(curves, names=["Old", "New"]), "Old")[1] == approx(curves.survival[0])


def test_a_frailty_model_is_drawn_by_its_formula():
    t, ratio = line(plot(MODEL), "Marginal")
    assert (t[-1], ratio) == (20, approx(2 * (1 + 0.1 * t) / (1 + 0.2 * t)))
    t, survival = line(plot(MODEL, "survival", end=3), "Exposed")
    assert (t[-1], survival) == (3, approx(1 / (1 + 0.2 * t)))


def test_estimates_are_drawn_as_they_were_computed():
    curve, comparison, cox, hare = (results()[k] for k in ("curve", "comparison", "cox", "hare"))
    t, survival = line(plot(curve), "Everyone")
    assert survival == approx(curve.survival_at(t).value)
    assert line(plot(comparison), "Difference")[1] == approx(100 * comparison.difference.value)
    per_sd = np.exp(cox.summary["coef"] * [*VETERAN[["karno", "age"]].std(), 1])
    assert line(plot(cox), "Cox model")[0] == approx(per_sd)
    assert line(plot(results()["smoothed"]), "Cox fit")[1] == approx(cox.ratio_interval("karno")[0])
    for fit in (cox, hare):
        t, survival = line(plot(fit, covariates=VETERAN.head(2)), "Row 1")
        assert survival[::2] == approx(fit.survival(t[::2], VETERAN.iloc[1]))


def test_each_stratums_prediction_ends_with_its_own_follow_up():
    figure = plot(results()["stratified"], covariates={**PERSON, "trt": [1, 2]})
    assert [line(figure, f"Row {row}")[0][-1] for row in (0, 1)] == [553, 999]


def test_a_ratio_between_two_values_says_how_far_apart_they_are():
    figure = plot(core.fit_cox(veteran(VETERAN.assign(trt=50 * VETERAN["trt"]))))
    assert figure.layout.yaxis.ticktext == ("karno per SD (20)", "age per SD (10.5)", "trt per 50")


def test_awkward_data_are_drawn():
    spared = VETERAN["karno"] >= 80
    data = veteran(VETERAN.assign(trt=spared, event=VETERAN["event"] * ~spared))
    one, none = (core.kaplan_meier(veteran(VETERAN.head(1).assign(event=e))) for e in (1, 0))
    fits = [core.fit_cox(data), core.fit_hare(data), core.fit_hare(data.keep())]
    for result in [*fits, core.compare_curves(one, none)]:
        for _, figure in every_figure(result):
            json.dumps(figure.to_dict(), allow_nan=False)
    assert "No estimate: trt" in plot(fits[0]).layout.title.subtitle.text
    assert line(plot({"a": one, "b": none}), "b")[1].tolist() == [1, 1]
    with pytest.raises(core.DataError, match="needs survival to be between 0 and 1"):
        plot(none, "log_minus_log")


def test_a_name_stays_text():
    figure = plot(results()["comparison"], names=("<b>a", "var(--hl-blue)"), time_label="<i>")
    assert figure.layout.xaxis.title.text == "&lt;i&gt;"
    assert re.findall(r">([^<]+)</b>", figure.layout.title.text) == ["&lt;b&gt;a", "var(--hl-blue)"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("cox", {"kind": "path"}, "one of 'forest', 'coefficient', 'survival', not 'path'"),
        ("cox", {"kind": "survival"}, "needs the option 'covariates'"),
        ("cox", {"covariate": "height"}, "one of 'karno', 'age', 'trt', not 'height'"),
        ("cox", {"covariates": VETERAN}, "a table of up to 12"),
        ("curve", {"end": 5}, "has no option 'end'. It takes time_label"),
        ("frailty", {"end": 0}, "end must be positive"),
        ("comparison", {"names": ("a", "a")}, "two different names"),
    ],
)
def test_a_wrong_option_is_refused_by_name(name, options, message):
    with pytest.raises(ValueError, match=message):
        plot(results()[name], **options)


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (VETERAN, "not a DataFrame"),
        ({"a": 1}, "results of kaplan_meier"),
        (core.FrailtyModel(core.Gamma(np.ones(2)), 2, MODEL.baseline), "single numbers"),
    ],
)
def test_what_cannot_be_drawn_is_refused(result, message):
    with pytest.raises(ValueError, match=message):
        plot(result)


def test_a_notebook_needs_no_streamlit():
    code = "import sys; from hazardlab import plot; print('streamlit' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_the_ticks_of_a_stretched_axis_do_not_overlap_when_late_events_are_few():
    axis = plot(results()["cox"], covariate="karno").layout.xaxis
    assert len(axis.tickvals) == 5
    assert np.diff(axis.tickvals).min() > np.ptp(axis.range) / 10
