"""The risk of an event when a competing event can come first: the Aalen–Johansen estimate."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hazardlab.core.arrays import Flags, Floats, as_times, floats
from hazardlab.core.data import SurvivalData, require_survival_data
from hazardlab.core.errors import DataError
from hazardlab.core.estimate import Estimate, Probability, log_minus_log_interval
from hazardlab.core.row_layout import RowLayout

from .influence import Expansion, Influence
from .kaplan_meier import SurvivalCurve, followed_after, kaplan_meier


@dataclass(frozen=True, eq=False)
class CumulativeIncidence:
    """The share who have had the event by each time, as a step function.

    Attributes
    ----------
    time : ndarray, shape (m,)
        0, and each time at which a row ends, up to any interruption of `event_free`.
    risk, se : ndarray, shape (m,)
        The estimate, and its standard error: by the delta method, or with clusters the robust one.
        A single cluster gives no measure of uncertainty, so `se`, `lower` and `upper` are then NaN.
    lower, upper : ndarray, shape (m,)
        The pointwise 95% band, made on the log-minus-log scale of 1 − risk.
    at_risk, events, competing_events : ndarray of int, shape (m,)
        The number at risk just before each time, and those who have each kind of event at it.
    event_free : SurvivalCurve
        The share who have had neither event. With both events' risks, it adds up to 1.
    data : SurvivalData
        The rows that it was estimated from.
    """

    risk: Floats
    events: NDArray[np.int64]
    event_free: SurvivalCurve = field(repr=False)
    data: SurvivalData = field(repr=False)

    @property
    def time(self) -> Floats:
        return self.event_free.time

    @property
    def at_risk(self) -> NDArray[np.int64]:
        return self.event_free.at_risk

    @property
    def competing_events(self) -> NDArray[np.int64]:
        return self.event_free.events - self.events

    @property
    def start(self) -> float:
        """The first entry. The risk is that of people who have had neither event by then."""
        return self.event_free.start

    @property
    def follow_up(self) -> float:
        return self.event_free.follow_up

    @property
    def known_until(self) -> float:
        """The curve's last time, or ∞ if everyone has had one event or the other by then."""
        return self.event_free.known_until

    @cached_property
    def se(self) -> Floats:
        return self.risk_at(self.time).se

    @property
    def lower(self) -> Floats:
        return 1 - log_minus_log_interval(1 - self.risk, self.se)[1]

    @property
    def upper(self) -> Floats:
        return 1 - log_minus_log_interval(1 - self.risk, self.se)[0]

    def risk_at(self, t: ArrayLike) -> Probability:
        """Estimate the risk of the event by each time.

        Parameters
        ----------
        t : array_like
            Times, of any shape, up to `known_until`.

        Returns
        -------
        Probability
            It has the shape of `t`.
        """
        risk = self.risk[self.event_free.step_at("Time", t)]
        return Probability(risk, self._se(self._of_risk(as_times(t).ravel()), np.shape(risk)))

    def time_lost(self, horizon: ArrayLike) -> Estimate:
        """Estimate the restricted mean time lost to the event: the area under the curve.

        It is the mean time, before the horizon, that has passed since a person had the event. It is
        0 for those who have not had it by then.

        Parameters
        ----------
        horizon : array_like
            Times, of any shape, up to `known_until`.

        Returns
        -------
        Estimate
            It has the shape of `horizon`.
        """
        lost = self._lost_by(as_times(horizon))
        return Estimate(lost, self._se(self._of_lost(as_times(horizon).ravel()), np.shape(lost)))

    def influence_on_risk(self, times: Floats) -> Influence:
        """Each cluster's influence on the risk, at a vector of times."""
        return self._of_risk(times).influence()

    def influence_on_time_lost(self, horizons: Floats) -> Influence:
        """Each cluster's influence on the time lost, at a vector of horizons."""
        return self._of_lost(horizons).influence()

    def from_start(self, start: float) -> CumulativeIncidence:
        """The curve of those who have had neither event by `start`."""
        return self if start == self.start else cumulative_incidence(self.data, start=start)

    @cached_property
    def _area(self) -> Floats:
        return np.append(0, np.cumsum(self.risk[:-1] * np.diff(self.time)))

    def _lost_by(self, horizon: Floats) -> Floats:
        step = self.event_free.step_at("The horizon", horizon)
        return floats(self._area[step] + self.risk[step] * (horizon - self.time[step]))

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        """An event at tᵢ changes the risk F(t) by the first of these, less F(t) times the second.

        The event itself adds its own step. Either kind of event shrinks all the later steps.
        """
        shrinks = np.tile(self.event_free.per_survivor, (2, 1))
        adds = shrinks * self.risk
        adds[0] += _step_for_each_event(self.event_free)
        return adds, shrinks

    def _of_risk(self, times: Floats) -> Expansion:
        adds, shrinks = self._factors
        risk = self.risk[self.event_free.step_at("Time", times)]
        return self._expansion(times, [(adds, np.ones(len(times))), (shrinks, -risk)])

    def _of_lost(self, horizons: Floats) -> Expansion:
        """The integral of `_of_risk`, from each event's time to the horizon."""
        adds, shrinks = self._factors
        before = shrinks * self._area - adds * self.time
        parts = [(adds, horizons), (before, np.ones(len(horizons)))]
        return self._expansion(horizons, [*parts, (shrinks, -self._lost_by(horizons))])

    def _expansion(self, at: Floats, parts: list[tuple[Floats, Floats]]) -> Expansion:
        kinds: list[Flags] = [self.data.event, self.event_free.data.event & ~self.data.event]
        hazards = floats([self.events, self.competing_events]) / np.maximum(self.at_risk, 1)
        return Expansion(self.data, self.time, floats(self.at_risk), kinds, hazards, at, parts)

    def _se(self, expansion: Expansion, shape: tuple[int, ...]) -> Floats:
        if not self.event_free.has_intervals:
            return np.full(shape, np.nan)
        is_robust = self.event_free.is_robust
        se = expansion.influence().se() if is_robust else expansion.independent_se()
        return se.reshape(shape)[()]


def cumulative_incidence(data: SurvivalData, *, start: float | None = None) -> CumulativeIncidence:
    """Estimate the risk of the event over time, when a competing event can prevent it.

    Each event adds 1 / (the number at risk), times the share who had had neither event just before.
    With no competing events, this is 1 minus the Kaplan–Meier curve.

    Parameters
    ----------
    data : SurvivalData
        Mark its competing events with `competing_value` in `from_frame`. For their own risk, pass
        `data.with_events_swapped()`. An `entry` and a `cluster` count as in `kaplan_meier`.
    start : float, optional
        Estimate the risk among those who have had neither event by this time.

    Returns
    -------
    CumulativeIncidence

    Raises
    ------
    DataError
        If each cluster's rows follow one another and some follow an event, as when events recur.

    References
    ----------
    Aalen and Johansen, Scandinavian Journal of Statistics 1978;5:141–50.
    """
    require_survival_data(data)
    if start is not None:
        data = followed_after(data, start)
    return incidence_from(kaplan_meier(data.with_any_event()), data)


def incidence_from(event_free: SurvivalCurve, data: SurvivalData) -> CumulativeIncidence:
    """`event_free` must be the curve of any event in `data`."""
    may_recur = data.entry is not None and data.cluster is not None
    if may_recur and RowLayout.of(event_free.data.keep()).kind == "recurrent":
        raise DataError(
            "A risk is that of a first event, but some rows follow an event of their own "
            "cluster. Keep each person’s rows up to their first event."
        )
    time = event_free.time
    events = np.bincount(np.searchsorted(time, data.time[data.event]), minlength=len(time))
    events = events[: len(time)]  # any others are after an interruption
    risk = np.minimum(np.cumsum(events * _step_for_each_event(event_free)), 1)
    return CumulativeIncidence(risk, events, event_free, data)


def _step_for_each_event(event_free: SurvivalCurve) -> Floats:
    return floats(np.append(1, event_free.survival[:-1]) / np.maximum(event_free.at_risk, 1))
