"""What a user is shown of their standardised curves. It holds no copy of their data."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from .arrays import Floats
from .errors import DataError
from .models.cox.adjusted import AdjustedCurves, adjusted_curves
from .models.cox.fit import CoxFit
from .reading.categories import Category
from .summaries import Compared

# Each time at which the curves are given costs a pass over the rows, for each group.
_ROWS_TIMES_POINTS = 8_000_000
_POINTS = 20, 100


@dataclass(frozen=True, eq=False)
class StandardisedCurves:
    """`survival`, `lower` and `upper` have a row for each group, the reference first."""

    time: Floats
    survival: Floats
    lower: Floats
    upper: Floats

    @classmethod
    def of(cls, cox: CoxFit, group: Category, end: float) -> Self:
        """They stop at `end`, as past a group's follow-up they would rest on the model alone."""
        points = int(np.clip(_ROWS_TIMES_POINTS // (len(cox.data) * len(group.counts)), *_POINTS))
        curves = adjusted_curves(cox, group.columns)
        if points < _POINTS[1] or end < curves.known_until:
            times = np.unique(np.minimum(curves.time, end))
            times = np.unique(times[np.linspace(0, len(times) - 1, points).round().astype(int)])
            del curves  # or two would be in memory at once
            curves = adjusted_curves(cox, group.columns, times)
        return cls(curves.time, curves.survival, curves.lower, curves.upper)


@dataclass(frozen=True)
class StandardisedContrast:
    """The risk and restricted mean if all were in one group, against all in the reference."""

    risk: Compared
    restricted_mean: Compared


def standardised_contrasts(
    cox: CoxFit, group: Category, horizon: float
) -> dict[str, StandardisedContrast]:
    """A contrast for each group but the reference."""
    curves: AdjustedCurves = adjusted_curves(cox, group.columns)
    if horizon > curves.known_until:
        raise DataError(
            f"The adjusted curves end at {curves.known_until:g}, when follow-up ends in one of the "
            "strata. Choose an earlier horizon."
        )
    reference, *levels = curves.levels
    return {
        name: StandardisedContrast(
            Compared.of(curves.compare_risks(level, reference, horizon), 1),
            Compared.of(curves.compare_restricted_means(level, reference, horizon), horizon),
        )
        for name, level in zip(list(group.counts)[1:], levels, strict=True)
    }
