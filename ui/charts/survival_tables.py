"""Tables that compare estimated survival curves."""

from collections.abc import Iterable, Sequence

import numpy as np

from hazardlab.core import Estimate, SurvivalCurve
from hazardlab.ui.live import Text
from hazardlab.ui.report.sentences import median_in_words, off_the_curve
from hazardlab.ui.words import interval, table

from .cohorts import Cohort, Pair

_MAX_CROSSINGS = 30
_EXCLUDES_ZERO = {True: "<b>yes</b>", False: "no", None: "too few data"}


def crossing_table(pair: Pair, *, span: int, unit: str = "Day") -> Text:
    crossings, band = pair.comparison.crossings, pair.comparison.band
    stops = [*(crossing.time for crossing in crossings), np.inf][1:]
    rows = [
        [
            f"{crossing.time:g}",
            (pair.first if crossing.widest.value > 0 else pair.second).badge,
            f"{100 * abs(crossing.widest.value):.2f}",
            _EXCLUDES_ZERO[band.excludes_zero(crossing.time, stop) if band else None],
        ]
        for crossing, stop in zip(crossings, stops, strict=True)
    ][-_MAX_CROSSINGS:]
    header = [unit, "Takes the lead", "Widest gap, in points", "Band excludes 0"]
    title = "Every crossing" if len(rows) == len(crossings) else f"The last {len(rows)} crossings"
    html = table(title, header, rows) if rows else "<p>These curves never cross.</p>"
    return Text(html=html, role="table", span=span)


def group_table(
    cohorts: Sequence[Cohort], means: Iterable[Estimate | None], horizon: float, *, span: int
) -> Text:
    """`means` has each cohort's restricted mean, if it is known."""
    spec = f".{max(3 - int(np.log10(horizon or 1)), 0)}f"

    def in_words(cohort: Cohort, mean: Estimate | None) -> str:
        if mean is None:
            return off_the_curve(cohort.curve, horizon)
        # With no events, one person or one cluster, the data hold no measure of the uncertainty.
        if not mean.se > 0:
            return f"{mean.value:{spec}} (no interval)"
        lower, upper = np.clip([mean.lower, mean.upper], 0, horizon)
        return str(interval(mean.value, lower, upper, spec).item())

    rows = [
        [
            cohort.badge,
            _size(cohort.curve),
            f"{cohort.curve.data.n_events:,}",
            median_in_words(cohort.curve),
            in_words(cohort, mean),
        ]
        for cohort, mean in zip(cohorts, means, strict=True)
    ]
    curves = [cohort.curve for cohort in cohorts]
    counted = "Rows" if any(curve.data.entry is not None for curve in curves) else "People"
    if any(curve.is_robust for curve in curves):
        counted = "Rows (clusters)"
    header = ["", counted, "Events", "Median", f"Restricted mean to {horizon:g} (95%&nbsp;CI)"]
    title = "Time to the event"
    starts = {curve.start for curve in curves}
    if len(starts) > 1:
        title += ", if event-free at the group’s first entry"
    elif start := starts.pop():
        title += f", among those followed after {start:g}"
    return Text(html=table(title, header, rows), role="table", span=span)


def _size(curve: SurvivalCurve) -> str:
    rows = f"{len(curve.data):,}"
    return f"{rows} ({curve.data.n_clusters:,})" if curve.is_robust else rows
