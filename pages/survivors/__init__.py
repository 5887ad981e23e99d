"""Two-point frailty: selection that can be counted, person by person."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from hazardlab.core import ConstantHazard, FrailtyModel, TwoPoint
from hazardlab.core.arrays import Floats
from hazardlab.core.theory.two_point import two_point_survivors
from hazardlab.ui.charts.frailty import GROUPS, FrailtyView, Group
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.charts.theme import PURPLE
from hazardlab.ui.frailty_controls import BASELINE_LEVEL, effect_slider, time_slider
from hazardlab.ui.live import Block, Experiment, Panel, Preset, Settings, Slider, Text, even_stops
from hazardlab.ui.live.component import show_panel
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import Lesson, fold, fold_python, prose_column, remember
from hazardlab.ui.words import coloured, fill, say, table

from .crowd import two_point_crowd
from .workings import quantities, two_point

END = 30
REVERSAL = {"low": 0.2, "high": 5, "hr": 2, "t": 4}


def model_of(settings: Settings) -> FrailtyModel:
    frailty = TwoPoint(settings["low"], settings["high"], settings["mix"])
    return FrailtyModel(frailty, settings["hr"], ConstantHazard(settings["rate"]))


def numbers(settings: Settings) -> dict[str, ArrayLike]:
    """Everything that the lesson quotes."""
    sliders = {key: settings[key] for key in settings.texts}
    return {**sliders, **quantities(model_of(settings), settings["t"]), "rest": 1 - settings["mix"]}


ARITHMETIC = table(
    "The arithmetic at year {t:g}",
    ["", *(coloured(group.name, group.colour) for group in GROUPS)],
    [
        [name, f"{{{key}0:#.4g}}", f"{{{key}1:#.4g}}"]
        for name, key in [
            ("Hazard so far at U = 1: q", "q"),
            ("Robust weight, e<sup>−{low:g}q</sup>", "robust"),
            ("Frail weight, e<sup>−{high:g}q</sup>", "frail"),
            ("Frail share of survivors", "share"),
            ("Their mean frailty", "mean"),
        ]
    ],
) + (
    "<p>Marginal ratio: {hr:g} × {mean1:#.4g} / {mean0:#.4g} = "
    + coloured("{marginal:.3f}", PURPLE)
    + "</p>"
)


def draw(settings: Settings) -> list[Block]:
    model = model_of(settings)
    view = FrailtyView(model, settings["t"], END)

    def share(t: Floats, group: Group) -> Floats:
        return two_point_survivors(model, t, exposed=group.exposed).share

    def mean(t: Floats, group: Group) -> Floats:
        return model.mean_frailty(t, exposed=group.exposed)

    share_axis = Axis("", -0.02, 1.02, ticks=(0, 0.5, 1))
    mean_axis = Axis("", 0, np.ceil(settings["high"]) * 1.03)
    crowd = two_point_crowd(model, settings["mix"], settings["t"], span=6, height=16)
    return [
        view.sentence(),
        replace(crowd, caption=crowd.caption + view.ratios_for_phones()),
        view.ratio_chart(span=6, height=16),
        view.timeline.group_chart(
            "Share of survivors who are frail", share, share_axis, span=4, height=11
        ),
        view.timeline.group_chart(
            "Mean frailty of the survivors", mean, mean_axis, span=4, height=11
        ),
        Text(html=fill(ARITHMETIC, **numbers(settings)), role="table", span=4),
    ]


PANEL = Panel(
    "survivors",
    draw,
    controls=(
        time_slider(10, end=END, step=0.2),
        Slider(
            key="low",
            label="Frailty of the robust",
            symbol="U",
            stops=even_stops(0.1, 1, 0.02),
            default=0.5,
        ),
        Slider(
            key="high",
            label="Frailty of the frail",
            symbol="U",
            stops=even_stops(1, 6, 0.1),
            default=2,
        ),
        Slider(
            key="mix",
            label="Share frail at the start",
            symbol="π",
            stops=even_stops(0, 1, 0.02),
            default=0.5,
        ),
        effect_slider(1.5),
        BASELINE_LEVEL,
    ),
    presets=(
        Preset("Worked example"),
        Preset("No heterogeneity", {"low": 1, "high": 1}),
        Preset("Harmful looks protective", REVERSAL),
    ),
    experiments=(
        Experiment(
            "In the worked example the marginal ratio has been falling for ten years. "
            "Where will it be at year 30?",
            Preset("Go to year 30", {"t": 30}),
            lambda settings: say(
                "Back up at <b>{marginal:.3f}</b>. Once the frail have all but gone from both "
                "groups, robust is compared with robust, and the ratio returns toward {hr:g}.",
                **numbers(settings),
            ),
        ),
        Experiment(
            "An exposure doubles everyone’s hazard. "
            "Can the exposed group ever have the lower event rate?",
            Preset("Pull the two kinds apart", REVERSAL),
            lambda settings: say(
                "Yes: at year {t:g} the marginal ratio is <b>{marginal:.3f}</b>. The exposed are "
                "no better off: {survival1:.0%} are event-free, against {survival0:.0%}. The "
                "hazards cross, but the survival curves never do.",
                **numbers(settings),
            ),
        ),
        Experiment(
            "Suppose that everyone is frail. Does the ratio drift further than before?",
            Preset("Make everyone frail", {"mix": 1}),
            lambda settings: say(
                "It does not drift at all: it stays at <b>{marginal:.3f}</b>. "
                "Selection needs people to differ. High risk alone does nothing.",
                **numbers(settings),
            ),
        ),
    ),
)

DERIVATION = r"""
**1. Weights.** The baseline hazard is $\lambda$ a year. By year $t$, someone with $U = 1$ has met a
total hazard of $q = \lambda t = {q0:#.4g}$ if unexposed, and $q = e^\beta \lambda t = {q1:#.4g}$ if
exposed. A person with frailty $U$ is still event-free with probability $e^{{-Uq}}$, their weight.

**2. Shares.** Multiply each kind’s share at the start by its weight. The frail share of the
survivors, unexposed and then exposed, is

$$
\frac{{{mix:g} × {frail0:#.4g}}}{{{rest:g} × {robust0:#.4g} + {mix:g} × {frail0:#.4g}}}
= {share0:#.4g}
$$

$$
\frac{{{mix:g} × {frail1:#.4g}}}{{{rest:g} × {robust1:#.4g} + {mix:g} × {frail1:#.4g}}}
= {share1:#.4g}
$$

**3. Means.** The survivors’ mean frailty lies that far from the robust value to the frail one:

$$
{low:g} + ({high:g} - {low:g}) × {share0:#.4g} = {mean0:#.4g}
$$

$$
{low:g} + ({high:g} - {low:g}) × {share1:#.4g} = {mean1:#.4g}
$$

**4. Ratio.** A group’s marginal hazard is its hazard at $U = 1$ times its survivors’ mean frailty.
The baseline hazard cancels in the marginal ratio:

$$
{hr:g} × \frac{{{mean1:#.4g}}}{{{mean0:#.4g}}} = \mathbf{{{marginal:.3f}}}
$$
"""

ASSUMPTIONS = """
- There are two kinds of people, nobody changes kind, and a study cannot tell who is which.
- Both groups start with the same mix, as they do on average in a randomised trial.
- The baseline hazard is constant, and exposure multiplies everyone’s hazard by the same factor.
- No one is censored. The picture shows expected counts, rounded to whole people, so its shares
  differ a little from the exact ones in the table.
"""


def python_for(settings: Settings) -> str:
    return """
        from hazardlab import plot
        from hazardlab.core import ConstantHazard, FrailtyModel, TwoPoint

        frailty = TwoPoint(low={low}, high={high}, p_high={mix})
        model = FrailtyModel(frailty, hazard_ratio={hr}, baseline=ConstantHazard({rate}))

        for exposed in (False, True):
            q = model.unit_cumulative_hazard({t}, exposed=exposed)
            print("frail share", frailty.survivor_share_high(q))
            print("mean frailty", frailty.survivor_mean(q))
        print("marginal hazard ratio", model.marginal_hazard_ratio({t}))
        plot(model, end={end}, time_label="Years").show()
        """.format(**settings.texts, end=END)


def show() -> None:
    settings = show_panel(PANEL)
    with prose_column("details"):
        fold("Where the numbers come from", say(DERIVATION, **numbers(settings)))
        fold("What this assumes", ASSUMPTIONS)
        fold_python(python_for(settings))
        remember(
            "The marginal hazard ratio is the conditional one times the ratio of the survivors’ "
            "mean frailties. Two groups that start alike are no longer alike once one has lost "
            "more of its frail."
        )


LESSON = Lesson(
    path="survivors",
    name="Survivors",
    heading="Who is left to compare?",
    opening="""
        Take just two kinds of people, the **robust** and the **frail**, whose frailty U multiplies
        their hazard by a little or by a lot. Both groups start with the same mix, and exposure
        multiplies everyone’s hazard by the same exp(β). Press **Play**, and watch which group runs
        out of frail people first.
        """,
    summary="Count the frail as they leave, and make a harm look like a benefit.",
    panels=(PANEL,),
    questions=load_questions(__file__, two_point),
    show=show,
)
