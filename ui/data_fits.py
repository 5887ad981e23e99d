"""Fits a visitor's prepared data in a worker, and keeps one copy of what comes back."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from core import Selection
from core.analysis import Analysis, quick_parts, selection_of
from core.reading import Prepared

from .work.pool import Job
from .work.queues import LARGE_FILES, QUICK
from .work.waiting import Jobs

_QUICK_CELLS = 50_000  # up to this, a fit takes a few seconds


@dataclass(frozen=True)
class DataFits:
    """`key` tells this reading of the file from the visitor's others."""

    jobs: Jobs
    key: Hashable
    prepared: Prepared

    def analysis(self) -> Analysis:
        """With all but its selection."""
        job = self._fitting(quick_parts, self.prepared)
        analysis: Analysis = self.jobs.wait(job, "Fitting the curves…")
        # A worker's result comes with copies of the data, which need not be kept.
        analysis.prepared = self.prepared
        if not isinstance(analysis.cox, str):
            analysis.cox = replace(analysis.cox, data=self.prepared.data)
        return analysis

    def selection(self, analysis: Analysis) -> Selection:
        job = self._fitting(selection_of, analysis.data)
        doing = "Running the elastic net and HARE, which takes a minute for a large file…"
        selection: Selection = self.jobs.wait(job, doing)
        if not isinstance(analysis.cox, str):  # the same fit, so again one copy will do
            job.results[0] = selection = replace(selection, cox=analysis.cox)
        return selection

    def _fitting(self, work: Callable[..., object], given: object) -> Job:
        pool = QUICK if self.prepared.data.covariates.size <= _QUICK_CELLS else LARGE_FILES
        return self.jobs.get((work, self.key), pool, work, given)
