"""The power of five tests as a drug's effect starts later, and why they differ."""

from dataclasses import replace

import numpy as np

from hazardlab.core import TrialDesign, trial_power
from hazardlab.core.arrays import Floats
from hazardlab.core.curves.max_combo import WEIGHTS
from hazardlab.core.curves.rank_scores import fleming_harrington
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.charts.theme import BLUE
from hazardlab.ui.live import (
    Block,
    Chart,
    Control,
    Panel,
    Predict,
    Preset,
    Run,
    Settings,
    Slider,
    Text,
    even_stops,
)
from hazardlab.ui.shell.lesson import section
from hazardlab.ui.words import fill

from .check import TRIALS, check_blocks
from .trial import (
    EARLY,
    END,
    LATE,
    LOG_RANK,
    MAX_COMBO,
    MEAN,
    POWER,
    RECRUITMENT,
    TESTS,
    design,
    months_axis,
    months_of,
    percent,
    shading,
    survival_chart,
)

LONGEST_DELAY, LATEST_END = 12, 42
NO_DELAY = "Log-rank, with no delay"
_DELAYS = np.linspace(0, LONGEST_DELAY, 17)


def design_of(settings: Settings) -> TrialDesign:
    """The trial, with a row for each frame."""
    size, ratio, end = np.round(settings["size"]), settings["hr"], settings["follow"]
    return design(size, ratio, end, delay=settings["delay"], frailty_variance=settings["variance"])


def single_design(settings: Settings) -> TrialDesign:
    """The trial in single numbers."""
    value = settings.number
    size, ratio, end = round(value("size")), value("hr"), value("follow")
    return design(size, ratio, end, delay=value("delay"), frailty_variance=value("variance"))


def _sentence(trial: TrialDesign, power: dict[str, Floats]) -> Text:
    shown = {key: percent(each) for key, each in power.items()}
    said = {test.key: test.says("{" + test.key + "}") for test in TESTS}
    lead = np.where(
        trial.hazard_ratio == 1,
        "With a useless drug, the log-rank test is wrongly significant in",
        np.where(
            trial.delay == 0,
            "With no delay, the log-rank test finds the effect in",
            fill(
                "If the effect starts at month {delay:.3g}, the log-rank test finds it in",
                delay=trial.delay,
            ),
        ),
    )
    html = fill(
        "{lead} "
        + "{log_rank} of trials. The late weight has {late}, MaxCombo {max_combo}, the early "
        "weight {early} and the restricted mean {restricted_mean}.".format(**said),
        lead=lead,
        **shown,
    )
    return Text(html=html, role="sentence")


def _power_chart(trial: TrialDesign, power: dict[str, Floats]) -> Chart:
    curves = trial_power(replace(trial, delay=_DELAYS)).power
    x = Axis("Months until the drug starts to work", 0, LONGEST_DELAY, ticks=range(0, 13, 2))
    names = [(test.name, np.round(curves[test.key], 3), test.colour) for test in TESTS]
    return Chart(
        title="Power: the chance that the trial ends with p < 0.05",
        caption=fill(
            "The thin line is the log-rank test with no delay. The restricted mean is to month "
            "{horizon:.3g}.",
            horizon=trial.horizon,
        ),
        traces=[
            draw.horizontal_line(x, curves[LOG_RANK.key][:, :1], BLUE, name=NO_DELAY, width=1),
            draw.vertical_line(trial.delay, POWER),
            *(test.line(_DELAYS, curves[test.key]) for test in TESTS),
            *(draw.marks(trial.delay, power[test.key], test.colour, size=12) for test in TESTS),
            *draw.end_labels(x, POWER, names, gap=0.06),
        ],
        layout=draw.layout(x, POWER, label_room=draw.room_for([MEAN.name])),
        height=25,
    )


def _weights_blocks(trial: TrialDesign) -> list[Block]:
    x, months = months_axis(LATEST_END), months_of(trial)
    y = Axis("", 0, 1.05, ticks=(0, 0.5, 1), quantity="Weight")
    pooled = (trial.survival(months, treated=False) + trial.survival(months, treated=True)) / 2
    lines = [
        (test, fleming_harrington(pooled, *weight))
        for test, weight in zip((LOG_RANK, LATE, EARLY), WEIGHTS, strict=False)
    ]
    names = [(test.name, weight, test.colour) for test, weight in lines]
    deaths, before = trial.expected_events(), trial.expected_events(during_delay=True)
    html = fill(
        "This trial expects <b>{deaths:,.0f}</b> deaths. {early}",
        deaths=deaths,
        early=np.select(
            [trial.hazard_ratio == 1, np.round(before) == 0],
            [
                "The drug never works, so all of them are noise.",
                "None comes before the drug starts to work, so a late weight has no noise to skip.",
            ],
            fill(
                "Of those, <b>{before:,.0f}</b> come before the drug starts to work, and say "
                "nothing about it.",
                before=before,
            ),
        ),
    )
    return [
        Text(html=html, role="sentence"),
        survival_chart(trial, x, "The shading is the delay.", 18),
        Chart(
            title="How much a death counts",
            caption="The early weight is the share alive, and the late one the share dead.",
            traces=[
                shading(trial.delay, y),
                *(test.line(months, weight) for test, weight in lines),
                *draw.end_labels(replace(x, high=trial.end), y, names, gap=0.08),
            ],
            layout=draw.layout(x, y, label_room=draw.room_for([EARLY.name])),
            span=6,
            height=18,
        ),
    ]


def draw_delay(settings: Settings) -> list[Block]:
    trial = design_of(settings)
    power = trial_power(trial).power
    return [
        Predict(
            ask="The thin line is the power of the usual log-rank test if the drug works at once. "
            "Draw its power as the drug takes longer to start working.",
            curve=LOG_RANK.name,
            given=(NO_DELAY,),
        ),
        _sentence(trial, power),
        _power_chart(trial, power),
        section(
            "Why does a delay cost so much?",
            "The log-rank test counts every death alike. Deaths during the delay fall evenly on "
            "both arms, so they add noise and no signal. A <b>weighted log-rank test</b> counts "
            "some deaths more than others. A late weight gains if the delay is long, and "
            "loses if the drug works at once.",
            f"{MAX_COMBO.says('MaxCombo')} tries these three weights and a fourth that stresses "
            "the middle. It takes the strongest result, and asks for more evidence to pay for the "
            "choice. So it is seldom the best test, but here it is never far behind. The "
            "restricted mean compares the areas under the curves. It gives an answer in months, "
            "but a late effect has little time to add area.",
            name="weights",
        ),
        *_weights_blocks(trial),
        section(
            "Are the formulas right?",
            "The lines above come from formulas for large trials. To check them, simulate this "
            f"trial {TRIALS:,} times, and run all five tests on each.",
            "Then set the hazard ratio to 1, and simulate again. Each test is wrongly significant "
            "in about 5% of trials, but at least one of the five is so more often. That is why "
            "<b>the test must be chosen before the data are seen</b>, and written in the protocol.",
            name="simulate",
        ),
        Control(key="check"),
        *check_blocks(power, single_design(settings), settings),
    ]


DELAY = Panel(
    "power",
    draw_delay,
    controls=(
        Slider(
            key="delay",
            label="Delay, in months",
            symbol="d",
            stops=even_stops(0, LONGEST_DELAY, 0.2),
            default=4,
        ),
        Slider(
            key="hr",
            label="Hazard ratio after it",
            symbol="r",
            stops=even_stops(0.4, 1, 0.01),
            default=0.6,
        ),
        Slider(
            key="variance",
            label="Variance of frailty",
            symbol="θ",
            stops=even_stops(0, 2, 0.05),
            default=0,
        ),
        Slider(
            key="size",
            label="Patients in each arm",
            symbol="n",
            stops=even_stops(100, 600, 10),
            default=200,
        ),
        Slider(
            key="follow",
            label="Month of the analysis",
            symbol="T",
            stops=even_stops(18, LATEST_END, 0.5),
            default=END,
            note=lambda end: f"Follow-up is {end - RECRUITMENT:.3g} to {end:.3g} months",
        ),
        Run(key="check", label="Check by simulation", again="Simulate again"),
    ),
    presets=(
        Preset("Four months late"),
        Preset("At once", {"delay": 0, "hr": 0.7}),
        Preset("Eight months late", {"delay": 8, "hr": 0.5}),
        Preset("Useless", {"hr": 1}),
    ),
)
