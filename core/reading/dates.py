"""Days between two columns of dates."""

import re
import warnings

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import DataError
from .cells import Column
from .table import Question, quoted

DATE_ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}

_NUMERIC = re.compile(r"(\d{1,4})[-/.] ?(\d{1,2})[-/.] ?(\d{1,4})\.?((?:[ T,].*)?)")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)()")
# A month's name, with a day and a year. The parser would make up whichever was missing.
_NAMED = re.compile(r"(?=.*[a-z]{3})(?=.*\d\D+\d).*", re.IGNORECASE)
_EPOCH = pd.Timestamp("1970-01-01", tz="UTC")


def holds_dates(column: Column) -> bool:
    return bool(column.wordy.any() or column.texts.str.fullmatch(_COMPACT.pattern).all())


def days_between(start: Column, end: Column, order: str | None) -> Floats:
    """Both columns are taken to be in one order of day and month."""
    readings = {
        each: [_seconds(c, each) for c in (start, end)] for each in _orders(start, end, order)
    }
    faults = {
        each: sum(np.isnan(moments).sum() for moments in both) for each, both in readings.items()
    }
    best = min(faults, key=faults.__getitem__)
    for column, moments in zip((start, end), readings[best], strict=True):
        if np.isnan(moments).any():
            raise DataError(
                f"Column {quoted(column.name)} has {column.example(np.isnan(moments))}, which is "
                "not a "
                "date, or is not written like the others."
            )
    possible = [each for each in readings if not faults[each]]
    for other in possible:
        for column, one, two in zip((start, end), readings[best], readings[other], strict=True):
            if (one != two).any():
                raise Question(
                    f"Column {quoted(column.name)} has {column.example(one != two)}. Which part of "
                    "that date comes first?",
                    "dates",
                    {each: DATE_ORDERS[each] for each in possible},
                )
    first, last = readings[best]
    return (last[end.codes] - first[start.codes]) / 86_400


def _orders(start: Column, end: Column, order: str | None) -> list[str]:
    texts = pd.concat([start.texts, end.texts])
    if order or not texts.str.match(r"\d{1,2}[-/.] ?\d").any():
        return [order or "ymd"]
    return list(DATE_ORDERS)


def _seconds(column: Column, order: str) -> Floats:
    """Each of the column's texts in seconds, or NaN."""
    spelled = pd.Series([_unambiguous(text, order) for text in column.texts], dtype=object)

    def parse(texts: "pd.Series[str]", form: str) -> Floats:
        with warnings.catch_warnings(action="ignore"):  # they would quote the cell
            dates = pd.to_datetime(texts, format=form, errors="coerce", utc=True)
        return np.array((dates - _EPOCH) / pd.Timedelta(seconds=1), np.float64)

    seconds = parse(spelled, "ISO8601")
    # Only month names and 12-hour clocks: "mixed" might swap the parts of a wrong date.
    rest = np.isnan(seconds) & [bool(re.search("[A-Za-z]{2}", text or "")) for text in spelled]
    seconds[rest] = parse(spelled[rest], "mixed")
    return seconds


def _unambiguous(text: str, order: str) -> str | None:
    if match := _NUMERIC.fullmatch(text) or _COMPACT.fullmatch(text):
        *numbers, clock = match.groups()
        part = dict(zip("ymd" if len(numbers[0]) == 4 else order, numbers, strict=True))
        year, month, day = (int(part[letter]) for letter in "ymd")
        if len(part["y"]) == 2:
            year += 1900 if year >= 69 else 2000
        clock = re.sub(r"^[ T,]+(\d:)?", lambda m: " 0" + m[1] if m[1] else " ", clock)
        valid = len(part["y"]) in (2, 4) and len(part["d"]) <= 2 and month <= 12
        return f"{year:04}-{month:02}-{day:02}{clock}" if valid else None
    return re.sub(r"(?<=[A-Za-z]{3}\d{4}):", " ", text) if _NAMED.fullmatch(text) else None
