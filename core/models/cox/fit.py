"""Cox's proportional hazards regression, with Efron's handling of ties."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hazardlab.core.arrays import Floats, Indices, floats
from hazardlab.core.chunks import chunks
from hazardlab.core.data import SurvivalData, require_survival_data
from hazardlab.core.estimate import SIGNIFICANCE, Estimate
from hazardlab.core.models.estimable import require_estimable
from hazardlab.core.models.prediction import Covariates, SurvivalModel
from hazardlab.core.risk_sets import RiskSets

from .baseline import BreslowBaseline
from .coefficients import Coefficients, summarise
from .design import centred, design_of
from .partial_likelihood import PartialLikelihood
from .robust import clusters_of, robust_covariance


@dataclass(frozen=True, eq=False)
class CoxFit(Coefficients, SurvivalModel):
    """A fitted Cox model. It predicts with `survival` and `cumulative_hazard`.

    Attributes
    ----------
    summary : DataFrame, shape (p, 7)
        For each fitted covariate: coef, se, z, p, hazard_ratio, and the ratio's 95% interval as
        lower and upper.
    covariance : DataFrame, shape (p, p)
        The covariance of the coefficients. If the data have a cluster, it is robust (a sandwich
        estimate), and so are the standard errors, p-values and intervals in `summary`.
    model_covariance : DataFrame, shape (p, p)
        The inverse information, which is their covariance if the rows are independent.
    log_likelihood : float
        The log partial likelihood at its maximum.
    not_estimable : dict
        The reason for each covariate that has no row.
    is_cause_specific : bool
        Whether the data have competing events. The ratios are then of cause-specific hazards, and
        `survival` refuses.
    """

    summary: pd.DataFrame
    log_likelihood: float
    not_estimable: dict[str, str]
    covariance: pd.DataFrame = field(repr=False)
    model_covariance: pd.DataFrame = field(repr=False)
    data: SurvivalData = field(repr=False)
    risk_sets: RiskSets = field(repr=False)
    rows: Indices = field(repr=False)  # of `data`, in the risk sets' order
    scale: Floats = field(repr=False)
    strata: tuple[str, ...] = field(repr=False)
    infinite: dict[str, int] = field(repr=False)  # the sign of each infinite coefficient
    follow_up: float = field(repr=False)
    is_cause_specific: bool = field(repr=False)

    @cached_property
    def likelihood(self) -> PartialLikelihood:
        """The partial likelihood holds the covariates divided by `scale`, so it is large."""
        return self._new_likelihood()

    def _new_likelihood(self) -> PartialLikelihood:
        x = centred(self.data.covariates.to_numpy(), self.rows, self._columns, self.risk_sets)
        x /= self.scale
        return PartialLikelihood(self.risk_sets, x)

    def forget_likelihood(self) -> None:
        """Free the likelihood's memory. It is made again if it is needed."""
        vars(self).pop("likelihood", None)

    @property
    def selected(self) -> list[str]:
        """The covariates whose Wald test has p < 0.05."""
        return list(self.summary.index[self.summary["p"] < SIGNIFICANCE])

    @property
    def is_robust(self) -> bool:
        """Whether its standard errors allow for dependence within clusters."""
        return self.data.cluster is not None

    @cached_property
    def schoenfeld_residuals(self) -> pd.DataFrame:
        """A row per event, indexed by its time: x, minus what the model expected of x then."""
        coef = self.coef.value * self.scale
        residuals = self.likelihood.schoenfeld_residuals(coef) * self.scale
        time = pd.Index(self.risk_sets.event_time, name="time")
        return pd.DataFrame(residuals, time, self.summary.index).sort_index(kind="stable")

    def cumulative_hazard(self, t: ArrayLike, covariates: Covariates) -> Floats:
        """Predict H(t | x) = H₀(t) exp(xβ), with Breslow's estimate of the baseline H₀.

        Parameters
        ----------
        t : array_like
            Times, of any shape, up to the end of follow-up in each person's stratum.
        covariates : mapping, Series or DataFrame
            One person or many, with a value for each fitted covariate and each of the `strata`.

        Returns
        -------
        ndarray
            The shape of the people, followed by that of `t`. It is 0 at a level with no events.

        References
        ----------
        Breslow, Journal of the Royal Statistical Society B 1972;34:216–7.
        """
        return self._baseline.cumulative_hazard(t, covariates)

    def known_until(self, covariates: Covariates) -> float:
        """The last time at which all these people's strata are still followed."""
        return self._baseline.known_until(covariates)

    @property
    def baseline_cumulative_hazard(self) -> pd.DataFrame:
        """Breslow's H₀, for covariates of 0: a row for each stratum and event time.

        Its columns are the `strata`, and then time and cumulative_hazard.
        """
        return self._baseline.table()

    @cached_property
    def _baseline(self) -> BreslowBaseline:
        return BreslowBaseline(
            self.data, self.risk_sets, self.rows, self.summary["coef"], self.strata, self.infinite
        )

    def combined_residuals(self, weights: Floats) -> Floats:
        """`schoenfeld_residuals @ weights`, without making a forgotten likelihood again."""
        if "likelihood" in vars(self):
            return floats(self.schoenfeld_residuals.to_numpy() @ weights)
        # They are the residuals of the one covariate x·weights, beside the linear predictor.
        x = self.data.covariates.to_numpy()
        both = np.zeros((x.shape[1], 2))
        both[self._columns] = np.transpose([self.coef.value, weights])
        origin = x[self.rows[0]]  # spares the digits of a covariate that is far from 0
        pair = np.concatenate([(x[some] - origin) @ both for some in chunks(*x.shape)])
        pair = centred(pair, self.rows, np.arange(2), self.risk_sets)
        residuals = PartialLikelihood(self.risk_sets, pair).schoenfeld_residuals(np.eye(2)[0])
        return residuals[:, 1][np.argsort(self.risk_sets.event_time, kind="stable")]

    def influence_on_coef(self) -> Floats:
        """How far each of `rows` moves each coefficient: R's dfbeta residuals."""
        likelihood = self.likelihood if "likelihood" in vars(self) else self._new_likelihood()
        scores = likelihood.cluster_scores(self.coef.value * self.scale, lambda by_row: by_row)
        return floats(scores @ (self.scale[:, None] * self.model_covariance.to_numpy()))

    @property
    def _columns(self) -> Indices:
        return self.data.covariates.columns.get_indexer(self.summary.index)


def fit_cox(data: SurvivalData, *, strata: str | Sequence[str] = ()) -> CoxFit:
    """Fit Cox's proportional hazards model, with Efron's handling of ties.

    A covariate that cannot be estimated is left out, with the reason. If one coefficient is
    infinite, the others are their limits as it goes there.

    Parameters
    ----------
    data : SurvivalData
        It needs at least one event. A row is at risk only after its entry. With a cluster, the
        standard errors are robust. They are too small if there are few clusters.
    strata : str or sequence of str
        Covariates that get no coefficient. Each mix of their values has its own baseline hazard.

    Returns
    -------
    CoxFit
        Its `summary` has a row for each fitted covariate.

    References
    ----------
    Cox, Journal of the Royal Statistical Society B 1972;34:187–220.
    Efron, Journal of the American Statistical Association 1977;72:557–65.
    Lin and Wei, Journal of the American Statistical Association 1989;84:1074–8.
    """
    require_survival_data(data)
    design = design_of("A Cox model", data, strata)
    require_estimable("A Cox model", list(design.names), {})
    likelihood = PartialLikelihood(design.risk_sets, design.x)
    best = likelihood.maximise()
    plain = covariance = np.linalg.inv(best.information)
    if data.cluster is not None:
        covariance = robust_covariance(likelihood, best.coef, plain, clusters_of(data, design.rows))
    units = np.outer(design.scale, design.scale)
    coef = Estimate(best.coef / design.scale, np.sqrt(covariance.diagonal()) / design.scale)
    table = pd.DataFrame(covariance / units, design.names, design.names)
    fit = CoxFit(
        summarise(coef, design.names),
        best.log_likelihood,
        design.not_estimable,
        table,
        table if covariance is plain else pd.DataFrame(plain / units, design.names, design.names),
        data,
        design.risk_sets,
        design.rows,
        design.scale,
        design.strata,
        design.infinite,
        float(data.time.max()),
        data.competing is not None,
    )
    vars(fit)["likelihood"] = likelihood  # so that a test of the fit need not make it again
    return fit
