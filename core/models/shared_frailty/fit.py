"""Cox regression with a gamma frailty that the rows of each cluster share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from hazardlab.core.arrays import Floats, floats, require, require_choice, require_positive
from hazardlab.core.data import SurvivalData, require_survival_data
from hazardlab.core.errors import DataError
from hazardlab.core.estimate import SIGNIFICANCE, Estimate
from hazardlab.core.models.cox.baseline import BreslowBaseline
from hazardlab.core.models.cox.coefficients import Coefficients, summarise
from hazardlab.core.models.cox.design import Design, design_of
from hazardlab.core.models.cox.partial_likelihood import PartialLikelihood
from hazardlab.core.models.cox.robust import Clusters
from hazardlab.core.models.prediction import Covariates, SurvivalModel
from hazardlab.core.row_layout import has_repeated_outcomes
from hazardlab.core.theory.baselines import PiecewiseHazard
from hazardlab.core.theory.families import Frailty, Gamma, NoFrailty
from hazardlab.core.theory.frailty_model import FrailtyModel

from .likelihood import FrailtyLikelihood
from .solver import Solution, Solver

_METHOD = "A shared frailty model"
_MAX_PIECES = 20


@dataclass(frozen=True)
class NoFrailtyTest:
    """The likelihood-ratio test of θ = 0.

    As θ cannot be negative, `p` is half that of χ² on one degree of freedom, or 1 if θ is
    estimated as 0.
    """

    statistic: float
    p: float


@dataclass(frozen=True, eq=False)
class FrailtyProfile:
    """The model fitted with θ held at each `variance`.

    Attributes
    ----------
    variance, log_likelihood : ndarray, shape (m,)
    coef, se : DataFrame, shape (m, p)
        The standard errors take θ as known.
    """

    variance: Floats
    log_likelihood: Floats
    coef: pd.DataFrame
    se: pd.DataFrame


@dataclass(frozen=True, eq=False)
class SharedFrailtyFit(Coefficients, SurvivalModel):
    """A fitted shared frailty model: h(t | x, U) = U · h₀(t) · exp(xβ), with one U a cluster.

    Attributes
    ----------
    summary : DataFrame, shape (p, 7)
        As for `CoxFit`. The hazard ratios are conditional on frailty. Unless θ was held fixed or is
        0, the standard errors allow for estimating it.
    variance : float
        θ, the variance of U. The mean of U is 1.
    log_likelihood : float
        With the frailties integrated out. At θ = 0 it is the Cox model's log partial likelihood.
    not_estimable : dict
        The reason for each covariate that has no row.
    covariance : DataFrame, shape (p, p)
        The covariance of the coefficients.
    """

    summary: pd.DataFrame
    variance: float
    log_likelihood: float
    not_estimable: dict[str, str]
    covariance: pd.DataFrame = field(repr=False)
    data: SurvivalData = field(repr=False)
    follow_up: float = field(repr=False)
    is_cause_specific: bool = field(repr=False)
    _design: Design = field(repr=False)
    _solver: Solver = field(repr=False)
    _solution: Solution = field(repr=False)

    @property
    def strata(self) -> tuple[str, ...]:
        return self._design.strata

    @cached_property
    def variance_interval(self) -> tuple[float, float]:
        """The 95% profile-likelihood interval of θ. It is the data's, even if θ was held fixed."""
        return self._solver.interval()

    @property
    def no_frailty_test(self) -> NoFrailtyTest:
        """The test compares the best θ with 0, even if θ was held fixed."""
        statistic = 2 * (self._solver.best.log_likelihood - self._solver.at_zero.log_likelihood)
        return NoFrailtyTest(statistic, float(special.chdtrc(1, statistic)) / (1 + (statistic > 0)))

    @property
    def kendall_tau(self) -> float:
        """Kendall's τ = θ / (θ + 2), between two times of one cluster, given the covariates."""
        return _kendall_tau(self.variance)

    @property
    def kendall_tau_interval(self) -> tuple[float, float]:
        lower, upper = self.variance_interval
        return _kendall_tau(lower), _kendall_tau(upper)

    @property
    def frailty(self) -> Frailty:
        """The fitted distribution of U."""
        return Gamma(1 / self.variance) if self.variance else NoFrailty()

    @cached_property
    def frailties(self) -> pd.DataFrame:
        """A row for each cluster, under its label.

        It has its `events`, the number `expected` at U = 1, and its `frailty`, E[U | data]. U lies
        between `lower` and `upper` with probability 95%, if the fitted model is taken as known.
        """
        number, labels = self.data.numbered_clusters()
        events = np.bincount(number[self.data.event], minlength=len(labels))
        expected, frailty = self._solution.expected, np.exp(self._solution.log_frailty)
        lower = upper = frailty
        if self.variance:
            shapes = 1 / self.variance + np.arange(events.max() + 1)
            tails = [[SIGNIFICANCE / 2], [1 - SIGNIFICANCE / 2]]
            lower, upper = (special.gammaincinv(shapes, tails) / shapes)[:, events] * frailty
        columns = {"events": events, "expected": expected, "frailty": frailty}
        index = pd.Index(labels, name="cluster")
        return pd.DataFrame({**columns, "lower": lower, "upper": upper}, index)

    def profile(self, variances: ArrayLike) -> FrailtyProfile:
        """Fit the model again with θ held at each of several values.

        Parameters
        ----------
        variances : array_like, shape (m,)
            Each is 0 or more.

        Returns
        -------
        FrailtyProfile
        """
        thetas, latest = np.atleast_1d(_checked(variances)), self._solution
        log_likelihood = np.empty(len(thetas))
        coef, se = np.empty((2, len(thetas), len(self.summary)))
        for i, theta in enumerate(thetas.tolist()):
            latest = self._solver.at(theta, latest)
            log_likelihood[i], coef[i] = latest.log_likelihood, latest.coef
            se[i] = np.sqrt(self._solver.covariance(latest, is_estimated=False).diagonal())
        index, names = pd.Index(thetas, name="variance"), self.summary.index
        tables = (pd.DataFrame(each / self._design.scale, index, names) for each in (coef, se))
        return FrailtyProfile(thetas, log_likelihood, *tables)

    def cumulative_hazard(self, t: ArrayLike, covariates: Covariates) -> Floats:
        """Predict the marginal H(t | x), for someone from a new cluster, whose frailty is unknown.

        The parameters and the result's shape are those of `survival`, which is marginal too.
        """
        conditional = self._baseline.cumulative_hazard(t, covariates)
        return (
            np.log1p(self.variance * conditional) / self.variance if self.variance else conditional
        )

    def conditional_survival(
        self, t: ArrayLike, covariates: Covariates, frailty: float = 1.0
    ) -> Floats:
        """Predict S(t | x, U) = exp(−U · H₀(t) · exp(xβ)), with Breslow's estimate of H₀.

        Parameters
        ----------
        t, covariates
            As for `survival`.
        frailty : float
            U. For a cluster in the data, take it from `frailties`.

        Returns
        -------
        ndarray
            The shape of the people, followed by that of `t`.
        """
        self._refuse_cause_specific("survival")
        require_positive("frailty", frailty)
        return np.exp(-frailty * self._baseline.cumulative_hazard(t, covariates))

    def known_until(self, covariates: Covariates) -> float:
        """The last time at which all these people's strata are still followed."""
        return self._baseline.known_until(covariates)

    def frailty_model(
        self, covariate: str, others: Mapping[str, float] | None = None
    ) -> FrailtyModel:
        """Convert the fit to the two-group model that the lessons draw.

        Its baseline hazard is constant in periods with about equal numbers of events. At the end
        of each, its cumulative hazard is the fit's. After follow-up it keeps its last rate.

        Parameters
        ----------
        covariate : str
            The exposure. If it has two values, the higher is the exposed group's. Otherwise the
            exposed are one unit above the unexposed.
        others : mapping, optional
            The values of the strata and covariates among the unexposed. One that is not given is at
            its median, but an exposure with two values is at its lower.

        Returns
        -------
        FrailtyModel
        """
        self._refuse_cause_specific("a population's curves")
        require_choice("covariate", covariate, list(self.summary.index))
        x, given = self.data.covariates, dict(others or {})
        for name in given:
            require_choice("A covariate", name, list(x.columns))
        unexposed = {str(name): np.quantile(x[name], 0.5, method="lower") for name in x}
        step = 1.0
        if self.data.has_two_values(covariate):
            unexposed[covariate], step = x[covariate].min(), float(np.ptp(x[covariate]))
        ratio = np.exp(self.summary["coef"][covariate] * step)
        return FrailtyModel(self.frailty, ratio, self._piecewise_baseline(unexposed | given))

    def _piecewise_baseline(self, person: Covariates) -> PiecewiseHazard:
        end = self.known_until(person)
        times = np.unique(self.data.time[self.data.event & (self.data.time <= end)])
        cumulative = self._baseline.cumulative_hazard(times, person)
        rises = (np.diff(cumulative, prepend=0) > 0) & (times > 0)
        if not rises.any() or not np.isfinite(cumulative).all():
            raise DataError(
                "The unexposed have no baseline hazard that is finite and above 0. Give values of "
                "the other covariates at which there are events."
            )
        pieces = int(np.clip(np.cbrt(rises.sum()), 1, _MAX_PIECES))
        last = [part[-1] for part in np.array_split(np.flatnonzero(rises), pieces)]
        ends = np.append(times[last[:-1]], end)
        return PiecewiseHazard(
            ends, np.diff(cumulative[last], prepend=0) / np.diff(ends, prepend=0)
        )

    @cached_property
    def _baseline(self) -> BreslowBaseline:
        design = self._design
        offset = self._solution.log_frailty[self.data.numbered_clusters()[0][design.rows]]
        return BreslowBaseline(
            self.data,
            design.risk_sets,
            design.rows,
            self.summary["coef"],
            design.strata,
            design.infinite,
            offset,
        )


def fit_shared_frailty(
    data: SurvivalData, *, strata: str | Sequence[str] = (), variance: float | None = None
) -> SharedFrailtyFit:
    """Fit a Cox model in which the rows of each cluster share one gamma-distributed frailty.

    The baseline hazard may have any shape, and ties are handled by Efron's method. Covariates that
    cannot be estimated, and infinite coefficients, are treated as in `fit_cox`.

    With delayed entry, frailty is taken to have the same distribution in every cluster that
    enters, whenever it does. The likelihood does not allow for the frail having left before entry.

    Parameters
    ----------
    data : SurvivalData
        It needs a cluster, and some cluster in which more than one event could be seen. It may have
        no covariates.
    strata : str or sequence of str
        Covariates that get no coefficient. Each mix of their values has its own baseline hazard.
    variance : float, optional
        Hold the frailty's variance θ at this value. By default it is estimated.

    Returns
    -------
    SharedFrailtyFit
        Its `summary` has a row for each fitted covariate, and `frailties` one for each cluster.

    References
    ----------
    Klein, Biometrics 1992;48:795–806.
    Therneau, Grambsch and Pankratz, Journal of Computational and Graphical Statistics
    2003;12:156–75.
    """
    require_survival_data(data)
    held = None if variance is None else float(_checked(variance))
    if data.cluster is None:
        raise DataError(
            f"{_METHOD} needs to know which rows belong together. Name that column with cluster in "
            "SurvivalData.from_frame."
        )
    if not has_repeated_outcomes(data):
        raise DataError(
            f"{_METHOD} needs clusters in which more than one event could be seen. Here each "
            "cluster is followed to one event at most, so frailty cannot be told from a hazard "
            "ratio that changes with time."
        )
    design = design_of(_METHOD, data, strata)
    number, labels = data.numbered_clusters()
    clusters = Clusters(number[design.rows], len(labels))
    if not np.any((np.diff(clusters.number) != 0) & (np.diff(design.risk_sets.stratum) == 0)):
        raise DataError(
            f"{_METHOD} needs two or more clusters at risk{' in one stratum' * bool(design.strata)}"
            ". The frailty of a cluster that is alone cannot be told from the baseline hazard."
        )
    partial = PartialLikelihood(design.risk_sets, design.x)
    solver = Solver(FrailtyLikelihood(partial.efron, design.x, clusters), partial.maximise())
    solution = solver.best if held is None else solver.at(held, solver.at_zero)
    covariance = solver.covariance(solution, is_estimated=held is None)
    covariance = covariance / np.outer(design.scale, design.scale)
    coef = Estimate(solution.coef / design.scale, np.sqrt(covariance.diagonal()))
    return SharedFrailtyFit(
        summarise(coef, design.names),
        solution.variance,
        solution.log_likelihood,
        design.not_estimable,
        pd.DataFrame(covariance, design.names, design.names),
        data,
        float(data.time.max()),
        data.competing is not None,
        design,
        solver,
        solution,
    )


def _checked(variances: ArrayLike) -> Floats:
    thetas = floats(variances)
    require("variance", thetas, np.isfinite(thetas) & (thetas >= 0), "finite and at least 0")
    return thetas


def _kendall_tau(variance: float) -> float:
    return variance / (variance + 2)
