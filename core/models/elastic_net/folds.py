"""Random folds, and each fold's held-out deviance along the path.

A fold's fit lies close to everyone's, so everyone's information can stand in for its own, and one
evaluation a penalty is usually enough. A fold that converges slowly gets full Newton steps.
"""

import numpy as np

from hazardlab.core.arrays import Flags, Floats, Indices
from hazardlab.core.errors import DataError

from .breslow import Breslow
from .path import Problem
from .solver import Penalty, Solution, solve, times

_BATCH = 1 << 21  # people × folds at a time, which bounds the memory
_FEWEST_AT_ONCE = 20
_DRAWS, _MAX_DRAWS = 64, 1000
# A fit is done once its last step is this many standard errors; the error left is a fraction of it.
# With fewer events each counts for more in the deviance, so the step must be smaller in proportion.
_SMALL_STEP, _AMPLE_EVENTS = 0.02, 500
_SHARED_STEPS = 4
_OWN_TOLERANCE = 1e-3
# A fold whose fit moves someone's log relative risk this far from everyone's has other information.
_FAR = 1
# Log relative risks within this reach are safe in single precision, which is three times faster.
_SINGLE_REACH = 20


def draw_folds(event: Flags, folds: int, rng: np.random.Generator) -> Indices:
    """Each person's fold: a plain random split, given that every fold gets an event."""
    labels = np.arange(folds)
    sizes = np.bincount(np.arange(len(event)) % folds)
    for _ in range(_MAX_DRAWS):
        splits = rng.multivariate_hypergeometric(sizes, int(event.sum()), _DRAWS)
        for events in splits[splits.all(axis=1)]:
            fold = np.empty(len(event), np.intp)
            fold[event] = rng.permutation(np.repeat(labels, events))
            fold[~event] = rng.permutation(np.repeat(labels, sizes - events))
            return fold
    raise DataError(
        f"{event.sum()} events are too few to reach each of {folds} random folds. Use fewer folds."
    )


def held_out_deviance(problem: Problem, path: dict[float, Solution], training: Flags) -> Floats:
    """−2[ℓ_all − ℓ_train] of each fold's fit, with a row a penalty and a column a fold.

    `training` has a row a fold. The rows end where any fold can no longer be fitted.
    """
    count = max(_BATCH // len(problem.x), _FEWEST_AT_ONCE)
    parts = []
    for batch in np.array_split(training, -(-len(training) // count)):
        folds = _Folds(problem, np.ascontiguousarray(batch.T))
        rows = []
        for strength, everyone in path.items():
            if not folds.advance(Penalty(strength, problem.alpha), everyone):
                break
            rows.append(folds.deviance.copy())
        parts.append(np.reshape(rows, (-1, len(batch))))
        del folds  # or two batches would be in memory at once
    return np.hstack([part[: min(map(len, parts))] for part in parts])


class _Folds:
    def __init__(self, problem: Problem, training: Flags) -> None:
        self._people = len(problem.x)
        caution = min(int(problem.event.sum()) / _AMPLE_EVENTS, 1)
        self._small_step = _SMALL_STEP * caution / np.sqrt(self._people)
        self._likelihood = Breslow(problem.time, problem.event, problem.x, training)
        self._extent = np.maximum(problem.x.max(axis=0), -problem.x.min(axis=0))[:, None]
        count = training.shape[1]
        self._coef = np.zeros((problem.x.shape[1], count))
        # How far each fold's score lies from what everyone's quadratic gives at its coefficients.
        self._offset = np.zeros_like(self._coef)
        self._trend = np.zeros_like(self._coef)
        self._unusual = np.zeros(count, bool)
        self._own: tuple[Indices, Solution] | None = None
        self.deviance = np.empty(count)

    def advance(self, penalty: Penalty, everyone: Solution) -> bool:
        """Move every fold on to this penalty. False if one cannot be fitted."""
        safe = self._coef.copy()
        self._unusual[self._advance_shared(penalty, everyone)] = True
        self._unusual |= (np.abs(self._coef - everyone.coef) * self._extent > _FAR).any(axis=0)
        if not self._unusual.any():
            return True
        folds = np.flatnonzero(self._unusual)
        start = safe.copy()
        if self._own:
            known, last = self._own
            start[:, known] = penalty.step(last.coef, last.final_score, last.information)
        found = solve(
            self._likelihood,
            folds,
            penalty,
            start=start[:, folds],
            safe=safe[:, folds],
            tolerance=_OWN_TOLERANCE,
        )
        if found is None:
            return False
        self._own = folds, found
        self._record(folds, found, everyone)
        return True

    def _advance_shared(self, penalty: Penalty, everyone: Solution) -> Indices:
        """Returns the folds that did not converge."""
        todo = np.flatnonzero(~self._unusual)
        if len(todo) == 0:
            return todo
        information = everyone.information[0]
        single = self._likelihood.reach(everyone.coef[:, 0]) < _SINGLE_REACH
        small, before = self._small_step, self._offset.copy()

        coef = self._coef[:, todo]
        score = _expected_score(everyone, coef) + (self._offset + self._trend)[:, todo]
        coef = penalty.step(coef, score, information, small / 10)
        failed = []
        for _ in range(_SHARED_STEPS):
            with np.errstate(all="ignore"):
                at = self._likelihood.evaluate(
                    coef, todo, precision=np.float32 if single else np.float64
                )
                sound = np.isfinite(at.score.sum(axis=0) + at.everyone + at.log_likelihood)
            score = np.where(sound, at.score, 0) / self._likelihood.size[todo]
            self._offset[:, todo] = score - _expected_score(everyone, coef)
            onward = penalty.step(coef, score, information, small / 30)
            found = Solution(onward, coef, score, information, at.log_likelihood, at.everyone)
            with np.errstate(invalid="ignore"):
                self._record(todo, found, everyone)
            step = onward - coef
            unfinished = sound & ((step * (information @ step)).sum(axis=0) > small**2)
            failed.append(todo[~sound])
            coef, todo = onward[:, unfinished], todo[unfinished]
            if len(todo) == 0:
                break
        self._trend = 0.9 * (self._offset - before) * before.any()
        return np.concatenate([*failed, todo])

    def _record(self, folds: Indices, found: Solution, everyone: Solution) -> None:
        """Carries the deviance over the last small step, to first order."""
        self._coef[:, folds] = found.coef
        slope = self._people * _expected_score(everyone, found.near)
        slope -= self._likelihood.size[folds] * found.score
        gain = (slope * (found.coef - found.near)).sum(axis=0)
        self.deviance[folds] = -2 * (found.everyone - found.log_likelihood + gain)


def _expected_score(everyone: Solution, coef: Floats) -> Floats:
    return everyone.score - times(everyone.information[0], coef - everyone.near)
