"""Tables 5 and 6: how often each method finds a true covariate, and how often a false one."""

from functools import cache
from typing import cast

import numpy as np
import streamlit as st

from hazardlab.core import Study, selection_rates
from hazardlab.core.arrays import Floats
from hazardlab.core.studies.simulation import (
    Replicate,
    SelectionRates,
    published_log,
    running_rates,
)
from hazardlab.core.studies.simulation.rates import false_positive_rate, has_effect, printed_rates
from hazardlab.core.studies.simulation.study import TIME_COLUMN, Model
from hazardlab.ui.charts.theme import GREEN, VERMILLION
from hazardlab.ui.live import (
    Block,
    Choice,
    Counter,
    Experiment,
    Experiments,
    Panel,
    Preset,
    Settings,
    Slider,
    Text,
)
from hazardlab.ui.live.component import show_panel
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import (
    Lesson,
    fold,
    fold_python,
    prose,
    prose_column,
    remember,
    section,
)
from hazardlab.ui.words import coloured, fill, say

from . import charts as views
from .runner import show_own_study
from .workings import monte_carlo

FULL = 500
MODELS = {"weibull": "Proportional (Weibull)", "lognormal": "Not proportional (log-normal)"}


@cache
def replicates(model: Model) -> list[Replicate]:
    return published_log(model).first(FULL)


@cache
def rates_so_far(model: Model) -> dict[str, Floats]:
    return running_rates(replicates(model))


@cache
def final_rates(model: Model) -> SelectionRates:
    return selection_rates(replicates(model))


def false_positives(model: Model, method: str) -> Floats:
    """Give a method's false positive rate after each replicate."""
    return false_positive_rate(rates_so_far(model)[method])


def weibull_account() -> str:
    return say(
        "<b>Table 5 reproduces.</b> No rate here is further than {gap:.3f} from the printed one. "
        "Chance allows about that much between two studies of 500 replicates.",
        gap=(final_rates("weibull").rate - printed_rates("weibull")).abs().max().max(),
    )


def log_normal_account() -> str:
    cox, theirs = (
        final_rates("lognormal").rate["cox"][~has_effect()],
        printed_rates("lognormal")["cox"],
    )
    return say(
        "<b>Table 6 does not reproduce</b> from the recipe as printed. The paper has Cox selecting "
        "Drugs {drugs:.0%} of the time and Karnof {karnof:.0%}. Here Cox selects every null "
        "covariate {cox_low:.0%} to {cox_high:.0%} of the time, and R’s own packages agree with "
        "us. The paper’s elastic net also misses many true covariates, and ours does not. We do "
        "not know why. Its HARE often misses Preanti and CD80; so does R’s, until the covariates "
        "are standardised.",
        drugs=theirs["Drugs"],
        karnof=theirs["Karnof"],
        cox_low=cox.min(),
        cox_high=cox.max(),
    )


def assumption_account() -> str:
    return say(
        "<b>HARE does keep out null covariates</b> in Table 6, as the paper says. But that is not "
        "because it drops proportional hazards: free HARE selects them {free:.1%} of the time, and "
        "proportional HARE {proportional:.1%}. Both ask more of a term than Cox does. What the "
        "free one adds is a warning: it multiplies CD40 by time in {wrong:.0%} of these trials, "
        "against {right:.0%} when hazards are proportional.",
        free=false_positives("lognormal", "hare_free")[-1],
        proportional=false_positives("lognormal", "hare_proportional")[-1],
        wrong=final_rates("lognormal").rate[TIME_COLUMN]["CD40"],
        right=final_rates("weibull").rate[TIME_COLUMN]["CD40"],
    )


def draw_studies(settings: Settings) -> list[Block]:
    model, counts = cast(Model, settings.choice("study")), settings.frames("first")
    rows = np.array(counts) - 1
    sentence = fill(
        "Over {count} simulated trial{s}, Cox selects a covariate that has no effect "
        "<b>{cox:.1%}</b> of the time, the elastic net {net:.1%}, and free HARE <b>{hare:.1%}</b>. "
        "Bars are "
        f"{coloured('true', GREEN)} and {coloured('null', VERMILLION)} covariates, and ticks are "
        "the paper’s.",
        count=counts,
        s=np.where(np.array(counts) > 1, "s", ""),
        cox=false_positives(model, "cox")[rows],
        net=false_positives(model, "elastic_net")[rows],
        hare=false_positives(model, "hare_free")[rows],
    )
    number = 5 + list(MODELS).index(model)
    return [
        Text(html=sentence, role="sentence"),
        *views.rate_charts(rates_so_far(model), counts, printed_rates(model), height=25),
        Experiments(),
        section(
            "Against the printed tables",
            weibull_account(),
            log_normal_account(),
            assumption_account(),
        ),
        views.rate_table(
            final_rates(model),
            printed_rates(model),
            f"All {FULL} replicates: the rate ± its standard error (and the paper’s Table "
            f"{number})",
        ),
    ]


def wrong_model_answer(_settings: Settings) -> str:
    return say(
        "No. Cox’s false positives rise from {cox:.1%} to <b>{cox_wrong:.1%}</b>, and HARE’s from "
        "{hare:.1%} to {hare_wrong:.1%}. That is not a law: with other non-proportional hazards, "
        "Cox can stay at 5%.",
        cox=false_positives("weibull", "cox")[-1],
        cox_wrong=false_positives("lognormal", "cox")[-1],
        hare=false_positives("weibull", "hare_free")[-1],
        hare_wrong=false_positives("lognormal", "hare_free")[-1],
    )


def price_answer(_settings: Settings) -> str:
    return say(
        "It misses weak effects. It finds Age <b>{hare:.0%}</b> of the time, against {cox:.0%} for "
        "Cox.",
        hare=final_rates("weibull").rate["hare_free"]["Age"],
        cox=final_rates("weibull").rate["cox"]["Age"],
    )


STUDIES = Panel(
    "simulation",
    draw_studies,
    controls=(
        Choice(key="study", label="The true hazards are", options=MODELS, switch=True),
        Slider(
            key="first",
            label="Replicates so far",
            symbol="n",
            stops=(*range(1, 30), *range(30, 100, 5), *range(100, FULL + 1, 10)),
            default=FULL,
            playable=True,
        ),
    ),
    presets=(
        Preset("Table 5"),
        Preset("Table 6", {"study": "lognormal"}),
        Preset("One trial", {"first": 1}),
    ),
    experiments=(
        Experiment(
            "A test at p &lt; 0.05 should select a null covariate 5% of the time. Does Cox still "
            "do so in the paper’s study where hazards are not proportional?",
            Preset("Break the assumption", {"study": "lognormal"}),
            wrong_model_answer,
        ),
        Experiment(
            "HARE hardly ever selects a null covariate. What does it pay for that?",
            Preset("Look at Age"),
            price_answer,
        ),
    ),
)


def own_study(settings: Settings) -> Study:
    return Study(
        cast(Model, settings.choice("model")),
        seed=int(settings.number("seed")),
        people=int(settings.number("people")),
        effect=settings.number("effect"),
        censored=settings.number("censored"),
    )


def pills(key: str, label: str, values: tuple[float, ...], default: float, spec: str) -> Choice:
    options = {f"{value:g}": format(value, spec) for value in values}
    return Choice(key=key, label=label, options=options, default=f"{default:g}", switch=True)


DESIGN = Panel(
    "simulation-own",
    lambda settings: [views.design_chart(own_study(settings))],
    controls=(
        Choice(
            key="model",
            label="Event times",
            options={"weibull": "Weibull", "lognormal": "Log-normal"},
            switch=True,
        ),
        pills("people", "Patients", (100, 250, 500, 1000, 2139), 500, ","),
        pills("effect", "Effects, as a share of the paper’s", (0.1, 0.25, 0.5, 1, 2), 1, ".0%"),
        pills("censored", "Censored", (0.1, 0.3, 0.5, 0.72, 0.9), 0.72, ".0%"),
        pills("replicates", "Replicates", (10, 25, 50, 100, 200), 50, "d"),
        Counter(key="seed", label="Seed", last=9999, default=1, button="Next"),
    ),
)

OWN = """
Those rates hold for one design. With fewer patients or weaker effects, the methods can change
places. Set up a design, and run it below. Early rates jump about, and settle as replicates arrive.
"""

METHODS = r"""
Each **replicate** keeps the trial’s patients and draws new event times. Nine covariates are
**true**: their coefficients $\beta$ are the plain linear ones of the free HARE model. Seven are
**null**.

- **Weibull:** $T^{262.429} = E / (3.348 \times 10^{-140} e^{x\beta})$ for the event time $T$, with
  $E$ standard exponential. Censoring is exponential, at the rate 0.4.
- **Log-normal:** $\log T = -11 + x\beta + 0.514\,\varepsilon$, with $\varepsilon$ standard normal.
  Censoring is exponential, at the rate 2.1.

Neither is much like the trial. Without HARE’s hinges, CD40’s coefficient is 4.6 per standard
deviation, which is enormous. And the same $\beta$ shortens life in one study and lengthens it in
the other.

The elastic net uses one cross-validation a replicate. “× Time” is how often free HARE multiplies
the covariate by time. The standard error of a rate $p$ is $\sqrt{p(1-p)/n}$, for $n$
replicates, and is called its **Monte Carlo error**. Your own study draws its patients from the
trial’s, and sets the censoring rate to give your share.

`hazardlab simulate weibull` and `hazardlab simulate lognormal` made the two full studies.
"""


def python_for(settings: Settings) -> str:
    return f"""
        from hazardlab import core, plot

        study = core.{own_study(settings)!r}
        replicates = [study.replicate(index) for index in range({settings.choice("replicates")})]
        rates = core.selection_rates(replicates)
        print(rates.rate, rates.failures)
        plot(rates, "cox").show()
        """


def show() -> None:
    show_panel(STUDIES)
    with prose_column("own"):
        prose("Run a study of your own", OWN)
    with st.container(key="study"):  # its slides show the study's buttons: see stage.css
        settings = show_panel(DESIGN, followed=True)
        show_own_study(own_study(settings), int(settings.number("replicates")))
    with prose_column("details"):
        fold("The recipe", METHODS)
        fold_python(python_for(settings))
        remember(
            "When the model is wrong, a test at p < 0.05 may select null covariates more than 5% "
            "of the time, though it need not. A stricter method selects fewer null covariates, and "
            "misses more of the true ones that are weak."
        )


LESSON = Lesson(
    path="simulation",
    name="Simulation",
    heading="Which method finds the true covariates?",
    opening="""
        In a real trial no one knows which covariates truly matter. So the paper invented the
        outcomes: the same patients, with event times that depend on nine **true** covariates and
        not on seven **null** ones. Repeat that 500 times, and count how often each method selects
        each.
        """,
    summary="Score the four methods where the truth is known, and run a study of your own.",
    panels=(STUDIES, DESIGN),
    questions=load_questions(__file__, monte_carlo),
    show=show,
)
