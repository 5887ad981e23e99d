"""What the likelihood needs of the terms with a time factor. Most steps leave these unchanged."""

from itertools import combinations_with_replacement

import numpy as np

from hazardlab.core.arrays import Floats
from hazardlab.core.chunks import chunks, summed

from .sample import Sample
from .segments import Segments
from .terms import Term


class TimedTerms:
    """Each is a covariate part, which may be 1, times a hinge in time."""

    def __init__(self, sample: Sample, terms: list[Term]) -> None:
        self.terms = terms
        self.segments = segments = Segments(terms)
        self.widths = segments.widths(sample.time)
        self.products = segments.products()

        # The terms often share their covariate part, so each part and each pair is formed once.
        parts = list(dict.fromkeys(term.factors for term in terms))
        part_of = np.array([parts.index(term.factors) for term in terms], np.intp)
        self._parts = sample.columns(parts)
        self._pairs = list(combinations_with_replacement(range(len(parts)), 2))
        pair_of = np.empty((len(parts), len(parts)), np.intp)
        for row, (i, j) in enumerate(self._pairs):
            pair_of[i, j] = pair_of[j, i] = row
        # Many pairs of many people would outgrow the data, so those are formed as they are needed.
        self._people = chunks(len(sample.time), len(self._pairs))
        self._kept = self._paired(self._parts) if len(self._people) == 1 else None
        self._pair_of = pair_of.take(part_of, 0).take(part_of, 1).ravel()

        levels = segments.levels
        products = self.products.take(levels, 0).take(levels, 1)
        self._pair_products = products.reshape(-1, products.shape[2])
        self._slopes = segments.slopes.T[:-1].take(levels, 1)
        self._has_part = np.eye(len(parts)).take(part_of, 0)

    def slope(self, coef: Floats) -> Floats:
        """Find the log hazard's slope at these coefficients, by bounded segment and person."""
        slope: Floats = (self._slopes * coef).dot(self._has_part).dot(self._parts)
        return slope

    def information(self, moments: Floats) -> Floats:
        """Among these terms, flattened."""
        if self._kept is None:
            sums = summed(self._paired(self._parts[:, p]) @ moments[:, p].T for p in self._people)
        else:
            sums = self._kept.dot(moments.T)
        information: Floats = np.vecdot(sums.take(self._pair_of, 0), self._pair_products)
        return information

    def _paired(self, parts: Floats) -> Floats:
        paired = np.empty((len(self._pairs), parts.shape[1]))
        for row, (i, j) in enumerate(self._pairs):
            np.multiply(parts[i], parts[j], out=paired[row])
        return paired
