"""Whether a Cox coefficient differs between groups, or with another covariate."""

from dataclasses import dataclass

import pandas as pd
from scipy import special

from hazardlab.core.data import SurvivalData, refuse_clusters
from hazardlab.core.errors import DataError

from .fit import CoxFit, fit_cox


@dataclass(frozen=True)
class LikelihoodRatioTest:
    statistic: float
    degrees_of_freedom: int
    p: float


def likelihood_ratio_test(smaller: CoxFit, *larger: CoxFit) -> LikelihoodRatioTest:
    """Test a model against one that holds it, which may be a separate fit in each stratum."""
    refuse_clusters("A likelihood-ratio test", smaller.data)
    statistic = 2 * (sum(fit.log_likelihood for fit in larger) - smaller.log_likelihood)
    df = sum(len(fit.summary) for fit in larger) - len(smaller.summary)
    return LikelihoodRatioTest(statistic, df, float(special.chdtrc(df, max(statistic, 0))))


def difference_p_values(first: CoxFit, second: CoxFit) -> pd.Series[float]:
    """Wald's test that each coefficient is the same in two fits, to independent groups."""
    if not first.summary.index.equals(second.summary.index):
        raise ValueError("The two fits must have the same covariates.")
    labels = [fit.data.cluster for fit in (first, second) if fit.data.cluster is not None]
    if len(labels) == 2 and set(labels[0]) & set(labels[1]):
        raise DataError("The two groups share clusters, so their fits are not independent.")
    return pd.Series((first.coef - second.coef).p, first.summary.index)


def interaction_p_value(data: SurvivalData, first: str, second: str) -> float:
    """Wald's test of the product of two covariates, added to the model of all in `data`."""
    name, product = f"{first} × {second}", data.covariates[first] * data.covariates[second]
    return float(fit_cox(data.assign(**{name: product})).summary["p"][name])
