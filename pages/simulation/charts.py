"""Figures of a simulation study: its data, and the selection rates over its replicates."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape

import numpy as np

from hazardlab.core import Study, kaplan_meier
from hazardlab.core.arrays import Flags, Floats
from hazardlab.core.models.selection import METHOD_NAMES
from hazardlab.core.studies.simulation import Replicate, selection_rates
from hazardlab.core.studies.simulation.rates import COLUMN_NAMES
from hazardlab.core.studies.simulation.study import true_coefficients
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.primitives import Axis, joined
from hazardlab.ui.charts.theme import BLUE, GREEN, INK, MUTED, ORANGE, PURPLE, VERMILLION
from hazardlab.ui.live import Block, Chart, Json, Text
from hazardlab.ui.words import coloured, fill, table

# For each covariate, the printed rate in each of COLUMN_NAMES.
Printed = Mapping[str, Sequence[float]]

_METHOD_LINES = ((INK, "solid"), (ORANGE, "solid"), (BLUE, "dash"), (PURPLE, "dot"))


def is_true() -> Flags:
    return np.asarray(true_coefficients() != 0)


def mean_rates(rates: Floats) -> tuple[Floats, Floats]:
    """The true and false positive rates, from rates shaped (…, covariate, method)."""
    return rates[..., is_true(), :].mean(axis=-2), rates[..., ~is_true(), :].mean(axis=-2)


def rate_charts(rates: Floats, printed: Printed | None, *, height: float) -> list[Block]:
    """A chart of bars for each method. `rates` is shaped (frame, covariate, method)."""
    order = np.argsort(~is_true(), kind="stable")
    names, real = true_coefficients().index[order], is_true()[order]
    rows = np.arange(len(names)) + 0.6 * ~real
    x = Axis("Share selected", 0, 1.03, ticks=(0, 0.5, 1), tick_labels=("0", "50%", "100%"))
    y = Axis("", rows[-1] + 0.6, -0.6, ticks=rows.tolist(), tick_labels=list(names), grid=False)
    layout = draw.layout(x, y, label_room=16)
    layout["margin"]["l"] = 68
    layout["xaxis"]["showgrid"] = True
    found, false = mean_rates(rates)

    charts: list[Block] = []
    for j, title in enumerate(METHOD_NAMES.values()):
        traces: list[Json] = []
        for kind, colour in ((real, GREEN), (~real, VERMILLION)):
            lengths = np.nan_to_num(rates[:, order[kind], j])
            outline_x = (lengths[..., None] * [0, 1, 1, 0]).reshape(len(rates), -1)
            outline_y = (rows[kind, None] + np.array([-1, -1, 1, 1]) * 0.36).ravel()
            traces.append(draw.shape(outline_x, outline_y, colour, 0.75) | {"name": title})
        if printed:
            traces.append(
                draw.marks([printed[name][j] for name in names], rows, INK, "line-ns", 12)
            )
        caption = fill(
            f"{coloured('True {found:.0%}', GREEN)}, {coloured('null {false:.1%}', VERMILLION)}",
            found=found[:, j],
            false=false[:, j],
        )
        caption = np.where(np.isnan(found[:, [j]]), "It failed in every replicate so far.", caption)
        numbers = {
            "Covariate": list(names),
            "Truth": np.where(real, "true", "null").tolist(),
            "Share selected": rates[:, order, j],
        }
        if printed:
            numbers["Printed"] = [printed[name][j] for name in names]
        charts.append(
            Chart(
                title=title,
                caption=caption,
                traces=traces,
                layout=layout,
                numbers=numbers,
                span=3,
                height=height,
            )
        )
    return charts


def settling_charts(rates: Floats, planned: int) -> list[Block]:
    """The mean rates after each replicate. `rates` is shaped (replicate, covariate, method)."""
    x = Axis("Replicates", 0, planned)
    found, false = mean_rates(rates)
    highest = max(np.nan_to_num(false).max() * 1.1, 0.1)
    charts: list[Block] = []
    for title, values, y in (
        ("True covariates selected", found, Axis("", 0, 1.03, tick_format=".0%")),
        ("Null covariates selected", false, Axis("", 0, highest, tick_format=".0%")),
    ):
        traces, names = [], []
        for name, curve, (colour, dash) in zip(
            METHOD_NAMES.values(), values.T, _METHOD_LINES, strict=False
        ):
            known = np.flatnonzero(~np.isnan(curve))
            if len(known):
                traces.append(
                    draw.line(known + 1, curve[known], colour, name=name, dash=dash, width=2.5)
                )
                names.append((name, joined(curve[known]), colour))
        labels = draw.end_labels(x, y, names, gap=0.1) if names else []
        layout = draw.layout(x, replace(y, quantity="Share selected"), label_room=134)
        caption = "The mean so far"
        charts.append(
            Chart(
                title=title,
                caption=caption,
                traces=traces + labels,
                layout=layout,
                span=6,
                height=15,
            )
        )
    return charts


def rate_table(replicates: Sequence[Replicate], printed: Printed, title: str) -> Text:
    rates = selection_rates(replicates)
    rows = []
    for name, real in zip(rates.rate.index, is_true(), strict=True):
        cells = [
            f'{rate:.3f} ± {se:.3f} <span style="color:{MUTED}">({theirs:.3f})</span>'
            for rate, se, theirs in zip(
                rates.rate.loc[name], rates.se.loc[name], printed[name], strict=True
            )
        ]
        rows.append([coloured(name, GREEN) if real else f"{name} (null)", *cells])
    return Text(html=table(title, ["", *COLUMN_NAMES.values()], rows), role="table")


def design_chart(study: Study) -> Chart:
    data = study.data(0)
    first, last = np.quantile(data.time[data.event], [0, 1])
    # Event times are bunched in the Weibull model, and span many powers of ten in the other.
    log = study.model == "lognormal"
    margin = (last - first) / 9
    x = Axis("Time", first - margin, last + margin)
    if log:
        digits = (1,) if last > 100 * first else (1, 2, 5)
        ticks = [digit * 10.0**power for power in range(-15, 15) for digit in digits]
        x = Axis("Time (log scale)", first / 2, last * 2, True, ticks[:: 1 + (last > 1e5 * first)])
    y = Axis("Event-free", 0, 1.03, tick_format=".0%")
    third = data.covariates["CD40"].rank(method="first", pct=True).to_numpy() * 3
    traces, names = [], []
    for level, name, colour in (
        (1, "Low CD40", VERMILLION),
        (2, "Middle", BLUE),
        (3, "High CD40", GREEN),
    ):
        curve = kaplan_meier(data.subset(np.ceil(third) == level))
        traces.append(
            draw.step_line(np.maximum(curve.time, x.low), curve.survival, colour, name=name)
        )
        halfway = np.argmax(curve.survival <= 1 - (level / 4) * (1 - curve.survival[-1]))
        at = np.clip(curve.time[halfway], x.low, x.high), curve.survival[halfway]
        names.append(
            draw.label(*at, f"\u00a0{name}", colour, "top right" if halfway else "bottom right")
        )
    return Chart(
        title=f"The first replicate: {len(data):,} patients, {data.n_events} events",
        caption="Kaplan–Meier curves by thirds of CD40, which has by far the largest effect."
        + ("" if log else " In this recipe a high count is harmful, unlike in the trial."),
        traces=traces + names,
        layout=draw.layout(x, y, label_room=40),
        height=22,
    )


def failure_notes(replicates: Sequence[Replicate]) -> str:
    """How often each method failed, and its commonest reason."""
    failures = selection_rates(replicates).failures
    notes = []
    for method, name in METHOD_NAMES.items():
        reasons = {reason: times for (which, reason), times in failures.items() if which == method}
        if reasons:
            commonest = escape(max(reasons, key=reasons.__getitem__))
            notes.append(
                f"<b>{name} failed in {sum(reasons.values())}</b>, which its rates leave out. "
                f"{commonest}"
            )
    return " ".join(notes) or "No method has failed."
