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
    if isinstance(model, HareModel):
        times = with_knots(x, model.time_knots, 61)
    else:
        events = model.risk_sets.event_time
        times = np.union1d([x.low, x.high], events[events < x.high])
    survival = np.array([model.survival(times, person.covariates) for person in people])
    lowest = float(np.clip(np.floor(20 * (1 - 1.15 * (1 - survival.min()))) / 20, 0, 0.95))
    y = Axis("Event-free", lowest, 1 + (1 - lowest) / 40, tick_format=".0%")
    if isinstance(model, CoxFit):
        times, survival = draw.corners(times, survival)
    return _chart(model, people, (times, survival), (x, y), "Predicted survival", caption)


def hazard_chart(model: HareModel, people: Sequence[Person], x: Axis, quantity: str) -> Chart:
    times = with_knots(x, model.time_knots, 61)
    hazard = np.array([model.hazard(times, person.covariates) for person in people])
    drawn = hazard[(hazard > 0) & np.isfinite(hazard)]  # a level with no events has a hazard of 0
    low, high = (drawn.min(), drawn.max()) if drawn.size else (1, 1)
    y = Axis(quantity, low / 2, high * 1.3, True, _HAZARD_TICKS)
    caption = "Under proportional hazards, these would all be parallel." * (len(people) > 1)
    curves = times, np.clip(hazard, low / 1e3, high * 1e3)
    return _chart(model, people, curves, (x, y), "Predicted hazard", caption)


def _chart(
    model: CoxFit | HareModel,
    people: Sequence[Person],
    curves: tuple[Floats, Floats],
    axes: tuple[Axis, Axis],
    title: str,
    caption: str,
) -> Chart:
    (times, values), (x, y) = curves, axes
    pairs = list(zip(people, values, strict=True))
    knots = knot_marks(model, y) if isinstance(model, HareModel) else []
    lines = [draw.line(times, curve, p.colour, name=p.name, dash=p.dash) for p, curve in pairs]
    names = draw.end_labels(x, y, [(p.name, curve, p.colour) for p, curve in pairs], gap=0.07)
    room = max(84, 4 + 8 * max(len(person.name) for person in people))
    return Chart(
        title=title,
        caption=caption,
        traces=[*knots, *lines, *names],
        layout=draw.layout(x, y, label_room=room),
        span=6,
        height=_HEIGHT,
    )
