"""The quantities that the frailty lessons' questions share."""

from numpy.typing import ArrayLike

from hazardlab.core.theory.baselines import ConstantHazard
from hazardlab.core.theory.families import Gamma
from hazardlab.core.theory.frailty_model import FrailtyModel
from hazardlab.ui.shell.exercises import Quantities

from .frailty_controls import BASELINE_RATE


def frailty_quantities(model: FrailtyModel, t: ArrayLike) -> Quantities:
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


def gamma(k: float, hr: float, t: float, rate: float = BASELINE_RATE) -> Quantities:
    return frailty_quantities(FrailtyModel(Gamma(k), hr, ConstantHazard(rate)), t)
