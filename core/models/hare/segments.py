"""Between time knots the log hazard is a straight line, so its integrals have closed forms."""

from collections.abc import Sequence
from math import factorial

import numpy as np

from hazardlab.core.arrays import Floats
from hazardlab.core.chunks import chunks

from .terms import Term, time_knots

# Where the log hazard changes by less than this over a segment, the closed forms lose digits.
_NEARLY_FLAT = 0.03
_TEMPORARIES = 8  # about how many arrays of its input's size `_sloped_moments` makes
_SERIES = [2 * (-1) ** n / factorial(n + 3) for n in reversed(range(7))]


class Segments:
    """Time, cut at the knots of some terms. The last segment has no end, and is flat.

    At u past the start of segment s, time factor a is `heights[a, s] + slopes[a, s] · u`. Factor 0
    is the constant 1, the others are the hinges, and `levels` gives each term's.
    """

    def __init__(self, terms: Sequence[Term]) -> None:
        self.knots = time_knots(terms)
        self.level_of = {knot: a for a, knot in enumerate([None, *self.knots])}
        self.levels = np.array([self.level_of[term.time_knot] for term in terms], np.intp)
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


def moments(end: Floats, slope: Floats, width: Floats, span: Floats) -> Floats:
    """∫ h, ∫ u h and ∫ u² h over 0 < u < `width`, along a new first axis.

    The hazard h is `end` at u = `width`. In the first rows its log has this `slope`, and `width` is
    at most `span`. Any other rows are flat.
    """
    out, sloped = np.empty((3, *width.shape)), len(slope)
    if sloped:
        _sloped_moments(end[:sloped], slope, width[:sloped], span, out[:, :sloped])
    if sloped < len(width):
        width = width[sloped:]
        area = np.multiply(end[sloped:], width, out=out[0, sloped:])
        first = np.multiply(area, width * (1 / 2), out=out[1, sloped:])
        np.multiply(first, width * (2 / 3), out=out[2, sloped:])
    return out


def _sloped_moments(end: Floats, slope: Floats, width: Floats, span: Floats, out: Floats) -> None:
    if len(parts := chunks(len(slope), _TEMPORARIES * slope.shape[1])) > 1:
        for rows in parts:
            _sloped_moments(end[rows], slope[rows], width[rows], span[rows], out[:, rows])
        return
    zeroth, first, second = out[0], out[1], out[2]
    flat = (np.abs(slope) * span < _NEARLY_FLAT).ravel().nonzero()[0]
    fall = -slope
    np.expm1(fall * width, out=zeroth)
    fall.put(flat, 1)  # anything but 0, as these are replaced below
    inverse, area = np.reciprocal(fall, out=fall), end * width
    # In place, as fresh arrays cost more than the arithmetic.
    zeroth *= end
    zeroth *= inverse
    np.subtract(zeroth, area, out=first)
    first *= inverse
    np.add(first, first, out=second)
    second -= area * width
    second *= inverse
    if len(flat):
        area, slope, width = area.take(flat), slope.take(flat), width.take(flat)
        rise, series = slope * width, _SERIES[0]
        for coefficient in _SERIES[1:]:
            series = series * rise + coefficient
        second.put(flat, moment := area * width * width * series)
        first.put(flat, moment := (area * width - slope * moment) / 2)
        zeroth.put(flat, area - slope * moment)
