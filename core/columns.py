"""The checks on each column of survival data. A refusal names the column and the rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .arrays import Flags, Floats, Labels, floats
from .errors import DataError

# Times this close, relative to their size, differ only by floating-point rounding.
_TIE_TOLERANCE = 1e-12
_MAX_LISTED = 5


def _listed(items: Sequence[Any]) -> str:
    more = f" and {len(items) - _MAX_LISTED} more" if len(items) > _MAX_LISTED else ""
    return ", ".join(map(repr, items[:_MAX_LISTED])) + more


def refuse_rows(column: pd.Series[Any], faulty: ArrayLike, fault: str) -> None:
    if np.any(faulty):
        rows = column.index[np.asarray(faulty)].tolist()
        where = f"row{'s' * (len(rows) > 1)} {_listed(rows)}"
        raise DataError(f"Column {column.name!r} {fault} in {where}.")


def column_of(frame: pd.DataFrame, name: str) -> pd.Series[Any]:
    names = frame.columns.tolist()
    if name not in names:
        raise DataError(f"There is no column {name!r}. The table has {_listed(names)}.")
    if names.count(name) > 1:
        raise DataError(f"More than one column is called {name!r}.")
    return frame[name]


def beside(rows: pd.Index[Any], name: str, values: Any) -> pd.Series[Any]:
    """The values as a column beside the covariates, matched to their rows by position."""
    if np.shape(values) != rows.shape:
        raise DataError(
            f"{name} must have one value for each of the covariates’ {len(rows)} rows, but has "
            f"the shape {np.shape(values)}."
        )
    if len(rows) == 0:
        raise DataError("The table has no rows.")
    return pd.Series(values, name=name).set_axis(rows)


def checked_numbers(column: pd.Series[Any]) -> Floats:
    refuse_rows(column, column.isna(), "has a missing value")
    if column.dtype.kind in "mM":  # pandas would turn these into nanoseconds
        raise DataError(
            f"Column {column.name!r} holds dates or durations. Convert it to numbers first."
        )
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    refuse_rows(column, ~np.isfinite(numbers), "is not a finite number")
    return numbers


def checked_times(column: pd.Series[Any]) -> Floats:
    times = checked_numbers(column)
    refuse_rows(column, times < 0, "has a negative time")
    return times


def checked_labels(column: pd.Series[Any]) -> Labels:
    refuse_rows(column, column.isna(), "has a missing value")
    return column.to_numpy(None if column.dtype.kind in "biuf" else object, copy=True)


def checked_covariates(frame: pd.DataFrame) -> pd.DataFrame:
    # Checking a column at a time is slow, so it is done only to convert one or to find a fault.
    if frame.columns.is_unique and (frame.dtypes == np.float64).all():
        own = frame.copy()
        if np.isfinite(own.to_numpy()).all():
            return own
    return pd.DataFrame(
        {name: checked_numbers(column_of(frame, name)) for name in frame.columns}, frame.index
    )


def checked_events(status: pd.Series[Any], event_value: object = None) -> Flags:
    refuse_rows(status, status.isna(), "has a missing value")
    values = status.unique().tolist()
    if event_value is None:
        if not set(values) <= {0, 1}:
            raise DataError(
                f"Column {status.name!r} holds {_listed(values)}. "
                "Say which of them is the event, with event_value in from_frame."
            )
        event_value = 1
    elif event_value not in values:
        raise DataError(
            f"Column {status.name!r} never holds {event_value!r}, only {_listed(values)}."
        )
    return status.isin([event_value]).to_numpy(bool)


def checked_competing(status: pd.Series[Any], values: object, is_event: Flags) -> Flags:
    """The rows whose status is the given value, or one of the given values."""
    listed = values if isinstance(values, list | tuple | set) else [values]
    competing = np.zeros(len(status), bool)
    for value in listed:
        competing |= checked_events(status, value)
    refuse_rows(status, competing & is_event, "is both the event and a competing event")
    return competing


def merge_near_ties(times: Floats) -> Floats:
    distinct, position = np.unique(times, return_inverse=True)
    starts_run = np.append(True, np.diff(distinct) > _TIE_TOLERANCE * distinct[1:])
    return floats(distinct[starts_run][np.cumsum(starts_run) - 1][position])


def checked_follow_up(time: pd.Series[Any], entry: pd.Series[Any] | None) -> dict[str, Any]:
    """The fields `time` and `entry`. An entry can tie with another row's time, but not its own."""
    if entry is None:
        return {"time": merge_near_ties(checked_times(time)), "entry": None}
    both = merge_near_ties(np.append(checked_times(time), checked_times(entry)))
    exits, entries = np.split(both, 2)
    refuse_rows(entry, entries >= exits, f"has an entry that is not before {time.name!r}")
    return {"time": exits, "entry": entries}
