"""The lesson on immortal time, against R and the original Stanford table."""

import json
import re

import numpy as np
import plotly.graph_objects as go
import pytest

from hazardlab.core import load_actg175_table
from hazardlab.core.datasets.survival import read_study
from hazardlab.pages import immortal_time
from hazardlab.pages.immortal_time import COUNTING, LANDMARK, PILL
from hazardlab.pages.immortal_time.counting import expected_deaths
from hazardlab.pages.immortal_time.landmark import offtrt_section
from hazardlab.pages.immortal_time.stanford import (
    ADJUSTED,
    FROM_DATE,
    FROM_ENTRY,
    hazard_ratio,
    patients,
)
from hazardlab.pages.immortal_time.workings import rate_ratios
from hazardlab.tests.locations import REFERENCE
from hazardlab.tests.rscript import labelled_numbers
from hazardlab.ui.live import Chart, Text
from hazardlab.ui.shell.code import combined

R = json.loads((REFERENCE / "r_immortal_time.json").read_text())
JASA = read_study("jasa")


def words(panel, **changes):
    blocks = panel.draw(panel.settings(**changes))
    texts = [
        each.html if isinstance(each, Text) else getattr(each, "caption", "") for each in blocks
    ]
    return re.sub("<.*?>", "", " ".join(np.ravel(text)[0] for text in texts))


def test_each_way_of_counting_agrees_with_r():
    for way, name in ((FROM_ENTRY, "from_entry"), (FROM_DATE, "from_date"), (ADJUSTED, "adjusted")):
        assert hazard_ratio(way) == pytest.approx(R[name], rel=1e-6)
    assert expected_deaths(FROM_ENTRY) == pytest.approx(R["expected_from_entry"])
    assert expected_deaths(FROM_DATE) == pytest.approx(R["expected_from_date"])


def test_the_patients_are_those_of_the_original_table_with_acceptance_as_day_1():
    each, waits = patients(), JASA["wait.time"].fillna(np.inf) + 1
    assert (each.time == JASA["futime"] + 1).all()
    assert (each.died == JASA["fustat"]).all()
    (same_day,) = np.flatnonzero(each.wait != waits)
    assert each.wait[same_day] == each.time[same_day] - 0.5


def test_the_fixed_words_fit_the_data():
    assert round(4 * (1 - hazard_ratio(FROM_ENTRY)[0])) == 3  # "by three quarters"
    assert (JASA["accept.dt"].min()[:4], JASA["fu.date"].max()[:4]) == ("1967", "1974")
    _, lower, upper = hazard_ratio(FROM_DATE)
    assert lower < 2 / 3 < 2 < upper  # a question's right option
    deaths = patients().time[patients().died]
    assert np.histogram(deaths, range(0, 181, 30))[0].argmax() == 0


@pytest.mark.parametrize("day", [0, 20, 180])
def test_the_opening_counts_who_is_still_waiting(day):
    waiting = (JASA["wait.time"] + 1 > day).sum()
    assert f"after day {day}, {waiting} of the 69 " in words(COUNTING, t=day)


@pytest.mark.parametrize("r", R["landmarks"], ids=lambda r: r["day"])
def test_a_landmark_agrees_with_r(r):
    (waiting, treated), said = r["sizes"], words(LANDMARK, landmark=r["day"])
    assert f"{len(JASA) - waiting - treated} patients have died or been censored" in said
    assert f"{treated} have had a transplant and {waiting} are waiting. The {r['later']} " in said
    assert "is {:.2f} ({:.2f} to {:.2f})".format(*r["ratio"]) in said

    blocks = LANDMARK.draw(LANDMARK.settings(landmark=r["day"]))
    _, curves, _ = (block for block in blocks if isinstance(block, Chart))
    lines = {trace.get("name"): trace for trace in curves.traces}
    for name, alive in zip(("Waiting", "Transplant"), r["alive_at_365"], strict=True):
        assert (lines[name]["x"][0, 0], lines[name]["y"][0, 0]) == (r["day"], 1)
        assert lines[name]["y"][0, -1] == pytest.approx(alive)


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({}, "A useless pill seems to save lives"),
        ({"wait": 0, "hr": 0.7}, "it is 0.70. With no wait"),
        ({"wait": 0.01}, "it is 1.00. The wait is too short"),
        ({"hr": 1.5}, "A harmful pill seems to save lives"),
        ({"hr": 2, "wait": 1}, "look better than it is"),
        ({"hr": 0.5}, "look better than it is"),
    ],
)
def test_the_verdict_on_the_pill_fits_its_numbers(changes, verdict):
    assert verdict in words(PILL, **changes)


def test_the_pills_ratio_stays_on_its_axis():
    chart = PILL.draw(PILL.settings(hr=PILL.sliders["hr"].stops[0]))[-1]
    lowest = min(trace["y"].min() for trace in chart.traces)
    assert np.log10(lowest) > chart.layout["yaxis"]["range"].min()


def test_the_counts_from_actg175_are_those_of_its_table():
    stopped = load_actg175_table().query("offtrt == 1")
    early = len(stopped.query("cens == 1 and days <= 672"))
    assert f"Of the {len(stopped)} who stopped, {early} had the event" in offtrt_section().html


def test_the_rates_question_worked_by_hand():
    found = rate_ratios(waiting=100, after=400, never=200, deaths=40)
    assert found == pytest.approx(
        {"untreated_years": 300, "ratio": 0.75, "from_entry": 0.4, "wait_dropped": 0.5}
    )


def test_the_python_and_the_derivation_give_the_pages_numbers(capsys, monkeypatch):
    shown = []
    monkeypatch.setattr(go.Figure, "show", lambda figure: shown.append(figure))
    pill = PILL.settings(wait=3, hr=1.2)
    exec(immortal_time.CODE.scripts(combined(pill, LANDMARK.settings(landmark=60)))["Python"], {})
    printed = labelled_numbers(capsys.readouterr().out)
    stanford = [printed[label][0] for label in ("from its date", "from day 0", "landmark")]
    (seen,) = printed["the pill, from day 0"]
    expected = R["from_date"][0], R["from_entry"][0], R["landmarks"][3]["ratio"][0]
    assert stanford == pytest.approx(expected)
    assert f"it is {seen:.2f}." in words(PILL, wait=3, hr=1.2)
    assert f"{seen:.4f}" in immortal_time.derivation(pill)
    assert shown
