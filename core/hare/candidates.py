"""Rao's score statistic for each term that could be added to a fitted model."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .knots import Probing, probe_knots
from .likelihood import Maximum
from .segments import flat_moments, moments
from .terms import Factor, Term, covariate_knots

_LEAST_NOVELTY = 1e-9  # of a candidate's own information, the least that the model may leave it
_CHUNK = 1 << 21  # numbers in the candidates' columns at a time, which bounds the memory

# For each candidate: its sum over the events, its information with each term, and its own.
Parts = tuple[Floats, Floats, Floats]


@dataclass(frozen=True, eq=False)
class Candidate:
    term: Term
    statistic: float
    start: Floats  # the enlarged model's coefficients, after one Newton step


class Scorer:
    def __init__(self, fit: Maximum, barred: Collection[Term]) -> None:
        self._fit, self._barred = fit, barred
        self._likelihood, self._sample = fit.likelihood, fit.likelihood.sample
        self._moments = fit.hazards.moments.reshape(-1, len(self._sample.time))
        self._best: Candidate | None = None

    def best(self, allowed: Sequence[Term]) -> Candidate | None:
        """The best of the `allowed` terms, and of the new hinges."""
        by_knot: dict[float | None, list[Term]] = {}
        for term in allowed:
            by_knot.setdefault(term.time_knot, []).append(term)
        for knot, terms in by_knot.items():
            self._score_products(terms, self._likelihood.segments.level_of[knot])
        self._search_time_knots()
        self._search_covariate_knots()
        return self._best

    def _score(self, terms: Sequence[Term], parts: Parts) -> list[float]:
        """Each term's statistic, or 0 if it cannot be added. Remembers the best."""
        totals, cross, own = parts
        fit = self._fit
        white = cross @ fit.whitener.T
        novel = own - np.vecdot(white, white)
        score = totals - cross[:, 0] - white @ fit.white_score
        coef = score / np.where((novel > _LEAST_NOVELTY * own) & (totals != 0), novel, np.inf)
        # Single precision, so that rounding cannot choose between terms that are equally good.
        statistics: list[float] = (coef * score).astype(np.float32).tolist()
        if self._barred:
            statistics = [
                s * (t not in self._barred) for t, s in zip(terms, statistics, strict=True)
            ]
        highest = max(statistics)
        if highest > (self._best.statistic if self._best else 0):
            i = statistics.index(highest)
            others = fit.coef - coef[i] * (white[i] @ fit.whitener)
            self._best = Candidate(terms[i], highest, np.concatenate([others, coef[i : i + 1]]))
        return statistics

    def _score_products(self, terms: list[Term], level: int) -> None:
        fit, likelihood, sample = self._fit, self._likelihood, self._sample
        own_weight = likelihood.products[level, level] @ self._moments
        count = max(_CHUNK // len(own_weight), 1)
        for first in range(0, len(terms), count):
            some = terms[first : first + count]
            columns = np.array([sample.column(term.factors) for term in some])
            # A centred term can sum to exactly 0, which would read as "zero at every event".
            totals = np.array([sample.event_total(term) or 1e-300 for term in some])
            cross = (
                likelihood.cross(columns, fit.hazards, level) if level else columns @ fit.weighted.T
            )
            columns *= columns
            self._score(some, (totals, cross, columns @ own_weight))

    def _search_covariate_knots(self) -> None:
        sample, weighted = self._sample, self._fit.weighted
        is_event = sample.event.astype(np.float64)

        def hinge_parts(terms: list[Term]) -> Parts:
            hinges = [term.factors[0] for term in terms]
            columns = sample.x[[hinge.position for hinge in hinges]]
            columns -= np.array([[hinge.knot] for hinge in hinges])
            np.maximum(columns, 0, out=columns)
            totals, cross = columns @ is_event, columns @ weighted.T
            columns *= columns
            return totals, cross, columns @ weighted[0]

        def hinge_of(factor: Factor) -> Callable[[float], Term]:
            return lambda knot: Term((Factor(factor.covariate, knot, factor.position),))

        searches = [
            (hinge_of(factor), probe_knots(sample.sorted_x[factor.position], knots))
            for factor, knots in covariate_knots(self._likelihood.terms).items()
            if sample.continuous[factor.position]
        ]
        self._run_together(searches, hinge_parts)

    def _search_time_knots(self) -> None:
        sample, segments, x = self._sample, self._likelihood.segments, self._likelihood.x
        whole = (self._moments @ x.T).reshape(3, -1, len(x))
        heights, slopes = segments.heights[segments.levels].T, segments.slopes[segments.levels].T

        def hinge_parts(terms: list[Term]) -> Parts:
            knots = np.array([[term.time_knot] for term in terms])
            sums = np.zeros((3, len(terms), *whole.shape[1:]))
            for i, knot in enumerate(knots[:, 0].tolist()):
                s = bisect_left(segments.knots, knot)
                sums[:, i, :s] = whole[:, :s]
                sums[:, i, s] = self._moments_until(knot, s)
            # In each segment the new hinge is `reach` − u.
            reach = (knots - segments.starts)[..., None]
            plain, times_u = reach * sums[:2] - sums[1:]
            cross = (heights * plain + slopes * times_u).sum(axis=1)
            own = (reach * plain - times_u)[..., 0].sum(axis=1)
            return np.maximum(knots - sample.event_time, 0).sum(axis=1), cross, own

        probing = probe_knots(sample.event_time, segments.knots)
        self._run_together([(lambda knot: Term((), knot), probing)], hinge_parts)

    def _moments_until(self, knot: float, s: int) -> Floats:
        """The moments of segment `s` up to `knot`, times each term's covariate part, summed."""
        likelihood, hazards, time = self._likelihood, self._fit.hazards, self._sample.time
        start = likelihood.segments.starts.item(s)
        # Those who left before the knot keep the moments that they have.
        entered, outlived = time.searchsorted([start, knot], "right").tolist()
        x, width = likelihood.x, knot - start
        sums = hazards.moments[:, s, entered:outlived] @ x[:, entered:outlived].T
        if width > 0:
            log_start, out = hazards.log_start[s, outlived:], np.empty((3, len(time) - outlived))
            if s == len(hazards.slope):
                flat_moments(np.exp(log_start), width, out)
            else:
                slope = hazards.slope[s, outlived:]
                moments(np.exp(log_start + slope * width), slope, width, width, out)
            sums += out @ x[:, outlived:].T
        return sums

    def _run_together(
        self,
        searches: list[tuple[Callable[[float], Term], Probing]],
        parts: Callable[[list[Term]], Parts],
    ) -> None:
        """Advance every search a round at a time, so that one matrix product serves them all."""
        asking = [(hinge, probing, next(probing, [])) for hinge, probing in searches]
        while terms := [hinge(knot) for hinge, _, knots in asking for knot in knots]:
            statistics = self._score(terms, parts(terms))
            answered, asking = asking, []
            for hinge, probing, knots in answered:
                if knots:
                    with suppress(StopIteration):
                        asking.append((hinge, probing, probing.send(statistics[: len(knots)])))
                    del statistics[: len(knots)]
