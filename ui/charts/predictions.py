"""What a fitted model predicts for some people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hazardlab.core import CoxFit, HareModel
from hazardlab.core.arrays import Floats
from hazardlab.core.models.prediction import Covariates
from hazardlab.ui.live import Chart

from . import primitives as draw
from .hare import knot_marks, with_knots
from .primitives import Axis

_Curve = tuple[Floats, Floats]  # times and values

_HEIGHT = 20
_HAZARD_TICKS = [digit * 10.0**power for power in range(-9, 4) for digit in (1, 3)]


@dataclass(frozen=True)
class Person:
    name: str
    covariates: Covariates
    colour: str
    dash: str = "solid"


def survival_chart(
    model: CoxFit | HareModel, people: Sequence[Person], x: Axis, caption: str
) -> Chart:
    curves = [_survival_curve(model, person.covariates, x) for person in people]
    fall = 1 - min(survival.min() for _, survival in curves)
    lowest = float(np.clip(np.floor(20 * (1 - 1.15 * fall)) / 20, 0, 0.95))
    y = Axis("Event-free", lowest, 1 + (1 - lowest) / 40, tick_format=".0%")
    return _chart(model, people, curves, (x, y), "Predicted survival", caption)


def _survival_curve(model: CoxFit | HareModel, covariates: Covariates, x: Axis) -> _Curve:
    if isinstance(model, HareModel):
        times = with_knots(x, model.time_knots, 61)
        return times, model.survival(times, covariates)
    events, end = model.risk_sets.event_time, np.minimum(x.high, model.known_until(covariates))
    times = np.union1d([0, end], events[events < end])
    outline, survival = draw.corners(times, model.survival(times, covariates))
    return outline, survival


def hazard_chart(model: HareModel, people: Sequence[Person], x: Axis, quantity: str) -> Chart:
    times = with_knots(x, model.time_knots, 61)
    hazard = np.array([model.hazard(times, person.covariates) for person in people])
    drawn = hazard[(hazard > 0) & np.isfinite(hazard)]  # a level with no events has a hazard of 0
    low, high = (drawn.min(), drawn.max()) if drawn.size else (1, 1)
    y = Axis(quantity, low / 2, high * 1.3, True, _HAZARD_TICKS)
    caption = "Under proportional hazards, these would all be parallel." * (len(people) > 1)
    curves = [(times, row) for row in np.clip(hazard, low / 1e3, high * 1e3)]
    return _chart(model, people, curves, (x, y), "Predicted hazard", caption)


def _chart(
    model: CoxFit | HareModel,
    people: Sequence[Person],
    curves: Sequence[_Curve],
    axes: tuple[Axis, Axis],
    title: str,
    caption: str,
) -> Chart:
    pairs, (x, y) = list(zip(people, curves, strict=True)), axes
    knots = knot_marks(model, y) if isinstance(model, HareModel) else []
    lines = [draw.line(*curve, p.colour, name=p.name, dash=p.dash) for p, curve in pairs]
    names = draw.end_labels(x, y, [(p.name, c[1], p.colour) for p, c in pairs], gap=0.07)
    room = max(84, draw.room_for(person.name for person in people) - 10)
    return Chart(
        title=title,
        caption=caption,
        traces=[*knots, *lines, *names],
        layout=draw.layout(x, y, label_room=room),
        span=6,
        height=_HEIGHT,
    )
