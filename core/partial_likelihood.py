"""Cox's partial likelihood with Efron's handling of ties, and its maximum."""

from dataclasses import dataclass

import numpy as np

from .arrays import Flags, Floats

_MOST_STEPS = 100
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
    """For standardised covariates `x`, of shape (people, covariates)."""

    def __init__(self, time: Floats, event: Flags, x: Floats) -> None:
        # Latest first, so that each risk set is a running sum.
        order = np.argsort(-time, kind="stable")
        self._x = x[order]
        self._event_rows = np.flatnonzero(event[order])
        descending = -time[order]
        event_times = descending[self._event_rows]
        self._last_at_risk = np.searchsorted(descending, event_times, side="right") - 1
        _, self._tie_start, self._tie, sizes = np.unique(
            event_times, return_index=True, return_inverse=True, return_counts=True
        )
        # Efron: the l-th of d tied events sees a risk set without l/d of those d people.
        self._gone = (np.arange(len(event_times)) - self._tie_start[self._tie]) / sizes[self._tie]

    def evaluate(self, coef: Floats) -> Evaluation:
        x, events = self._x, self._event_rows
        predictor = x @ coef
        predictor -= predictor.max()
        risk = np.exp(predictor)
        total = self._risk_set_sums(risk[:, None])[:, 0]
        mean = self._risk_set_sums(risk[:, None] * x) / total[:, None]

        # Each person's expected number of events spares a covariance matrix for each risk set.
        hazard = np.bincount(self._last_at_risk, 1 / total, len(x))[::-1].cumsum()[::-1]
        hazard[events] -= self._tie_sums(self._gone / total)
        return Evaluation(
            coef,
            log_likelihood=float(np.sum(predictor[events] - np.log(total))),
            score=(x[events] - mean).sum(axis=0),
            information=(x.T * (risk * hazard)) @ x - mean.T @ mean,
        )

    def maximise(self) -> Evaluation:
        """Newton's method with step halving. Raises ValueError if there is no finite maximum."""
        best = self.evaluate(np.zeros(self._x.shape[1]))
        shrink = 1.0
        for _ in range(_MOST_STEPS):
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
        raise ValueError(
            "The Cox model has no finite estimate: together, the covariates predict the order of "
            "some events perfectly. Try fewer covariates."
        )

    def _tie_sums(self, by_event: Floats) -> Floats:
        return np.add.reduceat(by_event, self._tie_start)[self._tie]

    def _risk_set_sums(self, by_person: Floats) -> Floats:
        tied = self._tie_sums(by_person[self._event_rows])
        return np.cumsum(by_person, axis=0)[self._last_at_risk] - self._gone[:, None] * tied
