"""A large analysis needs a few times its data's memory, and working in chunks changes no result."""

import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from hazardlab import core
from hazardlab.core import SurvivalData, chunks
from hazardlab.core.analysis import Analysis, first_parts, later_parts, selection_of
from hazardlab.core.models.hare import sample
from hazardlab.core.reading import Choices, prepare, read_table
from hazardlab.ui.charts import cox as cox_charts
from hazardlab.ui.report import blocks as views

PEOPLE, COLUMNS = 5000, 60
LARGEST = 200_000 * 100  # numbers in the largest file that is accepted


def digits(*, events=0.98, rounded=False, drifting=0, people=PEOPLE, columns=COLUMNS):
    rng = np.random.default_rng(0)
    x = rng.integers(10, size=(people, columns))
    z = (x - x.mean()) / x.std()
    time = rng.exponential(np.exp(0.3 * z[:, :4].sum(axis=1)))
    time **= np.exp(0.2 * z[:, :drifting].sum(axis=1))
    end = np.quantile(time, events)
    seen = np.minimum(time, end)
    seen = np.ceil(20 * seen / end) if rounded else seen
    return SurvivalData(seen, time <= end, pd.DataFrame(x).add_prefix("x"))


def category():
    """Its first indicator is of a level with no events."""
    data, level = digits(), np.arange(PEOPLE) % (COLUMNS + 1)
    x = pd.get_dummies(level, prefix="x", drop_first=True, dtype=float)
    return SurvivalData(data.time, data.event & (level != 1), x)


def prepared(data):
    table = read_table(b"t,e\n1,1\n2,1\n3,0\n", "a.csv")
    return replace(prepare(table, Choices("t", "e")), data=data)


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def size(data):
    return data.covariates.to_numpy().nbytes


@pytest.fixture
def to_scale(monkeypatch):
    """What is bounded by a fixed size takes the same share of these data as of the largest."""
    for module, name in [(chunks, "MAX_NUMBERS"), (sample, "_CACHED_NUMBERS")]:
        monkeypatch.setattr(module, name, getattr(module, name) * PEOPLE * COLUMNS // LARGEST)
    monkeypatch.setattr("hazardlab.core.analysis._ROWS_TIMES_REPEATS", PEOPLE)
    core.smooth_coefficient(core.fit_cox(digits(people=50, columns=1)), "x0")  # for its imports


@pytest.mark.parametrize(
    "make",
    [
        digits,
        lambda: digits(events=0.05),
        lambda: digits(rounded=True),
        lambda: digits(drifting=20),
        category,
    ],
    ids=["untied", "few events", "rounded", "drifting", "category"],
)
@pytest.mark.usefixtures("to_scale")
def test_an_analysis_needs_under_five_times_its_data(make):
    analysis = Analysis(prepared(make()))
    peak = peak_bytes(lambda: (analysis.ph_test, analysis.selection))
    assert analysis.selection.failures == {}
    assert peak < 5 * size(analysis.data)


@pytest.mark.usefixtures("to_scale")
def test_adjusted_curves_need_under_five_times_the_data():
    data = digits().assign(arm=np.arange(PEOPLE) % 2)
    cox = core.fit_cox(data)
    cox.forget_likelihood()
    assert peak_bytes(lambda: core.adjusted_curves(cox, "arm").survival) < 5 * size(data)


@pytest.mark.usefixtures("to_scale")
def test_a_worker_sends_back_no_copy_of_the_data_and_the_page_makes_none():
    given = prepared(digits())
    whole = later_parts(first_parts(given).referring_to(given))
    sent = pickle.dumps((whole, selection_of(given)))
    assert len(sent) < size(given.data) / 2

    quick, selection = pickle.loads(sent)
    analysis = quick.referring_to(given)
    analysis.selection = analysis.with_cox(selection)

    def draw():
        views.cox_blocks(analysis)
        views.selection_blocks(analysis)
        cox_charts.time_varying_chart(analysis.cox, "x0", views.time_axis(analysis), span=6)
        analysis.typical_pair("x0", 1)

    peak = peak_bytes(draw)
    assert peak < size(given.data) / 2
    assert (
        views.selection_blocks(analysis)[1].html == views.selection_blocks(Analysis(given))[1].html
    )


@pytest.mark.parametrize("rounded", [False, True])
def test_chunks_change_no_result(monkeypatch, rounded):
    data = digits(rounded=rounded, drifting=3, people=800, columns=7)
    x = data.covariates
    data = replace(data, covariates=x.assign(x0=x["x0"] / 3, x1=x["x1"] * 1e10, x2=x["x2"] - 5))

    def results():
        cox, hare = core.fit_cox(data, strata="x6"), core.fit_hare(data)
        net = core.fit_elastic_net(data, repeats=1)
        assert len(hare.time_varying) > 1
        # In standard deviations, or rounding in x1 would be compared with a residual of 0.
        tables = [cox.summary, cox.schoenfeld_residuals / cox.scale, hare.summary, net.path]
        tables += [core.check_proportional_hazards(cox).summary, hare.search["bic"]]
        cox.forget_likelihood()
        curve = core.smooth_coefficient(cox, "x0")
        return [*map(np.asarray, tables), curve.residuals, net.cross_validation.deviance]

    whole = results()
    monkeypatch.setattr(chunks, "MAX_NUMBERS", 2000)
    monkeypatch.setattr(sample, "_CACHED_NUMBERS", 2000)
    for chunked, expected in zip(results(), whole, strict=True):
        assert chunked == approx(expected, rel=1e-7, abs=1e-10)


@pytest.mark.parametrize("strata", [(), ["x0"]])
def test_residuals_need_no_kept_likelihood(strata):
    near = digits(rounded=True, people=300, columns=4)
    x = near.covariates.assign(x1=near.covariates["x1"] + 1e12, x2=1)
    cox = core.fit_cox(SurvivalData(near.time, near.event, x), strata=strata)
    test, weights = core.check_proportional_hazards(cox), np.arange(1.0, 1 + len(cox.summary))
    expected = cox.combined_residuals(weights)
    cox.forget_likelihood()
    assert cox.combined_residuals(weights) == approx(expected)
    assert core.check_proportional_hazards(cox).summary.equals(test.summary)
