"""What a user's data show with no model: their groups, their curves and their counts."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hazardlab.core.curves.band import MIN_AT_RISK
from hazardlab.core.curves.comparison import Curve
from hazardlab.core.curves.difference import CurveDifference
from hazardlab.core.curves.kaplan_meier import followed_after

from .arrays import Flags, Indices
from .data import SurvivalData
from .estimate import Estimate
from .groups import Groups
from .reading import Prepared
from .reading.categories import Category
from .risk_sets import count_at_risk
from .row_layout import RowLayout, effective_clusters
from .summaries import is_followed_at, round_horizon

_SMALL_GROUP = 10


@dataclass(eq=False)
class Description:
    """Each part is computed when first asked for. `Analysis` adds the models."""

    prepared: Prepared

    @property
    def data(self) -> SurvivalData:
        return self.prepared.data

    @property
    def has_competing_events(self) -> bool:
        """If so, every hazard, hazard ratio and test of hazards is cause-specific."""
        return self.data.competing is not None

    @property
    def grouping(self) -> Category | None:
        """The group's category, if it has more than one level."""
        category = self.prepared.categories.get(self.prepared.group or "")
        return category if category and category.columns else None

    @cached_property
    def layout(self) -> RowLayout:
        return RowLayout.of(self.data)

    @cached_property
    def groups(self) -> Groups:
        outcome = self.data.keep()
        if self.prepared.group is None:
            return Groups({"Everyone": outcome})
        category = self.prepared.categories[self.prepared.group]
        levels = enumerate(category.counts)
        return Groups({name: outcome.subset(category.codes == code) for code, name in levels})

    @property
    def group_changes(self) -> bool:
        """Whether some ID moves from one group to another."""
        group = self.prepared.group
        columns = self.prepared.categories[group].columns if group else []
        return any(name in self.layout.changing for name in columns)

    @property
    def has_curves(self) -> bool:
        """Whether a curve of a group's rows estimates anyone's survival or risk."""
        if self.layout.kind == "recurrent" or self.group_changes:
            return False
        return not (self.has_competing_events and self.groups.incidence_attempt.failure)

    @property
    def has_survival_curves(self) -> bool:
        """Whether a Kaplan–Meier curve of a group's rows estimates anyone's survival."""
        return self.has_curves and not self.has_competing_events

    @property
    def has_risks(self) -> bool:
        """Whether risks may be read from the curves. An unsettled status may be competing."""
        return self.has_curves and not (self.has_thin_start or self.prepared.unsettled_statuses)

    @property
    def _main_groups(self) -> dict[str, SurvivalData]:
        """All but the very small groups, and those that are at risk at no event."""
        largest = max(map(len, self.groups.members.values()))
        return {
            name: group
            for name, group in self.groups.members.items()
            if (len(group) >= _SMALL_GROUP or 2 * len(group) > largest)
            and name not in self.groups.never_at_risk
        }

    @cached_property
    def _enough_entered(self) -> float:
        """The first time by which each main group has had 10 at risk, or half its most if fewer."""
        times = [0.0]
        for group in self._main_groups.values():
            if group.entry is not None:
                entries = np.unique(group.entry)
                at_risk = count_at_risk(group, np.nextafter(entries, np.inf))
                times.append(entries[at_risk >= min(MIN_AT_RISK, at_risk.max() / 2)][0])
        return float(max(times))

    @property
    def _early_events(self) -> int:
        """Competing events count too, as they move a curve of incidence just as far."""
        if not (self.layout.has_late_entry and self.has_curves):
            return 0
        return int(self.data.with_any_event().event[self.data.time <= self._enough_entered].sum())

    @property
    def curves_from(self) -> float | None:
        """A later start for every curve, if events happen before enough have entered.

        There is none if it would lose a whole group, or most of the events.
        """
        if not 0 < 2 * self._early_events <= self.data.n_events + self.data.n_competing_events:
            return None
        first_end = min(group.time.max() for group in self.groups.members.values())
        return self._enough_entered if self._enough_entered < first_end else None

    @property
    def has_thin_start(self) -> bool:
        """Whether the curves hold events from before enough had entered."""
        return self._early_events > 0 and self.curves_from is None

    @cached_property
    def curve_groups(self) -> Groups:
        """The groups as their curves have them: followed after `curves_from`, if there is one."""
        if (start := self.curves_from) is None:
            return self.groups
        members = self.groups.members.items()
        return Groups({name: followed_after(group, start) for name, group in members})

    @property
    def curves(self) -> Mapping[str, Curve]:
        """Each group's cumulative incidence if events compete, and else its Kaplan–Meier curve."""
        groups = self.curve_groups
        return (self.has_competing_events and groups.incidence_attempt.result) or groups.curves

    @property
    def differences(self) -> dict[str, CurveDifference]:
        """Each curve minus the reference's, where that means something."""
        is_fair = self.has_survival_curves and not self.has_thin_start
        return self.curve_groups.differences if is_fair else {}

    @property
    def time_at_risk(self) -> dict[str, float]:
        return {
            name: float(np.sum(group.time if group.entry is None else group.time - group.entry))
            for name, group in self.groups.members.items()
        }

    @property
    def longest_horizon(self) -> float:
        """Follow-up ends at this time."""
        return float(self.data.time.max())

    @property
    def last_shared_time(self) -> float:
        """The last time at which every group's curve is known, very small groups aside."""
        ends = [self.curves[name].known_until for name in self._main_groups]
        return min([*ends, self.longest_horizon])

    @cached_property
    def default_horizon(self) -> float:
        """A round time at which every group still has enough at risk, very small groups aside."""
        return round_horizon(self.curves[name] for name in self._main_groups or self.curves)

    def restricted_means(self, horizon: float) -> dict[str, Estimate | None]:
        """Estimate each group's restricted mean, or None if the horizon is off its curve."""
        return {
            name: curve.restricted_mean(horizon)
            if self.has_survival_curves and is_followed_at(curve, horizon)
            else None
            for name, curve in self.curve_groups.curves.items()
        }

    @cached_property
    def _id_of_event(self) -> Indices:
        return self.data.numbered_clusters()[0][self.data.event]

    def _effective_ids_in(self, rows: Flags) -> float:
        return effective_clusters(np.bincount(self._id_of_event[rows[self.data.event]]))

    @property
    def effective_ids(self) -> float:
        """The number of IDs with equal shares of the events that would be as informative."""
        return self._effective_ids_in(self.data.event)

    @cached_property
    def effective_ids_by_covariate(self) -> dict[str, float]:
        """For a level or a covariate with two values, that of the side with fewer."""
        x, counts = self.data.covariates, {}
        for name in x.columns:
            sides = [self.data.event]
            if self.data.has_two_values(name):
                sides = [(x[name] == end).to_numpy() for end in (x[name].min(), x[name].max())]
            counts[name] = min(map(self._effective_ids_in, sides))
        for category in self.prepared.categories.values():
            reference = self._effective_ids_in(category.codes == 0)
            counts |= {name: min(counts[name], reference) for name in category.columns}
        return {name: count for name, count in counts.items() if name not in self.prepared.strata}

    @cached_property
    def effective_ids_by_group(self) -> dict[str, float]:
        category = self.grouping
        levels = enumerate(category.counts) if category else ()
        return {name: self._effective_ids_in(category.codes == i) for i, name in levels if category}
