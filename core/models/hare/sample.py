"""The data as the search uses it: in a fixed order, with each term's column kept for reuse."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hazardlab.core.arrays import Floats, floats
from hazardlab.core.data import SurvivalData
from hazardlab.core.models.estimable import CONSTANT, find_redundant

from .terms import Factor, Term

Values = NDArray[np.float64 | np.int16]

_CACHED_NUMBERS = 1 << 22


class Sample:
    """Rows are sorted by time. A covariate is measured from its `origin`, to spare digits."""

    def __init__(self, data: SurvivalData) -> None:
        data = data.sorted()
        self.time, self.event = data.time, data.event
        self.has_competing_events = data.competing is not None
        self.event_rows = np.flatnonzero(data.event)
        self.event_time = data.time[self.event_rows]
        x = np.ascontiguousarray(data.covariates.to_numpy(np.float64).T)
        lowest, highest = x.min(axis=1), x.max(axis=1)
        self.continuous = ((x > lowest[:, None]) & (x < highest[:, None])).any(axis=1)
        self.origin = np.where(self.continuous, x.mean(axis=1), lowest)

        names = list(data.covariates.columns)
        constant = {names[j]: CONSTANT for j in np.flatnonzero(lowest == highest)}
        centred = x.T - x.mean(axis=1)
        self.not_estimable = find_redundant(names, centred, constant, combinations=False)
        del centred
        self.x: list[Values] = list(map(_compact, x) if x.size > _CACHED_NUMBERS else x)
        self.covariates = [
            Factor(name, None, j) for j, name in enumerate(names) if name not in self.not_estimable
        ]
        self._columns: dict[tuple[Factor, ...], Floats] = {(): np.ones(len(data))}
        self._totals: dict[Term, float | None] = {}
        self._sorted: dict[int, Values] = {}

    def sorted_values(self, position: int) -> Values:
        if position not in self._sorted:
            self._sorted[position] = np.sort(self.x[position])
        return self._sorted[position]

    def column(self, factors: tuple[Factor, ...]) -> Floats:
        """The product of the factors, for each person."""
        column = self._columns.get(factors)
        if column is None:
            if len(factors) == 2:
                column = self.column(factors[:1]) * self.column(factors[1:])
            else:
                position = factors[0].position
                column = factors[0].values(floats(self.x[position]), self.origin[position])
            if len(self._columns) * len(column) < _CACHED_NUMBERS:
                self._columns[factors] = column
        return column

    def columns(self, products: Sequence[tuple[Factor, ...]]) -> Floats:
        """A new array, with a row for each product."""
        rows = np.empty((len(products), len(self.time)))
        for j, factors in enumerate(products):  # a list of them all would double the memory
            rows[j] = self.column(factors)
        return rows

    def event_total(self, term: Term) -> float | None:
        """The term's sum over the events, or None if its coefficient is sure to be infinite."""
        if term not in self._totals:
            column = self.column(term.factors)
            values = column[self.event_rows]
            if term.time_knot is not None:
                values = values * np.maximum(term.time_knot - self.event_time, 0)
                infinite = not values.any()
            else:
                same = bool(term.factors) and values.min() == values.max()
                infinite = same and values[0] in (0, column.min(), column.max())
            self._totals[term] = None if infinite else float(values.sum())
        return self._totals[term]


def _compact(values: Floats) -> Values:
    """A copy. Small whole numbers, which fill a file that is long and wide, take less room."""
    with np.errstate(invalid="ignore"):
        whole = values.astype(np.int16)
    return whole if (whole == values).all() else values.copy()
