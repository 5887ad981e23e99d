"""Between time knots the log hazard is a straight line, so its integrals have closed forms."""

from collections.abc import Sequence
from math import factorial

import numpy as np

from ..arrays import Floats, Parameter
from .terms import Term, time_knots

# Where the log hazard changes by less than this over a segment, the closed forms lose digits.
_NEARLY_FLAT = 0.03
_SERIES = [2 * (-1) ** n / factorial(n + 3) for n in reversed(range(7))]


class Segments:
    """Time, cut at the knots of some terms. The last segment has no end, and is flat.

    At u past the start of segment s, time factor a is `heights[a, s] + slopes[a, s] · u`. Factor 0
    is the constant 1, the others are the hinges, and `levels` gives each term's.
    """

    def __init__(self, terms: Sequence[Term]) -> None:
        self.knots = time_knots(terms)
        self.level_of = {knot: a for a, knot in enumerate([None, *self.knots])}
        self.levels = np.array([self.level_of[term.time_knot] for term in terms])
        self.starts = np.array([0.0, *self.knots])
        self.spans = self.starts[1:, None] - self.starts[:-1, None]
        self.heights = np.maximum(self.starts[:, None] - self.starts, 0)
        self.slopes = -np.sign(self.heights)
        self.heights[0] = 1

    def widths(self, time: Floats) -> Floats:
        """How much of each segment (a row) has passed by each time (a column)."""
        widths: Floats = np.maximum(time - self.starts[:, None], 0)
        np.minimum(widths[:-1], self.spans, out=widths[:-1])
        return widths

    def products(self) -> Floats:
        """[a, b] is factor a times factor b: its coefficients of 1, u and u² in each segment."""
        height, slope = self.heights[:, None], self.slopes[:, None]
        mixed = height * self.slopes + slope * self.heights
        return np.concatenate([height * self.heights, mixed, slope * self.slopes], axis=2)


def moments(end: Floats, slope: Floats, width: Parameter, span: Parameter, out: Floats) -> Floats:
    """Fill `out` with ∫ h, ∫ u h and ∫ u² h over 0 < u < `width`, which is at most `span`.

    The hazard h is `end` at u = `width`, and its log has this `slope`.
    """
    flat = np.abs(slope) < _NEARLY_FLAT / span
    any_flat = np.count_nonzero(flat)
    inverse = 1 / (np.where(flat, 1 / span, slope) if any_flat else slope)
    area = end * width
    np.multiply(np.expm1(-slope * width) * end, -inverse, out=out[0])
    np.multiply(area - out[0], inverse, out=out[1])
    np.multiply(area * width - 2 * out[1], inverse, out=out[2])
    if any_flat:
        area, slope, width = area[flat], slope[flat], np.broadcast_to(width, flat.shape)[flat]
        rise, series = slope * width, _SERIES[0]
        for coefficient in _SERIES[1:]:
            series = series * rise + coefficient
        out[2][flat] = second = area * width * width * series
        out[1][flat] = first = (area * width - slope * second) / 2
        out[0][flat] = area - slope * first
    return out


def flat_moments(hazard: Floats, width: Parameter, out: Floats) -> Floats:
    """`moments` for a slope of exactly 0."""
    np.multiply(hazard, width, out=out[0])
    np.multiply(out[0], width * (1 / 2), out=out[1])
    np.multiply(out[1], width * (2 / 3), out=out[2])
    return out
