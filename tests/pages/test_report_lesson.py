"""What /report says. tests/pages/in_r/report.py holds its numbers to R's."""

import gzip
import re

import numpy as np
import pytest
from pytest import approx

from hazardlab.core import hazard_ratios_by_period
from hazardlab.pages import report
from hazardlab.pages.report import charts, trials
from hazardlab.ui.live import Text
from hazardlab.ui.live.routes import _compressed_sweep


def words(panel=report.PANEL, **changes):
    blocks = panel.draw(panel.settings(**changes))
    texts = [b.html if isinstance(b, Text) else getattr(b, "caption", "") for b in blocks]
    return re.sub("<.*?>", "", " ".join(np.ravel(text)[0] for text in texts))


@pytest.mark.parametrize(
    ("changes", "phrases"),
    [
        (
            {},
            [
                "about 56 die within 365 days with radiation, and 31 without it",
                "from 5 to 44 more in 100.",
                "2.40 times as fast with radiation as without it (it could be from 1.25 to 4.63)",
                "0.66 times as fast (it could be from 0.33 to 1.32)",
                "left: 20 of 45, and 31 of 45",
                "from 185 to over 365). Over half are still alive after 365 days without it",
                "p = 0.25, and the early weight gives p = 0.030",
                "gives p = 0.061",
            ],
        ),
        ({"horizon": 400}, ["without it (the true median could be as low as 383)"]),
        ({"horizon": 1095}, ["more in 100, so we cannot say which is better", "about 499 days"]),
        ({"trial": "actg175", "horizon": 730}, ["8 to 18 fewer in 100.", "Neither median"]),
        ({"trial": "actg175", "horizon": 1200}, ["After that, too few came to compare"]),
    ],
)
def test_the_sentences(changes, phrases):
    text = words(**changes)
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_one_minus_kaplan_meier_is_not_called_a_risk():
    text = words(report.COMPETING)
    assert "about 13 get this cancer within 30 years" in text
    assert "gives 42%, which is no one’s risk" in text


@pytest.mark.parametrize("key", trials.TRIAL.options)
def test_the_charts_draw_the_summaries(key):
    each = trials.summaries(report.PANEL.settings(trial=key, horizon=1000))
    shaded = []
    for trace in charts.mean_chart(each).traces[:2]:
        x, y = np.minimum(trace["x"][0], 1000), trace["y"][0]
        shaded.append(np.trapezoid(y, x))
    assert shaded[0] - shaded[1] == approx(each.means.difference.value.item())
    first, second = (np.ptp(bar["y"]) for bar in charts.risk_chart(each).traces[1:3])
    assert first - second == approx(each.risks.difference.value.item())
    joint = hazard_ratios_by_period(each.trial.pooled, "group", 1000).summary["hazard_ratio"]
    assert charts.period_chart(each).traces[2]["y"][0, [0, -1]] == approx(joint.to_numpy())


@pytest.mark.parametrize("key", trials.TRIAL.options)
def test_a_sweep_is_small_and_every_frame_has_its_words(key):
    texts = tuple(report.PANEL.settings(trial=key).texts.items())
    sweep = _compressed_sweep(report.PANEL, texts, "horizon")
    assert len(sweep) < 300_000
    assert not re.search(r"\b(None|nan)\b ", gzip.decompress(sweep).decode())


def test_adjustment_narrows_the_intervals_of_the_hiv_trial():
    text = report.adjustment(report.PANEL.settings(horizon=730))
    rows = [re.findall(r"[−+]\d+\.\d", line) for line in text.splitlines()]
    numbers = [[float(x.replace("−", "-")) for x in row] for row in rows if row]
    assert len(numbers) == 2
    for _, lower, upper, _, adjusted_lower, adjusted_upper in numbers:
        assert adjusted_upper - adjusted_lower < upper - lower
