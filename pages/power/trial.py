"""The invented trial that every step shares, and how its five tests are named and drawn."""

from dataclasses import dataclass, replace

import numpy as np

from hazardlab.core import TrialDesign
from hazardlab.core.arrays import Floats, Parameter
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.frailty import ARMS
from hazardlab.ui.charts.primitives import Axis, joined
from hazardlab.ui.charts.theme import GREEN, INK, MUTED, ORANGE, PURPLE
from hazardlab.ui.live import Chart, Json
from hazardlab.ui.words import Words, coloured, each_frame

MEDIAN, RECRUITMENT, END = 12, 12, 30  # months
HORIZON_BEFORE_END = 6  # so half of the patients entered early enough to reach it
POWER = Axis("", 0, 1.02, ticks=np.linspace(0, 1, 6).tolist(), tick_format=".0%", quantity="Power")


@dataclass(frozen=True)
class Test:
    key: str
    name: str
    colour: str
    dash: str = "solid"
    width: float = 3

    def line(self, x: Floats, y: Floats) -> Json:
        return draw.line(x, y, self.colour, name=self.name, width=self.width, dash=self.dash)

    def says(self, html: str) -> str:
        return coloured(html, self.colour)


LOG_RANK = Test("log_rank", "Log-rank", INK, width=4.5)
LATE = Test("late", "Late weight", GREEN, "9px,4px")
EARLY = Test("early", "Early weight", ORANGE, "3px,3px")
MAX_COMBO = Test("max_combo", "MaxCombo", PURPLE)
MEAN = Test("restricted_mean", "Restricted mean", MUTED, "12px,3px,3px,3px", 2)
TESTS = (LOG_RANK, LATE, EARLY, MAX_COMBO, MEAN)


def design(
    per_arm: Parameter, ratio: Parameter, end: Parameter = END, **effect: Parameter
) -> TrialDesign:
    return TrialDesign(per_arm, ratio, MEDIAN, RECRUITMENT, end, end - HORIZON_BEFORE_END, **effect)


def percent(chance: Floats) -> Words:
    """Write each chance in whole percent, but never as impossible or as certain."""
    return each_frame(
        "over 99%" if each >= 0.995 else "under 1%" if each < 0.005 else f"{each:.0%}"
        for each in np.ravel(chance).tolist()
    )


def months_axis(end: float) -> Axis:
    return Axis("Months since joining the trial", 0, end, ticks=range(0, int(end) + 1, 6))


def months_of(trial: TrialDesign) -> Floats:
    """Times at which to draw. A curve has a corner where the delay ends, so one lies there."""
    before, after = np.linspace(0, 1, 8)[:-1], np.linspace(0, 1, 24) ** 1.5
    return joined(trial.delay * before, trial.delay + (trial.end - trial.delay) * after)


def shading(delay: Parameter, y: Axis) -> Json:
    return draw.shape(joined(0, 0, delay, delay), joined(y.low, y.high, y.high, y.low), MUTED)


def survival_chart(trial: TrialDesign, x: Axis, caption: str, height: float) -> Chart:
    months, y = months_of(trial), Axis("", 0, 1.02, tick_format=".0%", quantity="Alive")
    traces, names = [shading(trial.delay, y)], []
    for arm, dash in zip(ARMS, ("9px,4px", "solid"), strict=True):
        alive = trial.survival(months, treated=arm.exposed)
        traces.append(draw.line(months, alive, arm.colour, name=arm.name, dash=dash))
        # Rounded, so that the names of curves that meet do not swap places during a drag.
        names.append((arm.name, np.round(alive, 9), arm.colour))
    return Chart(
        title="The share alive",
        caption=caption,
        traces=[*traces, *draw.end_labels(replace(x, high=trial.end), y, names[::-1], gap=0.08)],
        layout=draw.layout(x, y),
        span=6,
        height=height,
    )
