"""Who is at risk at each event, arranged so that a sum over every risk set is one running sum."""

import numpy as np
import pandas as pd

from .arrays import Flags, Floats, Indices, floats


class RiskSets:
    """People are put in `order`: by stratum, and then latest first. Arrays follow that order.

    `event_rows` says who had each event, and `last_at_risk` where its risk set ends.
    """

    def __init__(self, time: Floats, event: Flags, stratum: Indices) -> None:
        self.order = np.lexsort((-time, stratum))
        self.time, self.stratum = time[self.order], stratum[self.order]
        self.event_rows = np.flatnonzero(event[self.order])
        ends_run = np.append((np.diff(self.time) != 0) | (np.diff(self.stratum) != 0), True)
        run_ends = np.flatnonzero(ends_run)
        self.last_at_risk = run_ends[np.searchsorted(run_ends, self.event_rows)]
        self._stratified = self.stratum[0] != self.stratum[-1]

    @property
    def event_time(self) -> Floats:
        return self.time[self.event_rows]

    def sums(self, by_person: Floats) -> Floats:
        """Each event's sum over those at risk."""
        return self._running(np.add, by_person, self.stratum)[self.last_at_risk]

    def extremes(self, by_person: Floats) -> tuple[Floats, Floats]:
        """Each event's lowest and highest value among those at risk."""
        lowest = self._running(np.minimum, by_person, self.stratum)
        highest = self._running(np.maximum, by_person, self.stratum)
        return lowest[self.last_at_risk], highest[self.last_at_risk]

    def exposure(self, by_event: Floats) -> Floats:
        """Each person's sum over the events at which they were at risk."""
        at_ends = floats(np.bincount(self.last_at_risk, by_event, len(self.order)))
        return self._running(np.add, at_ends[::-1], self.stratum[::-1])[::-1]

    def _running(self, operation: np.ufunc, values: Floats, stratum: Indices) -> Floats:
        if not self._stratified:
            return operation.accumulate(values)
        name = {"add": "cumsum", "minimum": "cummin", "maximum": "cummax"}[operation.__name__]
        by_stratum = pd.DataFrame(values).groupby(stratum, sort=False)
        return np.reshape(getattr(by_stratum, name)().to_numpy(), values.shape)
