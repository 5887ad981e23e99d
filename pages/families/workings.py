"""From a question's numbers to the quantities that it quotes, asks for, or knows as slips."""

from hazardlab.core.theory.baselines import ConstantHazard
from hazardlab.core.theory.families import PositiveStable
from hazardlab.core.theory.frailty_model import FrailtyModel
from hazardlab.ui.frailty_controls import BASELINE_RATE
from hazardlab.ui.frailty_workings import frailty_quantities
from hazardlab.ui.shell.exercises import Quantities


def stable(alpha: float, hr: float, t: float) -> Quantities:
    return frailty_quantities(
        FrailtyModel(PositiveStable(alpha), hr, ConstantHazard(BASELINE_RATE)), t
    )
