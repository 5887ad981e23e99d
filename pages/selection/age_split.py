"""The trial's two combination arms, compared on each side of an age."""

from functools import cache

import numpy as np

from hazardlab.core import ACTG175_ARMS, CoxFit, SurvivalData, fit_cox, kaplan_meier
from hazardlab.core.arrays import Floats
from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.core.models.cox.contrasts import difference_p_values, interaction_p_value
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.live import Block, Chart, Text
from hazardlab.ui.trial import ARM_COLOURS, trial
from hazardlab.ui.words import each_frame, fill, interval, p_equals
from hazardlab.ui.work.memo import computed_once

AGES = range(23, 51)
_REFERENCE, _COMPARED = _ARMS = ACTG175_ARMS[1:3]
_YEARS = Axis("Years", 0, 3, ticks=(0, 1, 2, 3))
_EVENT_FREE = Axis("Event-free", 0.55, 1.01, tick_format=".0%")


@cache
def _patients() -> SurvivalData:
    return trial().subset(trial().covariates[list(_ARMS)].any(axis=1)).keep(_COMPARED, "Age")


@cache
def trend_p() -> float:
    """Test the arm's interaction with age itself, which needs no cut."""
    return interaction_p_value(_patients(), _COMPARED, "Age")


@cache
def _times() -> Floats:
    """Every event time of either arm, so that any side's curve fits the same points."""
    data = _patients()
    return np.union1d([0, _YEARS.high], data.time[data.event & (data.time < _YEARS.high)])


@computed_once
def _side(age: int, older: bool) -> tuple[CoxFit, Floats]:
    """The arms' Cox fit, and each arm's survival."""
    data = _patients().subset((_patients().covariates["Age"] > age) == older).drop("Age")
    arms = (data.subset(data.covariates[_COMPARED] == level) for level in (0, 1))
    return fit_cox(data), np.array([kaplan_meier(arm).survival_at(_times()).value for arm in arms])


def _chart(ages: list[int], *, older: bool) -> Chart:
    fits, survival = zip(*(_side(age, older) for age in ages), strict=True)
    outline, *steps = draw.corners(_times(), *np.stack(survival, axis=1))
    curves = list(zip(_ARMS, steps, ARM_COLOURS[1:3], strict=True))
    return Chart(
        title="Older patients" if older else "Younger patients",
        caption=fill(
            "{size} aged {side}. Hazard ratio {ratio}. The axis starts at {low:.0%}.",
            low=_EVENT_FREE.low,
            size=[len(fit.data) for fit in fits],
            side=fill("over {age}" if older else "up to {age}", age=ages),
            ratio=each_frame(interval(*fit.ratio_interval(_COMPARED)).item() for fit in fits),
        ),
        traces=[
            *(draw.line(outline, y, colour, name=name, width=2.5) for name, y, colour in curves),
            *draw.end_labels(_YEARS, _EVENT_FREE, curves, gap=0.09),
        ],
        layout=draw.layout(_YEARS, _EVENT_FREE),
        span=6,
        height=18,
    )


def age_split_blocks(ages: list[int]) -> list[Block]:
    """Compare the arms on each side of a cut, with a frame for each age."""
    young, old = ([_side(age, older)[0] for age in ages] for older in (False, True))
    p = np.array([difference_p_values(*fits).item() for fits in zip(young, old, strict=True)])
    sentence = fill(
        f"The unadjusted hazard ratio of {_COMPARED} against {_REFERENCE} is "
        "<b>{young:.2f}</b> up to age {age}, and <b>{old:.2f}</b> over it. The difference is "
        '{verdict} <span style="white-space:nowrap">({p})</span>.',
        age=ages,
        young=np.exp([fit.coef.value for fit in young]),
        old=np.exp([fit.coef.value for fit in old]),
        verdict=np.where(p < SIGNIFICANCE, "<b>significant</b>", "not significant"),
        p=each_frame(map(p_equals, p)),
    )
    return [
        Text(html=sentence, role="sentence"),
        _chart(ages, older=False),
        _chart(ages, older=True),
    ]
