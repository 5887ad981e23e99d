"""What a single Cox coefficient reports, when the marginal hazard ratio is not one number."""

from collections.abc import Callable

import numpy as np

from hazardlab.core.arrays import Floats
from hazardlab.ui.charts.frailty import FrailtyView
from hazardlab.ui.charts.theme import BLUE
from hazardlab.ui.frailty_controls import GAMMA_K, effect_slider
from hazardlab.ui.frailty_workings import gamma
from hazardlab.ui.live import (
    Block,
    Choice,
    Control,
    Counter,
    Experiment,
    Experiments,
    Later,
    Panel,
    Predict,
    Preset,
    Settings,
    Slider,
    even_stops,
)
from hazardlab.ui.live.component import show_panel
from hazardlab.ui.shell.code import show_code
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import (
    Lesson,
    Reading,
    fold,
    prose_column,
    remember,
    section,
)
from hazardlab.ui.words import say

from .dropout import MOST_DROPOUT, dropout_blocks
from .plots import delayed_benefit
from .scripts import CODE
from .summaries import END, absolute_blocks, cox_blocks, three_summaries
from .virtual_trial import model_of, trial_blocks, trial_of


def cox_limit(settings: Settings) -> Floats:
    model = model_of(settings.__getitem__)
    return model.cox_hazard_ratio(settings["follow"], dropout=settings["dropout"])


def virtual_trial_blocks(settings: Settings) -> list[Block]:
    if settings.swept:
        return [Later()] * 3
    end, dropout = settings.number("follow"), settings.number("dropout")
    return trial_blocks(model_of(settings.number), trial_of(settings), end, dropout)


def draw_lesson(settings: Settings) -> list[Block]:
    model = model_of(settings.__getitem__)
    times = FrailtyView(model, settings["follow"], END).timeline.times
    return [
        *cox_blocks(model, times, settings["follow"], settings["dropout"]),
        Experiments(),
        section(
            "Three numbers that share one name",
            "Each of these is called “the hazard ratio”, but they answer different questions. When "
            "you read one, ask who is being compared, and over which years.",
            name="three-summaries",
        ),
        three_summaries(model, settings["follow"], settings["dropout"]),
        section(
            "Does random dropout matter?",
            "Some patients move away, and their follow-up ends early: they are <b>censored</b>. "
            "Suppose that this happens purely by chance, and equally in both groups.",
            name="dropout",
        ),
        Predict(
            ask="The thin line is the Cox hazard ratio with no dropout, and the dashed line is the "
            "conditional ratio. Draw the Cox ratio as more and more patients drop out.",
            curve="Cox",
            given=("No dropout", "Conditional"),
        ),
        *dropout_blocks(model, settings["follow"], settings["dropout"]),
        section(
            "Run a virtual trial",
            "Randomise some patients from this population, and analyse them. Unlike a real "
            "investigator, we know each patient’s frailty U, so we can also fit a Cox model that "
            "includes it. That model estimates the conditional ratio. Fitting each period of "
            "follow-up separately traces the marginal ratio instead.",
            name="virtual-trial",
        ),
        Control(key="size", span=7),
        Control(key="seed", span=5),
        *virtual_trial_blocks(settings),
        section(
            "Two summaries that selection does not distort",
            "The <b>risk difference</b> is the gap between the groups’ chances of an event by a "
            "chosen time, the horizon. The <b>restricted mean</b> is the average time spent "
            "event-free up to it. Both compare everyone who was randomised, and not only the "
            "survivors. The groups’ difference in either is the plain average of the individuals’ "
            "own. They depend on the horizon, which they state, and not on dropout.",
            name="absolute-effects",
        ),
        *absolute_blocks(model, times, settings["follow"]),
        section(
            "Could the effect really be wearing off?",
            "Here we know that each patient’s ratio is constant, because we built the population. "
            "A real investigator does not know that. The lesson "
            f'<a href="two-worlds" style="color:{BLUE}">Two worlds</a> asks '
            "whether a trial could find out.",
            name="two-worlds",
        ),
    ]


def with_limit(template: str) -> Callable[[Settings], str]:
    return lambda settings: say(
        template, limit=cox_limit(settings), usual=cox_limit(PANEL.settings())
    )


PANEL: Panel = Panel(
    "one-number",
    draw_lesson,
    controls=(
        Slider(
            key="follow",
            label="Years of follow-up",
            symbol="T",
            stops=even_stops(0.5, END, 0.25),
            default=10,
        ),
        Slider(
            key="dropout",
            label="Dropout rate a year",
            symbol="c",
            stops=even_stops(0, MOST_DROPOUT, 0.005),
            default=0,
            note=lambda rate: f"{-np.expm1(-rate):.0%} leave early (are censored) each year",
        ),
        GAMMA_K,
        effect_slider(2),
        Choice(
            key="size",
            label="People in the trial",
            options={str(size): f"{size:,}" for size in (200, 1000, 5000, 20_000)},
            default="1000",
            switch=True,
        ),
        Counter(key="seed", label="Seed", last=9999, default=1, button="Run again"),
    ),
    presets=(
        Preset("Ten years"),
        Preset("One year", {"follow": 1}),
        Preset("Twenty years", {"follow": 20}),
        Preset("Very unequal", {"k": 0.2}),
    ),
    experiments=(
        Experiment(
            "Two teams run the same trial, but one follows people for twice as long. Do they "
            "report the same hazard ratio?",
            Preset("Follow for 20 years", {"follow": 20}),
            with_limit(
                "No: <b>{limit:.2f}</b> against {usual:.2f}. Neither team has made a mistake."
            ),
        ),
        Experiment(
            "Make all the patients alike. Does the length of the trial still matter?",
            Preset("Remove the frailty", {"k": "inf"}),
            with_limit(
                "No. The marginal ratio is now constant, so a very large trial of any length "
                "reports <b>{limit:.2f}</b>."
            ),
        ),
    ),
)

DERIVATION = r"""
Let $y_z(t)$ be the share of the sample still at risk in group $z$, and $h_z(t)$ that group’s
marginal hazard. In a very large trial, the Cox coefficient $b$ settles where its expected score is
0:

$$
\int_0^T \frac{{y_0\,y_1}}{{y_0 + y_1 e^b}}\,\bigl(h_1 - e^b h_0\bigr)\,dt = 0.
$$

So $e^b$ is a weighted average of the marginal ratio $h_1/h_0$, with most weight where most events
are seen. Dropout at the rate $c$ multiplies each $y_z$ by $e^{{-ct}}$. With $T = {end:g}$ and
$c = {dropout:g}$, $e^b = \mathbf{{{limit:.4f}}}$.
"""

ASSUMPTIONS = """
- Frailty is gamma, and the baseline hazard is 0.1 a year.
- The groups are equal in size and randomised. Dropout has nothing to do with frailty or exposure.
- A period’s hazard ratio comes from a Cox model of those at risk at its start. They are no longer
  a randomised comparison.
- About one interval in 20 will miss its theoretical value. Run the trial again to see.
"""


def derivation(settings: Settings) -> str:
    end, dropout = settings["follow"], settings["dropout"]
    return say(DERIVATION, end=end, dropout=dropout, limit=cox_limit(settings))


def show() -> None:
    settings = show_panel(PANEL)
    with prose_column("details"):
        fold("Where the numbers come from", derivation(settings))
        fold("What this assumes", ASSUMPTIONS)
        show_code(CODE, settings)
        remember(
            "When the marginal ratio changes, a Cox hazard ratio depends on how long people were "
            "followed and how many were lost. Report a risk difference or restricted mean beside "
            "it."
        )


LESSON = Lesson(
    path="one-number",
    name="One number",
    heading="What does a Cox fit report?",
    opening="""
        Two teams test whether a drug causes bleeding, one for a year and the other for twenty
        years. Each fits a **Cox model**, which assumes one hazard ratio for all times and leaves
        frailty out. Change the years of follow-up, and see whether they report the same number.
        """,
    summary="See what one Cox hazard ratio averages, and run a virtual trial.",
    panels=(PANEL,),
    questions=load_questions(__file__, gamma, delayed_benefit),
    code=CODE,
    reading=(
        Reading(
            "Struthers CA, Kalbfleisch JD. Misspecified proportional hazard models. *Biometrika* "
            "1986;73:363–9.",
            "It derives the number that a Cox fit estimates when its model is wrong.",
        ),
        Reading(
            "Uno H, Claggett B, Tian L, and others. Moving beyond the hazard ratio in quantifying "
            "the between-group difference in survival analysis. *Journal of Clinical Oncology* "
            "2014;32:2380–5.",
            "It shows clinical readers other summaries, among them the restricted mean.",
        ),
    ),
    minutes=15,
    show=show,
)
