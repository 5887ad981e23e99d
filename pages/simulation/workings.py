"""From a question's numbers to the quantities that it quotes, asks for, or knows as slips."""

import numpy as np

from hazardlab.core.studies.simulation import published_log, selection_rates
from hazardlab.ui.shell.exercises import Quantities


def monte_carlo(first: float) -> Quantities:
    rates = selection_rates(published_log("weibull").first(int(first)))
    rate, se = rates.rate["hare_free"]["Age"], rates.se["hare_free"]["Age"]
    return {"rate": rate, "se": se, "sd": se * np.sqrt(first)}
