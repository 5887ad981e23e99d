"""What /hormone-trial and /patient say."""

import re
import textwrap
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from hazardlab.core import GammaAtRate, SusceptibleAtRate, pool_ratios
from hazardlab.core.datasets.whi import PERIODS, PLACEBO_RATE
from hazardlab.pages import hormone_trial, patient
from hazardlab.pages.hormone_trial import evidence, own_study, trial
from hazardlab.pages.patient import benefit, stopping
from hazardlab.ui.live import Crowd, Text


def words(panel, **changes):
    texts = [b.html for b in panel.draw(panel.settings(**changes)) if isinstance(b, Text)]
    return " ".join(re.sub("<.*?>", " ", np.ravel(html)[0]) for html in texts).split()


def says(panel, phrase, **changes):
    return "".join(phrase.split()) in "".join(words(panel, **changes))


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({}, "barely moves, from 1.81 to 1.78 by year 6, because events are rare"),
        ({}, "so 1.78 is too high. Next, press “They differ"),
        ({"variance": 100}, "falls from 1.81 to 1.07 by year 6. The real trial’s 0.70"),
        ({"variance": 100}, "could be anything from 0.42 to 1.14, so 1.07 fits"),
        ({"variance": 100}, "press “5 in 100"),
        ({"frailty": "susceptible"}, "press “3 in 100"),
        ({"frailty": "susceptible", "share": 3}, "so 0.79 fits"),
        ({"frailty": "susceptible", "share": 2.5, "hr": 3}, "is too low"),
        ({}, "the ratio was 1.24. The six yearly ratios are compatible with that one constant"),
        ({}, "about a quarter higher with hormones. The six ratios combine to 1.24"),
        ({}, "22 in 1,000 women in the hormone group had a heart event during the trial (188 of"),
        ({}, "18 in 1,000 in the placebo group (147 of 8,102)"),
        ({}, "at least this widely in 18% of trials"),
        ({}, "find a downward trend (p&nbsp;=&nbsp;0.02)"),
        ({}, "about 2 in 100 women on placebo"),
        ({}, "Many women stopped taking their pills"),
    ],
)
def test_the_hormone_trial(changes, phrase):
    assert says(trial.PANEL, phrase, **changes)


def test_more_frailty_always_lowers_the_last_ratio_as_the_titles_say():
    ratios = np.array(trial.PANEL.sliders["hr"].stops)[:, None]
    smooth = GammaAtRate(np.array(trial.VARIANCE.stops), ratios, PLACEBO_RATE)
    few = SusceptibleAtRate(np.array(trial.SHARE.stops[::-1]) / 100, ratios, PLACEBO_RATE)
    for model in (smooth, few):
        assert (np.diff(model.marginal_hazard_ratio(PERIODS[-1].time)) < 0).all()


def test_the_trend_comes_mostly_from_the_last_period():
    earlier = pool_ratios(
        *np.transpose([(p.time, p.ratio, p.lower, p.upper) for p in PERIODS[:-1]])
    )
    assert earlier.trend.p > 0.4
    assert abs(earlier.trend.value) < abs(evidence.POOLED.trend.value) / 2


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({"ratio1": 0.6}, "when they are 59.3% of all"),
        ({"ratio1": 0.6}, "(variance) 2.18"),
        ({"ratio1": 0.6, "rate": 1.5}, "(variance) 21.84"),
        ({"ratio4": 0.5}, "no change from first to last"),
        ({"ratio1": 1}, "starts at 1 stays at 1"),
        ({"ratio4": 0.4}, "a move away from 1"),
        ({"ratio1": 2, "ratio4": 3}, "a move away from 1"),
        ({"ratio4": 1}, "never changes cannot give this"),
        ({"ratio1": 1.2, "ratio4": 0.1}, "it cannot give this at this event rate"),
        ({"periods": 2}, "from 0.5 in the first period to 0.64 in the last"),
        (own_study.PANEL.presets[-1].changes, "when they are 2.7% of all"),
    ],
)
def test_the_verdict_on_another_study(changes, phrase):
    assert says(own_study.PANEL, phrase, **changes)


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({}, "over the next 10 years. Without the drug, about 200 in 1,000 will"),
        ({}, "With it, about 145 in 1,000 will. That is 55 fewer in 1,000."),
        ({}, "with the drug 14 145 384 Risk difference: fewer in 1,000 6 55 116"),
        ({}, "Number needed to treat 168 18 9"),
        ({"risk": 2}, "That is 6 fewer in 1,000"),
        ({"t": 1}, "over the next 1 year."),
    ],
)
def test_what_the_patient_is_told(changes, phrase):
    assert says(benefit.PANEL, phrase, **changes)


@pytest.mark.parametrize("changes", [{}, {"t": 1, "hr": 0.95}, {"t": 1, "hr": 0.3}])
def test_the_patients_numbers_add_up_at_every_risk(changes):
    settings = replace(benefit.PANEL.settings(**changes), swept=benefit.PANEL.sliders["risk"])
    blocks = benefit.PANEL.draw(settings)
    picture = next(block for block in blocks if isinstance(block, Crowd))
    labels = (group["label"].ravel() for group in picture.groups)
    for sentence, no_drug, drug in zip(blocks[0].html.ravel(), *labels, strict=True):
        counts = re.findall(r"(\d+) (?:fewer )?in (\d+)", sentence.replace(",", ""))
        (without, with_it, fewer), (people, *others) = np.array(counts, dtype=int).T
        assert others == [people, people]
        assert no_drug.endswith(f" {without:,} in {people:,} <br>have a stroke")
        assert drug.endswith(f" {with_it:,} in {people:,} <br>have a stroke")
        assert people > without > with_it > 0
        assert fewer == without - with_it


def test_multiplying_the_risk_by_the_ratio_is_set_beside_the_answer():
    assert f"gives 350, where the answer is {1000 * (1 - 0.5**0.7):.0f}" in patient.DO_NOT_SAY


def test_stopping_the_second_drug():
    assert stopping.TRIAL.hazard_ratio == approx(1 / 2)  # the prose says "halves"
    stopped, continued = (1000 * (1 - (1 + 4 * 0.15 * years) ** -0.25) for years in (7.5, 5))
    assert says(stopping.PANEL, f"If all stop at year 5, then {stopped:.0f} in 1,000")
    assert says(stopping.PANEL, f"If all continue, {continued:.0f} in 1,000 do")


@pytest.mark.parametrize(
    ("lesson", "printed", "derived"),
    [(hormone_trial, "gamma 1.7821", "**1.782**"), (patient, "treat 18.05", "or 18.1.")],
)
def test_the_folds(lesson, printed, derived, capsys):
    settings = lesson.LESSON.panels[0].settings()
    python_for = lesson.LESSON.code.python if lesson.LESSON.code else lesson.python_for
    exec(textwrap.dedent(python_for(settings)), {})
    assert printed in capsys.readouterr().out
    assert derived in lesson.derivation(settings)
