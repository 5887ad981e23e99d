"""From a question's numbers to the quantities that it quotes, asks for, or knows as slips."""

import numpy as np

from hazardlab.ui.shell.exercises import Quantities
from hazardlab.ui.trial import trial

from .fits import hare


def hare_step(step: float) -> Quantities:
    before, after = (each.model for each in hare(False).steps[int(step) - 1 : int(step) + 1])
    gain, charge = after.log_likelihood - before.log_likelihood, np.log(len(trial()))
    change = after.bic - before.bic
    found = {"gain": gain, "charge": charge, "change": change}
    return {**found, "no_charge": -2 * gain, "no_two": charge - gain, "negated": -change}
