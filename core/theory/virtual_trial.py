"""A randomised trial drawn from a frailty model, and the world without frailty that mimics it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hazardlab.core.arrays import Floats, as_times, floats, require_count, require_positive
from hazardlab.core.data import SurvivalData

from .frailty_model import FrailtyModel, require_dropout

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(12)


def simulate_trial(
    model: FrailtyModel, size: int, *, follow_up: float, dropout: float = 0, seed: int = 0
) -> SurvivalData:
    """Equal groups, censored at the rate `dropout` and at `follow_up`.

    The covariates are `exposed`, and the true `frailty` that no real trial could record.
    """
    require_count("size", size, 2)
    require_positive("follow_up", follow_up)
    require_dropout(dropout)
    # Frailties come last, as they use up a varying number of draws: a seed keeps the rest.
    rng = np.random.default_rng(require_count("seed", seed, 0))
    event_draw, dropout_draw = rng.exponential(size=(2, size))
    exposed = np.arange(size) % 2 == 1
    frailty, event_time = np.empty((2, size))
    for side in (False, True):
        rows = exposed == side
        frailty[rows] = model.frailty_of(exposed=side).sample(int(rows.sum()), rng)
        event_time[rows] = model.event_time(frailty[rows], event_draw[rows], exposed=side)
    censoring = np.minimum(dropout_draw / dropout, follow_up) if dropout else follow_up
    covariates = pd.DataFrame({"exposed": exposed.astype(float), "frailty": frailty})
    return SurvivalData(np.minimum(event_time, censoring), event_time <= censoring, covariates)


@dataclass(frozen=True)
class WorldWithoutFrailty:
    """Everyone in a group is alike, and the effect on each of them changes with time.

    Each person has the hazard that the population has in `mimicked`.
    """

    mimicked: FrailtyModel

    def individual_hazard_ratio(self, t: ArrayLike) -> Floats:
        return self.mimicked.marginal_hazard_ratio(t)

    def hazard(self, t: ArrayLike, *, exposed: bool) -> Floats:
        baseline = self.mimicked.marginal_hazard(t, exposed=False)
        return baseline * self.individual_hazard_ratio(t) if exposed else baseline

    def survival(self, times: ArrayLike, *, exposed: bool) -> Floats:
        """From this world's own hazard, integrated between the `times`, which must ascend.

        The hazard must be smooth between one time and the next.
        """
        edges = np.append(0, as_times(times))
        half = np.diff(edges)[:, None] / 2
        hazard = self.hazard((edges[:-1, None] + half * (_NODES + 1)).ravel(), exposed=exposed)
        pieces = hazard.reshape(*hazard.shape[:-1], len(half), -1) @ _WEIGHTS * half[:, 0]
        return floats(np.exp(-pieces.cumsum(axis=-1)))
