"""The course's analyses, on a user's own data. Each part is computed when first asked for."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from hazardlab.core.curves.log_rank import log_rank_test
from hazardlab.core.curves.max_combo import max_combo_test
from hazardlab.core.models.cox.fit import CoxFit, fit_cox
from hazardlab.core.models.cox.periods import PeriodHazardRatios, hazard_ratios_by_period
from hazardlab.core.models.cox.proportional_hazards import (
    ProportionalHazardsTest,
    check_proportional_hazards,
)
from hazardlab.core.models.selection import Selection, Tuning, run_methods
from hazardlab.core.studies.paper import REPEATS

from .adjusted_findings import StandardisedContrast, StandardisedCurves, standardised_contrasts
from .data import SurvivalData
from .description import Description
from .errors import Attempt, attempt
from .frailty_findings import FrailtyFindings
from .reading import Prepared
from .reading.categories import Category
from .summaries import GroupSummary, HazardContrast, Result, Summaries, contrast_at

_MAX_NUMBERS_IN_PERIODS = 20_000_000  # as many as the largest file has
_ROWS_TIMES_REPEATS = 500_000  # bounds the elastic net's work; large samples need fewer repeats


@dataclass(eq=False)
class Analysis(Description):
    """A part that the data do not allow is None, and its attempt says why."""

    # The parts that take an argument, by that argument. A page fills them from a worker.
    known_periods: dict[tuple[str, tuple[float, ...]], Attempt[PeriodHazardRatios]] = field(
        default_factory=dict, repr=False
    )
    known_adjusted: dict[float, Attempt[dict[str, StandardisedContrast]]] = field(
        default_factory=dict, repr=False
    )

    @property
    def variables(self) -> dict[str, list[str]]:
        """Each of the file's columns that has a hazard ratio, with its columns in the model."""
        categories, strata = self.prepared.categories.items(), self.prepared.strata
        source = {column: name for name, each in categories for column in each.columns}
        variables: dict[str, list[str]] = {}
        for column in self.data.covariates.columns:
            if column not in strata:
                variables.setdefault(source.get(column, column), []).append(column)
        return variables

    def summaries(self, horizon: float) -> Summaries:
        """What to report of each group, and of each against the reference."""
        if not self.has_risks:
            return Summaries(horizon, {}, {}, self.hazard_contrasts)
        (_, reference), *others = self.curves.items()
        return Summaries(
            horizon,
            {name: GroupSummary.of(curve, horizon) for name, curve in self.curves.items()},
            {name: contrast_at(curve, reference, horizon) for name, curve in others},  # type: ignore[type-var]
            self.hazard_contrasts,
        )

    @cached_property
    def hazard_contrasts(self) -> dict[str, HazardContrast]:
        """A group that is among the strata has tests, but no hazard ratio."""
        if (category := self.grouping) is None:
            return {}
        alone, adjusted = self.cox, None
        if self.prepared.group not in self.variables:
            alone = None
        elif self.data.covariates.shape[1] > len(category.columns):
            alone = attempt(lambda: fit_cox(self.data.keep(*category.columns))).result
            adjusted = self.cox
        (_, reference), *others = self.groups.members.items()
        return {
            name: HazardContrast(
                Result.of_hazard_ratio(alone, column),
                Result.of_hazard_ratio(adjusted, column),
                attempt(partial(log_rank_test, [group, reference]))
                if len(others) > 1
                else self.groups.log_rank_attempt,
                attempt(partial(max_combo_test, [group, reference])),
            )
            for (name, group), column in zip(others, category.columns, strict=True)
        }

    @cached_property
    def cox_attempt(self) -> Attempt[CoxFit]:
        return attempt(lambda: fit_cox(self.data, strata=self.prepared.strata))

    @property
    def cox(self) -> CoxFit | None:
        return self.cox_attempt.result

    @property
    def is_adjusted(self) -> bool:
        """Whether the models have strata, or more than one variable. A category counts as one."""
        if self.prepared.strata:
            return True
        if self.cox:
            terms = [*self.cox.summary.index, *self.cox.infinite]
        else:
            terms = list(self.frailty.summary.index) if self.frailty else []
        categories = self.prepared.categories.items()
        variable = {column: name for name, each in categories for column in each.columns}
        return len({variable.get(name, name) for name in terms}) > 1

    @cached_property
    def ph_test_attempt(self) -> Attempt[ProportionalHazardsTest]:
        if (cox := self.cox) is None:
            return Attempt(None, self.cox_attempt.failure)
        test = attempt(lambda: check_proportional_hazards(cox))
        cox.forget_likelihood()  # nothing else here needs it
        return test

    @property
    def ph_test(self) -> ProportionalHazardsTest | None:
        """The score test of proportional hazards."""
        return self.ph_test_attempt.result

    @property
    def flagged(self) -> list[str]:
        """The covariates for which `ph_test` has p < 0.05."""
        return self.ph_test.flagged if self.ph_test else []

    @cached_property
    def default_cuts(self) -> tuple[float, ...]:
        """The median time of the events, which takes no look at any effect.

        There is no cut unless events can be on both sides of one.
        """
        times = np.sort(self.data.time[self.data.event])
        possible = times[(times > 0) & (times < times.max(initial=0))]
        if len(possible) == 0:
            return ()
        median = float(np.clip(times[(len(times) - 1) // 2], possible[0], possible[-1]))
        rounded = float(f"{median:.3g}")
        moved = np.ptp(np.searchsorted(times, [median, rounded], "right"))
        return (rounded if moved <= len(times) // 50 else median,)

    def periods(self, variable: str, cuts: Sequence[float]) -> Attempt[PeriodHazardRatios]:
        """The Cox model again, with a ratio in each period for one of the `variables`."""
        key = variable, tuple(cuts)
        if key not in self.known_periods:
            self.known_periods[key] = periods_of(self.prepared, self.variables[variable], cuts)
        return self.known_periods[key]

    @property
    def can_adjust(self) -> bool:
        """Whether there are groups with risks, and a model with more in it than the group."""
        category = self.grouping
        has_more = category is not None and self.data.covariates.shape[1] > len(category.columns)
        return has_more and self.has_risks and self.cox is not None

    @cached_property
    def adjusted_curves_attempt(self) -> Attempt[StandardisedCurves]:
        """It is not attempted unless the analysis `can_adjust`."""
        cox, category = self.cox, self.grouping
        if not (self.can_adjust and cox and category):
            return Attempt(None)
        return attempt(lambda: StandardisedCurves.of(cox, category, self.last_shared_time))

    def adjusted_contrasts(self, horizon: float) -> Attempt[dict[str, StandardisedContrast]]:
        """Each group against the reference, by the adjusted curves."""
        cox, category = self.cox, self.grouping
        if not (self.adjusted_curves_attempt.result and cox and category):
            return Attempt(None, self.adjusted_curves_attempt.failure)
        if horizon > (end := self.last_shared_time):
            return Attempt(
                None,
                f"The adjusted curves end at {end:g}, when follow-up ends in one of the groups. "
                "Choose an earlier horizon.",
            )
        if horizon not in self.known_adjusted:
            self.known_adjusted[horizon] = adjusted_of(cox, category, horizon)
        return self.known_adjusted[horizon]

    @cached_property
    def frailty_attempt(self) -> Attempt[FrailtyFindings]:
        """It is not attempted unless some ID could have had more than one event."""
        if self.layout.kind not in ("parallel", "recurrent"):
            return Attempt(None)
        return attempt(lambda: FrailtyFindings.of(self.data, self.prepared.strata))

    @property
    def frailty(self) -> FrailtyFindings | None:
        return self.frailty_attempt.result

    @property
    def can_select(self) -> bool:
        """Whether the elastic net and HARE take such rows. If not, `selection` costs nothing."""
        return self.layout.kind == "independent" and not self.layout.has_late_entry

    @property
    def repeats(self) -> int:
        return _repeats_for(self.data)

    @cached_property
    def selection(self) -> Selection:
        return self.with_cox(selection_of(self.prepared))

    @property
    def has_selection(self) -> bool:
        """Whether `selection`, which is slow, has been computed or been given."""
        return "selection" in vars(self)

    def with_cox(self, selection: Selection) -> Selection:
        """Complete what `selection_of` gives."""
        return selection.including({"cox": self.cox_attempt})

    @cached_property
    def medians(self) -> pd.Series[float]:
        """Each covariate's median is the lower of two middle values, so that someone has it."""
        x, middle = self.data.covariates, (len(self.data) - 1) // 2
        medians = [np.partition(column, middle)[middle] for column in x.to_numpy().T]
        return pd.Series(medians, x.columns, float)

    def typical_pair(self, name: str, step: float) -> tuple[pd.Series[float], pd.Series[float]]:
        """A typical person with a covariate raised by `step`, and the same person without."""
        reference = self.medians.copy()
        for category in self.prepared.categories.values():
            if name in category.columns:
                reference[category.columns] = 0
        if self.data.has_two_values(name):
            reference[name] = self.data.covariates[name].min()
        return reference + step * (reference.index == name), reference

    def referring_to(self, prepared: Prepared) -> Analysis:
        """The parts computed so far, with `prepared` in place of their own copy of the data."""
        moved = copy(self)
        moved.prepared = prepared
        moved.known_periods, moved.known_adjusted = {}, {}
        if self.cox:
            moved.cox_attempt = Attempt(replace(self.cox, data=prepared.data))
        return moved


def _repeats_for(data: SurvivalData) -> int:
    return int(np.clip(_ROWS_TIMES_REPEATS // len(data), 1, REPEATS))


def selection_of(prepared: Prepared) -> Selection:
    """The slow part of an analysis. None of its fits keeps the data, as a Cox fit would.

    Its methods have no strata, so those columns are left out.
    """
    data = prepared.data.drop(prepared.strata) if prepared.strata else prepared.data
    return run_methods(data, Tuning(repeats=_repeats_for(data)), but={"cox"})


def periods_of(
    prepared: Prepared, columns: list[str], cuts: Sequence[float]
) -> Attempt[PeriodHazardRatios]:
    """A row is copied for each period that it reaches, which in a large file must be bounded."""
    data, strata = prepared.data, prepared.strata
    rows = len(data) + sum(int((data.time > cut).sum()) for cut in cuts)
    if rows * (data.covariates.shape[1] + len(columns) * len(cuts)) > _MAX_NUMBERS_IN_PERIODS:
        return Attempt(
            None,
            "Hazard ratios by period would need too much memory for a file this large. Use fewer "
            "cuts, or fewer covariates.",
        )
    return attempt(lambda: hazard_ratios_by_period(data, columns, cuts, strata=strata))


def adjusted_of(
    cox: CoxFit, group: Category, horizon: float
) -> Attempt[dict[str, StandardisedContrast]]:
    return attempt(lambda: standardised_contrasts(cox, group, horizon))


def first_parts(prepared: Prepared) -> Analysis:
    """The analysis with all that its conclusion needs. `referring_to` completes it.

    It leaves out the covariates, so that a worker does not send back a copy of them.
    """
    analysis = Analysis(prepared)
    _ = analysis.groups.log_rank, analysis.ph_test, analysis.hazard_contrasts
    _ = analysis.default_horizon
    return _without_covariates(analysis)


def later_parts(analysis: Analysis) -> Analysis:
    """Add to `first_parts` all else that needs no choice of the user's, in the same way."""
    _ = [each.band for each in analysis.differences.values()], analysis.medians
    _ = analysis.frailty, analysis.adjusted_curves_attempt
    return _without_covariates(analysis)


def _without_covariates(analysis: Analysis) -> Analysis:
    return analysis.referring_to(replace(analysis.prepared, data=analysis.data.keep()))
