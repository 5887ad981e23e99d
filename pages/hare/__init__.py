"""HARE: a hazard built from hinges, the search that finds them, and what it says of Offtrt."""

import numpy as np

from hazardlab.core import HareFit
from hazardlab.core.models.hare.search import max_terms
from hazardlab.ui.live import Choice, Counter, Experiment, Panel, Preset, Settings, Slider
from hazardlab.ui.live.component import show_panel
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import Lesson, fold, fold_python, prose, prose_column, remember
from hazardlab.ui.trial import trial
from hazardlab.ui.words import say

from .fits import hare
from .hinge import KNOTS, hinge_blocks
from .predictions import patient_blocks, ratio_blocks
from .search import search_blocks
from .workings import hare_step


def variant(settings: Settings) -> HareFit:
    return hare(settings.choice("model") == "proportional")


def largest_answer(settings: Settings) -> str:
    fit = variant(settings)
    largest = fit.steps[round(settings.number("step"))].model
    return say(
        "No. Its {extra} extra terms gain {gain:.1f} in twice the log-likelihood, but BIC charges "
        "{charge:.1f} for them.",
        extra=(extra := len(largest.terms) - len(fit.terms)),
        gain=2 * (largest.log_likelihood - fit.log_likelihood),
        charge=extra * np.log(len(trial())),
    )


def proportional_answer(_settings: Settings) -> str:
    return say(
        "They become parallel: on a log axis, that is what proportional means. BIC is {worse:.1f} "
        "higher than for the free model.",
        worse=hare(True).bic - hare(False).bic,
    )


SEARCH = Panel(
    "hare",
    lambda settings: search_blocks(variant(settings), settings.frames("step")),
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
            label="Products with time",
            options={"free": "Allowed (free)", "proportional": "Not allowed"},
            switch=True,
        ),
    ),
    presets=(
        Preset("Chosen model"),
        Preset("The start", {"step": 0}),
        Preset("First hinge", {"step": 2}),
        Preset("First product with time", {"step": 8}),
    ),
    experiments=(
        Experiment(
            "The largest model fits these patients best. Is it the one to choose?",
            Preset("Go to the largest", {"step": 26}),
            largest_answer,
        ),
        Experiment(
            "Forbid products with time. What happens to the two curves of hazard over time?",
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

HINGES = """
The small plus means “or 0, if that is negative”. So a **hinge** is a straight line on one side of
its **knot**, and flat on the other. Add a few, and the log hazard can bend wherever it needs to.
Drag the knot, and find the place where one hinge fits best: where the **log-likelihood**, which
measures how probable the model makes the data, is highest. The search tries new knots in this way
at every addition, but often a plain covariate or a product is better. Only {knots} of the free
search’s {additions} additions place a knot.

A covariate can have hinges too: (CD40 − 221)₊ lets the effect of the CD4 count change slope at 221.
Be wary of a knot near the edge of the data: the fall in hazard below 140 rests on {few} patients.

Two terms can also be multiplied. **A covariate times a hinge in time** is an effect that changes
with time, which is how HARE escapes proportional hazards.
"""

OFFTRT = """
The chosen model multiplies Offtrt by both hinges in time, and by age. So Offtrt has no single
hazard ratio: it has a curve for each age.

Read it as a description, not as the effect of stopping. Offtrt is recorded at week 96 (1.84 years),
and a patient may have stopped *because* of an early event. That alone could make a peak.
"""

FIGURE_3 = """
HARE gives each patient a survival curve and a hazard. A Cox fit gives each a survival curve too,
but those can never cross, and HARE’s can. The paper’s Figure 3 draws two patients, each with Offtrt
as recorded and swapped. It names rows 1380 and 575, one of whom stopped early. In the public data
neither did, so its two patients cannot be identified. Choose any two of the {patients:,}.

The paper points out that the two hazards of row 575 cross. They do, in the first weeks. But so few
events happen then that the band in the chart above is wide, and lies on both sides of 1.
"""

METHODS = r"""
The model is $\log h(t \mid x) = \sum_j \beta_j B_j(t, x)$, where each term $B_j$ is the constant, a
covariate, a hinge, or a product of two of those on different variables. The coefficients maximise
the log-likelihood $\ell$.

1. **Add** the candidate with the largest score statistic, up to $6 n^{0.2}$ terms for $n$ patients.
   A hinge needs its covariate in the model, and a product needs both its factors.
2. **Delete** the term with the smallest Wald statistic that no other term needs, down to the
   constant.
3. **Choose** the model with the lowest $\text{BIC} = -2\ell + \log(n) \times \text{terms}$. The
   paper calls this AIC.
4. **Finish** by adding the best candidate for as long as BIC falls. Here none does.

The typical patient has the median of every covariate, and is on ZDV alone. Past the last knot in
time the hazard is constant by construction. Knots are estimates too: other patients would give
others.

HARE is due to Kooperberg, Stone and Truong, *Journal of the American Statistical Association*
1995;90:78–94.
"""


def about_hinges() -> str:
    added = [step.term for step in hare(False).steps if step.action == "add"]
    return say(
        HINGES,
        additions=len(added),
        knots=sum(term.has_knot and not term.is_product for term in added),
        few=(trial().covariates["CD40"] < 140).sum(),
    )


def coefficients(fit: HareFit) -> str:
    rows = [
        say(
            "| {term} | {coef:.3g} | {se:.3g} | {wald:.2f} |",
            term=term.label(4),
            coef=coef,
            se=se,
            wald=wald,
        )
        for term, (coef, se, wald) in zip(fit.terms, fit.summary.to_numpy(), strict=True)
    ]
    return "\n".join(["| Term | Coefficient | SE | Wald |", "|---|--:|--:|--:|", *rows])


def python_for(settings: Settings) -> str:
    return f"""
        from hazardlab import core, plot

        trial = core.load_actg175()
        fit = core.fit_hare(trial, proportional={settings.choice("model") == "proportional"})
        print(fit.search)
        print(fit.summary)

        patient = trial.covariates.iloc[1379]  # row 1380
        print("survival", fit.survival([1, 2, 3], patient))
        print(fit.hazard_ratio([0.5, 1, 2], {{**patient, "Offtrt": 1}}, {{**patient, "Offtrt": 0}}))
        plot(fit).show()
        plot(fit, "hazard", covariates=patient, time_label="Years").show()
        """


def show() -> None:
    settings = show_panel(SEARCH)
    for name, title, text, panel in (
        (
            "hinge",
            "What is a hinge?",
            about_hinges(),
            HINGE,
        ),
        ("ratio", "Offtrt’s hazard ratio, over time and by age", OFFTRT, RATIO),
        ("patients", "Two patients", say(FIGURE_3, patients=len(trial())), PATIENTS),
    ):
        with prose_column(name):
            prose(title, text)
        show_panel(panel)
    with prose_column("details"):
        fold("The chosen model’s coefficients", coefficients(variant(settings)))
        fold("The search, and its assumptions", METHODS)
        fold_python(python_for(settings))
        remember(
            "A hazard ratio need not be one number. HARE lets it change with time only where the "
            "data pay for the extra terms, but its bands do not count the cost of searching."
        )


LESSON = Lesson(
    path="hare",
    name="HARE",
    heading="What if the data choose the hazard’s shape?",
    opening="""
        HARE, or hazard regression, builds the log hazard from simple terms: covariates, their
        products, and **hinges** such as (1.31 − t)₊, which falls to 0 at year 1.31 and stays there.
        It adds terms, takes them away again, and keeps the model with the lowest **BIC**, a score
        of misfit that charges for each term. Press Play to watch it search.
        """,
    summary="Watch a search build a hazard from hinges, with no need for proportional hazards.",
    panels=(SEARCH, HINGE, RATIO, PATIENTS),
    questions=load_questions(__file__, hare_step),
    show=show,
)
