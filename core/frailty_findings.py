"""What a user is shown of a shared frailty fit. Unlike the fit, it holds no copy of their data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import special

from hazardlab.core.models.cox.coefficients import Coefficients
from hazardlab.core.models.shared_frailty.fit import (
    NoFrailtyTest,
    SharedFrailtyFit,
    fit_shared_frailty,
)

from .data import SurvivalData
from .errors import attempt
from .estimate import SIGNIFICANCE


@dataclass(frozen=True, eq=False)
class FrailtyFindings(Coefficients):
    """The fields are those of `SharedFrailtyFit`, but for the last.

    If the test finds frailty, but no longer does without the cluster that adds most to its
    statistic, `leans_on` has that cluster's label and the p-value without it.
    """

    summary: pd.DataFrame
    variance: float
    variance_interval: tuple[float, float]
    no_frailty_test: NoFrailtyTest
    kendall_tau: float
    kendall_tau_interval: tuple[float, float]
    frailties: pd.DataFrame
    leans_on: tuple[str, float] | None

    @classmethod
    def of(cls, data: SurvivalData, strata: Sequence[str] = ()) -> Self:
        fit = fit_shared_frailty(data, strata=strata)
        return cls(
            fit.summary,
            fit.variance,
            fit.variance_interval,
            fit.no_frailty_test,
            fit.kendall_tau,
            fit.kendall_tau_interval,
            fit.frailties,
            _leans_on(fit, strata) if fit.no_frailty_test.p < SIGNIFICANCE else None,
        )


def _leans_on(fit: SharedFrailtyFit, strata: Sequence[str]) -> tuple[str, float] | None:
    events, expected = (fit.frailties[name].to_numpy() for name in ("events", "expected"))
    shape = 1 / fit.variance
    # Up to a constant: the log-likelihood of each cluster with gamma frailty, less that without.
    gain = special.gammaln(shape + events) - (shape + events) * np.log(shape + expected) + expected
    label = fit.frailties.index[int(np.argmax(gain))]
    others = fit.data.cluster != label
    rest = attempt(lambda: fit_shared_frailty(fit.data.subset(others), strata=strata)).result
    if rest is None or rest.no_frailty_test.p < SIGNIFICANCE:
        return None
    return str(label), rest.no_frailty_test.p
