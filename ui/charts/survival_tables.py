"""Tables that compare estimated survival curves."""

from collections.abc import Iterable, Sequence

import numpy as np

from hazardlab.core import Estimate
from hazardlab.ui.live import Text
from hazardlab.ui.report.sentences import ended_early
from hazardlab.ui.words import estimate_words, table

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
            return ended_early(cohort.curve)
        # With no events, or one person, the data hold no measure of the uncertainty.
        return (
            str(estimate_words(mean, spec).item())
            if mean.se
            else f"{mean.value:{spec}} (no interval)"
        )

    rows = [
        [
            cohort.badge,
            f"{cohort.curve.at_risk[0]:,}",
            f"{cohort.curve.events.sum():,}",
            "not reached" if cohort.curve.median is None else f"{cohort.curve.median:g}",
            in_words(cohort, mean),
        ]
        for cohort, mean in zip(cohorts, means, strict=True)
    ]
    header = ["", "People", "Events", "Median", f"Restricted mean to {horizon:g} (95%&nbsp;CI)"]
    return Text(html=table("Time to the event", header, rows), role="table", span=span)
