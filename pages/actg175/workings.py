"""From a question's numbers to the quantities that it quotes, asks for, or knows as slips."""

from hazardlab.core.curves.kaplan_meier import kaplan_meier
from hazardlab.core.datasets.actg175 import load_actg175, load_actg175_table
from hazardlab.ui.shell.exercises import Quantities


def restricted_means(horizon: float) -> Quantities:
    trial, arms = load_actg175(unit="days"), load_actg175_table()["arms"]
    alone, both = (
        kaplan_meier(trial.subset(arms == arm)).restricted_mean(horizon).value for arm in (0, 1)
    )
    return {"alone": alone, "both": both, "gain": both - alone, "loss": alone - both}
