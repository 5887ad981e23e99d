"""Figures of what any HARE fit predicts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hazardlab.core import HareModel
from hazardlab.core.arrays import Floats
from hazardlab.core.models.prediction import Covariates
from hazardlab.ui.live import Chart, Json
from hazardlab.ui.words import Words

from . import primitives as draw
from .primitives import Axis, joined
from .theme import BLUE, MUTED


def with_knots(x: Axis, knots: Sequence[float], points: int = 31) -> Floats:
    """Points along an axis, with one exactly on each corner."""
    inside = [knot for knot in knots if x.low < knot < x.high]
    return np.union1d(x.value(np.linspace(0, 1, points)), inside)


def knot_marks(model: HareModel, y: Axis) -> list[Json]:
    return [
        trace
        for i, knot in enumerate(model.time_knots)
        for trace in (
            draw.vertical_line(knot, y),
            draw.label(
                knot,
                y.value(0.01 + 0.06 * (i % 2)),
                f"\u00a0knot {knot:.{2 if knot < 10 else 0}f}",
                MUTED,
                "top right",
                weight=400,
            ),
        )
    ]


def hazard_ratio_chart(
    model: HareModel,
    times: Floats,
    band: tuple[Floats, Floats, Floats],
    x: Axis,
    y: Axis,
    *,
    title: str,
    caption: str | Words,
    name: str,
    others: Sequence[tuple[str, Floats, str]] = (),
    span: int = 12,
    height: float,
) -> Chart:
    """A hazard ratio over time with its band, against `others`: each a name, curve and dash."""
    ratio, lower, upper = band
    names = [(name, ratio, BLUE), *((label, curve, MUTED) for label, curve, _ in others)]
    return Chart(
        title=title,
        caption=caption,
        traces=[
            draw.band(times, lower, upper, BLUE, of=name),
            draw.horizontal_line(x, 1),
            *knot_marks(model, y),
            *(
                draw.line(times, curve, MUTED, name=label, width=1.5, dash=dash)
                for label, curve, dash in others
            ),
            draw.line(times, joined(ratio), BLUE, name=name),
            *draw.end_labels(x, y, names, gap=1.1 / (height - 3.6)),
        ],
        layout=draw.layout(x, y),
        span=span,
        height=height,
    )


@dataclass(frozen=True)
class Person:
    name: str
    covariates: Covariates
    colour: str
    dash: str


def prediction_charts(
    model: HareModel, people: Sequence[Person], x: Axis, caption: str
) -> list[Chart]:
    """Each person's survival, and their hazard."""
    times = with_knots(x, model.time_knots, 61)

    def chart(title: str, caption: str, curves: Floats, y: Axis) -> Chart:
        pairs = list(zip(people, curves, strict=True))
        lines = [draw.line(times, c, p.colour, name=p.name, dash=p.dash) for p, c in pairs]
        names = draw.end_labels(x, y, [(p.name, curve, p.colour) for p, curve in pairs], gap=0.07)
        traces, layout = [*knot_marks(model, y), *lines, *names], draw.layout(x, y, label_room=84)
        return Chart(title=title, caption=caption, traces=traces, layout=layout, span=6, height=20)

    survival = np.array([model.survival(times, person.covariates) for person in people])
    hazard = np.array([model.hazard(times, person.covariates) for person in people])
    lowest = max(np.floor(20 * (1 - 1.15 * (1 - survival.min()))) / 20, 0)
    ticks = [digit * 10.0**power for power in range(-9, 4) for digit in (1, 3)]
    return [
        chart(
            "Predicted survival",
            caption,
            survival,
            Axis("Event-free", lowest, 1 + (1 - lowest) / 40, tick_format=".0%"),
        ),
        chart(
            "Predicted hazard",
            "Under proportional hazards, these would all be parallel.",
            hazard,
            Axis("Events a year", hazard.min() / 2, hazard.max() * 1.3, True, ticks),
        ),
    ]
