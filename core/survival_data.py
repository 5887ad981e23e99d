"""Right-censored data, checked once so that no method has to check it again."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .arrays import Flags, Floats, floats, require_choice, require_positive

# Times this close, relative to their size, differ only by floating-point rounding.
_TIE_TOLERANCE = 1e-12
_MOST_LISTED = 5


@dataclass(frozen=True, eq=False)
class SurvivalData:
    """One row a person. Make it with `from_frame`, which checks the table."""

    time: Floats
    event: Flags
    covariates: pd.DataFrame

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        *,
        time: str,
        event: str,
        covariates: Sequence[str] = (),
        event_value: object = None,
    ) -> "SurvivalData":
        """Take the named columns, or raise a ValueError that names the column and rows at fault.

        An event column of 0/1 or true/false needs no `event_value`; any other does. Covariates must
        be numeric. Missing values are refused, never dropped.
        """
        if len(frame) == 0:
            raise ValueError("The table has no rows.")
        times = _numbers(frame, time)
        _refuse_rows(frame, times < 0, f"Column {time!r} has a negative time")
        values = {name: _numbers(frame, name) for name in covariates}
        return cls(
            _merge_near_ties(times),
            _events(_column(frame, event), event_value),
            pd.DataFrame(values, index=frame.index),
        )

    def __len__(self) -> int:
        return len(self.time)

    @property
    def n_events(self) -> int:
        return int(self.event.sum())

    def has_two_values(self, name: str) -> bool:
        values = self.covariates[name].to_numpy()
        return bool(((values == values.min()) | (values == values.max())).all())

    def subset(self, keep: ArrayLike) -> "SurvivalData":
        """The people for whom `keep`, one true or false a row, is true."""
        mask = np.asarray(keep)
        if mask.dtype != bool or mask.shape != self.time.shape:
            raise ValueError(f"A subset needs one true or false for each of the {len(self)} rows.")
        if not mask.any():
            raise ValueError("The subset has no rows.")
        return SurvivalData(self.time[mask], self.event[mask], self.covariates[mask])

    def censored_at(self, time: float) -> "SurvivalData":
        """The same people, as if follow-up had ended at `time`."""
        require_positive("The end of follow-up", time)
        return SurvivalData(
            np.minimum(self.time, time), self.event & (self.time <= time), self.covariates
        )

    def drop(self, covariates: str | Sequence[str]) -> "SurvivalData":
        """The same people, without these covariates."""
        names = [covariates] if isinstance(covariates, str) else list(covariates)
        for name in names:
            require_choice("A covariate", name, list(self.covariates.columns))
        return SurvivalData(self.time, self.event, self.covariates.drop(columns=names))

    def sorted(self) -> "SurvivalData":
        """By time, status and covariates, so that the order in which rows came leaves no trace."""
        order = np.argsort(self.time)
        tied = np.diff(self.time[order]) == 0
        crowded = np.append(tied, False) | np.append(False, tied)
        rows = order[crowded]
        x = self.covariates.to_numpy(np.float64)[rows]
        order[crowded] = rows[np.lexsort([*x.T[::-1], self.event[rows], self.time[rows]])]
        return SurvivalData(self.time[order], self.event[order], self.covariates.take(order))

    def landmark(self, time: float) -> "SurvivalData":
        """Those still followed and event-free after `time`, with the clock restarted there."""
        if not 0 <= time < self.time.max():
            raise ValueError(
                f"A landmark must be from 0 to before {self.time.max():g}, when follow-up ends, "
                f"not {time:g}."
            )
        later = self.subset(self.time > time)
        return SurvivalData(later.time - time, later.event, later.covariates)


def _listed(items: Sequence[Any]) -> str:
    more = f" and {len(items) - _MOST_LISTED} more" if len(items) > _MOST_LISTED else ""
    return ", ".join(map(repr, items[:_MOST_LISTED])) + more


def _refuse_rows(frame: pd.DataFrame, faulty: Flags, fault: str) -> None:
    if faulty.any():
        rows = frame.index[faulty].tolist()
        raise ValueError(f"{fault} in row{'s' * (len(rows) > 1)} {_listed(rows)}.")


def _column(frame: pd.DataFrame, name: str) -> "pd.Series[Any]":
    names = frame.columns.tolist()
    if name not in names:
        raise ValueError(f"There is no column {name!r}. The table has {_listed(names)}.")
    if names.count(name) > 1:
        raise ValueError(f"More than one column is called {name!r}.")
    _refuse_rows(frame, frame[name].isna().to_numpy(), f"Column {name!r} has a missing value")
    return frame[name]


def _numbers(frame: pd.DataFrame, name: str) -> Floats:
    column = _column(frame, name)
    if column.dtype.kind in "mM":  # pandas would turn these into nanoseconds
        raise ValueError(f"Column {name!r} holds dates or durations. Convert it to numbers first.")
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    _refuse_rows(frame, ~np.isfinite(numbers), f"Column {name!r} is not a finite number")
    return numbers


def _events(status: "pd.Series[Any]", event_value: object) -> Flags:
    values = status.unique().tolist()
    if event_value is None:
        if not set(values) <= {0, 1}:
            raise ValueError(
                f"Column {status.name!r} holds {_listed(values)}. "
                "Say which of them is the event, with event_value."
            )
        event_value = 1
    elif event_value not in values:
        raise ValueError(
            f"Column {status.name!r} never holds {event_value!r}, only {_listed(values)}."
        )
    return status.isin([event_value]).to_numpy(bool)


def _merge_near_ties(times: Floats) -> Floats:
    distinct, position = np.unique(times, return_inverse=True)
    starts_run = np.append(True, np.diff(distinct) > _TIE_TOLERANCE * distinct[1:])
    return floats(distinct[starts_run][np.cumsum(starts_run) - 1][position])
