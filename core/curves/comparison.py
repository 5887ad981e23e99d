"""Two groups' risks, restricted means or time lost, with their difference and their ratio."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hazardlab.core.arrays import Floats, as_times
from hazardlab.core.errors import DataError
from hazardlab.core.estimate import Estimate, Ratio

from .counts import are_clustered, first_at_risk_together
from .cumulative_incidence import CumulativeIncidence, incidence_from
from .influence import Influence
from .kaplan_meier import SurvivalCurve

type Curve = SurvivalCurve | CumulativeIncidence


@dataclass(frozen=True)
class Comparison:
    """One quantity in two groups. Each part has the shape of the times that were asked for.

    Attributes
    ----------
    first, second : Estimate
    difference : Estimate
        The first minus the second. Its `se`, interval and p are NaN where the data give no measure
        of uncertainty, as before any event.
    ratio : Ratio
        The first over the second. It is NaN where either is 0.
    """

    first: Estimate
    second: Estimate
    difference: Estimate
    ratio: Ratio

    @staticmethod
    def of(first: Estimate, second: Estimate, se: Floats) -> Comparison:
        """`se` is that of the difference, which gives the covariance that the ratio needs."""
        se = np.where(se > 0, se, np.nan)[()]
        a, b = (np.where(each.value > 0, each.value, np.nan) for each in (first, second))
        twice_covariance = first.se**2 + second.se**2 - se**2
        variance = (first.se / a) ** 2 + (second.se / b) ** 2 - twice_covariance / (a * b)
        log_ratio = Estimate(np.log(a / b), np.sqrt(np.where(variance > 0, variance, np.nan))[()])
        return Comparison(first, second, Estimate(first.value - second.value, se), Ratio(log_ratio))


def compare_risks(first: Curve, second: Curve, t: ArrayLike) -> Comparison:
    """Compare two groups' risks of the event by a time: the risk difference, and the risk ratio.

    Parameters
    ----------
    first, second : SurvivalCurve or CumulativeIncidence
        Data with competing events need their cumulative incidence. Late entry and shared clusters
        count as in `compare_curves`.
    t : array_like
        Times, of any shape, at which both curves are known. Choose them before seeing the data.

    Returns
    -------
    Comparison

    References
    ----------
    Klein, Logan, Harhoff and Andersen, Statistics in Medicine 2007;26:4505–19.
    """
    return _compare(
        _incidence_of(first),
        _incidence_of(second),
        t,
        CumulativeIncidence.risk_at,
        CumulativeIncidence.influence_on_risk,
    )


def compare_restricted_means(
    first: SurvivalCurve, second: SurvivalCurve, horizon: ArrayLike
) -> Comparison:
    """Compare two groups' restricted mean survival times, by their difference and their ratio.

    Parameters
    ----------
    first, second : SurvivalCurve
        Their data must have no competing events. Late entry and shared clusters count as in
        `compare_curves`.
    horizon : array_like
        Times, of any shape, at which both curves are known. Choose them before seeing the data.

    Returns
    -------
    Comparison

    References
    ----------
    Uno and others, Journal of Clinical Oncology 2014;32:2380–5.
    """
    require_survival_curves("A restricted mean", first, second)
    return _compare(
        first, second, horizon, SurvivalCurve.restricted_mean, SurvivalCurve.influence_on_mean
    )


def compare_time_lost(first: Curve, second: Curve, horizon: ArrayLike) -> Comparison:
    """Compare two groups' restricted mean time lost to the event: the area under its risk curve.

    Parameters
    ----------
    first, second : SurvivalCurve or CumulativeIncidence
        As for `compare_risks`.
    horizon : array_like
        Times, of any shape, at which both curves are known.

    Returns
    -------
    Comparison

    References
    ----------
    Andersen, Statistics in Medicine 2013;32:5278–85.
    """
    return _compare(
        _incidence_of(first),
        _incidence_of(second),
        horizon,
        CumulativeIncidence.time_lost,
        CumulativeIncidence.influence_on_time_lost,
    )


def _compare[C: (SurvivalCurve, CumulativeIncidence)](
    first: C,
    second: C,
    t: ArrayLike,
    estimate: Callable[[C, Floats], Estimate],
    influence: Callable[[C, Floats], Influence],
) -> Comparison:
    clustered, times = are_clustered([first.data, second.data]), as_times(t)
    first, second = from_one_start(first, second)
    one, other = estimate(first, times), estimate(second, times)
    apart = one - other
    if clustered:
        apart = jointly(apart, influence(first, times.ravel()) - influence(second, times.ravel()))
    return Comparison.of(one, other, apart.se)


def _incidence_of(curve: Curve) -> CumulativeIncidence:
    if isinstance(curve, CumulativeIncidence):
        return curve
    require_survival_curves("A risk", curve)
    return incidence_from(curve, curve.data)


def require_survival_curves(quantity: str, *curves: SurvivalCurve) -> None:
    for curve in curves:
        if not isinstance(curve, SurvivalCurve):
            raise ValueError(
                f"{quantity} is read from a result of kaplan_meier, not a {type(curve).__name__}."
            )
        if curve.data.competing is not None:
            raise DataError(
                f"{quantity} cannot be read from a Kaplan–Meier curve when there are competing "
                "events. Use cumulative_incidence, with compare_risks or compare_time_lost."
            )


def from_one_start[C: (SurvivalCurve, CumulativeIncidence)](first: C, second: C) -> tuple[C, C]:
    """Curves that start apart are estimated again, from when both groups are first at risk."""
    if first.start == second.start:
        return first, second
    start = first_at_risk_together(first.data, second.data)
    if start is None:
        raise DataError("The two groups are never at risk together, so they cannot be compared.")
    return first.from_start(start), second.from_start(start)


def jointly(apart: Estimate, influence: Influence) -> Estimate:
    """Give a difference its robust standard error, unless either part has none."""
    se = influence.se().reshape(np.shape(apart.value))
    return Estimate(apart.value, np.where(np.isnan(apart.se), np.nan, se))
