"""Turns the columns that a user chose into `SurvivalData`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Indices
from ..errors import DataError
from ..survival_data import SurvivalData
from .cells import Column, find_level, level_key, levels, numbers
from .dates import days_between, holds_dates
from .table import Question, Table, quoted, some

MOST_MODEL_COLUMNS = 100
MOST_GROUPS = 12

_MOST_STATUSES = 12
_TRUE, _FALSE = ({level_key(word) for word in words} for words in (("1", "true"), ("0", "false")))


@dataclass(frozen=True)
class Choices:
    """`time` is a duration, or with `start` the date on which follow-up ended.

    Text is always a category, and numbers are one if they are in `categorical`, have a `references`
    entry or are the `group`. `dates` and `decimal` answer a `Question`.
    """

    time: str
    event: str
    start: str | None = None
    event_values: Sequence[str] = ()
    group: str | None = None
    covariates: Sequence[str] = ()
    categorical: Sequence[str] = ()
    references: Mapping[str, str] = field(default_factory=dict)
    dates: str | None = None
    decimal: str | None = None


@dataclass(frozen=True, eq=False)
class Category:
    """`counts` has the people at each level, the reference first. The others are `columns`."""

    counts: dict[str, int]
    columns: list[str]
    codes: Indices = field(repr=False)


@dataclass(frozen=True, eq=False)
class Prepared:
    """The data, and what was understood on the way.

    `missing` counts each chosen column's empty cells, whose rows were dropped. `statuses` has each
    value of the event column, with its count and whether it is an event.
    """

    data: SurvivalData
    rows: int
    skipped: dict[str, int]
    missing: dict[str, int]
    statuses: dict[str, tuple[int, bool]]
    categories: dict[str, Category]
    group: str | None
    time_name: str


def prepare(table: Table, choices: Choices) -> Prepared:
    """Raises a `Question` if the file is ambiguous, and a DataError if it cannot be used."""
    time, event = table.find(choices.time), table.find(choices.event)
    start, group = (table.find(name) if name else None for name in (choices.start, choices.group))
    outcome = [name for name in (start, time, event) if name]
    covariates = list(dict.fromkeys([*filter(None, [group]), *map(table.find, choices.covariates)]))
    for name in outcome:
        if outcome.count(name) > 1 or name in covariates:
            raise DataError(f"Column {quoted(name)} is chosen for two different roles.")
    _require_width(len(covariates))
    references = {table.find(name): level for name, level in choices.references.items()}
    categorical = {*map(table.find, choices.categorical), *references}
    if unused := sorted(categorical - set(covariates)):
        raise DataError(f"Column {quoted(unused[0])} is not the group or a covariate.")

    whole = {name: Column.of(table.column(name)) for name in [*outcome, *covariates]}
    missing = {name: int(column.missing.sum()) for name, column in whole.items()}
    complete = ~np.any([column.missing for column in whole.values()], axis=0)
    if not complete.any():
        emptiest = quoted(max(missing, key=missing.__getitem__))
        raise DataError(f"No row has a value in every chosen column. The emptiest is {emptiest}.")
    columns = {name: column.subset(complete) for name, column in whole.items()}

    times, time_name = _times(columns[time], columns[start] if start else None, table, choices)
    is_event, statuses = _events(columns[event], choices.event_values)
    coded: list[tuple[str, Floats | Flags]] = []
    categories = {}
    for name in covariates:
        column = columns[name]
        if name == group or name in categorical or _is_text(column):
            category = _category(column, is_event, references.get(name), name == group)
            categories[name] = category
            _require_width(len(coded) + len(category.columns))
            coded += [(each, category.codes == i) for i, each in enumerate(category.columns, 1)]
        else:
            coded.append((name, numbers(column, table, choices.decimal)))
    _require_width(len(coded))
    if len(dict(coded)) < len(coded):
        raise DataError("A column has the name that a level of another would get. Rename it.")

    data = SurvivalData(times, is_event, pd.DataFrame(dict(coded), columns[time].rows, dtype=float))
    missing = {name: count for name, count in missing.items() if count}
    return Prepared(
        data, len(complete), table.skipped, missing, statuses, categories, group, time_name
    )


def _require_width(count: int) -> None:
    if count > MOST_MODEL_COLUMNS:
        raise DataError(
            f"The model would have more than {MOST_MODEL_COLUMNS} columns, which is the limit. A "
            "category takes one for each level but the first."
        )


def _times(end: Column, start: Column | None, table: Table, choices: Choices) -> tuple[Floats, str]:
    if start is None:
        if end.wordy.all() and end.texts.str.contains(r"\d[-/. ]*\w+[-/. ,]+\d").all():
            raise DataError(f"Column {quoted(end.name)} holds dates. Choose a start date too.")
        times, name = numbers(end, table, choices.decimal), end.name
    elif holds_dates(start) or holds_dates(end):
        times, name = days_between(start, end, choices.dates), "Days"
    else:
        first, last = (numbers(column, table, choices.decimal) for column in (start, end))
        # Rounded, or equal spans between large numbers would differ in their last digits.
        digits = 13 - int(np.log10(max(np.abs([first, last]).max(), 1e-100)))
        times, name = np.round(last - first, digits), f"{end.name} − {start.name}"
    if (times < 0).any():
        rows = end.rows[times < 0]
        fault = f"is before {quoted(start.name)}" if start else "is negative"
        where = ", ".join(map(str, rows[:5])) + (
            f" and {len(rows) - 5} more" if len(rows) > 5 else ""
        )
        raise DataError(f"Column {quoted(end.name)} {fault} in row{'s' * (len(rows) > 1)} {where}.")
    return times, name


def _events(column: Column, wanted: Sequence[str]) -> tuple[Flags, dict[str, tuple[int, bool]]]:
    names, codes = levels(column)
    if len(names) > _MOST_STATUSES:
        raise DataError(
            f"Column {quoted(column.name)} has {len(names):,} different values, too many to say "
            "whether an event happened."
        )
    counts = np.bincount(codes).tolist()
    held = ", ".join(
        f"{quoted(name)} ({count:,})" for name, count in zip(names, counts, strict=True)
    )
    found = [find_level(value, names) for value in wanted]
    keys = [level_key(name) for name in names]
    if not wanted and set(keys) <= _TRUE | _FALSE:
        found = [i for i, key in enumerate(keys) if key in _TRUE]
    elif not wanted or None in found:
        lead = f"never holds {quoted(wanted[found.index(None)])}, only" if wanted else "holds"
        raise Question(
            f"Column {quoted(column.name)} {lead} {held}. Which means that the event happened?",
            "event-value",
            {name: name for name in names},
        )
    statuses = {name: (counts[i], i in found) for i, name in enumerate(names)}
    return np.array([i in found for i in range(len(names))])[codes], statuses


def _is_text(column: Column) -> bool:
    wordy = column.wordy
    # A measurement with its unit, such as "70 kg" or "$12", would make a level of every value.
    measured = column.texts.str.fullmatch(r"\W{0,2}[\d.,]+\D{0,8}").to_numpy(bool)
    numeric = ~wordy | (measured & (len(wordy) > _MOST_STATUSES))
    if wordy.any() and numeric[column.codes].mean() >= 0.5:
        raise Question(
            f"Column {quoted(column.name)} looks like numbers, but has {column.example(wordy)}. "
            "Leave only a plain number in each cell, or nothing, unless the column is a category.",
            "categorical",
            {column.name: "It is a category"},
        )
    return bool(wordy.any())


def _category(column: Column, event: Flags, reference: str | None, is_group: bool) -> Category:
    names, codes = levels(column)
    most = MOST_GROUPS if is_group else min(MOST_MODEL_COLUMNS + 1, max(len(codes) // 2, 10))
    if len(names) > most:
        raise DataError(
            f"Column {quoted(column.name)} has {len(names):,} different values, such as "
            f"{some(names[:3])}. As a {'group' if is_group else 'category'} it may have at most "
            f"{most}. Is it an ID, or a measurement?"
        )
    # Against a level with no events, every hazard ratio would be infinite.
    with_events = int(codes[event].min()) if event.any() else 0
    first = with_events if reference is None else find_level(reference, names)
    if first is None:
        raise DataError(
            f"Column {quoted(column.name)} has no level {quoted(reference or '')}, only "
            f"{some(names)}."
        )
    order = [first, *(i for i in range(len(names)) if i != first)]
    names, codes = [names[i] for i in order], np.argsort(order)[codes]
    # A column of 0 and 1 is its own indicator, and keeps its name.
    columns = [column.name] if names == ["0", "1"] else [f"{column.name}={n}" for n in names[1:]]
    return Category(dict(zip(names, np.bincount(codes).tolist(), strict=True)), columns, codes)
