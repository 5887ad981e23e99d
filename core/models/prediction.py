"""What every fitted model that predicts has in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hazardlab.core.arrays import Floats, floats, require
from hazardlab.core.errors import DataError

# One person as a mapping or a row of a table, or many as a table or a mapping of columns.
type Covariates = pd.DataFrame | pd.Series[Any] | Mapping[str, ArrayLike]


class SurvivalModel(ABC):
    """A fit that predicts from covariates. `follow_up` is the last time in its data.

    It `is_cause_specific` if those data have competing events. It then predicts only hazards.
    """

    follow_up: float
    is_cause_specific: bool

    @abstractmethod
    def cumulative_hazard(self, t: ArrayLike, covariates: Covariates) -> Floats:
        """Predict H(t | x). The parameters and the result's shape are those of `survival`."""

    def survival(self, t: ArrayLike, covariates: Covariates) -> Floats:
        """Predict the probability of being event-free, S(t | x) = exp(−H(t | x)).

        Parameters
        ----------
        t : array_like
            Times, of any shape.
        covariates : mapping, Series or DataFrame
            One person, as a mapping or a table's row, or many, as a table or a mapping of arrays.

        Returns
        -------
        ndarray
            The shape of the people, followed by that of `t`: one person at five times gives (5,),
            and a table of three people gives (3, 5).
        """
        self._refuse_cause_specific("survival")
        return np.exp(-self.cumulative_hazard(t, covariates))

    def _refuse_cause_specific(self, quantity: str) -> None:
        if self.is_cause_specific:
            raise DataError(
                f"This model cannot predict {quantity}: its data have competing events, so its "
                "hazard is cause-specific, and exp(−H) is no one's survival. For the risk of the "
                "event use cumulative_incidence, or fit data.with_any_event()."
            )


def shape_of_people(covariates: Covariates) -> tuple[int, ...]:
    """Find the people's shape. Unused covariates still say how many people there are."""
    if not hasattr(covariates, "keys"):
        raise ValueError(
            "covariates must give each value under its covariate's name, as a mapping, a Series or "
            f"a DataFrame does. It is a {type(covariates).__name__}."
        )
    if isinstance(covariates, pd.DataFrame):  # it may have no columns
        return (len(covariates),)
    return np.broadcast_shapes(*(np.shape(covariates[name]) for name in covariates.keys()))  # noqa: SIM118


def covariate_values(covariates: Covariates, name: str) -> Floats:
    if name not in covariates:
        raise ValueError(f"The model needs a value for the covariate {name!r}.")
    try:
        values = floats(covariates[name])
    except TypeError, ValueError:
        raise ValueError(f"The covariate {name!r} must be a number.") from None
    require(f"The covariate {name!r}", values, np.isfinite(values), "a finite number")
    return values


def limit_direction(excesses: Sequence[Floats], shape: tuple[int, ...]) -> Floats:
    """−1 where a log hazard goes to −∞, +1 where it goes to +∞, and otherwise 0.

    A limit holds only among the people whom the earlier ones left, so the first decides.
    """
    sign = np.zeros(shape)
    for excess in excesses:
        sign = np.where(sign == 0, np.sign(excess), sign)
    return sign
