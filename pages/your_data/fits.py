"""Fits a visitor's prepared data in a worker, which sends back no copy of them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from hazardlab.core.analysis import (
    Analysis,
    adjusted_of,
    first_parts,
    later_parts,
    periods_of,
    selection_of,
)
from hazardlab.core.reading import Prepared
from hazardlab.ui.report.remedies import Periods
from hazardlab.ui.work.queues import LARGE_FILES, QUICK
from hazardlab.ui.work.waiting import Jobs

_QUICK_CELLS = 50_000  # up to this, a fit takes a few seconds


@dataclass(frozen=True)
class DataFits:
    """`key` tells this reading of the file from the visitor's others."""

    jobs: Jobs
    key: Hashable
    prepared: Prepared

    def analysis(self) -> Analysis:
        """Wait for the parts that the conclusion needs."""
        analysis: Analysis = self._wait("Fitting the curves…", first_parts, self.prepared)
        return analysis.referring_to(self.prepared)

    def completed(self, analysis: Analysis) -> Analysis:
        """Wait for the other parts that need no choice of the visitor's."""
        whole: Analysis = self._wait("Fitting the rest…", later_parts, analysis)
        return whole.referring_to(self.prepared)

    def add_adjusted(self, analysis: Analysis, horizon: float) -> None:
        if analysis.adjusted_curves_attempt.result:
            given = analysis.cox, analysis.grouping, horizon
            found = self._wait("Adjusting the risks…", adjusted_of, *given, choice=horizon)
            analysis.known_adjusted[horizon] = found

    def add_periods(self, analysis: Analysis, periods: Periods) -> None:
        given = self.prepared, analysis.variables[periods.variable], periods.cuts
        found = self._wait("Fitting the periods…", periods_of, *given, choice=periods)
        analysis.known_periods[periods.variable, periods.cuts] = found

    def add_selection(self, analysis: Analysis) -> None:
        doing = "Running the elastic net and HARE, which takes a minute for a large file…"
        analysis.selection = analysis.with_cox(self._wait(doing, selection_of, self.prepared))

    def _wait(
        self, doing: str, work: Callable[..., object], *given: object, choice: Hashable = None
    ) -> Any:
        pool = QUICK if self.prepared.data.covariates.size <= _QUICK_CELLS else LARGE_FILES
        return self.jobs.wait(self.jobs.get((work, self.key, choice), pool, work, *given), doing)
