"""The course's analyses, on a user's own data. Each part is computed when first asked for."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from hazardlab.core.curves.difference import CurveDifference, compare_curves
from hazardlab.core.curves.kaplan_meier import SurvivalCurve, kaplan_meier
from hazardlab.core.curves.log_rank import LogRankTest, log_rank_test
from hazardlab.core.models.cox.fit import CoxFit, fit_cox
from hazardlab.core.models.cox.proportional_hazards import (
    ProportionalHazardsTest,
    check_proportional_hazards,
)
from hazardlab.core.models.estimable import INFINITE
from hazardlab.core.models.selection import Selection, select_without_cox
from hazardlab.core.studies.paper import REPEATS

from .data import SurvivalData
from .errors import DataError
from .estimate import Estimate
from .reading import Prepared

_SMALL_GROUP = 10
_ROWS_TIMES_REPEATS = 500_000  # bounds the elastic net's work; large samples need fewer repeats


@dataclass(eq=False)
class Analysis:
    """A part that the data do not allow is a sentence that says why."""

    prepared: Prepared

    @property
    def data(self) -> SurvivalData:
        return self.prepared.data

    @cached_property
    def groups(self) -> dict[str, SurvivalData]:
        """The reference comes first."""
        outcome = _outcome(self.data)
        if self.prepared.group is None:
            return {"Everyone": outcome}
        category = self.prepared.categories[self.prepared.group]
        return {name: outcome.subset(category.codes == i) for i, name in enumerate(category.counts)}

    def group_title(self, level: str) -> str:
        """A level such as "1" or "yes" means nothing without its column's name."""
        terse = len(level) <= 3 or level.casefold() in ("true", "false")
        return f"{self.prepared.group}={level}" if terse else level

    @cached_property
    def curves(self) -> dict[str, SurvivalCurve]:
        return {name: kaplan_meier(group) for name, group in self.groups.items()}

    @property
    def longest_horizon(self) -> float:
        """Past it, no one is followed."""
        return float(self.data.time.max())

    @property
    def default_horizon(self) -> float:
        """The last time at which every group's survival is known, very small groups aside."""
        largest = max(map(len, self.groups.values()))
        ends = [
            self.curves[name].known_until
            for name, group in self.groups.items()
            if (len(group) >= _SMALL_GROUP or 2 * len(group) > largest)
            and name not in self.never_at_risk
        ]
        return min([*ends, self.longest_horizon])

    def restricted_means(self, horizon: float) -> dict[str, Estimate | None]:
        """None for a group whose follow-up ends before the horizon."""
        return {
            name: curve.restricted_mean(horizon) if horizon <= curve.known_until else None
            for name, curve in self.curves.items()
        }

    @property
    def never_at_risk(self) -> list[str]:
        """The groups in which everyone has left before the first event."""
        if self.data.n_events == 0:
            return []
        first_event = self.data.time[self.data.event].min()
        return [name for name, curve in self.curves.items() if curve.follow_up < first_event]

    @cached_property
    def differences(self) -> dict[str, CurveDifference]:
        """Each other group's curve minus the reference's."""
        (_, reference), *others = self.curves.items()
        return {name: compare_curves(curve, reference) for name, curve in others}

    @cached_property
    def log_rank(self) -> LogRankTest | None:
        comparable = len(self.groups) > 1 and self.data.n_events
        return log_rank_test(self.groups.values()) if comparable else None

    @cached_property
    def cox(self) -> CoxFit | str:
        try:
            return fit_cox(self.data)
        except DataError as need:
            return str(need)

    @property
    def is_adjusted(self) -> bool:
        """Whether the Cox model has more than one variable. A category's levels count as one."""
        if isinstance(self.cox, str):
            return False
        infinite = [name for name, why in self.cox.not_estimable.items() if why == INFINITE]
        categories = self.prepared.categories.items()
        variable = {column: name for name, each in categories for column in each.columns}
        return len({variable.get(name, name) for name in [*self.cox.summary.index, *infinite]}) > 1

    @cached_property
    def drift(self) -> ProportionalHazardsTest | str:
        if isinstance(self.cox, str):
            return self.cox
        try:
            return check_proportional_hazards(self.cox)
        except DataError as need:
            return str(need)
        finally:
            self.cox.forget_likelihood()  # nothing else here needs it

    @property
    def drifting(self) -> list[str]:
        """The covariates that `drift` flags."""
        return [] if isinstance(self.drift, str) else self.drift.flagged

    @property
    def repeats(self) -> int:
        return _repeats_for(self.data)

    @cached_property
    def selection(self) -> Selection:
        return selection_of(self.data).with_cox(self.cox)

    @cached_property
    def medians(self) -> "pd.Series[float]":
        """Of each covariate. The lower of two middle values, so that someone has it."""
        x, middle = self.data.covariates, (len(self.data) - 1) // 2
        medians = [np.partition(column, middle)[middle] for column in x.to_numpy().T]
        return pd.Series(medians, x.columns, float)

    def contrast(self, name: str, step: float) -> tuple["pd.Series[float]", "pd.Series[float]"]:
        """A typical person with a covariate raised by `step`, and the same person without."""
        reference = self.medians.copy()
        for category in self.prepared.categories.values():
            if name in category.columns:
                reference[category.columns] = 0
        if self.data.has_two_values(name):
            reference[name] = self.data.covariates[name].min()
        return reference + step * (reference.index == name), reference

    def referring_to(self, prepared: Prepared) -> "Analysis":
        """The parts computed so far, with `prepared` in place of their own copy of the data."""
        moved = copy(self)
        moved.prepared = prepared
        if not isinstance(self.cox, str):
            moved.cox = replace(self.cox, data=prepared.data)
        return moved


def _repeats_for(data: SurvivalData) -> int:
    return int(np.clip(_ROWS_TIMES_REPEATS // len(data), 1, REPEATS))


def selection_of(data: SurvivalData) -> Selection:
    """The slow part of an analysis. `with_cox` completes it."""
    return select_without_cox(data, repeats=_repeats_for(data))


def quick_parts(prepared: Prepared) -> Analysis:
    """The analysis with all but its selection computed. `referring_to` completes it.

    It leaves out the covariates, so that a worker does not send back a copy of them.
    """
    analysis = Analysis(prepared)
    _ = [each.band for each in analysis.differences.values()], analysis.log_rank
    _ = analysis.drift, analysis.medians
    return analysis.referring_to(replace(prepared, data=_outcome(prepared.data)))


def _outcome(data: SurvivalData) -> SurvivalData:
    return data.drop(list(data.covariates.columns))
