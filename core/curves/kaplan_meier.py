"""The Kaplan–Meier estimate, and what is read from it."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hazardlab.core.arrays import Floats, as_times, floats
from hazardlab.core.data import SurvivalData, require_survival_data
from hazardlab.core.errors import DataError
from hazardlab.core.estimate import Estimate, Probability, log_minus_log_interval
from hazardlab.core.risk_sets import count_at_risk

from .counts import continued, entry_times, number_at_risk
from .influence import Expansion, Influence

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
    def per_survivor(self) -> Floats:
        """1 / (nᵢ − dᵢ) at each time, or 0 where no one at risk survives it."""
        survivors = self.at_risk - self.events
        return floats((survivors > 0) / np.maximum(survivors, 1))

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

    @property
    def median_interval(self) -> tuple[float | None, float | None]:
        """The median's 95% interval: when each edge of the pointwise band first falls to a half.

        This is Brookmeyer and Crowley's method. An end is None if its edge never falls so far.
        """
        if not self.has_intervals:
            return None, None
        is_known = self.survival > 0  # at 0 the band has no width, which is not certainty
        lower = self.time[(self.lower <= 0.5) & (is_known | (self.median is not None))]
        upper = self.time[(self.upper <= 0.5) & is_known]
        return float(lower[0]) if len(lower) else None, float(upper[0]) if len(upper) else None

    def risk_at(self, t: ArrayLike) -> Probability:
        """Estimate the risk of the event by each time, 1 − S(t). Competing events are refused.

        Parameters
        ----------
        t : array_like
            Times, of any shape, up to `known_until`.

        Returns
        -------
        Probability
            It has the shape of `t`.
        """
        if self.data.competing is not None:
            raise DataError(
                "With competing events, 1 minus the Kaplan–Meier curve is not the risk of the "
                "event. Use cumulative_incidence."
            )
        survival = self.survival_at(t)
        return Probability(1 - survival.value, survival.se)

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
        step = self.step_at("Time", t)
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
        return np.asarray(self.events.cumsum()[self.step_at("Time", t)])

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
        step = self.step_at("The horizon", horizon)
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
        step = self.step_at("Time", times)
        return self._influence(times, [(np.ones(len(self.time)), -self.survival[step])])

    def influence_on_mean(self, horizons: Floats) -> Influence:
        """Each cluster's influence on the restricted mean, at a vector of horizons."""
        area, mean = self._areas(self.step_at("The horizon", horizons), horizons)
        parts = [(np.ones(len(self.time)), -mean), (area, np.ones(len(horizons)))]
        return self._influence(horizons, parts)

    def _influence(self, at: Floats, parts: list[tuple[Floats, Floats]]) -> Influence:
        """Each part (f, w) is that of an `Expansion`, before f is divided by nᵢ − dᵢ."""
        scaled = [((factor * self.per_survivor)[None], weight) for factor, weight in parts]
        hazards = floats(self.events / np.maximum(self.at_risk, 1))[None]
        return Expansion(
            self.data, self.time, floats(self.at_risk), [self.data.event], hazards, at, scaled
        ).influence()

    def from_start(self, start: float) -> SurvivalCurve:
        """The curve of those who are event-free at `start`."""
        return self if start == self.start else kaplan_meier(self.data, start=start)

    def _areas(self, step: NDArray[np.intp], horizon: Floats) -> tuple[Floats, Floats]:
        """The area under the curve up to each of its times, and up to each horizon."""
        area = np.append(0, np.cumsum(self.survival[:-1] * np.diff(self.time)))
        return area, area[step] + self.survival[step] * (horizon - self.time[step])

    def step_at(self, name: str, t: ArrayLike) -> NDArray[np.intp]:
        """The position in `time` of each time's step. `name` is for the refusal of a late one."""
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
        jackknife). They are too small if there are few clusters. A competing event counts as
        censoring, so the curve then describes the cause-specific hazard, and is no one's survival.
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
        data = followed_after(data, start)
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


def followed_after(data: SurvivalData, start: float) -> SurvivalData:
    """The outcome of the rows that end after `start`, none of which is at risk before it."""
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
