"""Observed minus expected events, weighted over time: what every log-rank test is made of."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd
from scipy import linalg, special

from hazardlab.core.arrays import Flags, Floats, Indices, floats
from hazardlab.core.data import SurvivalData, require_survival_data
from hazardlab.core.errors import DataError
from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.core.risk_sets import count_at_risk

from .counts import entry_times

# The robust variance comes from the events that happened, so it is too small in a group that
# expects fewer than this and happens to have none.
MIN_EXPECTED = 5

_SINGULAR = 1e-10


def checked_groups(groups: Iterable[SurvivalData]) -> list[SurvivalData]:
    samples = list(groups)
    for sample in samples:
        require_survival_data(sample)
    if len(samples) < 2:
        raise ValueError("A log-rank test needs at least two groups.")
    if not any(sample.n_events for sample in samples):
        raise DataError("A log-rank test needs at least one event.")
    return samples


def fleming_harrington(survival: Floats, rho: float, gamma: float) -> Floats:
    """The weight of an event, from the pooled survival just before it."""
    return floats(survival**rho * (1 - survival) ** gamma)


@dataclass(frozen=True, eq=False)
class EventTable:
    """The counts at each time of an event, with a row for each group and a column for each time."""

    samples: list[SurvivalData]
    time: Floats
    at_risk: Floats
    events: Floats

    @staticmethod
    def of(samples: list[SurvivalData]) -> EventTable:
        event_times = [np.sort(sample.time[sample.event]) for sample in samples]
        time = np.unique(np.concatenate(event_times))
        at_risk = [count_at_risk(sample, time) for sample in samples]
        events = [np.bincount(np.searchsorted(time, t), minlength=len(time)) for t in event_times]
        return EventTable(samples, time, floats(at_risk), floats(events))

    @cached_property
    def everyone(self) -> Floats:
        return floats(self.at_risk.sum(axis=0))

    @cached_property
    def share(self) -> Floats:
        """Each group's share of those at risk."""
        return self.at_risk / self.everyone

    @cached_property
    def hazard(self) -> Floats:
        """The share of all those at risk who have the event."""
        return floats(self.events.sum(axis=0) / self.everyone)

    @cached_property
    def excess(self) -> Floats:
        """Observed minus expected events. It is exactly 0 for a group that is alone at risk."""
        return floats(self.events - self.share * self.events.sum(axis=0))

    @cached_property
    def spread(self) -> Floats:
        """Times two groups' shares, this is minus the hypergeometric covariance of their events."""
        hazard, everyone = self.hazard, self.everyone
        return floats(hazard * (1 - hazard) * everyone**2 / np.maximum(everyone - 1, 1))

    @cached_property
    def cluster(self) -> Indices:
        """The number of each row's cluster, for one group after another."""
        return pd.factorize(np.concatenate([np.asarray(each.cluster) for each in self.samples]))[0]

    @cached_property
    def _survival_before(self) -> Floats:
        emptied = self.time[:-1][self.hazard[:-1] == 1]
        if len(emptied):
            raise DataError(
                "A weighted log-rank test takes its weights from the pooled survival curve, but "
                f"that falls to 0 at {emptied[0]:g}, before some rows have entered."
            )
        return np.append(1, np.cumprod(1 - self.hazard[:-1]))

    def weight(self, rho: float, gamma: float) -> Floats:
        if rho == gamma == 0:
            return np.ones(len(self.time))
        return fleming_harrington(self._survival_before, rho, gamma)


@dataclass(frozen=True, eq=False)
class Scores:
    """The groups' scores under one `weight`, which has a value for each time of the `table`."""

    table: EventTable
    weight: Floats

    @cached_property
    def _links(self) -> Floats:
        """Minus the covariance of each two groups' scores, and 0 on the diagonal."""
        share = self.table.share
        links = (share * (self.table.spread * self.weight**2)) @ share.T
        np.fill_diagonal(links, 0)
        return floats(links)

    @cached_property
    def _compared(self) -> Flags:
        return np.asarray(self._links.any(axis=0))

    @cached_property
    def free(self) -> Flags:
        """All but one group of each linked set, whose scores add to 0. Their number is the rank.

        The group left out has the largest variance, so that rounding cannot swamp a small one.
        """
        linked = self._links > 0
        free = np.zeros(len(linked), bool)
        for group in np.argsort(-self._links.sum(axis=0), kind="stable"):
            if not free[group]:
                reached = linked[group]
                while (reached & ~free).any():
                    free |= reached
                    reached = linked[reached].any(axis=0)
                free[group] = False
        return free

    @cached_property
    def value(self) -> Floats:
        """The weighted sum of observed minus expected events, for each free group."""
        return floats(self.table.excess[self.free] @ self.weight)

    @cached_property
    def variance(self) -> Floats:
        """The covariance of `value`, if rows are independent."""
        return floats((np.diag(self._links.sum(axis=0)) - self._links)[self.free][:, self.free])

    def chi_squared(self, variance: Floats) -> float:
        scale = np.sqrt(np.diag(variance))
        z = self.value / scale
        return float(z @ np.linalg.lstsq(variance / scale / scale[:, None], z)[0])

    @property
    def has_few_events(self) -> bool:
        """Whether some group's expected events are worth fewer than 5 of equal weight."""
        expected = self.table.at_risk[self._compared] * self.table.hazard
        worth = (expected @ self.weight) ** 2 / (expected @ self.weight**2)
        return bool(worth.min() < MIN_EXPECTED)

    def by_cluster(self) -> Floats:
        """Each cluster's part of `value`, as a column. Their squares make the robust variance."""
        samples, cluster = self.table.samples, self.table.cluster
        free = np.flatnonzero(self.free)
        parts = floats([np.bincount(cluster, self._residuals(int(group))) for group in free])
        # The statistic cannot exceed the number of clusters, so with fewer it could never reject.
        needed = int(special.chdtri(len(parts), SIGNIFICANCE)) + 1
        if (count := parts.shape[1]) < needed:
            raise DataError(
                f"A log-rank test of these groups needs at least {needed} clusters, and there "
                f"{'is' if count == 1 else 'are'} only {count}."
            )
        crowded = self._compared & (self.table.at_risk.max(axis=1) > 1)
        if any(each.n_clusters == 1 for each in compress(samples, crowded)):
            raise DataError(
                "All the rows of one group are in one cluster, so a log-rank test cannot tell a "
                "difference between groups from one between clusters."
            )
        if linalg.eigvalsh(parts @ parts.T, self.variance)[0] < _SINGULAR:
            raise DataError(
                "Too few clusters show any difference between the groups for a log-rank test to "
                "estimate its variance."
            )
        return parts

    def _residuals(self, scored: int) -> Floats:
        """What each row, of one group after another, adds to the score of group `scored`."""
        table, by_group = self.table, []
        for group, sample in enumerate(table.samples):
            centred = ((group == scored) - table.share[scored]) * self.weight
            entered, left = (
                np.searchsorted(table.time, t, "right") for t in (entry_times(sample), sample.time)
            )
            expected = np.append(0, np.cumsum(centred * table.hazard))
            by_group.append(sample.event * centred[left - 1] - (expected[left] - expected[entered]))
        return floats(np.concatenate(by_group))
