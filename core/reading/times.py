"""Each row's time and entry: durations, or spans from a start."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hazardlab.core.arrays import Flags, Floats
from hazardlab.core.columns import merge_near_ties
from hazardlab.core.errors import DataError

from .cells import quoted, rows_named
from .column import Column
from .dates import EARLIEST_YEAR, ORDERS, Dates, format_of
from .decisions import Answer, Record, answers_to, flag
from .events import Endings
from .numbers import numbers
from .recipe import DateStyle
from .table import Table

type _DateReader = Callable[[Column], Floats]  # each row's date in seconds, or NaN

_DAY = 86_400
_DAY_NUMBERS = 10_000, 60_000  # spreadsheets, R, SAS and Stata store recent dates as such numbers
_NOT_DATES = {"none": "They are plain numbers, and not dates."}
_START_MEANS = {
    "subtract": "It is when the clock starts, and is subtracted.",
    "entry": "It is delayed entry: the time at which the person came under observation.",
}


class Times(NamedTuple):
    """Each row's `exit` and `entry` on one clock. Its short `name` is for an axis."""

    exit: Floats
    entry: Floats | None
    name: str
    meaning: str


def times_of(
    end: Column, ids: Column | None, rows: Flags, no_entry: Flags, table: Table, record: Record
) -> Times:
    """The times of some `rows`. `end` and `ids` are whole, and `no_entry` marks rows with none."""
    choices = record.choices
    start, entry = (
        table.column(n).subset(rows) if n else None for n in (choices.start, choices.entry)
    )
    end = end.subset(rows)
    columns = [each for each in (start, entry, end) if each is not None]
    if entry is not None:
        _require_one_clock(columns)
    if len(columns) == 1:
        _require_durations(end, record)
    elif (read := _date_reader(columns, record)) is not None:
        if start is None:
            whole = table.column(columns[0].name)
            kind = _decide_origin(whole, ids, record, are_dates=True)
            origin, words = _origin(kind, whole, read(whole), ids, rows, no_entry)
        else:
            origin, words, record.recipe.origin = read(start), start.name, "start"
        days = [(read(each) - origin) / _DAY for each in columns if each is not start]
        return _checked(days, columns, "Days", f"days from {words} to {end.name}", record)

    values, name = [numbers(each, table, record) for each in columns], end.name
    if start is not None and _is_subtracted(start, end, record):
        name, record.recipe.origin = f"{end.name} − {start.name}", "start"
        return _checked(_since(values[0], values[1:], record), columns, name, name, record)
    if start is not None:
        record.choices = replace(choices, start=None, entry=start.name)
    low, high = _DAY_NUMBERS
    if len(values) > 1 and (choices.origin or low <= values[0].min() <= values[1].max() <= high):
        whole = table.column(columns[0].name)
        if (kind := _decide_origin(whole, ids, record, are_dates=False)) != "zero":
            entries = whole.by_row(whole.read_in_either_style())
            entries[rows] = values[0]
            origin, words = _origin(kind, whole, entries, ids, rows, no_entry)
            meaning = f"from {words} to {end.name}"
            return _checked(_since(origin, values, record), columns, "Time", meaning, record)
    return _checked(values, columns, name, name, record)


def _since(origin: Floats, values: list[Floats], record: Record) -> list[Floats]:
    # Rounded, or equal spans between large numbers would differ in their last digits.
    digits = 13 - int(np.log10(max(np.abs([origin, *values]).max(), 1e-100)))
    record.recipe.digits = digits
    return [np.round(each - origin, digits) for each in values]


def without_follow_up(times: Times, end: Column, ends: Endings, record: Record) -> Flags:
    """The rows whose entry is not before their exit. It asks unless dropping them loses nothing."""
    if times.entry is None:
        return np.zeros(len(end), bool)
    exits, entries = np.split(merge_near_ties(np.append(times.exit, times.entry)), 2)
    entry, empty, backward = record.choices.entry or "", entries >= exits, entries > exits
    faults = []
    if backward.any():
        faults.append(f"is after {quoted(end.name)} in {rows_named(end.rows[backward])}")
    for rows, what in ((ends.event, "the event"), (ends.competing, "a competing event")):
        if (lost := empty & ~backward & rows).any():
            faults.append(f"is the time of {what} in {rows_named(end.rows[lost])}")
    if faults:
        advice = "Correct the file, or accept that they are dropped."
        if backward.any():
            advice = (
                "The time must be when the row ends, on the entry’s clock, and not the length of "
                f"its follow-up. {advice}"
            )
        fact = f"The entry, {quoted(entry)}, {', and '.join(faults)}."
        if empty.all():
            raise DataError(f"{fact} No row has an entry before its time. Are the two swapped?")
        record.decide(
            ["skip-rows", "no-follow-up", entry, end.name],
            fact,
            f"A row is at risk only after its entry, so these rows never are. {advice}",
            {"skip": Answer("They are dropped.", flag("skip-rows", "no-follow-up"))},
            given="skip" if "no-follow-up" in record.choices.skip_rows else None,
        )
    return np.asarray(empty)


def _checked(
    values: list[Floats], columns: list[Column], name: str, meaning: str, record: Record
) -> Times:
    """`values` has the entries, if there are any, and then the exits. `columns` end likewise."""
    start, exits = record.choices.start, values[-1]
    entries = values[0] if len(values) > 1 else None
    if start and entries is not None and (early := entries < 0).any():
        entries, record.recipe.has_early_entries = np.maximum(entries, 0), True
        record.notes.append(
            f"{quoted(columns[-2].name)} is before {quoted(start)} in "
            f"{rows_named(columns[-2].rows[early])}. Such a row is at risk from the start."
        )
    for times, column in zip((exits, entries), reversed(columns), strict=False):
        if times is not None and (times < 0).any():
            fault = "is before the clock starts" if name == "Days" else "is negative"
            fault = f"is before {quoted(start)}" if start else fault
            where = rows_named(column.rows[times < 0])
            raise DataError(f"Column {quoted(column.name)} {fault} in {where}.")
    if entries is not None and not entries.any():
        record.notes.append("Every row enters at time 0, so the entry changes nothing.")
        entries = None
    return Times(exits, entries, name, meaning)


def _require_one_clock(columns: Sequence[Column]) -> None:
    dated = [each for each in columns if not (each.numeric | each.words).any()]
    plain = [each for each in columns if each.numeric.all() and not _may_be_packed(each)]
    if dated and plain:
        raise DataError(
            f"Column {quoted(dated[0].name)} holds dates, but {quoted(plain[0].name)} holds "
            "numbers. The entry and the time must be on one clock: both dates, or both numbers."
        )


def _decide_origin(entry: Column, ids: Column | None, record: Record, *, are_dates: bool) -> str:
    origins = {
        "own": f"It starts at each {'row’s own' if ids is None else 'ID’s first'} entry.",
        "calendar": "It starts at the earliest entry of all, so time is calendar time.",
    }
    held = "dates"
    if not are_dates:
        origins["zero"] = "It starts at 0, as for an age in days."
        held = "numbers that may be dates"
    kind = record.decide(
        ["origin", entry.name],
        f"The entry, {quoted(entry.name)}, holds {held}, and no start date is chosen.",
        "If time counts from another date, such as birth or diagnosis, choose that as the start "
        "date. If not, when does the clock start?",
        answers_to("origin", origins),
        given=record.choices.origin,
        other_ways=answers_to("start", {"COLUMN": "Choose a start date."}),
    )
    record.recipe.origin = None if kind == "zero" else kind
    return kind


def _origin(
    kind: str, column: Column, entries: Floats, ids: Column | None, rows: Flags, no_entry: Flags
) -> tuple[Floats, str]:
    """When the clock starts for each of the `rows`, and that in words. `entries` is whole."""
    name = column.name
    if kind == "calendar":
        return np.full(rows.sum(), entries[rows].min()), f"the earliest {name}"
    if ids is None:
        return entries[rows], name
    # A row that is dropped for a missing value still says when its ID's clock started.
    first = np.full(len(ids.texts), np.inf)
    np.fmin.at(first, ids.codes[~no_entry], entries[~no_entry])
    return first[ids.codes[rows]], f"each ID’s first {name}"


def _may_be_packed(*columns: Column) -> bool:
    """Whether all are numbers that might be dates without marks, as 201211 might."""
    return all(each.matching(r"\d{5,8}").all() for each in columns) and any(
        each.matching(r"\d{6}|\d{8}").any() for each in columns
    )


def _require_durations(column: Column, record: Record) -> None:
    name = quoted(column.name)
    if not (column.numeric | column.words).any():
        raise DataError(f"Column {name} holds dates. Choose a start date too.")
    if _may_be_packed(column):
        dates = Dates([column])
        if any(np.isfinite(dates.seconds(order)[0]).all() for order in dates.orders):
            record.decide(
                ["dates", column.name],
                f"Column {name} has {column.example(column.numeric)}, and all its numbers could "
                "be dates.",
                "If they are, choose a start date too. Are they durations?",
                answers_to("dates", _NOT_DATES),
                given=record.choices.dates,
            )


def _is_subtracted(start: Column, end: Column, record: Record) -> bool:
    """Whether a start that is a number is the clock's origin. If not, it is the entry."""
    if entry := record.choices.entry:
        if record.choices.start_means == "entry":
            raise DataError(f"{quoted(start.name)} and {quoted(entry)} cannot both be the entry.")
        return True
    meaning = record.decide(
        ["start-means", start.name, end.name],
        f"The start, {quoted(start.name)}, holds numbers and not dates.",
        f"Should it be subtracted from {quoted(end.name)}, or does it mean delayed entry?",
        answers_to("start-means", _START_MEANS),
        given=record.choices.start_means,
    )
    return meaning == "subtract"


def _date_reader(columns: Sequence[Column], record: Record) -> _DateReader | None:
    """Settle how these columns' dates are written, or return None if they hold plain numbers."""
    are_numbers = all(column.numeric.all() for column in columns)
    if are_numbers and (record.choices.dates == "none" or not _may_be_packed(*columns)):
        return None
    dates = Dates(columns)
    order = _order(dates, columns[0], columns[-1], record, are_numbers=are_numbers)
    if order == "none":
        return None
    short_years = dates.has_short_years and order != "ym"
    year = _earliest_year(columns[-1], record) if short_years else EARLIEST_YEAR
    known = dict(zip(columns, dates.seconds(order, year), strict=True))
    for column, seconds in known.items():
        if np.isnan(seconds).any():
            raise DataError(
                f"Column {quoted(column.name)} has {column.example(np.isnan(seconds))}, which is "
                "not a date, or is not written like the others."
            )
    formats = {column.name: format_of(column, seconds) for column, seconds in known.items()}
    record.recipe.dates = DateStyle(order, year, formats)

    def read(column: Column) -> Floats:
        return column.by_row(
            known[column] if column in known else Dates([column]).seconds(order, year)[0]
        )

    return read


def _order(dates: Dates, start: Column, end: Column, record: Record, *, are_numbers: bool) -> str:
    """If no order reads every date, the one that reads most, whose first fault is then named."""
    given = record.choices.dates
    readings = {order: np.concatenate(dates.seconds(order)) for order in dates.orders}
    best = min(readings, key=lambda order: np.isnan(readings[order]).sum())
    possible = {order: ORDERS[order] for order in readings if not np.isnan(readings[order]).any()}
    if given in ORDERS and given not in possible:
        return given
    if not possible or len(readings) == 1:
        return "none" if are_numbers and not possible else best
    # With a month's name, as in 12-Jan-18, the day comes first nearly everywhere.
    is_clear = len(readings) == 2 or all((readings[o] == readings[best]).all() for o in possible)
    return record.decide(
        ["dates", start.name, end.name],
        f"Column {quoted(start.name)} has {start.example(start.counts > 0)}.",
        "How are the dates written?",
        answers_to("dates", possible | (_NOT_DATES if are_numbers else {})),
        given=given,
        default=best if is_clear and not are_numbers else None,
    )


def _earliest_year(end: Column, record: Record) -> int:
    given = record.choices.earliest_year
    years = dict.fromkeys(filter(None, [given, EARLIEST_YEAR, 1930]))
    answer = record.decide(
        ["earliest-year", end.name],
        "Some years have two digits.",
        "Which hundred years are they in?",
        answers_to("earliest-year", {str(y): f"They are from {y} to {y + 99}." for y in years}),
        given=str(given or ""),
        default=str(EARLIEST_YEAR),
    )
    return int(answer)
