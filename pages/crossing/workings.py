"""From a question's numbers to the quantities that it quotes, asks for, or knows as slips."""

from hazardlab.core.theory.baselines import ConstantHazard
from hazardlab.core.theory.effects import ChangingEffect, first_crossings
from hazardlab.ui.frailty_controls import BASELINE_RATE
from hazardlab.ui.shell.exercises import Quantities


def reversal(hr: float, change: float, later: float) -> Quantities:
    _, crossing = first_crossings(
        ChangingEffect(ConstantHazard(BASELINE_RATE), hr, change, later), 10
    )
    return {"crossing": crossing, "catching_up": crossing - change}
