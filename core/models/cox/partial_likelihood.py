"""Cox's partial likelihood with Efron's handling of ties, and its maximum."""

from dataclasses import dataclass

import numpy as np

from hazardlab.core.arrays import Floats
from hazardlab.core.chunks import chunks, summed
from hazardlab.core.errors import DataError
from hazardlab.core.risk_sets import RiskSets

_MAX_STEPS = 100
_CONVERGED = 1e-14  # g′I⁻¹g: the squared distance to the maximum, in standard errors
# A standard error this large, per SD of a covariate, belongs to a coefficient heading for infinity.
_ENDLESS_SE = 1e4


@dataclass(frozen=True, eq=False)
class Evaluation:
    coef: Floats
    log_likelihood: float
    score: Floats
    information: Floats


class PartialLikelihood:
    """It takes standardised covariates `x` (people, covariates), in the risk sets' order."""

    def __init__(self, risk_sets: RiskSets, x: Floats) -> None:
        self.risk_sets, self._x = risk_sets, x
        self._event_total = np.bincount(risk_sets.event_rows, minlength=len(x)) @ x
        _, self._tie_start, self._tie, sizes = np.unique(
            risk_sets.last_at_risk, return_index=True, return_inverse=True, return_counts=True
        )
        # Efron: the l-th of d tied events sees a risk set without l/d of those d people.
        self._gone = (np.arange(len(self._tie)) - self._tie_start[self._tie]) / sizes[self._tie]

    def evaluate(self, coef: Floats) -> Evaluation:
        risk, total, mean = self._risk_set_means(coef)
        return Evaluation(
            coef,
            log_likelihood=float(np.sum(np.log(risk[self.risk_sets.event_rows] / total))),
            score=self._event_total - mean.sum(axis=0),
            information=self._information(risk, total, mean, np.ones(len(total))),
        )

    def weighted_information(self, coef: Floats, *weights: Floats) -> list[Floats]:
        """Sum w V over the events for each array w, where V is the risk set's covariance of x."""
        means = self._risk_set_means(coef)
        return [self._information(*means, weight) for weight in weights]

    def schoenfeld_residuals(self, coef: Floats) -> Floats:
        """Subtract the risk set's mean of x from each event's x. Tied events share one mean."""
        _, _, mean = self._risk_set_means(coef)
        tied, residuals = np.bincount(self._tie)[self._tie, None], mean  # written over the means
        for some in chunks(len(coef), len(self._x)):
            expected = self._tie_sums(mean[:, some]) / tied
            residuals[:, some] = self._x[self.risk_sets.event_rows, some] - expected
        return residuals

    def maximise(self) -> Evaluation:
        """Newton's method with step halving. Raises DataError if there is no finite maximum."""
        best = self.evaluate(np.zeros(self._x.shape[1]))
        shrink = 1.0
        for _ in range(_MAX_STEPS):
            if np.linalg.eigvalsh(best.information)[0] < _ENDLESS_SE**-2:
                break
            step = np.linalg.solve(best.information, best.score)
            if step @ best.score < _CONVERGED:
                return best
            with np.errstate(all="ignore"):  # an overshoot may underflow, and is then rejected
                trial = self.evaluate(best.coef + shrink * step)
            rounding = 1e-12 * abs(best.log_likelihood)
            no_worse = trial.log_likelihood >= best.log_likelihood - rounding
            if no_worse and np.isfinite(trial.information).all():
                best, shrink = trial, 1.0
            else:
                shrink /= 2
        raise DataError(
            "The Cox model has no finite estimate: together, the covariates predict the order of "
            "some events perfectly. Try fewer covariates."
        )

    def _risk_set_means(self, coef: Floats) -> tuple[Floats, Floats, Floats]:
        """Each person's relative risk, and each event's total risk and weighted mean of x."""
        predictor = self._x @ coef
        risk = np.exp(predictor - predictor.max())
        total = self._risk_set_sums(risk[:, None])
        mean = np.empty((len(total), len(coef)))
        for some in chunks(len(coef), len(risk)):
            sums = self._risk_set_sums(risk[:, None] * self._x[:, some])
            np.divide(sums, total, out=mean[:, some])
        return risk, total[:, 0], mean

    def _information(self, risk: Floats, total: Floats, mean: Floats, weight: Floats) -> Floats:
        # Each person's expected number of events spares a covariance matrix for each risk set.
        hazard = self.risk_sets.exposure(weight / total)
        gone = self._tie_sums(weight * self._gone / total)
        hazard = hazard - np.bincount(self.risk_sets.event_rows, gone, len(hazard))
        return _weighted_products(self._x, risk * hazard) - _weighted_products(mean, weight)

    def _tie_sums(self, by_event: Floats) -> Floats:
        return np.add.reduceat(by_event, self._tie_start)[self._tie]

    def _risk_set_sums(self, by_person: Floats) -> Floats:
        tied = self._tie_sums(by_person[self.risk_sets.event_rows])
        return self.risk_sets.sums(by_person) - self._gone[:, None] * tied


def _weighted_products(x: Floats, weight: Floats) -> Floats:
    """Σ w x x′ over the rows."""
    return summed([(x[rows].T * weight[rows]) @ x[rows] for rows in chunks(*x.shape)])
