"""Two groups' median survival times, and their difference."""

from dataclasses import dataclass
from math import hypot
from typing import NamedTuple

import pandas as pd

from .comparison import from_one_start, require_survival_curves
from .counts import are_clustered
from .kaplan_meier import SurvivalCurve


class Bounds(NamedTuple):
    """An estimate and its 95% interval. Each is None if the curves do not show it."""

    value: float | None
    lower: float | None
    upper: float | None


@dataclass(frozen=True)
class MedianComparison:
    """The result of `compare_medians`. The `difference` is the first minus the second."""

    first: Bounds
    second: Bounds
    difference: Bounds


def compare_medians(first: SurvivalCurve, second: SurvivalCurve) -> MedianComparison:
    """Compare the times by which half of each group have had the event.

    The difference's interval combines the two medians' own, by the method of variance estimates
    recovery (MOVER). That needs independent groups, so it has none if they share a cluster.

    Parameters
    ----------
    first, second : SurvivalCurve
        Their data must have no competing events. Late entry counts as in `compare_curves`.

    Returns
    -------
    MedianComparison

    References
    ----------
    Brookmeyer and Crowley, Biometrics 1982;38:29–41.
    Zou and Donner, Statistics in Medicine 2008;27:1693–702.
    """
    require_survival_curves("A median", first, second)
    share_a_cluster = (
        are_clustered([first.data, second.data])
        and pd.Series(first.data.cluster).isin(pd.Series(second.data.cluster)).any()
    )
    one, other = (Bounds(c.median, *c.median_interval) for c in from_one_start(first, second))
    if one.value is None or other.value is None:
        return MedianComparison(one, other, Bounds(None, None, None))
    medians, apart = (one.value, other.value), one.value - other.value

    def end(sign: int, own: float | None, others: float | None) -> float | None:
        if own is None or others is None or share_a_cluster:
            return None
        return apart + sign * hypot(own - medians[0], others - medians[1])

    lower, upper = end(-1, one.lower, other.upper), end(1, one.upper, other.lower)
    return MedianComparison(one, other, Bounds(apart, lower, upper))
