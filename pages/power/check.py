"""The formulas beside a simulation of the same trial, which runs only when it is asked for."""

from functools import partial

import numpy as np

from hazardlab.core import Share, SimulatedPower, TrialDesign, simulate_power
from hazardlab.core.arrays import Floats
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.primitives import Axis, joined
from hazardlab.ui.charts.theme import MUTED
from hazardlab.ui.live import Block, Chart, Later, Settings, Text
from hazardlab.ui.words import each_frame, table
from hazardlab.ui.work.memo import submitted_once
from hazardlab.ui.work.pool import Job
from hazardlab.ui.work.queues import QUICK

from .trial import TESTS

TRIALS = 5000
_TITLE = "The formulas beside the simulation"


@submitted_once
def simulated(trial: TrialDesign, seed: int) -> Job:
    return QUICK.submit(partial(simulate_power, seed=seed), trial, TRIALS)


def _in_words(share: Share) -> str:
    return f"{share.value:.1%} ({100 * share.lower:.1f} to {100 * share.upper:.1f})"


def _sentence(formulas: Floats, found: SimulatedPower | None, *, useless: bool) -> Text:
    if found is None:
        return Text(html="These settings have not been simulated yet.", role="sentence")
    gap = np.abs(formulas - [found.power[test.key].value for test in TESTS]).max()
    html = f"The formulas are within <b>{np.ceil(1000 * gap) / 10:.1f} points</b> of {TRIALS:,} "
    html += "simulated trials."
    if useless:
        html += (
            " Picking the best of the five tests afterwards makes this useless drug significant in "
            f"<b>{found.any_test.value:.1%}</b> of them."
        )
    return Text(html=html, role="sentence")


def _chart(formulas: Floats, found: SimulatedPower | None) -> Chart:
    rows = np.arange(len(TESTS), dtype=float)
    names = [test.name for test in TESTS]
    x = Axis("Power", 0, 1.02, ticks=(0, 0.25, 0.5, 0.75, 1), tick_format=".0%")
    y = Axis("", len(rows) - 0.5, -0.7, ticks=rows.tolist(), tick_labels=names, quantity="Test")
    traces = [draw.marks(formulas, rows - 0.25, MUTED, "triangle-down", 13) | {"name": "Formula"}]
    numbers = {"Test": names, "Formula": formulas}
    if found:
        shares = [found.power[test.key] for test in TESTS]
        for row, (test, share) in enumerate(zip(TESTS, shares, strict=True)):
            traces += [
                draw.line([share.lower, share.upper], [row, row], test.colour, width=2.5),
                draw.marks(share.value, row, test.colour, "line-ns", 13),
            ]
        ends = np.array([(share.value, share.lower, share.upper) for share in shares]).T
        numbers |= dict(zip(("Simulated", "Lower", "Upper"), ends, strict=True))
    layout = draw.layout(x, y, label_room=22)
    layout["margin"]["l"] = 116
    return Chart(
        title=_TITLE,
        caption="Triangles point to the formulas. Bars are the simulation’s 95% intervals.",
        traces=traces,
        layout=layout,
        numbers=numbers,
        span=6,
        height=15,
    )


def _table(formulas: list[float], found: SimulatedPower | None, seed: int) -> str:
    rows = [
        [test.name, f"{formula:.1%}", _in_words(found.power[test.key]) if found else "–"]
        for test, formula in zip(TESTS, formulas, strict=True)
    ]
    rows.append(["Any of the five", "", _in_words(found.any_test) if found else "–"])
    title = f"Trials with p &lt; 0.05{f', from seed {seed}' if found else ''}"
    return table(title, ["Test", "Formula", "Simulated (95% CI)"], rows)


def check_blocks(power: dict[str, Floats], trial: TrialDesign, settings: Settings) -> list[Block]:
    """`power` has a row for each frame, and `trial` is that of the settings themselves."""
    seed = int(settings.number("check"))
    if seed and settings.swept:
        return [Later()] * 3
    found: SimulatedPower | None = simulated(trial, seed) if seed else None
    formulas = joined(*(power[test.key] for test in TESTS))
    tables = each_frame(_table(row, found, seed) for row in formulas.tolist())
    return [
        _sentence(formulas, found, useless=settings.number("hr") == 1),
        _chart(formulas, found),
        Text(html=tables, role="table", span=6),
    ]
