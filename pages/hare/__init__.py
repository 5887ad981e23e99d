"""HARE: a hazard built from splines, the search that finds them, and what it predicts."""

import numpy as np

from hazardlab.core import HareFit
from hazardlab.core.models.hare.search import max_terms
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
from hazardlab.ui.trial import PAPER_CITATION, readable, trial
from hazardlab.ui.words import say

from . import texts
from .fits import hare
from .hinge import KNOTS, SPLINE_KNOTS, hinge_blocks, spline_blocks
from .predictions import patient_blocks, ratio_blocks
from .scripts import CODE
from .search import search_blocks
from .workings import hare_step, two_hazards


def variant(settings: Settings) -> HareFit:
    return hare(settings.choice("model") == "proportional")


def largest_answer(settings: Settings) -> str:
    fit = variant(settings)
    largest = fit.steps[round(settings.number("step"))].model
    return say(
        "No. Its {extra} extra terms gain {gain:.1f} in twice the log-likelihood, but BIC’s "
        "penalty for them is {charge:.1f}.",
        extra=(extra := len(largest.terms) - len(fit.terms)),
        gain=2 * (largest.log_likelihood - fit.log_likelihood),
        charge=extra * np.log(len(trial())),
    )


def proportional_answer(_settings: Settings) -> str:
    return say(
        "They become parallel: on a log axis, that is what proportional means. BIC is {worse:.1f} "
        "higher than for the unrestricted model.",
        worse=hare(True).bic - hare(False).bic,
    )


def draw_search(settings: Settings) -> list[Block]:
    return [
        *search_blocks(variant(settings), settings.frames("step")),
        Experiments(),
        section("Why keep a term that is not significant?", *texts.about_parents(), name="parents"),
    ]


SEARCH = Panel(
    "hare",
    draw_search,
    controls=(
        Slider(
            key="step",
            label="Step of the search",
            symbol="step",
            stops=range(2 * max_terms(len(trial())) - 1),
            default=35,
            playable=True,
        ),
        Choice(
            key="model",
            label="Interactions with time",
            options={"free": "Allowed", "proportional": "Not allowed"},
            switch=True,
        ),
    ),
    presets=(
        Preset("The chosen model"),
        Preset("A constant hazard", {"step": 0}),
        Preset("The first hinge", {"step": 2}),
        Preset("An effect that changes", {"step": 8}),
    ),
    experiments=(
        Experiment(
            "The largest model fits these patients best. Is it the one to choose?",
            Preset("Go to the largest", {"step": 26}),
            largest_answer,
        ),
        Experiment(
            "Forbid interactions with time. What happens to the two curves of hazard over time?",
            Preset("Make it proportional", {"model": "proportional", "step": 37}),
            proportional_answer,
        ),
    ),
)


HINGE = Panel(
    "hare-hinge",
    lambda settings: hinge_blocks(settings["knot"]),
    controls=(
        Slider(
            key="knot",
            label="Knot, in years",
            symbol="k",
            stops=KNOTS,
            default=2.5,
        ),
    ),
    presets=(Preset("A late knot"), Preset("An early knot", {"knot": 0.3})),
)


SPLINE = Panel(
    "hare-spline",
    lambda settings: spline_blocks(settings.frames("knots")),
    controls=(
        Slider(
            key="knots",
            label="Number of knots",
            symbol="knots",
            stops=range(1, len(SPLINE_KNOTS) + 1),
            default=4,
        ),
    ),
)


RATIO = Panel(
    "hare-ratio",
    lambda settings: ratio_blocks(settings["age"][:, 0]),
    controls=(
        Slider(key="age", label="Age at entry", symbol="years", stops=range(12, 71), default=35),
    ),
)


PATIENTS = Panel(
    "hare-patients",
    lambda settings: patient_blocks([int(settings.number(key)) for key in ("a", "b")]),
    controls=(
        Counter(key="a", label="A is row", last=len(trial()), default=1380, button="Next"),
        Counter(key="b", label="B is row", last=len(trial()), default=575, button="Next"),
    ),
)


def coefficients(fit: HareFit) -> str:
    rows = [
        say(
            "| {term} | {coef:.3g} | {se:.3g} | {wald:.2f} |",
            term=readable(term.label(4)),
            coef=coef,
            se=se,
            wald=wald,
        )
        for term, (coef, se, wald) in zip(fit.terms, fit.summary.to_numpy(), strict=True)
    ]
    return "\n".join(["| Term | Coefficient | SE | Wald |", "|---|--:|--:|--:|", *rows])


def show() -> None:
    hinge = show_panel(HINGE)
    with prose_column("spline"):
        prose("Several hinges make a spline", texts.about_splines())
    show_panel(SPLINE)
    with prose_column("search"):
        prose("Let a search choose the terms", texts.about_the_search())
    settings = show_panel(SEARCH)
    with prose_column("ratio"):
        prose("A hazard ratio that changes with time", texts.STOPPING)
    show_panel(RATIO)
    with prose_column("patients"):
        prose("Two patients", say(texts.PATIENTS, patients=len(trial())))
    show_panel(PATIENTS)
    with prose_column("details"):
        prose("How this compares with the paper", texts.PAPER)
        fold("The chosen model’s coefficients", coefficients(variant(settings)))
        fold("The search, and its assumptions", texts.METHODS)
        show_code(CODE, hinge, settings)
        remember(
            "A hazard ratio need not be one number. HARE lets it change with time where the gain "
            "in fit outweighs BIC’s penalty. Its confidence bands leave out the uncertainty of "
            "the search."
        )


LESSON = Lesson(
    path="hare",
    name="HARE",
    heading="What if the data choose the hazard’s shape?",
    opening="""
        In the ACTG-175 trial, events were rare in the first months and much more common a year
        later. **HARE**, short for hazard regression, builds such a shape from **hinges**: lines
        that slope on one side of a point, the **knot**, and are flat on the other. Drag the knot
        until the line follows the dots.
        """,
    summary="Build a hazard from splines, with no need for proportional hazards.",
    panels=(HINGE, SPLINE, SEARCH, RATIO, PATIENTS),
    questions=load_questions(__file__, hare_step, two_hazards),
    code=CODE,
    reading=(
        Reading(
            "Perperoglou A, Sauerbrei W, Abrahamowicz M, Schmid M. A review of spline function "
            "procedures in R. *BMC Medical Research Methodology* 2019;19:46.",
            "It introduces the common kinds of spline, and the software that fits them.",
        ),
        Reading(
            "Kooperberg C, Stone CJ, Truong YK. Hazard regression. *Journal of the American "
            "Statistical Association* 1995;90:78–94.",
            "This is the paper that introduced HARE and its search.",
        ),
        Reading(f"{PAPER_CITATION}.", "Its sections 4.3 and 4.4 apply HARE to this trial."),
    ),
    minutes=20,
    terms=("karnofsky",),
    show=show,
)
