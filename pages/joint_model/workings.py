"""From a question's numbers to the quantities that it quotes, asks for, or knows as slips."""

from hazardlab.core.theory.baselines import ConstantHazard
from hazardlab.core.theory.joint_model import JointModel
from hazardlab.ui.frailty_controls import BASELINE_RATE
from hazardlab.ui.frailty_workings import frailty_quantities
from hazardlab.ui.shell.exercises import Quantities


def joint(gamma: float, sd: float, hr: float, t: float) -> Quantities:
    model = JointModel(gamma / 100, sd, hr, ConstantHazard(BASELINE_RATE), level=0, slope=0)
    return frailty_quantities(model.frailty_model, t)
