"""The elastic net's path and cross-validation curve, with a cursor that moves along both."""

from html import escape

import numpy as np
import pandas as pd

from hazardlab.core import ElasticNetFit
from hazardlab.core.arrays import Floats, Indices
from hazardlab.ui.live import Block, Chart, Text
from hazardlab.ui.words import each_frame, fill, listed

from . import primitives as draw
from .primitives import Axis, joined
from .theme import BLUE, INK, MUTED, VERMILLION

_MAX_NAMED = 14
_MAX_CURVES = 20


def path_blocks(fit: ElasticNetFit | None, moves: list[int], *, height: float) -> list[Block]:
    """`moves` has the cursor's place in each frame, in grid steps past the chosen penalty."""
    if fit is None:
        blank = draw.layout(Axis("", 0, 1), Axis("", 0, 1))
        empty = Chart(title="", caption="", traces=[], layout=blank, span=6, height=height)
        return [Text(html="The elastic net has nothing to fit.", role="sentence"), empty, empty]

    penalties = fit.cross_validation.penalties
    per_sd = (fit.path * fit.summary["sd"]).iloc[: len(penalties)]
    chosen = int(np.abs(np.log(penalties / fit.penalty)).argmin())
    rows = np.clip(chosen + np.array(moves), 0, len(penalties) - 1)
    kept = [list(per_sd.columns[per_sd.iloc[row] != 0]) for row in rows]
    sentence = fill(
        "At λ = {penalty:.3g}{which}, the elastic net keeps <b>{count}</b>: {names}.",
        penalty=penalties[rows],
        which=np.where(np.isclose(penalties[rows], fit.penalty), ", the chosen penalty", ""),
        count=[len(names) for names in kept],
        names=each_frame(
            listed(names, empty="the penalty is too strong for any") for names in kept
        ),
    )
    ticks = [digit * 10.0**power for power in range(-7, 3) for digit in (1, 3)]
    x = Axis("Penalty λ, weakening to the right", penalties[0] * 1.05, penalties[-1], True, ticks)
    return [
        Text(html=sentence, role="sentence"),
        _path_chart(fit, per_sd, x, penalties[rows, None], height),
        _validation_chart(fit, x, rows, height),
    ]


def _path_chart(
    fit: ElasticNetFit, per_sd: pd.DataFrame, x: Axis, cursor: Floats, height: float
) -> Chart:
    low, high = min(per_sd.to_numpy().min(), 0), max(per_sd.to_numpy().max(), 0)
    y = Axis("Coefficient per SD", low - 0.04 * (high - low), high + 0.04 * (high - low))
    curves = [
        (
            escape(name, quote=False),
            per_sd[name].to_numpy(),
            BLUE if name in fit.selected else MUTED,
        )
        for name in per_sd.columns
    ]
    named = sorted(curves, key=lambda curve: -abs(curve[1][-1]))[:_MAX_NAMED]
    lines = [
        draw.line(per_sd.index, values, colour, name=name, width=2.5 if colour == BLUE else 1)
        for name, values, colour in curves
    ]
    return Chart(
        title="The path",
        caption="Thick lines are kept at the chosen penalty.",
        traces=[
            draw.horizontal_line(x, 0),
            *lines,
            draw.vertical_line(cursor, y),
            *draw.end_labels(x, y, named, gap=1.2 / (height - 3.6)),
        ],
        layout=draw.layout(x, y),
        span=6,
        height=height,
    )


def _validation_chart(fit: ElasticNetFit, x: Axis, rows: Indices, height: float) -> Chart:
    validation = fit.cross_validation
    penalties, deviance = validation.penalties, validation.deviance.mean(axis=0)
    limit = (deviance + validation.se.mean(axis=0))[deviance.argmin()]
    some = validation.deviance[:_MAX_CURVES]
    low, high = some.min(), max(some.max(), limit)
    y = Axis("Held-out deviance per event", low - 0.04 * (high - low), high + 0.08 * (high - low))
    thin = [draw.line(penalties, curve, BLUE, width=1) | {"opacity": 0.2} for curve in some]
    return Chart(
        title="Cross-validation",
        caption=f"Lower predicts better. The mean of {len(validation.deviance)} repeats is thick.",
        traces=[
            *(draw.in_numbers(line, f"Repeat {i}") for i, line in enumerate(thin, start=1)),
            draw.line(penalties, deviance, BLUE, name="Deviance"),
            draw.horizontal_line(
                x, limit, VERMILLION, name="Lowest + 1 SE", width=1.5, dash="dash"
            ),
            draw.label(x.value(0.99), joined(limit), "Lowest + 1 SE", VERMILLION, "top left"),
            draw.vertical_line(penalties[rows, None], y),
            draw.marks(penalties[rows, None], deviance[rows, None], INK, size=13),
        ],
        layout=draw.layout(x, y, label_room=16),
        span=6,
        height=height,
    )
