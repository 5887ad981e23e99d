"""A drug that harms at first and only ever catches up, which a late weight can still favour."""

import numpy as np

from hazardlab.core import TrialDesign, trial_power
from hazardlab.core.arrays import Floats, Parameter
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.live import Block, Chart, Panel, Preset, Settings, Slider, Text, even_stops
from hazardlab.ui.shell.lesson import section
from hazardlab.ui.words import fill

from .trial import END, LATE, LOG_RANK, MEAN, design, months_axis, survival_chart

PER_ARM, HARMFUL_MONTHS, MOST_HARM = 500, 1, 6
_HARMS = 1 + (MOST_HARM - 1) * np.linspace(0, 1, 31) ** 2
_HEIGHT = 20


def catching_up(harm: Parameter) -> TrialDesign:
    """The later hazard ratio makes the two survival curves meet just as follow-up ends."""
    later = 1 - (harm - 1) * HARMFUL_MONTHS / (END - HARMFUL_MONTHS)
    return design(PER_ARM, later, delay=HARMFUL_MONTHS, early_hazard_ratio=harm)


def _sentence(trial: TrialDesign, chance: dict[str, Floats]) -> Text:
    plain = chance[LOG_RANK.key]
    html = fill(
        "{lead} the late weight declares it better in "
        + LATE.says("{late:.1%}")
        + " of trials, and the log-rank test in "
        + LOG_RANK.says("{plain}")
        + ".",
        lead=np.where(
            trial.early_hazard_ratio == 1,
            "The drug does nothing, and the two curves are one. By chance alone,",
            fill(
                "Survival is never higher on the drug, but its later hazard ratio is {later:.3f}. "
                "So",
                later=trial.hazard_ratio,
            ),
        ),
        late=chance[LATE.key],
        plain=np.where(plain < 0.0005, "under 0.1%", fill("{plain:.1%}", plain=plain)),
    )
    return Text(html=html, role="sentence")


def _chance_chart(harm: Floats, chance: dict[str, Floats]) -> Chart:
    curves = trial_power(catching_up(_HARMS)).favours_treatment
    x = Axis("Hazard ratio in the first month", 1, MOST_HARM, ticks=range(1, MOST_HARM + 1))
    ticks = (0, 0.05, 0.1, 0.15, 0.2)
    y = Axis("", -0.004, 0.22, ticks=ticks, tick_format=".0%", quantity="Chance")
    tests = LOG_RANK, LATE, MEAN
    names = [(test.name, curves[test.key], test.colour) for test in tests]
    return Chart(
        title="Trials that declare the drug better",
        caption="The thin line is 2.5%, the rate for a useless drug.",
        traces=[
            draw.horizontal_line(x, 0.025),
            *(test.line(_HARMS, curves[test.key]) for test in tests),
            *(draw.marks(harm, chance[test.key], test.colour, size=13) for test in tests[:2]),
            *draw.end_labels(x, y, names, gap=0.07),
        ],
        layout=draw.layout(x, y, label_room=draw.room_for([MEAN.name])),
        span=6,
        height=_HEIGHT,
    )


def draw_never_better(settings: Settings) -> list[Block]:
    harm = settings["harm"]
    trial = catching_up(harm)
    chance = trial_power(trial).favours_treatment
    return [
        section(
            "Can a test favour a drug that is never better?",
            "Why not always use the late weight? Take a toxic drug, which kills some patients in "
            "the first month. Those who are left then die more slowly than on placebo, as they "
            "would if it had killed the frail. Its survival curve catches up only as the trial "
            f"ends. Each arm has {PER_ARM} patients.",
            "The late weight all but ignores the first month, and rewards the catching up. "
            "MaxCombo contains that weight, so it can be misled too. A small p-value from either "
            "says that the hazards differ at some time. To claim a benefit, show the curves, and "
            "a risk difference or a restricted mean.",
            name="never-better",
        ),
        _sentence(trial, chance),
        survival_chart(trial, months_axis(END), "The shading is the first month.", _HEIGHT),
        _chance_chart(harm, chance),
    ]


NEVER_BETTER = Panel(
    "power-never-better",
    draw_never_better,
    controls=(
        Slider(
            key="harm",
            label="First month’s hazard ratio",
            symbol="r₀",
            stops=even_stops(1, MOST_HARM, 0.05),
            default=5,
        ),
    ),
    presets=(Preset("A toxic drug"), Preset("A useless drug", {"harm": 1})),
)
