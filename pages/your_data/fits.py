"""Fits a visitor's prepared data in a worker, which sends back no copy of them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from hazardlab.core import Selection
from hazardlab.core.analysis import Analysis, quick_parts, selection_of
from hazardlab.core.reading import Prepared
from hazardlab.ui.work.pool import Job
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
        """Wait for every part of the analysis but its selection."""
        job = self._fitting(quick_parts, self.prepared)
        analysis: Analysis = self.jobs.wait(job, "Fitting the curves…")
        return analysis.referring_to(self.prepared)

    def selection(self, analysis: Analysis) -> Selection:
        job = self._fitting(selection_of, analysis.data)
        doing = "Running the elastic net and HARE, which takes a minute for a large file…"
        selection: Selection = self.jobs.wait(job, doing)
        return analysis.with_cox(selection)

    def _fitting(self, work: Callable[..., object], given: object) -> Job:
        pool = QUICK if self.prepared.data.covariates.size <= _QUICK_CELLS else LARGE_FILES
        return self.jobs.get((work, self.key), pool, work, given)
