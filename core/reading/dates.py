"""Dates, in any order of day, month and year, with or without a time of day."""

import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from hazardlab.core.arrays import Floats

from .cells import MONTHS
from .column import Column

ORDERS = {
    "dmy": "The day comes first.",
    "mdy": "The month comes first.",
    "ymd": "The year comes first.",
    "ym": "They are a year and a month, which is taken as its 15th.",
}
EARLIEST_YEAR = 1969  # of those written with two digits

_CLOCK = re.compile(
    r"(?<=[ t:,])(\d{1,2})(:\d\d(?::\d\d(?:\.\d+)?)?)(?: ?([ap])m)?(?: ?(?:z|utc|gmt))?"
    r"(?: ?([-+]\d\d:?\d\d))?"
)
_IGNORED = re.compile(r"t|of|at|st|nd|rd|th|(mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_MONTHS = {name[:end]: i for i, name in enumerate(MONTHS, 1) for end in (3, 4, len(name))}
_EPOCH = pd.Timestamp("1970-01-01", tz="UTC")


class _Parts(NamedTuple):
    numbers: list[str]
    month: int | None  # if it is given by name
    clock: str


class Dates:
    """The distinct texts of some columns, which are taken to share one order."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._parts = [[_parts(text) for text in column.texts.tolist()] for column in columns]
        self._every = [parts for column in self._parts for parts in column]

    @property
    def has_short_years(self) -> bool:
        return any(max(map(len, each.numbers), default=4) in (2, 5, 6) for each in self._every)

    @property
    def orders(self) -> list[str]:
        """List the orders that could read these dates differently. One alone leaves no doubt."""
        doubtful = [each for each in self._every if not _is_plain(each)]
        if all(each.month for each in doubtful):
            return ["dmy", "ymd"] if doubtful else ["ymd"]
        return list(ORDERS)

    def seconds(self, order: str, earliest_year: int = EARLIEST_YEAR) -> list[Floats]:
        """Each column's texts in seconds, or NaN."""
        return [
            _seconds([_iso(parts, order, earliest_year) for parts in column])
            for column in self._parts
        ]


def format_of(column: Column, seconds: Floats) -> str | None:
    """A format for strptime that reads each of the column's texts as these `seconds`, if any."""
    texts = column.texts.to_numpy(object)
    marks = re.split(r"\d+|[A-Za-z]{3,}", texts[0])
    if not 4 <= len(marks) <= 7 or not re.fullmatch(r"[-/.,: T]*", "".join(marks)):
        return None
    for order, month, year in product(("ymd", "dmy", "mdy"), "mbB", "Yy"):
        letters = order.replace("m", month).replace("y", year) + "HMS"
        form = marks[0] + "".join(f"%{a}{b}" for a, b in zip(letters, marks[1:], strict=False))
        if all(np.array_equal(_seconds(texts[:n], form), seconds[:n]) for n in (1, None)):
            return form
    return None


def _parts(text: str) -> _Parts:
    text, clock = text.lower(), ""
    if found := _CLOCK.search(text):
        hour, rest, half, zone = found.groups("")
        hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
        text, clock = f"{text[: found.start()]} {text[found.end() :]}", f"T{hours:02}{rest}{zone}"
    words = [word for word in re.findall(r"[^\W\d_]+", text) if not _IGNORED.fullmatch(word)]
    if len(words) > 1 or (words and words[0] not in _MONTHS):
        return _Parts([], None, "")
    return _Parts(re.findall("[0-9]+", text), _MONTHS[words[0]] if words else None, clock)


def _is_plain(parts: _Parts) -> bool:
    """Whether a year of four digits settles the order."""
    lengths = [len(number) for number in parts.numbers]
    if parts.month:
        return 4 in lengths
    year_first = re.fullmatch(r"(19|20)\d\d(0\d|1[0-2])\d\d", "".join(parts.numbers[:1]))
    return lengths[:1] in ([], [4]) or bool(year_first)


def _iso(parts: _Parts, order: str, earliest_year: int) -> str | None:
    numbers = parts.numbers
    if parts.month and len(numbers) == 2:
        year_first = len(numbers[0]) == 4 or (order == "ymd" and len(numbers[1]) != 4)
        numbers, order = [numbers[0], str(parts.month), numbers[1]], "ymd" if year_first else "dmy"
    elif not parts.month and len(numbers) == 1:
        order = "ymd" if _is_plain(parts) else order
        numbers, order = _unpacked(numbers[0], order), "ymd" if order == "ym" else order
    elif parts.month or len(numbers) != 3:
        return None
    elif len(numbers[0]) == 4:
        order = "ymd"
    if len(numbers) != len(order):
        return None
    part = dict(zip(order, numbers, strict=True))
    if len(part["y"]) not in (2, 4) or max(len(part["m"]), len(part["d"])) > 2:
        return None
    year = int(part["y"])
    if len(part["y"]) == 2:
        year = earliest_year + (year - earliest_year) % 100
    return f"{year:04}-{part['m']:0>2}-{part['d']:0>2}{parts.clock}"


def _unpacked(digits: str, order: str) -> list[str]:
    """A date with no marks between its parts. A spreadsheet drops its leading zero."""
    digits = digits.zfill(len(digits) + len(digits) % 2)
    if order == "ym":
        parts = [digits[:4], digits[4:], "15"] if len(digits) == 6 else []
    elif order == "ymd":
        parts = [digits[:-4], digits[-4:-2], digits[-2:]]
    else:
        parts = [digits[:2], digits[2:4], digits[4:]]
    modern = all(part[:2] in ("19", "20") for part in parts if len(part) == 4)
    return parts if modern and len(digits) in (6, 8) else []


def _seconds(dates: Iterable[str | None], form: str = "ISO8601") -> Floats:
    with warnings.catch_warnings(action="ignore"):  # they would quote the cell
        parsed = pd.to_datetime(
            pd.Series(list(dates), dtype=object), format=form, errors="coerce", utc=True
        )
    return np.array((parsed - _EPOCH) / pd.Timedelta(seconds=1), np.float64)
