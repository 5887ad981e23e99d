"""Gamma frailty: a constant conditional hazard ratio, and a marginal one that fades to 1."""

import math

from hazardlab.core import FrailtyModel, Gamma, WeibullHazard
from hazardlab.ui.charts.frailty import FrailtyView
from hazardlab.ui.frailty_controls import (
    BASELINE_LEVEL,
    GAMMA_K,
    effect_slider,
    shape_slider,
    time_slider,
)
from hazardlab.ui.frailty_workings import gamma
from hazardlab.ui.live import Block, Experiment, Panel, Preset, Settings
from hazardlab.ui.live.component import show_panel
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import Lesson, fold, fold_python, prose_column, remember
from hazardlab.ui.words import say

from .charts import density_chart

END = 20


def model_of(settings: Settings) -> FrailtyModel:
    baseline = WeibullHazard(settings["rate"], settings["shape"])
    return FrailtyModel(Gamma(settings["k"]), settings["hr"], baseline)


def draw(settings: Settings) -> list[Block]:
    view = FrailtyView(model_of(settings), settings["t"], END)
    return [
        view.sentence(),
        view.ratio_chart(span=7, height=16.5),
        density_chart(view.model, settings["k"], view.t, span=5, height=16.5),
        view.hazard_chart(span=7, height=11),
        view.timeline.survival_chart(view.model, span=5, height=11),
    ]


def with_numbers(template: str, settings: Settings) -> str:
    model, t = model_of(settings), settings["t"]
    return say(
        template,
        **{key: settings[key] for key in settings.texts},
        cumulative=model.baseline.cumulative_hazard(t),
        baseline=model.baseline.hazard(t),
        mean0=model.mean_frailty(t, exposed=False),
        mean1=model.mean_frailty(t, exposed=True),
        hazard0=model.marginal_hazard(t, exposed=False),
        hazard1=model.marginal_hazard(t, exposed=True),
        marginal=model.marginal_hazard_ratio(t),
    )


PANEL = Panel(
    "gamma",
    draw,
    controls=(
        GAMMA_K,
        effect_slider(2),
        BASELINE_LEVEL,
        shape_slider(1),
        time_slider(5, end=END, step=0.1),
    ),
    presets=(
        Preset("Worked example"),
        Preset("No heterogeneity", {"k": "inf"}),
        Preset("Very unequal", {"k": 0.2}),
        Preset("Rising hazard", {"shape": 2, "t": 10}),
    ),
    experiments=(
        Experiment(
            "In the worked example the marginal ratio falls from 2 to 1.5 in five years. "
            "Will it reach 1 in five more?",
            Preset("Go to year 10", {"t": 10}),
            lambda settings: with_numbers(
                "No, it is <b>{marginal:.3f}</b>. The survivors are hardier and have fewer "
                "events, so selection slows. The ratio nears 1 and never gets there.",
                settings,
            ),
        ),
        Experiment(
            "A treatment halves every individual’s hazard. "
            "After 20 years, does it look better or worse than that?",
            Preset("Halve the hazard", {"hr": 0.5, "t": 20}),
            lambda settings: with_numbers(
                "Worse: the marginal ratio is <b>{marginal:.3f}</b>. The treatment keeps frail "
                "people event-free, and they raise their group’s hazard.",
                settings,
            ),
        ),
        Experiment(
            "The same exposure doubles the hazard of a rarer event. "
            "Is there more drift by year 5, or less?",
            Preset("Make the event rarer", {"rate": 0.03}),
            lambda settings: with_numbers(
                "Less: the marginal ratio is still <b>{marginal:.3f}</b>. "
                "Events do the selecting, and few have happened.",
                settings,
            ),
        ),
    ),
)

DERIVATION = r"""
Write $r = e^\beta$ for the conditional hazard ratio, and $z = 1$ for the exposed and $0$ for the
unexposed. One person’s hazard is $U\,h_0(t)\,r^z$. The baseline hazard $h_0$ adds up over time to
$H = (\lambda t)^p$, so that person is still event-free with probability $e^{{-U r^z H}}$.

At the start $U$ is gamma, with shape $k$ and rate $k$. Weight that density by the chance of being
event-free, and it is gamma again, with the rate raised to $k + r^z H$. So the survivors’ mean
frailty is $m_z = 1/(1 + r^z H/k)$, and their group’s marginal hazard is $h_0(t)\,r^z\,m_z$. The
marginal hazard ratio is then

$$
r\,\frac{{m_1}}{{m_0}} = r\,\frac{{1 + H/k}}{{1 + rH/k}}.
$$

With your settings, at year {t:g}, $H = ({rate:g} × {t:g})^{{{shape:g}}} = {cumulative:#.4g}$ and
$h_0 = {baseline:#.4g}$.

| | Unexposed | Exposed |
|---|--:|--:|
| Survivors’ mean frailty $m_z$ | {mean0:#.4g} | {mean1:#.4g} |
| Marginal hazard | {hazard0:#.4g} | {hazard1:#.4g} |

$$
{hr:g} × \frac{{1 + {cumulative:#.4g}/{k:g}}}{{1 + {hr:g} × {cumulative:#.4g}/{k:g}}}
= \mathbf{{{marginal:.3f}}}
$$
"""

ASSUMPTIONS = """
- Each person keeps one frailty for life, and it multiplies their hazard.
- Both groups start with the same distribution of frailty, as they do in a randomised trial. So
  the drift is not confounding, which is a difference between the groups from the start, and
  randomising does not prevent it.
- The groups share one baseline hazard, and the exposure multiplies it by the same factor for
  everyone at all times.
- These are a model’s true curves. No one leaves the study early, and nothing is estimated from
  data.
- Frailty is gamma. That is why the ratio ends at 1. Other distributions can end elsewhere.
"""


def python_for(settings: Settings) -> str:
    k, hr, rate, shape, t = (settings.texts[key] for key in ("k", "hr", "rate", "shape", "t"))
    return f"""
        from hazardlab import plot
        from hazardlab.core import FrailtyModel, Gamma, WeibullHazard

        frailty = Gamma(k={'float("inf")' if math.isinf(settings.number("k")) else k})
        baseline = WeibullHazard(rate={rate}, shape={shape})
        model = FrailtyModel(frailty, hazard_ratio={hr}, baseline=baseline)

        for exposed in (False, True):
            print("marginal hazard", model.marginal_hazard({t}, exposed=exposed))
            print("marginal survival", model.marginal_survival({t}, exposed=exposed))
        print("marginal hazard ratio", model.marginal_hazard_ratio({t}))
        plot(model, end={END}, time_label="Years").show()
        """


def show() -> None:
    settings = show_panel(PANEL)
    with prose_column("details"):
        fold("Where the numbers come from", with_numbers(DERIVATION, settings))
        fold("What this assumes", ASSUMPTIONS)
        fold_python(python_for(settings))
        remember(
            "A marginal hazard ratio that drifts toward 1 need not mean that an effect wears off. "
            "It compares the survivors of two groups, and they stop being alike."
        )


LESSON = Lesson(
    path="gamma",
    name="Gamma frailty",
    heading="If the effect never fades, why does the hazard ratio?",
    opening="""
        Each person has an unseen **frailty** U, gamma with mean 1, that multiplies their hazard.
        Exposure multiplies it again by exp(β), the **conditional** hazard ratio, which compares two
        people with the same U. A study sees only the **marginal** ratio, which compares whoever is
        still event-free in each group: its survivors. Their share is the group’s **survival**.
        """,
    summary="Watch the ratio drift, and find what sets its pace.",
    panels=(PANEL,),
    questions=load_questions(__file__, gamma),
    show=show,
)
