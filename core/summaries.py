"""What to report of a user's groups, as plain numbers. One that the data do not give is None."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .curves.band import MIN_AT_RISK
from .curves.comparison import (
    Comparison,
    Curve,
    compare_restricted_means,
    compare_risks,
    compare_time_lost,
    from_one_start,
)
from .curves.cumulative_incidence import CumulativeIncidence
from .curves.kaplan_meier import SurvivalCurve
from .curves.log_rank import LogRankTest
from .curves.max_combo import MaxComboTest
from .curves.medians import compare_medians
from .errors import Attempt, DataError, attempt
from .estimate import Estimate, Ratio
from .models.cox.coefficients import Coefficients

_SHARE_AT_RISK = 0.1


def finite(value: ArrayLike) -> float | None:
    number = float(np.asarray(value))
    return number if math.isfinite(number) else None


@dataclass(frozen=True)
class Result:
    """An estimate and its 95% interval. Only a contrast has a `p`, against no difference."""

    value: float | None = None
    lower: float | None = None
    upper: float | None = None
    p: float | None = None

    @classmethod
    def of(cls, estimate: Estimate, low: float, high: float, *, tested: bool = False) -> Self:
        """Its interval is kept from `low` to `high`. A standard error of 0 gives none."""
        if not estimate.se > 0:
            return cls(finite(estimate.value))
        lower, upper = np.clip([estimate.lower, estimate.upper], low, high).tolist()
        return cls(finite(estimate.value), lower, upper, finite(estimate.p) if tested else None)

    @classmethod
    def of_ratio(cls, ratio: Ratio) -> Self:
        return cls(*map(finite, (ratio.value, ratio.lower, ratio.upper, ratio.p)))

    @classmethod
    def of_hazard_ratio(cls, fit: Coefficients | None, column: str) -> Self | None:
        if fit is None or column not in fit.summary.index:
            return None
        return cls(*map(finite, (*fit.ratio_interval(column), fit.summary["p"][column])))


@dataclass(frozen=True)
class Compared:
    """One quantity in a group and in the reference: the first minus, and over, the second.

    Medians have no `ratio`. Nor have means that start late, as it would depend on where time 0 is.
    """

    group: Result
    reference: Result
    difference: Result
    ratio: Result | None

    @classmethod
    def of(cls, comparison: Comparison, most: float) -> Self:
        """The quantity can be from 0 to `most`."""
        return cls(
            Result.of(comparison.first, 0, most),
            Result.of(comparison.second, 0, most),
            Result.of(comparison.difference, -most, most, tested=True),
            Result.of_ratio(comparison.ratio),
        )


@dataclass(frozen=True)
class GroupSummary:
    """One group at the horizon. With competing events it has `time_lost`, and no mean or median."""

    at_risk: int
    risk: Result | None = None
    restricted_mean: Result | None = None
    time_lost: Result | None = None
    median: Result | None = None

    @classmethod
    def of(cls, curve: Curve, horizon: float) -> Self:
        at_risk = int(event_free(curve).at_risk_at(horizon))
        is_known = is_followed_at(curve, horizon)
        risk = Result.of(curve.risk_at(horizon), 0, 1) if is_known else None
        if isinstance(curve, CumulativeIncidence):
            lost = Result.of(curve.time_lost(horizon), 0, horizon) if is_known else None
            return cls(at_risk, risk, time_lost=lost)
        mean = Result.of(curve.restricted_mean(horizon), 0, horizon) if is_known else None
        return cls(at_risk, risk, mean, median=Result(curve.median, *curve.median_interval))


@dataclass(frozen=True)
class AbsoluteContrast:
    """One group against the reference, among those of both who are event-free at `start`.

    If the risks cannot be compared at the horizon, `failure` says why. `expected_events` is how
    many events the smaller group would have by then, if the two shared theirs by their time at
    risk. `at_risk` is the fewer of the two groups' numbers at risk then. `competing_risks` are
    those of the competing event, in the group and in the reference.
    """

    start: float = 0
    risk: Compared | None = None
    restricted_mean: Compared | None = None
    time_lost: Compared | None = None
    median: Compared | None = None
    expected_events: float = 0
    at_risk: int = 0
    failure: str = ""
    competing_risks: tuple[float, float] | None = None

    @property
    def mean(self) -> Compared | None:
        """Whichever area under the curves there is."""
        return self.restricted_mean or self.time_lost


def contrast_at[C: (SurvivalCurve, CumulativeIncidence)](
    group: C, reference: C, horizon: float
) -> AbsoluteContrast:
    together = attempt(lambda: from_one_start(group, reference))
    if together.result is None:
        return AbsoluteContrast(failure=together.failure)
    first, second = together.result
    start, median = first.start, None
    if isinstance(first, SurvivalCurve):
        medians = compare_medians(first, second)
        parts = (Result(*each) for each in (medians.first, medians.second, medians.difference))
        median = Compared(*parts, None)  # type: ignore[call-arg]
    if failure := _outside_follow_up(first, second, horizon):
        return AbsoluteContrast(start, median=median, failure=failure)

    def compared(compare: Callable[[C, C, float], Comparison], most: float) -> Compared:
        return Compared.of(compare(first, second, horizon), most)

    try:
        risk = compared(compare_risks, 1)
    except DataError as refusal:
        return AbsoluteContrast(start, median=median, failure=str(refusal))
    if isinstance(first, SurvivalCurve):
        mean, lost, rivals = compared(compare_restricted_means, horizon), None, None
        mean = replace(mean, ratio=None) if start else mean
    else:
        mean, lost = None, compared(compare_time_lost, horizon)
        rivals = competing_risk(first, horizon), competing_risk(second, horizon)
    at_risk = min(int(event_free(each).at_risk_at(horizon)) for each in (first, second))
    expected = _expected_events([first, second], horizon)
    return AbsoluteContrast(start, risk, mean, lost, median, expected, at_risk, "", rivals)


def competing_risk(curve: Curve, horizon: float) -> float:
    """The share who have had a competing event by the horizon."""
    neither = event_free(curve).survival_at(horizon).value
    return max(float(1 - neither - curve.risk_at(horizon).value), 0)


def _outside_follow_up(first: Curve, second: Curve, horizon: float) -> str:
    if horizon > (end := min(first.known_until, second.known_until)):
        return f"One of the two curves is not known after {end:g}. Choose an earlier horizon."
    if first.start and horizon <= first.start:
        return f"The two curves are compared only after {first.start:g}. Choose a later horizon."
    return ""


def _expected_events(curves: list[Curve], horizon: float) -> float:
    events, exposures = 0, []
    for curve in curves:
        data = curve.data
        entry = 0 if data.entry is None else np.minimum(data.entry, horizon)
        events += int(data.event[data.time <= horizon].sum())
        exposures.append(float(np.sum(np.minimum(data.time, horizon) - entry)))
    return events * min(exposures) / (sum(exposures) or 1)


@dataclass(frozen=True)
class HazardContrast:
    """What compares one group with the reference over all of follow-up, and so needs no horizon.

    `hazard_ratio` is from a Cox model of the groups alone. If the analysis has a model with other
    covariates or with strata, that gives `adjusted_hazard_ratio`. The tests are of these two groups
    only, with no covariates or strata.
    """

    hazard_ratio: Result | None
    adjusted_hazard_ratio: Result | None
    log_rank: Attempt[LogRankTest]
    max_combo: Attempt[MaxComboTest]


@dataclass(frozen=True)
class Summaries:
    """All that the "what to report" table holds.

    `groups` has every group, the reference first. `absolute` and `hazards` have the others. The
    first two are empty if the rows give no risks.
    """

    horizon: float
    groups: dict[str, GroupSummary]
    absolute: dict[str, AbsoluteContrast]
    hazards: dict[str, HazardContrast]


def is_followed_at(curve: Curve, horizon: float) -> bool:
    """Whether the curve has begun by the horizon, and is still known."""
    return curve.start < horizon <= curve.known_until or horizon == curve.start == 0


def event_free(curve: Curve) -> SurvivalCurve:
    return curve if isinstance(curve, SurvivalCurve) else curve.event_free


def round_horizon(curves: Iterable[Curve]) -> float:
    """A late, round time at which each curve still has 10 at risk, and a tenth of its most.

    A curve that never has 20 at risk needs half its most.
    """
    followed = [event_free(curve) for curve in curves]
    needs, ends = [], []
    for curve in followed:
        most = curve.at_risk.max()
        needs.append(max(min(MIN_AT_RISK, most / 2), _SHARE_AT_RISK * most))
        ends.append(float(curve.time[curve.at_risk >= needs[-1]][-1]))
    start, end = max(curve.start for curve in followed), min(ends)
    if end <= start:
        return end
    power = 10.0 ** math.floor(math.log10((end - start) / 4))
    step = max(
        digit * power for digit in (1, 2, 5) if digit == 1 or 4 * digit * power <= end - start
    )
    for multiple in range(int(end / step + 1e-9), int(start / step + 1e-9), -1):
        time = float(f"{multiple * step:.12g}")
        # With late entry, a curve can have too few at risk before it has enough.
        if all(c.at_risk_at(time) >= need for c, need in zip(followed, needs, strict=True)):
            return min(time, end)
    return end
