"""Where to try a new knot: a bisection over a variable's sorted values."""

from collections.abc import Generator, Sequence
from itertools import pairwise

from ..arrays import Floats

# Yields knots, and is sent their score statistics.
Probing = Generator[list[float], Sequence[float], None]

_ROOM = 6  # order statistics between a new knot and the old ones beside it


def probe_knots(values: Floats, knots: Sequence[float]) -> Probing:
    """Close in on a knot that scores well. Its answer is the best that it probed."""
    brackets = _brackets(values, knots)
    if not brackets:
        return
    value = values.item
    scores = yield [value(mid) for _, mid, _ in brackets]
    best = max(scores)
    low, mid, high = brackets[scores.index(best)]

    while value(high) > value(low):
        probes = []
        for probe, end in (((mid + high + 1) // 2, high), ((low + mid - 1) // 2, low)):
            if value(end) != value(mid):
                tries = (probe, (probe + end) // 2, end)
                probes.append(next(i for i in tries if value(i) != value(mid)))
        scores = yield [value(probe) for probe in probes]
        if best >= max(scores):
            return
        best = max(scores)
        probe = probes[scores.index(best)]
        low, mid, high = (mid, probe, high) if probe > mid else (low, probe, mid)


def _brackets(values: Floats, knots: Sequence[float]) -> list[tuple[int, int, int]]:
    m = len(values)
    if not knots:
        return [(m // 2, 3 * m // 4, m - 1), (m // 4, m // 2, 3 * m // 4), (0, m // 4, m // 2)]
    firsts = values.searchsorted(knots, "left").tolist()
    lasts = (values.searchsorted(knots, "right") - 1).tolist()
    brackets = []
    if firsts[0] >= _ROOM:
        brackets.append((0, min((firsts[0] - 1) // 2, firsts[0] - _ROOM), firsts[0] - _ROOM))
    for (_, last), (first, _) in pairwise(zip(firsts, lasts, strict=True)):
        if first - last >= 2 * _ROOM - 1:
            brackets.append((last + _ROOM, (last + first) // 2, first - _ROOM))
    if m - 1 - lasts[-1] >= _ROOM:
        brackets.append((lasts[-1] + _ROOM, max((m + lasts[-1]) // 2, lasts[-1] + _ROOM), m - 1))
    return brackets
