"""Which results a report holds, so that its methods and its scripts cover those and no others."""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version

from hazardlab.core import PeriodHazardRatios
from hazardlab.core.analysis import Analysis
from hazardlab.core.summaries import Summaries
from hazardlab.ui.report.remedies import Periods


@dataclass(frozen=True, eq=False)
class Plan:
    """Each list has the names of the groups for which the data gave that result."""

    analysis: Analysis
    horizon: float
    periods: Periods | None

    @cached_property
    def version(self) -> str:
        return version("hazardlab")

    @cached_property
    def summaries(self) -> Summaries:
        return self.analysis.summaries(self.horizon)

    @property
    def groups(self) -> list[str]:
        """All of them, the reference first."""
        return list(self.analysis.groups.members)

    @property
    def with_risk(self) -> list[str]:
        return [name for name, each in self.summaries.groups.items() if each.risk]

    @property
    def with_median(self) -> list[str]:
        return [name for name, each in self.summaries.groups.items() if each.median]

    @property
    def compared(self) -> dict[str, float]:
        """Each has the time from which it is compared with the reference."""
        return {name: each.start for name, each in self.summaries.absolute.items() if each.risk}

    @property
    def medians_compared(self) -> dict[str, float]:
        return {name: each.start for name, each in self.summaries.absolute.items() if each.median}

    @property
    def with_own_log_rank(self) -> list[str]:
        """With only two groups, the test of them all is that test."""
        hazards = self.summaries.hazards
        return [name for name in hazards if hazards[name].log_rank.result and len(hazards) > 1]

    @property
    def with_max_combo(self) -> list[str]:
        return [name for name, each in self.summaries.hazards.items() if each.max_combo.result]

    @property
    def unadjusted(self) -> list[str]:
        """Those with a hazard ratio from the group alone, if the Cox model holds more than that."""
        category, width = self.analysis.grouping, self.analysis.data.covariates.shape[1]
        if category is None or width == len(category.columns):
            return []
        return [name for name, each in self.summaries.hazards.items() if each.hazard_ratio]

    @property
    def area(self) -> str:
        """What the area under a curve is called."""
        return "Time lost" if self.analysis.has_competing_events else "Restricted mean"

    @property
    def by_period(self) -> PeriodHazardRatios | None:
        if self.periods is None:
            return None
        return self.analysis.periods(self.periods.variable, self.periods.cuts).result

    @property
    def has_adjusted_risks(self) -> bool:
        return bool(self.analysis.adjusted_contrasts(self.horizon).result)
