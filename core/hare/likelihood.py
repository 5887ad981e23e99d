"""The log-likelihood Σ [δ log h(U) − ∫₀ᵁ h] of a set of terms, and its maximum."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from ..arrays import Floats
from .sample import Sample
from .segments import Segments, flat_moments, moments
from .terms import Term

_CONVERGED = 1e-8  # g′I⁻¹g: the squared distance to the maximum, in standard errors
# Near a finite maximum each Newton step squares that distance. Toward infinity it shrinks by 1/e.
_CREEPING = 0.1
_MOST_STEPS = 60
_RETREATS = (0.5, 0.25, 0.1, 0)


class NoConvergenceError(Exception):
    """Nearly always because some coefficient is heading for infinity."""


@dataclass(frozen=True, eq=False)
class Hazards:
    """Everyone's hazard under `coef`. Arrays end in (segments, people)."""

    coef: Floats
    log_likelihood: float
    log_start: Floats
    slope: Floats
    moments: Floats  # (3, segments, people)


@dataclass(frozen=True, eq=False)
class Maximum:
    """`coef` is the maximum. The rest is as at `hazards`, a negligible step before it."""

    likelihood: "Likelihood"
    coef: Floats
    log_likelihood: float
    hazards: Hazards
    weighted: Floats  # ∫ term × hazard, by term and person
    whitener: Floats  # the inverse of the information's Cholesky factor
    white_score: Floats

    @property
    def covariance(self) -> Floats:
        return self.whitener.T @ self.whitener


class Likelihood:
    """The first term is the constant."""

    def __init__(self, sample: Sample, terms: tuple[Term, ...]) -> None:
        self.sample, self.terms = sample, terms
        self.segments = segments = Segments(terms)
        self.widths = segments.widths(sample.time)
        self.products = segments.products()
        self.x = np.empty((len(terms), len(sample.time)))
        for j, term in enumerate(terms):  # a list of them all would double the memory
            self.x[j] = sample.column(term.factors)
        self._event_totals = np.array([sample.event_total(term) for term in terms], np.float64)
        # Rows that give the log hazard at time 0, and then its slope in each bounded segment.
        self._lines = np.vstack([segments.heights[:, 0], segments.slopes.T[:-1]])[
            :, segments.levels
        ]

        # Terms with a time factor often share their covariate part, so each pair is formed once.
        self._timed = segments.levels.nonzero()[0]
        self._timed_x = self.x[self._timed]
        parts = list(dict.fromkeys(terms[j].factors for j in self._timed))
        part_of = np.array([parts.index(terms[j].factors) for j in self._timed], np.intp)
        pairs = [(first, second) for i, first in enumerate(parts) for second in parts[: i + 1]]
        self._pairs = np.empty((len(pairs), len(sample.time)))
        for row, (first, second) in zip(self._pairs, pairs, strict=True):
            np.multiply(sample.column(first), sample.column(second), out=row)
        later, earlier = np.maximum.outer(part_of, part_of), np.minimum.outer(part_of, part_of)
        self._pair_of = later * (later + 1) // 2 + earlier
        self._timed_levels = segments.levels[self._timed]
        self._timed_products = self.products[self._timed_levels[:, None], self._timed_levels]

    def evaluate(self, coef: Floats) -> Hazards:
        widths = self.widths
        log_start = (self._lines * coef) @ self.x
        slope = log_start[1:].copy()
        log_start[1:] *= widths[:-1]
        for s in range(1, len(widths)):
            log_start[s] += log_start[s - 1]
        integrals = np.empty((3, *widths.shape))
        ends = np.exp(log_start[1:] if len(slope) else log_start)
        if len(slope):
            moments(ends, slope, widths[:-1], self.segments.spans, integrals[:, :-1])
        flat_moments(ends[-1], widths[-1], integrals[:, -1])
        log_likelihood = float(self._event_totals @ coef - integrals[0].sum())
        return Hazards(coef, log_likelihood, log_start, slope, integrals)

    def weighted(self, hazards: Hazards) -> Floats:
        """∫ term × hazard, by term and person."""
        by_level = self._by_level(hazards, 0)
        weighted: Floats = self.x * by_level[0]
        weighted[self._timed] = self._weighted_timed(by_level)
        return weighted

    def cross(self, columns: Floats, hazards: Hazards, level: int) -> Floats:
        """The information between each column times time factor `level`, and each term."""
        by_level = self._by_level(hazards, level)
        cross: Floats = (columns * by_level[0]) @ self.x.T
        cross[:, self._timed] = columns @ self._weighted_timed(by_level).T
        return cross

    def _by_level(self, hazards: Hazards, level: int) -> Floats:
        by_level: Floats = self.products[level] @ hazards.moments.reshape(-1, self.x.shape[1])
        return by_level

    def _weighted_timed(self, by_level: Floats) -> Floats:
        weighted: Floats = by_level[self._timed_levels]
        weighted *= self._timed_x
        return weighted

    def derivatives(self, hazards: Hazards, weighted: Floats) -> tuple[Floats, Floats]:
        """The score and the information."""
        information = self.x @ weighted.T
        if len(self._timed):
            # That product is right wherever the row's term has no time factor.
            information[self._timed] = information.T[self._timed]
            sums = self._pairs @ hazards.moments.reshape(-1, self.x.shape[1]).T
            block = (sums[self._pair_of] * self._timed_products).sum(axis=2)
            information[self._timed[:, None], self._timed] = block
        return self._event_totals - information[0], information

    def maximise_from_constant(self) -> Maximum:
        start = np.zeros(len(self.terms))
        start[0] = np.log(len(self.sample.event_rows) / self.sample.time.sum())
        return self.maximise(start, start, -np.inf)

    @np.errstate(all="ignore")  # an overshoot may overflow, and is then rejected
    def maximise(self, start: Floats, safe: Floats, floor: float) -> Maximum:
        """Newton's method with step halving, from `start`.

        If that is worse than `safe`, whose log-likelihood is `floor`, it first retreats toward it.
        """
        here = self.evaluate(start)
        for share in _RETREATS:
            if floor <= here.log_likelihood < np.inf:
                break
            here = self.evaluate(safe + share * (start - safe))

        before = np.inf
        for _ in range(_MOST_STEPS):
            weighted = self.weighted(here)
            score, information = self.derivatives(here, weighted)
            factor, singular = lapack.dpotrf(information, lower=True)
            if singular or not np.isfinite(factor[-1, -1]):
                break
            whitener, _ = lapack.dtrtri(factor, lower=True)
            white_score = whitener @ score
            step, distance = white_score @ whitener, white_score @ white_score
            if distance < _CONVERGED:
                if distance > _CREEPING * before:
                    break
                best = float(here.log_likelihood + distance / 2)
                return Maximum(self, here.coef + step, best, here, weighted, whitener, white_score)
            del weighted
            here, before = self._climb(here, step), distance
        raise NoConvergenceError

    def _climb(self, here: Hazards, step: Floats) -> Hazards:
        rounding = 1e-12 * (abs(here.log_likelihood) + len(self.sample.event_rows))
        for halvings in range(_MOST_STEPS):
            trial = self.evaluate(here.coef + step / 2**halvings)
            if here.log_likelihood - rounding <= trial.log_likelihood < np.inf:
                return trial
        raise NoConvergenceError
