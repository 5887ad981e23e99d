"""Figures of a HARE fit: its search, and what it predicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from core import HareFit, HareModel, HareStep
from core.arrays import Floats
from core.hare.model import Covariates

from . import figures as draw
from .figures import Axis, joined
from .live import Chart, Json, Text
from .theme import BLUE, GREEN, INK, MUTED, VERMILLION
from .words import Words, each_frame, say

DIGITS = 3  # of a knot, as lessons write it


def with_knots(x: Axis, knots: Sequence[float], points: int = 31) -> Floats:
    """Points along an axis, with one exactly on each corner."""
    inside = [knot for knot in knots if x.low < knot < x.high]
    return np.union1d(x.value(np.linspace(0, 1, points)), inside)


def knot_marks(model: HareModel, y: Axis) -> list[Json]:
    return [
        trace
        for i, knot in enumerate(model.time_knots)
        for trace in (
            draw.upright(knot, y),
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


def step_sentence(fit: HareFit, frames: Sequence[int]) -> Text:
    def describe(index: int) -> str:
        step = fit.steps[index]
        if index == 0:
            return say(
                "The search starts with one term, a <b>constant</b> hazard for everyone. BIC is "
                "{bic:.1f}.",
                bic=step.model.bic,
            )
        change = step.model.bic - fit.steps[index - 1].model.bic
        return say(
            "Step {index} {verb} <b>{term}</b>, leaving {count}. BIC {moves} by {change:.1f}, to "
            "{bic:.1f}. {verdict}",
            index=index,
            verb="deletes" if step.action == "delete" else "adds",
            term=escape(step.term.label(DIGITS)),
            count=f"{len(step.model.terms)} term{'s' * (len(step.model.terms) > 1)}",
            moves="falls" if change < 0 else "rises",
            change=abs(change),
            bic=step.model.bic,
            verdict="That is the lowest of all, so <b>this is the chosen model</b>."
            if index == fit.chosen_step
            else "",
        )

    return Text(html=each_frame(map(describe, frames)), role="sentence")


def term_list(fit: HareFit, frames: Sequence[int]) -> Text:
    def chips(step: HareStep) -> str:
        tags = dict.fromkeys(step.model.terms, "span")
        tags[step.term] = "del" if step.action == "delete" else "ins"
        return "".join(f"<{tag}>{escape(term.label(DIGITS))}</{tag}>" for term, tag in tags.items())

    return Text(html=each_frame(chips(fit.steps[index]) for index in frames), role="terms")


def bic_chart(fit: HareFit, frames: Sequence[int], *, span: int, height: float) -> Chart:
    above = fit.search["bic"].to_numpy() - fit.bic
    steps = np.arange(len(above))
    turn = int(fit.search["terms"].to_numpy().argmax())
    # A square-root scale, as the first few steps gain more than all the rest together.
    ticks = [tick for tick in (0, 10, 50, 100, 200, 300, 500, 1000) if tick < above.max() * 1.1]
    height_of, top = np.sqrt(above), np.sqrt(above.max())
    y = Axis(
        "BIC above the lowest",
        -0.14 * top,
        1.05 * top,
        ticks=np.sqrt(ticks).tolist(),
        tick_labels=[str(t) for t in ticks],
    )
    x = Axis("Step", -1, len(above))
    silent = {"hoverinfo": "skip", "hovertemplate": ""}
    now = np.array(frames)[:, None]
    return Chart(
        title="BIC along the search",
        caption="Lower is better. Square-root scale.",
        traces=[
            draw.line(steps[: turn + 1], height_of[: turn + 1], GREEN, name="Adding") | silent,
            draw.line(steps[turn:], height_of[turn:], VERMILLION, name="Deleting") | silent,
            draw.label(turn * 0.55, 0.8 * top, "Adding", GREEN),
            draw.label(turn * 1.35, 0.8 * top, "Deleting", VERMILLION),
            draw.label(fit.chosen_step, -0.075 * top, "Chosen", MUTED, weight=400),
            draw.marks(now, height_of[now], INK, size=14),
        ],
        layout=draw.layout(x, y, label_room=10),
        numbers={"Step": steps.tolist(), "BIC": fit.search["bic"].tolist()},
        span=span,
        height=height,
    )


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
            draw.level(x, 1),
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
