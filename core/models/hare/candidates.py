"""Rao's score statistic for each term that could be added to a fitted model."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from hazardlab.core.arrays import Floats
from hazardlab.core.chunks import chunks

from .knots import Bisections, Round
from .likelihood import Maximum
from .segments import moments
from .terms import Term

_MIN_NOVELTY = 1e-9  # of a candidate's own information, the least that the model may leave it

# For each candidate: its sum over the events, its information with each term, and its own.
Parts = tuple[Floats, Floats, Floats]
PartsOf = Callable[[list[Term]], Parts]


class Candidate(NamedTuple):
    term: Term
    statistic: float
    start: Floats  # the enlarged model's coefficients, after one Newton step


class Scorer:
    def __init__(self, fit: Maximum, barred: Collection[Term]) -> None:
        self._fit, self._barred = fit, barred
        self._likelihood, self._sample = fit.likelihood, fit.likelihood.sample
        # Turns a candidate's information with the terms into its expected total at the maximum.
        self._expect = fit.white_score.dot(fit.whitener)
        self._expect[0] += 1
        self._highest = 0.0
        self._best: tuple[Term, float, Floats] | None = None  # with its `coef` and `white`

    def best(self, allowed: Sequence[Term], bisections: Bisections) -> Candidate | None:
        """The best of the `allowed` terms, and of the new hinges."""
        fit, likelihood, segments = self._fit, self._likelihood, self._likelihood.timed.segments
        by_knot: dict[float | None, list[Term]] = {None: []}
        for term in allowed:
            by_knot.setdefault(term.time_knot, []).append(term)
        for knot, terms in by_knot.items():
            level = segments.level_of[knot]
            weighted = likelihood.weighted(fit.hazards, level)
            self._score_products(terms, level, weighted)
            if knot is None:  # covariates' hinges need the same weights
                self._search_covariate_knots(bisections.in_covariates(likelihood.terms), weighted)
            del weighted  # or two would be in memory at once
        self._search_time_knots(bisections.in_time(segments.knots))
        if self._best is None:
            return None
        term, coef, white = self._best
        others = fit.coef - coef * white.dot(fit.whitener)
        return Candidate(term, self._highest, np.concatenate([others, [coef]]))

    def _score(self, terms: Sequence[Term], parts: Parts) -> list[float]:
        """Each term's statistic, or 0 if it cannot be added. Remembers the best."""
        totals, cross, own = parts
        white = cross.dot(self._fit.whitener.T)
        novel = own - np.vecdot(white, white)
        score = totals - cross.dot(self._expect)
        usable = np.logical_and(novel > _MIN_NOVELTY * own, totals)
        coef = score / np.where(usable, novel, np.inf)
        # Single precision, so that rounding cannot choose between terms that are equally good.
        statistics: list[float] = (coef * score).astype(np.float32).tolist()
        if self._barred:
            statistics = [
                s * (t not in self._barred) for t, s in zip(terms, statistics, strict=True)
            ]
        highest = max(statistics)
        if highest > self._highest:
            i = statistics.index(highest)
            self._highest, self._best = highest, (terms[i], coef[i], white[i])
        return statistics

    def _score_in_chunks(self, terms: list[Term], parts: PartsOf, rows: int) -> list[float]:
        """`parts` works on so many `rows` for each term, with a number for each person."""
        groups = chunks(len(terms), rows * len(self._sample.time))
        if len(groups) == 1:
            return self._score(terms, parts(terms))
        return [each for some in groups for each in self._score(terms[some], parts(terms[some]))]

    def _score_products(self, terms: list[Term], level: int, weighted: Floats) -> None:
        sample = self._sample
        own_weight = self._likelihood.timed.products[level, level].dot(self._fit.hazards.moments)

        def product_parts(some: list[Term]) -> Parts:
            columns = np.array([sample.column(term.factors) for term in some])
            # A centred term can sum to exactly 0, which would read as "zero at every event".
            totals = np.array([sample.event_total(term) or 1e-300 for term in some])
            cross = columns.dot(weighted.T)
            columns *= columns
            return totals, cross, columns.dot(own_weight)

        if terms:
            self._score_in_chunks(terms, product_parts, 1)

    def _search_covariate_knots(self, rounds: list[Round], weighted: Floats) -> None:
        sample = self._sample
        is_event = sample.event.astype(np.float64)
        zeros = np.zeros(len(is_event))  # NumPy's maximum is twice as slow with a scalar

        def hinge_parts(terms: list[Term]) -> Parts:
            hinges = [term.factors[0] for term in terms]
            columns = np.array([sample.x[hinge.position] for hinge in hinges], np.float64)
            columns -= np.array([hinge.knot for hinge in hinges])[:, None]
            np.maximum(columns, zeros, out=columns)
            totals, cross = columns.dot(is_event), columns.dot(weighted.T)
            columns *= columns
            return totals, cross, columns.dot(weighted[0])

        self._bisect(rounds, hinge_parts, 1)

    def _search_time_knots(self, first: Round) -> None:
        sample, likelihood, x = self._sample, self._likelihood, self._likelihood.x
        segments = likelihood.timed.segments
        whole = self._fit.hazards.moments.dot(x.T).reshape(3, -1, len(x))
        heights = segments.heights.take(likelihood.levels, 0).T
        slopes = segments.slopes.take(likelihood.levels, 0).T

        def hinge_parts(terms: list[Term]) -> Parts:
            knots = [term.time_knot or 0.0 for term in terms]
            column = np.array(knots)[:, None]
            within = [bisect_left(segments.knots, knot) for knot in knots]
            partial = self._moments_until(column, within)
            sums = np.zeros((3, len(terms), *whole.shape[1:]))
            for i, s in enumerate(within):
                sums[:, i, :s] = whole[:, :s]
                sums[:, i, s] = partial[:, i]
            # In each segment the new hinge is `reach` − u.
            reach = (column - segments.starts)[..., None]
            plain, times_u = reach * sums[:2] - sums[1:]
            cross = (heights * plain + slopes * times_u).sum(axis=1)
            own = (reach * plain - times_u)[..., 0].sum(axis=1)
            return np.maximum(column - sample.event_time, 0).sum(axis=1), cross, own

        self._bisect([first], hinge_parts, len(whole))

    def _moments_until(self, knots: Floats, within: list[int]) -> Floats:
        """The moments of each knot's segment up to it, times each term's covariate part, summed.

        Knots in the last segment, which is flat, must come last.
        """
        timed, hazards, x = self._likelihood.timed, self._fit.hazards, self._likelihood.x
        rows, sloped = np.array(within), len(within) - within.count(len(hazards.slope))
        span = knots - timed.segments.starts.take(rows)[:, None]
        width = np.minimum(timed.widths.take(rows, 0), span)
        log_end, slope = hazards.log_start.take(rows, 0), hazards.slope.take(rows[:sloped], 0)
        log_end[:sloped] += slope * width[:sloped]
        each = moments(np.exp(log_end), slope, width, span[:sloped])
        sums: Floats = each.reshape(-1, x.shape[1]).dot(x.T)
        return sums.reshape(3, -1, len(x))

    def _bisect(self, rounds: list[Round], parts: PartsOf, rows: int) -> None:
        """Follow each search while it improves. They keep in step, to share matrix products."""
        searches = [(probes, -np.inf) for probes in rounds if probes.terms]
        while searches:
            terms = [term for probes, _ in searches for term in probes.terms]
            statistics = self._score_in_chunks(terms, parts, rows)
            scored, searches = searches, []
            for probes, before in scored:
                scores = statistics[: len(probes.terms)]
                del statistics[: len(scores)]
                best = max(scores)
                if best > before and (onward := probes.after(scores.index(best))).terms:
                    searches.append((onward, best))
