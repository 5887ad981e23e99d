"""The course's terms and symbols, and its references."""

from hazardlab.ui.shell.lesson import Lesson, prose, prose_column
from hazardlab.ui.trial import PAPER_CITATION

TERMS = {
    "Accelerated failure time": "A model in which exposure makes time run faster or slower.",
    "Adjusted hazard ratio": "Comes from a model that holds other covariates fixed. An "
    "**unadjusted** one comes from a model with no others. Neither is conditional on frailty.",
    "At risk": "Still followed, and still event-free. Those people are the **risk set**.",
    "Baseline hazard": "The hazard of an unexposed person with a frailty of 1.",
    "BIC": "A score of misfit that charges for each term in a model. Lower is better.",
    "Censored": "Event-free when last seen, so that the time of the event is unknown.",
    "Conditional hazard ratio": "Compares two people who are alike in frailty.",
    "Confounding": "A difference between groups from the start, which also affects the outcome.",
    "Covariate": "Something measured on each person that may predict the event.",
    "Cox model": "A regression that gives each covariate one hazard ratio for all times, and "
    "leaves the baseline hazard free.",
    "Cross-validation": "Scoring a model on people who were left out of its fit, one **fold** of "
    "them at a time.",
    "Cumulative hazard": "The hazard added up from time 0. Survival is exp(−cumulative hazard).",
    "Elastic net": "A regression with a penalty on its coefficients, which sets the weak ones "
    "to 0. The **lasso** is the version that penalises only their absolute size.",
    "Frailty": "An unseen, lasting multiplier of one person’s hazard.",
    "Functional form": "The shape that a model gives to a covariate’s effect, such as a straight "
    "line.",
    "Gompertz hazard": "A hazard that grows by the same factor each year.",
    "HARE": "Hazard regression: a search that builds the log hazard from hinges and products.",
    "Hazard": "The rate of events, at one moment, among those still at risk.",
    "Hinge": "A straight line on one side of its **knot**, and 0 on the other.",
    "Holm’s correction": "Makes each of several tests stricter, so that the chance of any false "
    "positive among them stays at 5%.",
    "Interaction": "One covariate’s effect depending on the value of another.",
    "Joint model": "One model for a repeated measurement and an event, tied by what they share.",
    "Kaplan–Meier curve": "An estimate of survival that allows for censoring.",
    "Landmark analysis": "Restarts the clock at a fixed time, with those still at risk, grouped by "
    "what is known then.",
    "Log-likelihood": "Measures how probable a model makes the data. Higher is a closer fit.",
    "Log-rank test": "Tests whether groups have the same survival curve.",
    "Marginal hazard ratio": "Compares two groups’ survivors, whoever they are by then.",
    "Monte Carlo error": "The standard error that comes of running only so many simulations.",
    "Offtrt": "In ACTG-175, 1 for a patient who stopped treatment before about week 96.",
    "Pointwise band": "An interval for each time taken alone, and not for the whole curve at once.",
    "Proportional hazards": "The assumption that a hazard ratio is the same at all times.",
    "Proportional odds": "A model in which exposure multiplies the odds of having had the event.",
    "Restricted mean": "The average time spent event-free up to a horizon: the area under the "
    "survival curve.",
    "Risk difference": "The gap between two groups’ chances of an event by a given time.",
    "Schoenfeld residual": "At an event, that person’s covariate minus what the model expected.",
    "Selection": "Of survivors: the frail leaving the risk set first. Of covariates: choosing "
    "which to keep in a model.",
    "Simultaneous band": "A band that holds a whole true curve in 95% of studies. It is wider than "
    "a pointwise band.",
    "Stratified Cox model": "Gives each group its own baseline hazard, and shares the "
    "coefficients.",
    "Survival": "The share of a group that is still event-free. The event need not be death.",
    "Weibull hazard": "A hazard that rises or falls as a power of time.",
}

SYMBOLS = {
    "t": "Time. T is the length of follow-up, or an event time.",
    "U": "A person’s frailty",
    "h₀, H": "The baseline hazard, and the cumulative baseline hazard up to time t",
    "S": "Survival",
    "z": "1 for the exposed, and 0 for the unexposed",
    "r, exp(β)": "The conditional hazard ratio. β is its logarithm, and β(t) lets that vary.",
    "q": "The total hazard met by a person with U = 1: H if unexposed, and rH if exposed",
    "m": "The survivors’ mean frailty",
    "k": "The shape of gamma frailty, whose variance is 1/k. In HARE, a knot.",
    "θ": "The variance of frailty",
    "λ": "The level of the baseline hazard. In the elastic net, the strength of the penalty.",
    "α": "The index of positive stable frailty. In the elastic net, the lasso’s share of the "
    "penalty.",
    "b, γ, σ": "A random intercept, its link to the log hazard, and its standard deviation (SD)",
    "τ": "A horizon, or the time at which an effect changes",
    "(x)₊": "x if it is positive, and otherwise 0",
}

REFERENCES = f"""
- “The paper”: {PAPER_CITATION}.
- The frailty lessons follow the teaching text *Why Marginal Hazards Can Lose Proportionality*.
- The trial: Hammer and colleagues, *New England Journal of Medicine* 1996;335:1081–90. Its data
  come from the R package BART, under GPL-2.0-or-later.
- Age and the better combination: Jiang and colleagues, 2017, as the paper cites them.
- Tests of proportional hazards: Grambsch and Therneau, *Biometrika* 1994;81:515–26.
- The simultaneous band: Parzen, Wei and Ying, *Scandinavian Journal of Statistics*, 1997.
- HARE: Kooperberg, Stone and Truong, *Journal of the American Statistical Association*
  1995;90:78–94.
"""


def show() -> None:
    with prose_column("glossary"):
        prose("Terms", "\n\n".join(f"**{term}.** {meaning}" for term, meaning in TERMS.items()))
        rows = "".join(f"\n| {symbol} | {meaning} |" for symbol, meaning in SYMBOLS.items())
        prose("Symbols", f"| Symbol | Meaning |\n|---|---|{rows}")
        prose("References", REFERENCES)


LESSON = Lesson(
    path="glossary",
    name="Glossary",
    heading="What does that word mean?",
    opening="The course’s terms and symbols, and the sources that it draws on.",
    summary="Look up a term, a symbol or a reference.",
    show=show,
    narrow=True,
)
