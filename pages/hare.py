"""HARE: a hazard built from hinges, the search that finds them, and what it says of Offtrt."""

from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from core import HareFit, HareModel, SurvivalData, Term, fit_hare_terms
from core.arrays import Floats
from core.hare.search import most_terms
from ui import figures as draw
from ui import hare_views as views
from ui.figures import Axis, joined
from ui.lesson import Lesson, fold, fold_python, prose, reading_column, remember
from ui.live import (
    Block,
    Chart,
    Choice,
    Counter,
    Experiment,
    Panel,
    Preset,
    Settings,
    Slider,
    Text,
    even_stops,
    show_panel,
)
from ui.memo import computed_once
from ui.theme import BLUE, INK
from ui.trial import OFFTRT_COLOURS
from ui.trial_fits import cox_in, hare, trial
from ui.words import fill, say, table

YEARS = Axis("Years", 0, 3, ticks=(0, 1, 2, 3))
CD40 = Axis("CD40, cells per mm³", 100, 700, ticks=(200, 400, 600))
HAZARD = Axis("Events a year", 0.002, 1.3, log=True, ticks=(0.003, 0.01, 0.03, 0.1, 0.3, 1))
STATES = ("Stayed", "Stopped")


def typical(**changes: ArrayLike) -> dict[str, ArrayLike]:
    """A patient at the median of every covariate."""
    return {**{str(name): value for name, value in trial().covariates.median().items()}, **changes}


def variant(settings: Settings) -> HareFit:
    return hare(settings.choice("model") == "proportional")


@cache
def step_hazards(fit: HareFit) -> tuple[Floats, Floats, Floats, Floats]:
    """Each step's hazard by time and by CD40, shaped (Offtrt, step, point), after their points."""
    models = [step.model for step in fit.steps]
    times = views.with_knots(YEARS, [knot for model in models for knot in model.time_knots], 2)
    counts = views.with_knots(CD40, [k for model in models for k in model.knots.get("CD40", [])], 2)
    over_time, over_counts = typical(Offtrt=[0, 1]), typical(Offtrt=[[0], [1]], CD40=counts)
    by_time = np.stack([model.hazard(times, over_time) for model in models], axis=1)
    by_count = np.stack([model.hazard(2, over_counts) for model in models], axis=1)
    return times, by_time, counts, by_count


def hazard_chart(x: Axis, points: Floats, hazards: Floats, title: str, caption: str) -> Chart:
    curves = list(zip(STATES, hazards, OFFTRT_COLOURS, strict=True))
    fine = views.with_knots(x, points.tolist(), 7)
    # The log hazard is straight between the points, so more of them are only for the pointer.
    lines = [
        draw.line(
            fine,
            np.exp([np.interp(fine, points, row) for row in np.log(values)]),
            colour,
            name=name,
            dash=dash,
        )
        for (name, values, colour), dash in zip(curves, ("solid", "dash"), strict=True)
    ]
    return Chart(
        title=title,
        caption=caption,
        traces=[*lines, *draw.end_labels(x, HAZARD, curves, gap=0.065)],
        layout=draw.layout(x, HAZARD, label_room=66),
        span=4,
        height=21,
    )


def draw_search(settings: Settings) -> list[Block]:
    fit = variant(settings)
    frames = [min(step, len(fit.steps) - 1) for step in settings.frames("step")]
    times, by_time, counts, by_count = step_hazards(fit)
    return [
        views.step_sentence(fit, frames),
        hazard_chart(
            YEARS,
            times,
            by_time[:, frames],
            "Fitted hazard over time",
            "A typical patient, by Offtrt",
        ),
        hazard_chart(
            CD40,
            counts,
            by_count[:, frames],
            "Fitted hazard by CD4 count",
            "The same patient, at year 2",
        ),
        views.bic_chart(fit, frames, span=4, height=21),
        views.term_list(fit, frames),
    ]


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
    draw_search,
    controls=(
        Slider(
            key="step",
            label="Step of the search",
            symbol="step",
            stops=range(2 * most_terms(len(trial())) - 1),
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


@computed_once
def one_hinge(knot: float) -> HareModel:
    return fit_hare_terms(outcome_only(), [Term(time_knot=knot)])


@cache
def outcome_only() -> SurvivalData:
    return trial().drop(list(trial().covariates.columns))


def quarterly_rates() -> tuple[Floats, Floats]:
    """The middle of each quarter, and its events per year of follow-up."""
    data, edges = trial(), np.arange(0, 3.01, 0.25)
    at_risk = np.diff(np.minimum(data.time[:, None], edges)).sum(axis=0)
    return edges[1:] - 0.125, np.histogram(data.time[data.event], edges)[0] / at_risk


def draw_hinge(settings: Settings) -> list[Block]:
    knots = settings["knot"]
    models = [one_hinge(knot) for knot in knots[:, 0].tolist()]
    times = joined(knots * [0, 0.25, 0.5, 0.75, 1], 3)
    level, slope = np.array([model.summary["coef"] for model in models]).T[..., None]
    hinge = np.maximum(knots - times, 0)
    y = Axis("", -0.15, 3)
    rates = replace(HAZARD, low=0.006, high=0.3)
    sentence = fill(
        "With the knot at {knot:.2f} years, the best fit is log hazard = {level:.2f} − "
        "{slope:.2f} × <b>({knot:.2f} − t)₊</b>. It beats a constant hazard by <b>{gain:.1f}</b> "
        "in log-likelihood.",
        knot=knots,
        level=level,
        slope=-slope,
        gain=[model.log_likelihood - hare(False).steps[0].model.log_likelihood for model in models],
    )
    return [
        Text(html=sentence, role="sentence"),
        Chart(
            title="The hazard, with one hinge",
            caption="Dots are the trial’s own event rates, quarter by quarter.",
            traces=[
                draw.upright(knots, rates),
                draw.line(times, np.exp(level + slope * hinge), BLUE, name="Hazard"),
                draw.marks(*quarterly_rates(), INK, size=10) | {"name": "Quarterly rate"},
            ],
            layout=draw.layout(YEARS, rates, label_room=16),
            span=7,
            height=16,
        ),
        Chart(
            title="The hinge (k − t)₊",
            caption="It falls to 0 at the knot k, and stays there.",
            traces=[draw.upright(knots, y), draw.line(times, hinge, BLUE, name="Hinge")],
            layout=draw.layout(YEARS, y, label_room=16),
            span=5,
            height=16,
        ),
    ]


HINGE = Panel(
    "hare-hinge",
    draw_hinge,
    controls=(
        Slider(
            key="knot",
            label="Knot, in years",
            symbol="k",
            stops=even_stops(0.3, 2.8, 0.05),
            default=2.5,
        ),
    ),
)


def offtrt_ratio(times: Floats, age: Floats) -> tuple[Floats, Floats, Floats]:
    return hare(False).hazard_ratio(times, typical(Offtrt=1, Age=age), typical(Offtrt=0, Age=age))


def draw_ratio(settings: Settings) -> list[Block]:
    fit, age = hare(False), settings["age"][:, 0]
    times = views.with_knots(YEARS, fit.time_knots, 46)
    peak, (late, lower, upper) = (
        offtrt_ratio(np.array(fit.time_knots[0]), age)[0],
        offtrt_ratio(np.array(2.0), age),
    )
    sentence = fill(
        "At age {age:g}, the conditional hazard ratio of stopping early peaks at <b>{peak:.2f}</b> "
        "after {first:.2f} years. From {second:.2f} years on it is <b>{late:.2f}</b> "
        "({lower:.2f} to {upper:.2f}).",
        age=age,
        peak=peak,
        first=fit.time_knots[0],
        second=fit.time_knots[-1],
        late=late,
        lower=lower,
        upper=upper,
    )
    cox = np.full_like(times, cox_in("all").summary["hazard_ratio"]["Offtrt"])
    ages = [(f"Age {a}", offtrt_ratio(times, np.array(a))[0], "solid") for a in (20, 50)]
    return [
        Text(html=sentence, role="sentence"),
        views.hazard_ratio_chart(
            fit,
            times,
            offtrt_ratio(times, age),
            YEARS,
            draw.ratio_axis("Conditional hazard ratio", [0.26, 42]),
            title="Offtrt = 1 against Offtrt = 0, over time",
            caption="The band is a pointwise 95% interval. It ignores that the terms were selected "
            "from these data, so it is probably too narrow.",
            name="This age",
            others=[*ages, ("Cox fit", cox, "dash")],
            height=21,
        ),
    ]


RATIO = Panel(
    "hare-ratio",
    draw_ratio,
    controls=(
        Slider(key="age", label="Age at entry", symbol="years", stops=range(12, 71), default=35),
    ),
)


def draw_patients(settings: Settings) -> list[Block]:
    fit, rows = hare(False), [int(settings.number(key)) for key in ("a", "b")]
    patients = {
        letter: trial().covariates.iloc[row - 1] for letter, row in zip("AB", rows, strict=True)
    }
    people = [
        views.Person(
            f"{letter}, {STATES[level].lower()}",
            patient.mask(patient.index == "Offtrt", level),
            OFFTRT_COLOURS[level],
            "solid" if level == patient["Offtrt"] else "dash",
        )
        for letter, patient in patients.items()
        for level in (0, 1)
    ]
    sentence = (
        "The chance of being event-free at three years is <b>{:.0%}</b> for A with Offtrt = 0, and "
        "{:.0%} with Offtrt = 1. For B it is <b>{:.0%}</b> and {:.0%}."
    ).format(*(fit.survival(3, person.covariates) for person in people))
    described = [
        [f"{letter}: row {row}", *(f"{patient[name]:g}" for name in fit.selected)]
        for row, (letter, patient) in zip(rows, patients.items(), strict=True)
    ]
    return [
        Text(html=sentence, role="sentence"),
        *views.prediction_charts(
            fit, people, YEARS, "Solid as recorded, and dashed with Offtrt swapped"
        ),
        Text(
            html=table("What the model knows of them", ["", *fit.selected], described), role="table"
        ),
    ]


PATIENTS = Panel(
    "hare-patients",
    draw_patients,
    controls=(
        Counter(key="a", label="A is row", last=len(trial()), default=1380, button="Next"),
        Counter(key="b", label="B is row", last=len(trial()), default=575, button="Next"),
    ),
)

HINGES = """
The small plus means “or 0, if that is negative”. So a **hinge** is a straight line on one side of
its **knot**, and flat on the other. Add a few, and the log hazard can bend wherever it needs to.
Drag the knot, and find the place where one hinge fits best. That is what the search does at every
step.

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
Unlike a Cox fit, HARE includes the baseline hazard, so it gives a whole curve for any patient. The
paper’s Figure 3 draws two, each with Offtrt as recorded and swapped. It names rows 1380 and 575,
one of whom stopped early. In the public data neither did, so its two patients cannot be identified.
Choose any two of the {patients:,}.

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
        from hazardlab import core

        trial = core.load_actg175()
        fit = core.fit_hare(trial, proportional={settings.choice("model") == "proportional"})
        print(fit.search)
        print(fit.summary)

        patient = trial.covariates.iloc[1379]  # row 1380
        print("survival", fit.survival([1, 2, 3], patient))
        print(fit.hazard_ratio([0.5, 1, 2], {{**patient, "Offtrt": 1}}, {{**patient, "Offtrt": 0}}))
        """


def show() -> None:
    settings = show_panel(SEARCH)
    for name, title, text, panel in (
        (
            "hinge",
            "What is a hinge?",
            say(HINGES, few=(trial().covariates["CD40"] < 140).sum()),
            HINGE,
        ),
        ("ratio", "Offtrt’s hazard ratio, over time and by age", OFFTRT, RATIO),
        ("patients", "Two patients", say(FIGURE_3, patients=len(trial())), PATIENTS),
    ):
        with reading_column(name):
            prose(title, text)
        show_panel(panel)
    with reading_column("details"):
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
    question="What if the data choose the hazard’s shape?",
    opening="""
        HARE, or hazard regression, builds the log hazard from simple terms: covariates, their
        products, and **hinges** such as (1.31 − t)₊, which falls to 0 at year 1.31 and stays there.
        It adds terms, takes them away again, and keeps the model with the lowest **BIC**, a score
        of misfit that charges for each term. Press Play to watch it search.
        """,
    summary="Watch a search build a hazard from hinges, with no need for proportional hazards.",
    panels=(SEARCH, HINGE, RATIO, PATIENTS),
    show=show,
)
