"""The largest |Z| of several standard normals whose correlation matrix has rank 3 or less.

Each Z is the projection of one standard normal point in three dimensions on a unit vector. The
largest |Z| passes c when the point is outside a polyhedron whose faces are all at a distance c from
the origin. The chance of lying beyond one face, within a cone of half-angle θ about its centre, is
Φ(−c) − cos θ · Φ(−c / cos θ). That leaves one smooth integral along each edge of each face.

Nothing is random, and the tail is summed directly, so a tiny probability keeps its digits.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special

from .arrays import Floats, Parameter, floats

_SAME = 1e-7  # two unit vectors this close are one statistic
_NEGLIGIBLE = 6.5  # standard deviations from the centre of a face
_FAR = 20  # along an edge, in asinh of the tangent: beyond it lies an angle of 4e-9


@dataclass(frozen=True, eq=False)
class LargestNormal:
    """The law of the largest |Z|. Leading axes, written …, are those of the correlation."""

    count: Floats  # (…): the number of distinct statistics
    secant: Floats  # (…, nodes): 1 / cos θ at each node, over all the edges
    weight: Floats  # (…, nodes)

    @staticmethod
    def of(correlation: Floats, nodes: int = 192, *, least: Parameter = 0) -> LargestNormal:
        """Take a correlation of shape (…, k, k), with k at least 3, and `nodes` for each edge.

        Fewer nodes are enough if it will be asked about no c below `least`.
        """
        values, vectors = np.linalg.eigh(correlation)
        unit = vectors[..., -3:] * np.sqrt(np.maximum(values[..., None, -3:], 0))
        unit /= np.linalg.norm(unit, axis=-1, keepdims=True)
        distance, low, high, count = _edges(unit)
        reach = _NEGLIGIBLE / distance / np.maximum(least, 1e-9)[..., None, None]
        far = np.minimum(np.arcsinh(reach), _FAR)
        low, high = np.clip(low, -far, far), np.clip(high, -far, far)
        x, w = _gauss_legendre(nodes)
        half = (high - low)[..., None] / 2
        stretch = np.cosh(low[..., None] + half * (x + 1))
        secant = np.sqrt(1 + (distance[..., None] * stretch) ** 2)
        # Each edge's weights add up to exactly the angle that it subtends at the face's centre.
        angle = np.arctan(np.sinh(high)) - np.arctan(np.sinh(low))
        weight = w / stretch
        weight *= (angle / weight.sum(axis=-1))[..., None] / (2 * np.pi * secant)
        shape = (*count.shape, -1)
        return LargestNormal(count, secant.reshape(shape), weight.reshape(shape))

    def tail(self, c: Parameter) -> Floats:
        """The chance that the largest |Z| is above `c`."""
        one = 2 * special.ndtr(-floats(c))
        shared = 2 * np.vecdot(self.weight, special.ndtr(-floats(c)[..., None] * self.secant))
        return floats(np.clip(self.count * one - shared, one, np.minimum(self.count * one, 1)))

    def critical_value(self, level: float) -> Floats:
        """The `c` whose `tail` is `level`, to about four decimal places."""
        single = -special.ndtri(level / 2)
        # On the scale of a single Z the tail is nearly a straight line, so two steps are enough.
        first = -special.ndtri(level / 2 / np.sqrt(self.count))
        miss = single + special.ndtri(self.tail(first) / 2)
        second = first + miss
        left = single + special.ndtri(self.tail(second) / 2)
        step = np.divide(left * miss, miss - left, out=np.zeros_like(miss), where=miss != left)
        return floats(second + step)


@cache
def _gauss_legendre(nodes: int) -> tuple[Floats, Floats]:
    return np.polynomial.legendre.leggauss(nodes)


def _edges(unit: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """For c = 1, find each edge's distance from its face's centre, and its two ends.

    These have the shape (…, k, 2k − 2): a face for each vector, and an edge for each other vector
    and its opposite. An end is the asinh of its place along the edge, over that distance. The ends
    of an edge that does not exist are equal. The last result counts the distinct vectors.
    """
    k = unit.shape[-2]
    other = np.array([np.delete(np.arange(k), face) for face in range(k)])
    sign, other = np.repeat([1.0, -1.0], k - 1)[:, None], np.tile(other, 2)
    centre, neighbour = unit[..., None, :], sign * unit[..., other, :]
    step = neighbour - centre
    apart, opposite = (np.linalg.norm(each, axis=-1) for each in (step, neighbour + centre))
    same = np.minimum(apart, opposite) < _SAME
    distinct = ~(same & (other < np.arange(k)[:, None])).any(axis=-1)
    exists = distinct[..., None] & distinct[..., other] & ~same
    distance = np.where(exists, apart, 1) / np.where(exists, opposite, 1)
    outward = step - np.vecdot(step, centre)[..., None] * centre
    outward /= np.where(exists, np.linalg.norm(outward, axis=-1), 1)[..., None]

    # The point s along edge i is inside edge j if slope[i, j] · s ≤ room[i, j].
    limits = (outward * (exists / distance)[..., None]).mT
    room = 1 / distance[..., None] - outward @ limits
    slope = np.cross(centre, outward) @ limits
    room[~exists[..., None] | np.eye(2 * k - 2, dtype=bool)] = np.inf
    with np.errstate(divide="ignore", over="ignore"):  # a parallel edge cuts off all, or nothing
        bound = room / np.abs(slope)
    high = np.where(slope >= 0, bound, np.inf).min(axis=-1)
    low = -np.where(slope < 0, bound, np.inf).min(axis=-1)
    low, high = (np.clip(np.arcsinh(end), -_FAR, _FAR) for end in (low, high))
    return distance, low, np.where(exists & (high > low), high, low), floats(distinct.sum(axis=-1))
