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
    """Simulate a randomised trial with two equal groups from a frailty model.

    Parameters
    ----------
    model : FrailtyModel
        Its parameters must be single numbers.
    size : int
        The number of people, at least 2.
    follow_up : float
        Everyone still followed is censored at this time.
    dropout : float
        The rate of earlier censoring.
    seed : int

    Returns
    -------
    SurvivalData
        It has `size` rows. Its covariates are `exposed`, and the true `frailty` that no real trial
        could record.

    References
    ----------
    Vaupel, Manton and Stallard, Demography, 1979.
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
    """A population with no frailty and a time-varying effect, which gives the same data.

    Parameters
    ----------
    mimicked : FrailtyModel
        Each person here has the hazard that their whole group has in this model.
    """

    mimicked: FrailtyModel

    def individual_hazard_ratio(self, t: ArrayLike) -> Floats:
        """Compute the effect of exposure on any one person.

        Parameters
        ----------
        t : array_like
            Times, of any shape.

        Returns
        -------
        ndarray
            It has the shape of `t`, broadcast against any array parameters.
        """
        return self.mimicked.marginal_hazard_ratio(t)

    def hazard(self, t: ArrayLike, *, exposed: bool) -> Floats:
        """Compute the hazard that everyone in a group has.

        Parameters
        ----------
        t : array_like
            Times, of any shape.
        exposed : bool
            Which of the two groups.

        Returns
        -------
        ndarray
            It has the shape of `t`, broadcast against any array parameters.
        """
        baseline = self.mimicked.marginal_hazard(t, exposed=False)
        return baseline * self.individual_hazard_ratio(t) if exposed else baseline

    def survival(self, times: ArrayLike, *, exposed: bool) -> Floats:
        """Compute a group's survival, by integrating this world's own hazard.

        Parameters
        ----------
        times : array_like, shape (m,)
            They must ascend, and the hazard must be smooth between one and the next.
        exposed : bool
            Which of the two groups.

        Returns
        -------
        ndarray, shape (..., m)
        """
        edges = np.append(0, as_times(times))
        half = np.diff(edges)[:, None] / 2
        hazard = self.hazard((edges[:-1, None] + half * (_NODES + 1)).ravel(), exposed=exposed)
        pieces = hazard.reshape(*hazard.shape[:-1], len(half), -1) @ _WEIGHTS * half[:, 0]
        return floats(np.exp(-pieces.cumsum(axis=-1)))
