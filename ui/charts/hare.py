"""Figures of any HARE fit: its search, and its hazard ratios over time."""

from collections.abc import Sequence

import numpy as np

from hazardlab.core import HareFit, HareModel
from hazardlab.core.arrays import Floats
from hazardlab.core.models.prediction import Covariates
from hazardlab.ui.live import Chart, Json
from hazardlab.ui.words import Words

from . import primitives as draw
from .primitives import Axis, joined
from .theme import BLUE, GREEN, INK, MUTED, VERMILLION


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


def ratio_over_time(
    model: HareModel, x: Axis, covariates: Covariates, reference: Covariates
) -> tuple[Floats, tuple[Floats, Floats, Floats]]:
    """Times along the axis, and the hazard ratio with its band, kept within what can be drawn."""
    times = with_knots(x, model.time_knots, 61)
    with np.errstate(over="ignore"):
        ratio, lower, upper = np.clip(model.hazard_ratio(times, covariates, reference), 1e-9, 1e9)
    return times, (ratio, lower, upper)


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


def search_chart(fit: HareFit, frames: Sequence[int], *, span: int, height: float) -> Chart:
    search = fit.search
    above = search["bic"].to_numpy() - fit.bic
    steps = np.arange(len(above))
    turn = int((search["action"] == "add").sum())
    # A square-root scale, as the first few steps gain more than all the rest together.
    usual = (
        (0, 10, 50, 100, 200, 300, 500, 1000) if above.max() > 100 else (0, 2, 5, 10, 20, 50, 100)
    )
    ticks = [tick for tick in usual if tick < above.max() * 1.1]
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
    end = int((search["action"] != "finish").sum())
    lines = [("Adding", steps[: turn + 1], GREEN), ("Deleting", steps[turn:end], VERMILLION)]
    if end < len(steps):  # these steps add to the best model so far, and not to the last
        lines.append(("Adding to the best", steps[end:], GREEN))
    return Chart(
        title="BIC along the search",
        caption="Lower is better. Square-root scale."
        + " The last steps add terms to the best model." * (end < len(steps)),
        traces=[
            *(
                draw.line(at, height_of[at], colour, name=name) | silent
                for name, at, colour in lines
            ),
            draw.label(turn * 0.55, 0.8 * top, "Adding", GREEN),
            draw.label(turn * 1.35, 0.8 * top, "Deleting", VERMILLION),
            draw.label(fit.chosen_step, -0.075 * top, "Chosen", MUTED, weight=400),
            draw.marks(now, height_of[now], INK, size=14),
        ],
        layout=draw.layout(x, y, label_room=10),
        numbers={
            "Step": steps.tolist(),
            "BIC": search["bic"].tolist(),
            y.title: above.tolist(),
        },
        span=span,
        height=height,
    )
