"""The lesson on shared frailty: its numbers, and the claims that its fixed words make."""

import re
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
import pytest
from pytest import approx
from scipy import stats

from hazardlab import core
from hazardlab.pages import shared_frailty as lesson
from hazardlab.pages import two_worlds
from hazardlab.pages.shared_frailty import eyes, fits, four_fits, outlier, studies, workings
from hazardlab.ui.live import Chart, Text
from hazardlab.ui.shell.code import combined


def words(panel, **changes):
    blocks = panel.draw(panel.settings(**changes))
    html = " ".join(np.ravel(block.html)[0] for block in blocks if isinstance(block, Text))
    return re.sub("<[^>]*>", "", html)


@pytest.mark.parametrize("variance", [0.25, 1, 4])
def test_one_eye_has_the_survival_curve_of_the_lesson_before(variance):
    model = two_worlds.model_of(two_worlds.PANEL.settings(k=1 / variance).number)
    years = np.arange(21.0)
    a, b = eyes.worlds(variance)
    assert a.survival(years) == approx(model.marginal_survival(years, exposed=True))
    assert b.survival(years) == approx(
        core.WorldWithoutFrailty(model).survival(years, exposed=True)
    )


def test_the_dots_start_together_and_only_world_a_gathers():
    panel = eyes.PANEL
    slider = panel.sliders["variance"]
    blocks = panel.draw(replace(panel.settings(), swept=slider))
    a, b = [block.traces[-1] for block in blocks if isinstance(block, Chart)][:2]
    assert (a["x"] == b["x"][0]).all()
    assert (b["y"] == a["y"][0]).all()
    taus = [stats.kendalltau(a["x"][0], y).statistic for y in a["y"][::20]]
    assert taus == approx([theta / (theta + 2) for theta in slider.stops[::20]], abs=0.1)
    assert np.abs(np.diff(a["y"], axis=0)).max() < 6  # percentiles, from one stop to the next


def test_the_sentences_on_two_eyes_by_hand():
    text = words(eyes.PANEL, variance=1)
    assert "80% of exposed eyes" in text
    assert "71% of patients in world A and 64% in world B" in text
    assert "50% if the left eye has bled, and 25% if it has not. In world B it is 33%" in text
    assert "says nothing about the other" in words(eyes.PANEL, variance=0)


@pytest.mark.parametrize(
    ("study", "held", "expected"),
    [
        ("retinopathy", 0, "β is −0.78 .* plain Cox model. This θ is too small.* best θ is 0.86"),
        ("retinopathy", 0.8569, "β is −0.91 .* is 0.40. This θ is compatible"),
        ("kidney", 0.4078, "β is −1.58 .* compatible.* best θ is 0.41"),
        ("kidney", 1.06, "too large"),
    ],
)
def test_the_held_fit_agrees_with_r(study, held, expected):
    assert re.search(expected, words(studies.PANEL, study=study, held=held))


@pytest.mark.parametrize("study", fits.COVARIATES)
def test_a_larger_variance_moves_the_ratio_further_from_one(study):
    coef = fits.profile_of(study).coef[fits.COVARIATES[study]]
    assert (np.diff(coef, prepend=0) < 0).all()


def test_what_is_said_of_the_four_fits_is_true():
    eye, kidney = fits.fits_of(fits.EYES), fits.fits_of(fits.KIDNEY)
    assert eye.stratified.coef.value == approx(-0.96228, abs=1e-5)  # R's
    assert eye.robust.coef.se < eye.plain.coef.se
    _, lower, upper = kidney.robust.ratio_interval("female")
    assert lower < 1 < upper
    assert list(kidney.stratified.not_estimable) == ["female"]
    ages = kidney.frailty.data.covariates["age"].to_numpy().reshape(-1, 2)
    assert set(np.diff(ages).ravel()) == {0, 1}
    assert f"only {np.diff(ages).sum():g} patients" in words(four_fits.PANEL)


def test_only_patient_21_decides_the_kidney_studys_variance():
    assert "θ is 0.41 (0.05 to 1.05)" in words(outlier.PANEL)
    assert "θ is 0.00 (0.00 to" in words(outlier.PANEL, outlier="out")
    others = fits.variances_without_each_other_patient()
    assert (len(others), min(others) > 0.3) == (37, True)
    whole, without = (fits.fits_of(s).frailty for s in (fits.KIDNEY, fits.KIDNEY_WITHOUT_OUTLIER))
    assert whole.frailties["frailty"].idxmin() == fits.OUTLIER
    assert without.variance_interval[1] > whole.variance  # too few to rule frailty out
    assert fits.fit_with_disease().variance < whole.variance


def test_the_questions_plot_excludes_both_values_clearly():
    fit = workings.twins_fit()
    assert (fit.log_likelihood - fit.profile([0, 1]).log_likelihood > 2.9).all()
    assert 0 < fit.variance < 1


@pytest.mark.parametrize(("variance", "study"), [(0, "retinopathy"), (1, "kidney")])
def test_the_folds_hold_numbers_and_their_python_runs(variance, study, capsys, monkeypatch):
    monkeypatch.setattr(go.Figure, "show", lambda _: None)
    simulated = eyes.PANEL.settings(variance=variance)
    assert ("0.1111" if variance else "0.0003") in lesson.derivation(simulated)
    settings = combined(simulated, studies.PANEL.settings(study=study))
    exec(lesson.CODE.scripts(settings)["Python"], {})
    assert "without patient 21 0.0" in capsys.readouterr().out
