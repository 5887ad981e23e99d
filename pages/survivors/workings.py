"""From a question's numbers to the quantities that it quotes, asks for, or knows as slips."""

import numpy as np

from hazardlab.core.theory.baselines import ConstantHazard
from hazardlab.core.theory.families import TwoPoint
from hazardlab.core.theory.frailty_model import FrailtyModel
from hazardlab.ui.frailty_controls import BASELINE_RATE
from hazardlab.ui.frailty_workings import frailty_quantities
from hazardlab.ui.shell.exercises import Quantities


def two_point(low: float, high: float, hr: float, t: float) -> Quantities:
    frailty = TwoPoint(low, high, 0.5)
    found = frailty_quantities(FrailtyModel(frailty, hr, ConstantHazard(BASELINE_RATE)), t)
    for z in (0, 1):
        q = np.asarray(found[f"q{z}"])
        found[f"robust{z}"], found[f"frail{z}"] = frailty.survival_by_type(q)
        found[f"share{z}"] = frailty.survivor_share_high(q)
    return found | {"half": 0.5}
