"""What a single Cox coefficient reports, when the marginal hazard ratio is not one number."""

from collections.abc import Callable

import numpy as np

from core import ConstantHazard, FrailtyModel, Gamma, WorldWithoutFrailty, simulate_trial
from core.arrays import Floats, Parameter
from ui import figures as draw
from ui.figures import Axis, joined
from ui.frailty_controls import BASELINE_RATE, GAMMA_K, effect_slider
from ui.frailty_figures import CLOSE_RATIO_AXIS, GROUPS, FrailtyView
from ui.lesson import Lesson, fold, fold_python, reading_column, remember, section
from ui.live import (
    Block,
    Chart,
    Choice,
    Control,
    Counter,
    Experiment,
    Experiments,
    Json,
    Later,
    Panel,
    Preset,
    Settings,
    Slider,
    Text,
    even_stops,
    show_panel,
)
from ui.theme import GREEN, INK, MUTED, PURPLE
from ui.virtual_trial_views import trial_blocks
from ui.words import coloured, fill, say

END = 20
YEARS = Axis("Years", 0, END)
LENGTHS = np.array([0.001, 0.05, 0.2, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 14, 17, END])
SHARES = np.linspace(0, 1, 25) ** 2


def model_of(value: Callable[[str], Parameter]) -> FrailtyModel:
    return FrailtyModel(Gamma(value("k")), value("hr"), ConstantHazard(BASELINE_RATE))


def cox_limit(settings: Settings) -> Floats:
    model = model_of(settings.__getitem__)
    return model.cox_hazard_ratio(settings["follow"], dropout=settings["dropout"])


def summaries(settings: Settings, model: FrailtyModel, times: Floats) -> list[Block]:
    r, end, dropout, limit = (
        settings["hr"],
        settings["follow"],
        settings["dropout"],
        cox_limit(settings),
    )
    marginal = model.marginal_hazard_ratio(times)
    y = CLOSE_RATIO_AXIS.widened(marginal)
    sentence = fill(
        "A very large trial of {end:g} years reports a "
        + coloured("Cox hazard ratio of {limit:.3f}", GREEN)
        + ". The "
        + coloured("marginal ratio", PURPLE)
        + " runs from {r:.3f} to {last:.3f} in that time, and every individual’s <b>conditional "
        "ratio is {r:.3f}</b>.",
        end=end,
        limit=limit,
        r=r,
        last=model.marginal_hazard_ratio(end),
    )
    names = [("Conditional", r, INK), ("Marginal", marginal, PURPLE), ("Cox", limit, GREEN)]
    three = Chart(
        title="Three hazard ratios (log scale)",
        caption="Cox averages the marginal curve over the years that it saw.",
        traces=[
            draw.area(end * SHARES, model.marginal_hazard_ratio(end * SHARES), limit, GREEN),
            draw.level(YEARS, 1),
            draw.upright(end, y),
            draw.level(YEARS, r, INK, name="Conditional", width=2.5, dash="dash"),
            draw.line(times, marginal, PURPLE, name="Marginal", width=4),
            draw.level(YEARS, limit, GREEN, dash="dot"),
            draw.line(joined(0, end), joined(limit, limit), GREEN, name="Cox", width=5),
            *draw.end_labels(YEARS, y, names, gap=0.055),
        ],
        layout=draw.layout(YEARS, y, label_room=88),
        span=7,
        height=25,
    )
    x = Axis("Length of the trial, in years", 0, END)
    complete = model.cox_hazard_ratio(LENGTHS)
    by_length = model.cox_hazard_ratio(LENGTHS, dropout=dropout) if dropout.any() else complete
    moving = Chart(
        title="What Cox would report",
        caption="The thin line is for no dropout.",
        traces=[
            draw.level(x, 1),
            draw.level(x, r, INK, name="Conditional", width=2.5, dash="dash"),
            draw.line(LENGTHS, complete, MUTED, name="No dropout", width=1.5),
            draw.line(LENGTHS, by_length, GREEN, name="Cox", width=4),
            draw.marks(end, limit, GREEN, size=15),
        ],
        layout=draw.layout(x, y, label_room=16),
        span=5,
        height=25,
    )
    return [Text(html=sentence, role="sentence"), three, moving]


def virtual_trial(settings: Settings) -> list[Block]:
    if settings.swept:
        return [Later()] * 3
    model, end, dropout = (
        model_of(settings.number),
        settings.number("follow"),
        settings.number("dropout"),
    )
    size, seed = int(settings.number("size")), int(settings.number("seed"))
    data = simulate_trial(model, size, follow_up=end, dropout=dropout, seed=seed)
    return trial_blocks(model, data, end, dropout)


def survival_chart(
    times: Floats, curves: list[Floats], title: str, caption: str, extra: list[Json], *, span: int
) -> Chart:
    y = Axis("", 0, 1.02, tick_format=".0%")
    pairs = list(zip(GROUPS, curves, strict=True))
    lines = [draw.line(times, curve, g.colour, name=g.name, dash=g.dash) for g, curve in pairs]
    names = draw.end_labels(YEARS, y, [(g.name, curve, g.colour) for g, curve in pairs], gap=0.1)
    layout = draw.layout(YEARS, y, label_room=88)
    return Chart(
        title=title,
        caption=caption,
        traces=extra + lines + names,
        layout=layout,
        span=span,
        height=16,
    )


def absolute(model: FrailtyModel, times: Floats, end: Floats) -> list[Block]:
    def both(t: Floats) -> list[Floats]:
        return [model.marginal_survival(t, exposed=group.exposed) for group in GROUPS]

    risk = 100 * model.risk_difference(end)
    lost = model.restricted_mean(end, exposed=False) - model.restricted_mean(end, exposed=True)
    sentence = fill(
        "By year {end:g}, exposure {raises} the risk of the event by <b>{risk:.1f} points</b>, and "
        "{costs} the average person <b>{lost:.2f} event-free years</b>.",
        end=end,
        raises=np.where(risk < 0, "lowers", "raises"),
        risk=np.abs(risk),
        costs=np.where(lost < 0, "gains", "costs"),
        lost=np.abs(lost),
    )
    unexposed, exposed = both(end * SHARES)
    between = [
        draw.band(end * SHARES, unexposed, exposed, GREEN),
        draw.line(joined(end, end), joined(*both(end)), INK, width=4),
    ]
    caption = "The bar is the risk difference, and the area is the difference in restricted means."
    chart = survival_chart(times, both(times), "Marginal survival", caption, between, span=12)
    return [Text(html=sentence, role="sentence"), chart]


def two_worlds(model: FrailtyModel, times: Floats) -> list[Block]:
    twin = WorldWithoutFrailty(model)
    with_frailty = [model.marginal_survival(times, exposed=g.exposed) for g in GROUPS]
    without = [twin.survival(times, exposed=g.exposed) for g in GROUPS]
    waning, constant = twin.individual_hazard_ratio(times), model.hazard_ratio
    y = CLOSE_RATIO_AXIS.widened(waning)
    names = [("World A", constant, INK), ("World B", waning, PURPLE)]
    individual = Chart(
        title="One person’s conditional hazard ratio",
        caption="In A people differ. In B everyone is alike.",
        traces=[
            draw.level(YEARS, 1),
            draw.level(YEARS, constant, INK, name="World A", width=2.5, dash="dash"),
            draw.line(times, waning, PURPLE, name="World B", width=4),
            *draw.end_labels(YEARS, y, names, gap=0.1),
        ],
        layout=draw.layout(YEARS, y),
        span=6,
        height=16,
    )
    dotted = np.isin(times, np.arange(0, END + 1, 2))
    dots = [draw.marks(times[dotted], curve[:, dotted], INK, size=9) for curve in without]
    caption = "Lines are world A, and dots are world B."
    return [
        individual,
        survival_chart(times, with_frailty, "What a study sees", caption, dots, span=6),
    ]


def draw_lesson(settings: Settings) -> list[Block]:
    model = model_of(settings.__getitem__)
    times = FrailtyView(model, settings["follow"], END).times
    return [
        *summaries(settings, model, times),
        Experiments(),
        section(
            "Run a virtual trial",
            "Randomise some people from this population, and analyse them. Unlike a real "
            "investigator, we know each person’s U, so we can also fit the Cox model that is told "
            "it. Only that one aims at the conditional ratio. Cutting follow-up into periods "
            "traces the marginal curve instead.",
        ),
        Control(key="size", span=7),
        Control(key="seed", span=5),
        *virtual_trial(settings),
        section(
            "Two summaries that selection does not distort",
            "The <b>risk difference</b> and the <b>restricted mean</b>, the average time spent "
            "event-free up to a horizon, compare everyone who was randomised and not only the "
            "survivors. The groups’ difference in either is the plain average of the individuals’ "
            "own. They depend on the horizon, which they state, and not on dropout.",
        ),
        *absolute(model, times, settings["follow"]),
        section(
            "Two worlds, one data set",
            "In <b>world A</b> people differ in frailty, and the effect on each of them never "
            "changes. In <b>world B</b> there is no frailty, and the effect on each of them really "
            "does wear off. Their survival curves are the same, so their trials are too. With one "
            "event a person and U unmeasured, no amount of data can tell them apart.",
        ),
        *two_worlds(model, times),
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
            stops=even_stops(0, 0.4, 0.01),
            default=0,
            note=lambda rate: f"{-np.expm1(-rate):.0%} are censored each year",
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
                "No: <b>{limit:.3f}</b> against {usual:.3f}. Neither team has made a mistake."
            ),
        ),
        Experiment(
            "People drop out at random, and equally in both groups. Does that move the Cox ratio, "
            "or only widen its interval?",
            Preset("Lose a quarter each year", {"dropout": 0.29}),
            with_limit(
                "It moves, from {usual:.3f} to <b>{limit:.3f}</b>. Fewer late events are seen, so "
                "the early years count for more."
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

World B gives everyone the baseline hazard $h_0(t)$ and the hazard ratio $h_1(t)/h_0(t)$. Its
survival curves are integrated from those, and differ from world A’s by at most {gap:.0e}, which is
rounding.
"""

ASSUMPTIONS = """
- Frailty is gamma, and the baseline hazard is 0.1 a year, as in the first lesson.
- The groups are equal in size and randomised. Dropout has nothing to do with frailty or exposure.
- A period’s hazard ratio comes from a Cox model of those at risk at its start. They are no longer
  a randomised comparison.
- About one interval in 20 will miss its theoretical value. Run the trial again to see.
- Repeated events, twins, or measurements that reveal U could tell the two worlds apart.
"""


def derivation(settings: Settings) -> str:
    model = model_of(settings.number)
    times = FrailtyView(model, settings["follow"], END).times
    gaps = [
        WorldWithoutFrailty(model).survival(times, exposed=z)
        - model.marginal_survival(times, exposed=z)
        for z in (False, True)
    ]
    return say(
        DERIVATION,
        end=settings["follow"],
        dropout=settings["dropout"],
        limit=cox_limit(settings),
        gap=np.abs(gaps).max(),
    )


def python_for(settings: Settings) -> str:
    k, hr, end, dropout, size, seed = (
        settings.texts[key] for key in ("k", "hr", "follow", "dropout", "size", "seed")
    )
    return f"""
        from hazardlab import core

        frailty = core.Gamma(k={k.replace("inf", 'float("inf")')})
        model = core.FrailtyModel(frailty, {hr}, core.ConstantHazard({BASELINE_RATE}))
        print("Cox limit", model.cox_hazard_ratio({end}, dropout={dropout}))
        print("risk difference", model.risk_difference({end}))

        trial = core.simulate_trial(model, {size}, follow_up={end}, dropout={dropout}, seed={seed})
        print(core.fit_cox(trial.drop("frailty")).summary)
        """


def show() -> None:
    settings = show_panel(PANEL)
    with reading_column("details"):
        fold("Where the numbers come from", derivation(settings))
        fold("What this assumes", ASSUMPTIONS)
        fold_python(python_for(settings))
        remember(
            "When the marginal ratio drifts, a Cox coefficient depends on how long people were "
            "followed and how many were lost. Report a risk difference or restricted mean beside "
            "it."
        )


LESSON = Lesson(
    path="one-number",
    name="One number",
    question="What does a Cox fit report?",
    opening="""
        A paper seldom shows a curve of hazard ratios. It fits a Cox model, which knows nothing of
        frailty, and reports one number. That number is not the **conditional** ratio, and it is
        only an average of the **marginal** one. Change the trial’s design, and watch it move.
        """,
    summary="See what one coefficient averages, run a virtual trial, and meet two worlds.",
    panels=(PANEL,),
    show=show,
)
