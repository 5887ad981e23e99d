"""Simulation studies: how often each method finds a true covariate, and how often a false one."""

from dataclasses import replace
from typing import cast

import numpy as np
import streamlit as st

from hazardlab.core.studies.simulation.rates import printed_rates, true_positive_rate
from hazardlab.core.studies.simulation.study import Model
from hazardlab.ui.charts.selection_rates import coefficient_chart, rate_chart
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
from hazardlab.ui.shell.code import show_code
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import (
    Lesson,
    Reading,
    fold,
    prose,
    prose_column,
    remember,
    section,
)
from hazardlab.ui.trial import PAPER_CITATION
from hazardlab.ui.words import coloured, fill, say

from . import charts as views
from .runner import show_own_study
from .scripts import CODE
from .studies import (
    FULL,
    assumption_account,
    false_positives,
    final_rates,
    log_normal_account,
    own_study,
    rates_so_far,
    weibull_account,
)
from .workings import monte_carlo, short_study

MODELS = {"weibull": "Proportional (Weibull)", "lognormal": "Not proportional (log-normal)"}


def cox_blocks(model: Model, counts: list[int]) -> list[Block]:
    rows = np.array(counts) - 1
    rates = rates_so_far(model)["cox"][rows]
    sentence = fill(
        "Over {count} simulated trial{s}, a Cox model with p &lt; 0.05 selects a "
        f"{coloured('true', GREEN)} covariate <b>{{found:.0%}}</b> of the time. It selects a "
        f"{coloured('null', VERMILLION)} one, which has no effect, <b>{{false:.1%}}</b> of the "
        "time. That mistake is a false positive, or type I error.",
        count=counts,
        s=np.where(np.array(counts) > 1, "s", ""),
        found=true_positive_rate(rates),
        false=false_positives(model, "cox")[rows],
    )
    chart = rate_chart("cox", rates, None, span=6, height=22)
    return [
        Text(html=sentence, role="sentence"),
        # This one comes first, as a phone keeps the first chart in view beside the slider.
        replace(chart, title="How often Cox selects each covariate"),
        coefficient_chart(span=6, height=22),
    ]


def draw_studies(settings: Settings) -> list[Block]:
    model, counts = cast(Model, settings.choice("study")), settings.frames("first")
    rows = np.array(counts) - 1
    sentence = fill(
        "Cox selects a null covariate <b>{cox:.1%}</b> of the time, the elastic net "
        "<b>{net:.1%}</b>, and unrestricted HARE <b>{hare:.1%}</b>.",
        cox=false_positives(model, "cox")[rows],
        net=false_positives(model, "elastic_net")[rows],
        hare=false_positives(model, "hare_free")[rows],
    )
    number = 5 + list(MODELS).index(model)
    return [
        *cox_blocks(model, counts),
        section(
            "Do the other methods do better?",
            "Each simulated trial is called a <b>replicate</b>, and all four methods analyse the "
            "same ones. A rate is only an estimate. Its standard error, called the <b>Monte Carlo "
            "error</b>, is √(rate × (1 − rate) / replicates).",
            "A perfect method would fill the nine upper bars and leave the seven lower ones "
            "empty. The true covariates run from the strongest down to the weakest. Ticks "
            "mark the rates in the published study, which is compared further down.",
            name="four-methods",
        ),
        Text(html=sentence, role="sentence"),
        *views.rate_charts(rates_so_far(model), counts, printed_rates(model), height=25),
        Experiments(),
        section("Why does HARE select so few?", assumption_account(), name="why-hare"),
        section(
            "How this compares with the paper",
            "Both studies repeat those of Sheng and Ghosh. In the table, “× Time” is how often "
            "unrestricted HARE finds an interaction of the covariate with time.",
            weibull_account(),
            log_normal_account(),
            name="paper",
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
        "It misses more weak effects. With proportional hazards it finds age <b>{hare:.0%}</b> "
        "of the time, against {cox:.0%} for Cox.",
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
            label="Simulated trials so far",
            symbol="n",
            stops=(*range(1, 30), *range(30, 100, 5), *range(100, FULL + 1, 10)),
            default=FULL,
            playable=True,
        ),
    ),
    presets=(
        Preset("Cox’s model is right"),
        Preset("Cox’s model is wrong", {"study": "lognormal"}),
        Preset("One trial", {"first": 1}),
    ),
    experiments=(
        Experiment(
            "A test at p &lt; 0.05 controls the type I error if it selects a null covariate at "
            "most 5% of the time. Does Cox do so in the study where hazards are not proportional?",
            Preset("Break the assumption", {"study": "lognormal"}),
            wrong_model_answer,
        ),
        Experiment(
            "HARE hardly ever selects a null covariate. What is the drawback?",
            Preset("Look at age"),
            price_answer,
        ),
    ),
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
        pills("effect", "Effects, as a share of those above", (0.1, 0.25, 0.5, 1, 2), 1, ".0%"),
        pills("censored", "Censored", (0.1, 0.3, 0.5, 0.72, 0.9), 0.72, ".0%"),
        pills("replicates", "Replicates", (10, 25, 50, 100, 200), 50, "d"),
        Counter(key="seed", label="Seed", last=9999, default=1, button="Next"),
    ),
)

OWN = """
Those rates hold for one design. With fewer patients or weaker effects, the methods can change
places. Set up a design, and run it below. The first rates vary a lot by chance, and they settle as
replicates arrive.
"""

ADVICE = """
No method was best on every count. Sheng and Ghosh close their paper with this advice: do not rely
on one model to choose the covariates. Fit a penalised Cox model, such as the elastic net, and also
a model that does not assume proportional hazards, such as unrestricted HARE. Then see how far the
selection depends on the model.

The studies above support that. When hazards were proportional, HARE still found most true
covariates and very few null ones. It can also find an effect that changes with time, which a
proportional model cannot show. So where the two models disagree about a covariate, report both
results, and treat that covariate as uncertain.
"""

METHODS = r"""
Each **replicate** keeps the trial’s patients and draws new event times. Nine covariates are
**true**: their coefficients $\beta$ are the plain linear ones of unrestricted HARE on the
real trial. Seven are **null**. The chart multiplies each $\beta$ by its covariate’s standard
deviation, so that their sizes can be compared.

- **Weibull:** $T^{262.429} = E / (3.348 \times 10^{-140} e^{x\beta})$ for the event time $T$, with
  $E$ standard exponential. Censoring is exponential, at the rate 0.4.
- **Log-normal:** $\log T = -11 + x\beta + 0.514\,\varepsilon$, with $\varepsilon$ standard normal.
  Censoring is exponential, at the rate 2.1.

Neither is much like the trial. Without HARE’s hinges, baseline CD4’s coefficient is 4.6 per
standard deviation, which is enormous. And the same $\beta$ shortens life in one study and lengthens
it in the other.

The elastic net uses one cross-validation a replicate. Your own study draws its patients from the
trial’s, and sets the censoring rate to give your share.

`hazardlab simulate weibull` and `hazardlab simulate lognormal` made the two full studies.
"""


def show() -> None:
    show_panel(STUDIES)
    with prose_column("own"):
        prose("Run a study of your own", OWN)
    with st.container(key="study"):  # its slides show the study's buttons: see stage.css
        settings = show_panel(DESIGN, followed=True)
        show_own_study(own_study(settings), int(settings.number("replicates")))
    with prose_column("details"):
        prose("What should you do in practice?", ADVICE)
        fold("The recipe", METHODS)
        show_code(CODE, settings)
        remember(
            "When the model is wrong, a test at p < 0.05 may select null covariates more than 5% "
            "of the time, though it need not. A stricter method selects fewer null covariates, and "
            "misses more of the true ones that are weak. Compare models before you trust a "
            "selection."
        )


LESSON = Lesson(
    path="simulation",
    name="Simulation",
    heading="Which method finds the true covariates?",
    opening="""
        In a real trial, no one knows which covariates truly matter. So keep the ACTG-175 patients,
        and let a computer invent their event times from nine **true** covariates, and not from
        seven **null** ones. Repeat that 500 times, and count how often a method selects each.
        """,
    summary="Score the four methods where the truth is known, and run a study of your own.",
    panels=(STUDIES, DESIGN),
    questions=load_questions(__file__, monte_carlo, short_study),
    code=CODE,
    reading=(
        Reading(
            "Morris TP, White IR, Crowther MJ. Using simulation studies to evaluate statistical "
            "methods. *Statistics in Medicine* 2019;38:2074–102.",
            "It shows how to plan and report a simulation study, with its Monte Carlo error.",
        ),
        Reading(
            "Heinze G, Wallisch C, Dunkler D. Variable selection: a review and recommendations "
            "for the practicing statistician. *Biometrical Journal* 2018;60:431–49.",
            "It gives practical advice on selecting covariates, and on checking the result.",
        ),
        Reading(f"{PAPER_CITATION}.", "Its sections 6 and 7 hold the two studies and the advice."),
    ),
    minutes=15,
    show=show,
)
