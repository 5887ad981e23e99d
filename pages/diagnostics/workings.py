"""From a question's numbers to the quantities that it quotes, asks for, or knows as slips."""

import numpy as np

from hazardlab.ui.shell.exercises import Quantities
from hazardlab.ui.trial import cox_in


def cd4_ratio(cells: float) -> Quantities:
    coef = cox_in("all").summary["coef"]["CD40"]
    return {"coef": coef, "log_ratio": coef * cells, "ratio": np.exp(coef * cells), "one": 1}
