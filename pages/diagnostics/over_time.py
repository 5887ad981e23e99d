"""One covariate's hazard ratio over time, and the residuals that it is smoothed from."""

import numpy as np

from hazardlab.core import CoxFit, smooth_coefficient
from hazardlab.ui.charts import cox as views
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.charts.theme import BLUE, INK, MUTED
from hazardlab.ui.live import Block, Chart, Text
from hazardlab.ui.trial import readable
from hazardlab.ui.words import say

YEARS = Axis("Years", 0, 3, ticks=(0.5, 1, 1.5, 2, 2.5))
_HEIGHT = 23


def ratio_blocks(cox: CoxFit, name: str, aside: str = "") -> list[Block]:
    curve, step = smooth_coefficient(cox, name), views.step_of(cox.data, name)
    early, late = np.exp(np.interp([0.5, 2.5], curve.time, curve.coef.value * step))
    sentence = say(
        "{aside}The Cox model gives <b>{name}</b> an adjusted hazard ratio of {ratio:.2f}{per} at "
        "all times (dashed line). If the ratio may change with time, its estimate is "
        "<b>{early:.2f}</b> at six months and <b>{late:.2f}</b> at 2½ years.{caution}",
        aside=aside,
        name=name,
        per=views.step_words(cox.data, name).replace("SD (", "standard deviation (SD = "),
        ratio=np.exp(cox.summary["coef"][name] * step),
        early=early,
        late=late,
        caution=" Stopping early is not known at entry, so this is only an association."
        * (name == readable("Offtrt")),
    )
    chart = views.time_varying_chart(cox, name, YEARS, span=12, height=_HEIGHT)
    return [Text(html=sentence, role="sentence"), chart]


def residual_blocks(cox: CoxFit, name: str) -> list[Block]:
    curve, step = smooth_coefficient(cox, name), views.step_of(cox.data, name)
    residuals, constant = curve.residuals * step, cox.summary["coef"][name] * step
    first, second = np.array_split(residuals, 2)
    sentence = say(
        "For <b>{name}</b>, the {events} dots average {constant:.2f}, which is the Cox model’s log "
        "hazard ratio. The earlier half of them average <b>{first:.2f}</b>, and the later half "
        "<b>{second:.2f}</b>. If hazards are proportional, the halves differ only by sampling "
        "variation.",
        name=name,
        events=len(residuals),
        constant=constant,
        first=first.mean(),
        second=second.mean(),
    )
    x = views.stretched_axis(curve, YEARS)
    room = np.ptp(residuals) / 25
    y = Axis("Log hazard ratio", residuals.min() - room, residuals.max() + room)
    smooth = curve.coef.value * step
    dots = draw.marks(curve.event_position, residuals, MUTED, size=7) | {"opacity": 0.55}
    names = [("Smoothed", smooth, BLUE), ("Cox fit", constant, INK)]
    chart = Chart(
        title=f"Scaled Schoenfeld residuals of {name}{views.step_words(cox.data, name)}",
        caption="Each dot is one event. The smoothed line is the logarithm of the curve above.",
        traces=[
            dots,
            draw.horizontal_line(x, constant, INK, name="Cox fit", width=2, dash="dash"),
            draw.line(curve.position, smooth, BLUE, name="Smoothed")
            | {"hovertemplate": "%{y:.3r}<extra></extra>"},
            *draw.end_labels(x, y, names, gap=0.065),
        ],
        layout=draw.layout(x, y, label_room=86),
        numbers={
            "Time": curve.event_time[None],
            "Scaled residual": residuals[None],
            "Smoothed": np.interp(curve.event_position, curve.position, smooth)[None],
        },
        height=_HEIGHT,
    )
    return [Text(html=sentence, role="sentence"), chart]
