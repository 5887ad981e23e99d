"""A trial that is sized for each patient's own hazard ratio, and run in patients who differ."""

from dataclasses import dataclass

import numpy as np

from hazardlab.core import schoenfeld_events, schoenfeld_power
from hazardlab.core.arrays import Floats, Parameter, floats
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.charts.theme import BLUE, INK, PURPLE
from hazardlab.ui.live import (
    Block,
    Chart,
    Panel,
    Predict,
    Preset,
    Settings,
    Slider,
    Text,
    even_stops,
)
from hazardlab.ui.shell.lesson import section
from hazardlab.ui.words import coloured, fill

from .trial import END, POWER, design

TARGET, MOST_VARIANCE = 0.9, 2
PLANNED, FEWER, REAL = "As planned", "Fewer deaths", "Real power"
_VARIANCES = MOST_VARIANCE * np.linspace(0, 1, 31) ** 1.5


@dataclass(frozen=True)
class Plan:
    """What the protocol counts on, and what the trial gets. Nothing is rounded."""

    ratio: Parameter
    needed: Floats  # deaths
    per_arm: Floats
    deaths: Floats
    diluted: Floats  # the ratio that a Cox fit converges to

    @staticmethod
    def of(ratio: Parameter, variance: Parameter) -> Plan:
        needed = schoenfeld_events(ratio, TARGET)
        per_arm = needed / design(1, ratio).expected_events()
        real = design(per_arm, ratio, frailty_variance=variance)
        return Plan(ratio, needed, per_arm, real.expected_events(), real.cox_hazard_ratio())

    @property
    def with_fewer_deaths(self) -> Floats:
        return schoenfeld_power(self.deaths, self.ratio)

    @property
    def power(self) -> Floats:
        return schoenfeld_power(self.deaths, self.diluted)


def _sentence(plan: Plan, variance: Floats) -> Text:
    outcome = fill(
        "With frailty it gets {deaths:,.0f}, which alone would leave "
        + coloured("{fewer:.0%}", PURPLE)
        + ". The ratio that it sees is also diluted, to {diluted:.3f}, which leaves "
        + coloured("{power:.0%}", INK)
        + ".",
        deaths=plan.deaths,
        fewer=plan.with_fewer_deaths,
        diluted=plan.diluted,
        power=plan.power,
    )
    html = fill(
        "For {target:.0%} power, the plan recruits {patients:,.0f} patients and counts on "
        "{needed:,.0f} deaths. {outcome}",
        target=TARGET,
        patients=2 * np.ceil(plan.per_arm),
        needed=plan.needed,
        outcome=np.where(
            variance == 0,
            "The patients really are alike, so it gets those deaths, the ratio that it expects, "
            "and all of its power.",
            outcome,
        ),
    )
    return Text(html=html, role="sentence")


def _chart(plan: Plan, variance: Floats) -> Chart:
    curves = Plan.of(plan.ratio, _VARIANCES)
    x = Axis("Variance of frailty", 0, MOST_VARIANCE, ticks=(0, 0.5, 1, 1.5, 2))
    names = [
        (PLANNED, floats(TARGET), BLUE),
        (FEWER, curves.with_fewer_deaths, PURPLE),
        (REAL, curves.power, INK),
    ]
    return Chart(
        title="The power of the log-rank test",
        caption="The dashed line allows only for fewer deaths, and the thick one for dilution too.",
        traces=[
            draw.horizontal_line(x, TARGET, BLUE, name=PLANNED, width=1.5),
            draw.vertical_line(variance, POWER),
            draw.line(_VARIANCES, curves.with_fewer_deaths, PURPLE, name=FEWER, dash="9px,4px"),
            draw.line(_VARIANCES, curves.power, INK, name=REAL, width=4.5),
            draw.marks(variance, plan.with_fewer_deaths, PURPLE, size=12),
            draw.marks(variance, plan.power, INK, size=14),
            *draw.end_labels(x, POWER, names, gap=0.06),
        ],
        layout=draw.layout(x, POWER, label_room=draw.room_for([FEWER])),
        height=20,
    )


def draw_planning(settings: Settings) -> list[Block]:
    variance = settings["hidden"]
    plan = Plan.of(settings["planned"], variance)
    return [
        section(
            "What does frailty do to the plan?",
            "Now let the drug work at once. The planners know exactly how it changes each "
            "patient’s hazard: the conditional hazard ratio. They assume that patients are alike, "
            "and size the trial by Schoenfeld’s formula.",
            "But patients differ in frailty. The frail die first, so the death rate falls and "
            f"fewer have died by month {END}. They also leave the placebo arm sooner, which "
            "dilutes the hazard ratio that the trial sees. Waiting for the planned number of "
            "deaths repairs the first loss, and not the second.",
            name="planning",
        ),
        Predict(
            ask="The flat line is the power that was planned. Draw the real power, as the patients "
            "become less alike.",
            curve=REAL,
            given=(PLANNED,),
        ),
        _sentence(plan, variance),
        _chart(plan, variance),
    ]


PLANNING = Panel(
    "power-planning",
    draw_planning,
    controls=(
        Slider(
            key="hidden",
            label="Variance of frailty",
            symbol="θ",
            stops=even_stops(0, MOST_VARIANCE, 0.025),
            default=1,
        ),
        Slider(
            key="planned",
            label="Conditional hazard ratio",
            symbol="r",
            stops=even_stops(0.5, 0.85, 0.01),
            default=0.7,
        ),
    ),
    presets=(
        Preset("Unequal patients"),
        Preset("Slightly unequal", {"hidden": 0.25}),
        Preset("All alike", {"hidden": 0}),
    ),
)
