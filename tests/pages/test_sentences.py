"""What the lessons say in words, at the settings where the usual words would be wrong."""

import re
from dataclasses import replace

import numpy as np
import pytest

from pages import actg175, crossing, hare, one_number, selection, simulation, survivors
from ui.age_split_views import trend_p
from ui.live import Text
from ui.trial_fits import cox_in
from ui.trial_fits import hare as hare_fit


def said(panel, **changes):
    texts = [b.html for b in panel.draw(panel.settings(**changes)) if isinstance(b, Text)]
    return re.sub("<[^>]+>", "", " ".join(np.ravel(text)[0] for text in texts))


@pytest.mark.parametrize(
    ("panel", "changes", "words"),
    [
        (one_number.PANEL, {"follow": 1}, "1-year trial .* runs from 2.000 to 1.833"),
        (one_number.PANEL, {"k": "inf"}, "marginal ratio does not move"),
        (one_number.PANEL, {"hr": 1}, "both differences are 0"),
        (one_number.PANEL, {"hr": 0.5}, "lowers the risk of the event by 16.7 points, and gains"),
        (survivors.PANEL, {"low": 0.1}, "0.881, .* harms everyone, yet now it looks protective"),
        (survivors.PANEL, {"low": 0.1, "high": 6, "hr": 0.33, "t": 5}, "now it looks harmful"),
        (crossing.PANEL, {"model": "frailty"}, "hazards first cross .* curves do not cross"),
        (crossing.PANEL, {"model": "reversal", "later": 3}, "hazards do not cross"),
        (actg175.EXPLORER, {"horizon": 10}, "nothing to compare yet"),
        (actg175.EXPLORER, {"pair": "0-2", "horizon": 100}, "cross twice.* The 95% interval"),
        (simulation.STUDIES, {}, "3.1% of the time, and proportional HARE 3.4%"),
        # R's coxph gives 0.8833, 1.2825 and p = 0.17679, and then 0.8822, 1.8418 and 0.02116.
        (selection.AGE, {}, "0.88 up to age 34, and 1.28 .* is not significant .p = 0.1768"),
        (selection.AGE, {"cut": 40}, "0.88 up to age 40, and 1.84 .* is significant .p = 0.0212"),
    ],
)
def test_a_sentence_fits_its_numbers(panel, changes, words):
    assert re.search(words, said(panel, **changes))


def test_one_knot_is_called_the_best_and_it_gains_most():
    swept = replace(hare.HINGE.settings(), swept=hare.HINGE.sliders["knot"])
    sentences = hare.HINGE.draw(swept)[0].html[:, 0]
    gains = [float(re.search("by <b>(.+?)</b>", each)[1]) for each in sentences]
    (best,) = (i for i, each in enumerate(sentences) if "best place" in each)
    assert gains[best] == max(gains)


def test_the_age_split_agrees_with_r_and_stays_on_its_axis():
    assert trend_p() == pytest.approx(0.030230117, rel=1e-6)
    older = selection.AGE.draw(selection.AGE.settings())[2]
    ends = [trace["y"][0, -1] for trace in older.traces[:2]]
    assert ends == pytest.approx([0.79649977, 0.74953674])
    swept = replace(selection.AGE.settings(), swept=selection.AGE.sliders["cut"])
    for chart in selection.AGE.draw(swept)[1:]:
        assert min(t["y"].min() for t in chart.traces) > chart.layout["yaxis"]["range"][0, 0]


def test_hare_keeps_age_but_not_its_product_with_an_arm():
    assert "Age" not in cox_in("all").selected
    for proportional in (True, False):
        with_age = [term for term in hare_fit(proportional).summary.index if "Age" in term]
        assert [term for term in with_age if "×" in term] == ["Age × Offtrt"]
