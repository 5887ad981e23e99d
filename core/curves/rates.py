"""Event rates per unit of person-time."""

import numpy as np

from hazardlab.core.arrays import Floats, floats
from hazardlab.core.data import SurvivalData
from hazardlab.core.risk_sets import time_at_risk


def person_time_rates(data: SurvivalData, edges: Floats) -> Floats:
    """Events over person-time, between each of the ascending `edges` and the next.

    An event on an edge belongs to the period that ends there, or at time 0 to the first. The rate
    is NaN if no one is followed in a period.
    """
    events = np.diff(np.searchsorted(np.sort(data.time[data.event]), edges, "right") * (edges > 0))
    followed = time_at_risk(data, edges)
    return floats(events / np.where(followed > 0, followed, np.nan))
