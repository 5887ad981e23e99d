"""One hinge in time, fitted to the trial at any knot."""

from dataclasses import replace

import numpy as np

from hazardlab.core import HareModel, Term, fit_hare_terms
from hazardlab.core.arrays import Floats
from hazardlab.core.curves.rates import person_time_rates
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.primitives import Axis, joined
from hazardlab.ui.charts.theme import BLUE, INK
from hazardlab.ui.live import Block, Chart, Text, even_stops
from hazardlab.ui.trial import trial
from hazardlab.ui.words import fill
from hazardlab.ui.work.memo import computed_once

from .fits import hare
from .predictions import HAZARD, YEARS

KNOTS = even_stops(0.3, 2.8, 0.05)


@computed_once
def _one_hinge(knot: float) -> HareModel:
    return fit_hare_terms(trial().keep(), [Term(time_knot=knot)])


def _quarterly_rates() -> tuple[Floats, Floats]:
    """The middle of each quarter, and its events per year of follow-up."""
    edges = np.arange(0, 3.01, 0.25)
    return edges[1:] - 0.125, person_time_rates(trial(), edges)


def hinge_blocks(knots: Floats) -> list[Block]:
    models = [_one_hinge(knot) for knot in knots[:, 0].tolist()]
    likelihoods = np.array([model.log_likelihood for model in models])
    best = max(_one_hinge(knot).log_likelihood for knot in KNOTS)
    times = joined(knots * [0, 0.25, 0.5, 0.75, 1], 3)
    level, slope = np.array([model.summary["coef"] for model in models]).T[..., None]
    hinge = np.maximum(knots - times, 0)
    y = Axis("", -0.15, 3, quantity="(k − t)₊")
    rates = replace(HAZARD, low=0.006, high=0.3)
    sentence = fill(
        "With the knot at {knot:.2f} years, the best fit is log hazard = {level:.2f} − "
        "{slope:.2f} × <b>({knot:.2f} − t)₊</b>. It beats a constant hazard by <b>{gain:.1f}</b> "
        "in log-likelihood.{verdict}",
        verdict=np.where(likelihoods >= best, " <b>That is about the best place.</b>", ""),
        knot=knots,
        level=level,
        slope=-slope,
        gain=likelihoods - hare(False).steps[0].model.log_likelihood,
    )
    return [
        Text(html=sentence, role="sentence"),
        Chart(
            title="The hazard, with one hinge",
            caption="Dots are the trial’s own event rates, quarter by quarter.",
            traces=[
                draw.vertical_line(knots, rates),
                draw.line(times, np.exp(level + slope * hinge), BLUE, name="Hazard"),
                draw.marks(*_quarterly_rates(), INK, size=10) | {"name": "Quarterly rate"},
            ],
            layout=draw.layout(YEARS, rates, label_room=16),
            span=7,
            height=16,
        ),
        Chart(
            title="The hinge (k − t)₊",
            caption="It falls to 0 at the knot k, and stays there.",
            traces=[draw.vertical_line(knots, y), draw.line(times, hinge, BLUE, name="Hinge")],
            layout=draw.layout(YEARS, y, label_room=16),
            span=5,
            height=16,
        ),
    ]
