"""The Kaplan–Meier estimate, and what is read from it."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hazardlab.core.arrays import Floats, as_times, floats
from hazardlab.core.data import SurvivalData, require_survival_data
from hazardlab.core.errors import DataError
from hazardlab.core.estimate import Estimate, log_minus_log_interval
from hazardlab.core.risk_sets import count_at_risk

from .counts import continued, entry_times, number_at_risk
from .influence import Influence

# Equal values of survival can differ by this much through rounding in their running products.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Interruption:
    """A curve ends at `time`, although `rows` rows are still to enter, the first at `next_entry`.

    Either no one is at risk for a while, so that any share could have had the event unseen. Or
    everyone at risk has the event (`reached_zero`), and the later rows show that 0 is not true.
    """

    time: float
    next_entry: float
    rows: int
    reached_zero: bool

    @property
    def reason(self) -> str:
        """A clause that says why survival is not known after `time`."""
        later = "1 row enters" if self.rows == 1 else f"{self.rows:,} rows enter"
        if self.reached_zero:
            return f"everyone at risk at {self.time:g} has the event, but {later} later"
        return f"no one is at risk from {self.time:g} to {self.next_entry:g}, and {later} later"


@dataclass(frozen=True, eq=False)
class SurvivalCurve:
    """A Kaplan–Meier curve, as a step function.

    Attributes
    ----------
    time : ndarray, shape (m,)
        0, and each time at which a row ends, up to any `interruption`.
    survival, se : ndarray, shape (m,)
        The estimate, and its standard error: Greenwood's, or with clusters the robust one. A single
        cluster gives no measure of uncertainty, so `se`, `lower` and `upper` are then NaN.
    lower, upper : ndarray, shape (m,)
        The pointwise 95% band, made on the log-minus-log scale.
    at_risk, events, censored : ndarray of int, shape (m,)
        The number at risk just before each time, and those who leave at it. The end of a row that
        its cluster continues is not a censoring.
    start : float
        The first entry. The curve is that of people who are event-free then, so it is 1 until then.
    interruption : Interruption or None
        Why the curve ends before some rows have entered, if it does.
    data : SurvivalData
        The rows that it was estimated from.
    """

    time: Floats
    survival: Floats
    se: Floats
    lower: Floats
    upper: Floats
    at_risk: NDArray[np.int64]
    events: NDArray[np.int64]
    censored: NDArray[np.int64]
    start: float
    interruption: Interruption | None
    data: SurvivalData = field(repr=False)

    @property
    def is_robust(self) -> bool:
        """Whether its standard errors allow for clusters."""
        return self.data.cluster is not None

    @property
    def has_intervals(self) -> bool:
        """It has none if all its rows are in one cluster."""
        return not np.isnan(self.se[0])

    @property
    def follow_up(self) -> float:
        """The curve's last time. It is the last time observed, unless there is an interruption."""
        return float(self.time[-1])

    @property
    def known_until(self) -> float:
        """The curve's last time, or ∞ if it has reached 0 with no one still to enter."""
        return np.inf if self.survival[-1] == 0 and not self.interruption else self.follow_up

    @property
    def greenwood_se(self) -> Floats:
        """The standard error at each time, if rows were independent."""
        return self.survival * np.sqrt(np.cumsum(_greenwood_terms(self.at_risk, self.events)))

    @property
    def median(self) -> float | None:
        """The median is when survival falls to a half, or None if the curve does not show that.

        If it rests at exactly a half, this is the middle of that stretch. A fall to 0 that later
        entries contradict does not count.
        """
        reached = self.time[self.survival <= 0.5 + ROUNDING]
        passed = self.time[self.survival < 0.5 - ROUNDING]
        contradicted = self.interruption is not None and self.interruption.reached_zero
        if len(reached) <= contradicted:
            return None
        return float(reached[0] + (passed[0] if len(passed) else self.follow_up)) / 2

    def survival_at(self, t: ArrayLike) -> Estimate:
        """Read S(t) from the curve, with its standard error.

        Parameters
        ----------
        t : array_like
            Times, of any shape, up to `known_until`.

        Returns
        -------
        Estimate
            It has the shape of `t`.
        """
        step = self._step_at("Time", t)
        return Estimate(self.survival[step], self.se[step])

    def at_risk_at(self, t: ArrayLike) -> NDArray[np.int64]:
        """Count those who are followed and event-free just before each time.

        Rows that enter at 0 count at time 0.

        Parameters
        ----------
        t : array_like
            Times, of any shape.

        Returns
        -------
        ndarray of int
            It has the shape of `t`.
        """
        if self.data.entry is not None:
            return np.asarray(number_at_risk(self.data, as_times(t)))
        return np.asarray(np.append(self.at_risk, 0)[np.searchsorted(self.time, as_times(t))])

    def events_by(self, t: ArrayLike) -> NDArray[np.int64]:
        """Count the events up to and including each time.

        Parameters
        ----------
        t : array_like
            Times, of any shape, up to `known_until`.

        Returns
        -------
        ndarray of int
            It has the shape of `t`.
        """
        return np.asarray(self.events.cumsum()[self._step_at("Time", t)])

    def restricted_mean(self, horizon: ArrayLike) -> Estimate:
        """Estimate the restricted mean survival time (RMST): the area A under the curve.

        Its variance is Σ (A(horizon) − A(tᵢ))² dᵢ / (nᵢ(nᵢ − dᵢ)) over the times tᵢ ≤ horizon, with
        dᵢ events among nᵢ at risk. With clusters it is the robust variance. The area is from
        time 0, so with late entry it is the mean among those who are event-free at `start`.

        Parameters
        ----------
        horizon : array_like
            Times, of any shape, up to `known_until`.

        Returns
        -------
        Estimate
            It has the shape of `horizon`.
        """
        step = self._step_at("The horizon", horizon)
        area, mean = self._areas(step, floats(horizon))
        if self.is_robust:
            se = self.influence_on_mean(floats(horizon).ravel()).se()
            return Estimate(mean, se.reshape(mean.shape) * (1 if self.has_intervals else np.nan))
        # The square is expanded so that any number of horizons costs one pass over the curve.
        terms = _greenwood_terms(self.at_risk, self.events)
        sums = [np.cumsum(terms * area**power)[step] for power in range(3)]
        variance = mean**2 * sums[0] - 2 * mean * sums[1] + sums[2]
        return Estimate(mean, np.sqrt(np.maximum(variance, 0)))

    def influence_on_survival(self, times: Floats) -> Influence:
        """Each cluster's influence on S(t), at a vector of times."""
        step = self._step_at("Time", times)
        return self._influence(times, [(np.ones(len(self.time)), -self.survival[step])])

    def influence_on_mean(self, horizons: Floats) -> Influence:
        """Each cluster's influence on the restricted mean, at a vector of horizons."""
        area, mean = self._areas(self._step_at("The horizon", horizons), horizons)
        parts = [(np.ones(len(self.time)), -mean), (area, np.ones(len(horizons)))]
        return self._influence(horizons, parts)

    def _influence(self, at: Floats, parts: list[tuple[Floats, Floats]]) -> Influence:
        """Each part (f, w) adds w(t) Σ f(tᵢ) (dNᵢ − Yᵢ dᵢ/nᵢ) / (nᵢ − dᵢ), over the times tᵢ ≤ t.

        The cluster has dNᵢ events among its Yᵢ rows at risk. Its totals are Y, and one a part.
        """
        data = self.data
        entry = np.zeros(len(data)) if data.entry is None else data.entry
        # A row without an entry is at risk for any events at time 0.
        entered = np.searchsorted(self.time, entry, "left" if data.entry is None else "right")
        left, now = (np.searchsorted(self.time, t, "right") for t in (data.time, at))
        survivors = self.at_risk - self.events
        per_event = (survivors > 0) / np.maximum(survivors, 1)
        changes, weights = [np.repeat([1.0, -1.0], len(data))], [np.zeros(len(at))]
        for factor, weight in parts:
            expected = np.append(0, np.cumsum(factor * _greenwood_terms(self.at_risk, self.events)))
            observed = data.event * (factor * per_event)[left - 1]
            changes.append(np.append(expected[entered], observed - expected[left]))
            weights.append(weight)
            weights[0] -= weight * expected[now]
        labels = np.arange(len(data)) if data.cluster is None else data.cluster
        time = np.append(entry, data.time)
        return Influence(np.tile(labels, 2), time, np.transpose(changes), at, np.transpose(weights))

    def _areas(self, step: NDArray[np.intp], horizon: Floats) -> tuple[Floats, Floats]:
        """The area under the curve up to each of its times, and up to each horizon."""
        area = np.append(0, np.cumsum(self.survival[:-1] * np.diff(self.time)))
        return area, area[step] + self.survival[step] * (horizon - self.time[step])

    def _step_at(self, name: str, t: ArrayLike) -> NDArray[np.intp]:
        times = as_times(t)
        if (times > self.known_until).any():
            limit = f"{name} must be at most {self.follow_up:g}"
            if self.interruption:
                raise DataError(
                    f"{limit}, not {times.max():g}. Survival is not known after that: "
                    f"{self.interruption.reason}."
                )
            raise DataError(f"{limit}, when follow-up ends, not {times.max():g}.")
        return np.searchsorted(self.time, times, side="right") - 1


def kaplan_meier(data: SurvivalData, *, start: float | None = None) -> SurvivalCurve:
    """Estimate the survival function by the Kaplan–Meier (product-limit) method.

    Parameters
    ----------
    data : SurvivalData
        Its covariates are not used. For a group's curve, pass a `subset`. With an `entry`, a row is
        at risk only after it. With a `cluster`, standard errors are robust (the infinitesimal
        jackknife). They are too small if there are few clusters.
    start : float, optional
        Estimate survival among those who are event-free at this time, from follow-up after it. This
        avoids early times at which few have entered. The clock is not restarted.

    Returns
    -------
    SurvivalCurve
        Its arrays have one entry for time 0, and one for each other distinct time. It ends early,
        with an `interruption`, if no one is left at risk while rows are still to enter.

    References
    ----------
    Kaplan and Meier, Journal of the American Statistical Association 1958;53:457–81.
    """
    require_survival_data(data)
    if start is not None:
        data = _followed_after(data, start)
    time, step = np.unique(np.append(data.time, 0), return_inverse=True)
    ends = step[:-1]
    events = np.bincount(ends[data.event], minlength=len(time))
    censored = np.bincount(ends[~(data.event | continued(data))], minlength=len(time))
    at_risk = number_at_risk(data, time)
    if interruption := _first_interruption(data, time, at_risk, events):
        known = time <= interruption.time
        time, at_risk, events, censored = (x[known] for x in (time, at_risk, events, censored))
    survival = floats(np.cumprod(1 - events / np.maximum(at_risk, 1)))
    se = survival * np.sqrt(np.cumsum(_greenwood_terms(at_risk, events)))
    curve = SurvivalCurve(
        time,
        survival,
        se,
        *log_minus_log_interval(survival, se),
        at_risk,
        events,
        censored,
        0.0 if data.entry is None else float(data.entry.min()),
        interruption,
        data,
    )
    return _made_robust(curve) if curve.is_robust else curve


def _followed_after(data: SurvivalData, start: float) -> SurvivalData:
    if not 0 <= start < data.time.max():
        raise DataError(
            f"The start must be from 0 to before {data.time.max():g}, when follow-up ends, "
            f"not {start:g}."
        )
    later = data.keep().subset(data.time > start)
    return replace(later, entry=np.maximum(entry_times(later), start))


def _first_interruption(
    data: SurvivalData, time: Floats, at_risk: NDArray[np.int64], events: NDArray[np.int64]
) -> Interruption | None:
    if data.entry is None:
        return None
    reached_zero = (events > 0) & (events == at_risk)
    no_one_after = count_at_risk(data, np.nextafter(time, np.inf)) == 0
    stops = np.flatnonzero((reached_zero | no_one_after)[1:-1]) + 1
    if len(stops) == 0:
        return None
    end = float(time[stops[0]])
    later = data.entry[data.entry >= end]
    return Interruption(end, float(later.min()), len(later), bool(reached_zero[stops[0]]))


def _made_robust(curve: SurvivalCurve) -> SurvivalCurve:
    if curve.data.n_clusters == 1:
        unknown = np.full(len(curve.time), np.nan)
        return replace(curve, se=unknown, lower=unknown, upper=unknown)
    se = curve.influence_on_survival(curve.time).se()
    lower, upper = log_minus_log_interval(curve.survival, se)
    return replace(curve, se=se, lower=lower, upper=upper)


def _greenwood_terms(at_risk: NDArray[np.int64], events: NDArray[np.int64]) -> Floats:
    survivors = at_risk - events
    return np.where(survivors > 0, events / np.maximum(at_risk, 1) / np.maximum(survivors, 1), 0)
