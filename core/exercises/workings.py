"""From a question's numbers to the quantities that it may quote, ask for, or know as slips."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ..actg175 import load_actg175, load_actg175_table
from ..baselines import ConstantHazard
from ..cox import fit_cox
from ..effects import ChangingEffect, first_crossings
from ..families import Gamma, PositiveStable, TwoPoint
from ..frailty_model import FrailtyModel
from ..hare import HareFit, fit_hare
from ..joint_model import JointModel
from ..simulation import published_log, selection_rates
from ..survival_curve import kaplan_meier

Quantities = dict[str, ArrayLike]

_RATE = 0.1  # the baseline hazard in lessons that have no slider for it


def _frailty(model: FrailtyModel, t: float) -> Quantities:
    """A name ends in 0 for the unexposed, and in 1 for the exposed."""
    found: Quantities = {"marginal": model.marginal_hazard_ratio(t), "one": 1}
    for z, exposed in enumerate((False, True)):
        found[f"q{z}"] = model.unit_cumulative_hazard(t, exposed=exposed)
        found[f"mean{z}"] = model.mean_frailty(t, exposed=exposed)
        found[f"survival{z}"] = model.marginal_survival(t, exposed=exposed)
    selection = model.split_hazard_ratio(t).selection
    return found | {
        "selection": selection,
        "upside_down": model.hazard_ratio / selection,
        "risk_difference": model.risk_difference(t),
        "survival_difference": -model.risk_difference(t),
    }


def gamma(k: float, hr: float, t: float, rate: float = _RATE) -> Quantities:
    return _frailty(FrailtyModel(Gamma(k), hr, ConstantHazard(rate)), t)


def two_point(low: float, high: float, hr: float, t: float) -> Quantities:
    frailty = TwoPoint(low, high, 0.5)
    found = _frailty(FrailtyModel(frailty, hr, ConstantHazard(_RATE)), t)
    for z in (0, 1):
        q = np.asarray(found[f"q{z}"])
        found[f"robust{z}"], found[f"frail{z}"] = frailty.survival_by_type(q)
        found[f"share{z}"] = frailty.survivor_share_high(q)
    return found | {"half": 0.5}


def stable(alpha: float, hr: float, t: float) -> Quantities:
    return _frailty(FrailtyModel(PositiveStable(alpha), hr, ConstantHazard(_RATE)), t)


def joint(gamma: float, sd: float, hr: float, t: float) -> Quantities:
    model = JointModel(gamma / 100, sd, hr, ConstantHazard(_RATE), level=0, slope=0)
    return _frailty(model.frailty_model, t)


def reversal(hr: float, change: float, later: float) -> Quantities:
    _, crossing = first_crossings(ChangingEffect(ConstantHazard(_RATE), hr, change, later), 10)
    return {"crossing": crossing, "catching_up": crossing - change}


def restricted_means(horizon: float) -> Quantities:
    trial, arms = load_actg175(unit="days"), load_actg175_table()["arms"]
    alone, both = (
        kaplan_meier(trial.subset(arms == arm)).restricted_mean(horizon).value for arm in (0, 1)
    )
    return {"alone": alone, "both": both, "gain": both - alone, "loss": alone - both}


def cd4_ratio(cells: float) -> Quantities:
    coef = fit_cox(load_actg175()).summary["coef"]["CD40"]
    return {"coef": coef, "log_ratio": coef * cells, "ratio": np.exp(coef * cells), "one": 1}


@cache
def _free_hare() -> HareFit:
    return fit_hare(load_actg175())


def hare_step(step: float) -> Quantities:
    before, after = (each.model for each in _free_hare().steps[int(step) - 1 : int(step) + 1])
    gain, charge = after.log_likelihood - before.log_likelihood, np.log(len(load_actg175()))
    change = after.bic - before.bic
    found = {"gain": gain, "charge": charge, "change": change}
    return {**found, "no_charge": -2 * gain, "no_two": charge - gain, "negated": -change}


def monte_carlo(first: float) -> Quantities:
    rates = selection_rates(published_log("weibull").first(int(first)))
    rate, se = rates.rate["hare_free"]["Age"], rates.se["hare_free"]["Age"]
    return {"rate": rate, "se": se, "sd": se * np.sqrt(first)}


WORKINGS: dict[str, Callable[..., Quantities]] = {
    "gamma": gamma,
    "two-point": two_point,
    "stable": stable,
    "joint": joint,
    "reversal": reversal,
    "restricted-means": restricted_means,
    "cd4-ratio": cd4_ratio,
    "hare-step": hare_step,
    "monte-carlo": monte_carlo,
}
