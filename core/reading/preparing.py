"""Turns the columns that a user chose into `SurvivalData`, and accounts for every row."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hazardlab.core.arrays import Flags, Floats, Indices, Labels
from hazardlab.core.data import SurvivalData
from hazardlab.core.errors import DataError

from .categories import Category, category_of
from .cells import quoted
from .column import Column
from .decisions import Choices, Decision, Record
from .events import Endings, statuses_of
from .gaps import filled, require_even_loss
from .ids import ids_of, labels_of, require_intended_overlap, require_no_unused_entry
from .levels import levels_of
from .limits import require_model_width, require_size
from .missing import decide_stray_words, find_missing
from .numbers import numbers
from .recipe import Recipe
from .rows import find_other_rows, find_repeats, find_repeats_within, require_people_within
from .strata import require_shared_strata
from .table import Source, Table
from .times import Times, times_of, without_follow_up

type _Coded = tuple[str, Floats | Flags | Indices]  # a column of the model


@dataclass(frozen=True, eq=False)
class Prepared:
    """The data, and what was understood on the way.

    Each row of the file but the header is `skipped`, `dropped` or used, under one reason. The last
    two make up `rows`. `missing_codes` counts each column's missing cells, by their text.
    `statuses` has each value of the event column, with its count and whether it is an event.
    The others are censoring, but for the `competing_values`. `unsettled_statuses` has those that
    are censoring only because nobody said what they mean.
    The data have no cluster unless an ID repeats, and no entry unless one is after 0.
    `repeated_events` counts the events in rows that repeat another of their ID exactly.

    `strata` names the columns of `data.covariates` that a Cox model is stratified on. Each holds
    the numbers of one column's levels, as `strata_levels` lists them with their rows, and is no
    measurement. If the group is a stratum, its indicators stand for it.
    """

    data: SurvivalData
    choices: Choices  # with each column's name as the file spells it
    source: Source
    header_row: int | None
    skipped: dict[str, int]
    dropped: dict[str, int]
    missing_codes: dict[str, dict[str, int]]
    statuses: dict[str, tuple[int, bool]]
    categories: dict[str, Category]
    time_name: str
    time_meaning: str
    repeated_events: int
    decisions: list[Decision]
    notes: list[str]
    competing_values: list[str]
    unsettled_statuses: list[str]
    strata: tuple[str, ...]
    strata_levels: dict[str, dict[str, int]]
    recipe: Recipe

    @property
    def rows(self) -> int:
        return len(self.data) + sum(self.dropped.values())

    @property
    def missing(self) -> dict[str, int]:
        return {name: sum(codes.values()) for name, codes in self.missing_codes.items()}

    @property
    def event_values(self) -> list[str]:
        return [name for name, (_, is_event) in self.statuses.items() if is_event]

    @property
    def censored_values(self) -> list[str]:
        others = [*self.event_values, *self.competing_values]
        return [name for name in self.statuses if name not in others]

    @property
    def group(self) -> str | None:
        return self.choices.group


def prepare(table: Table, choices: Choices) -> Prepared:
    """Make survival data of the chosen columns, and account for every row.

    Parameters
    ----------
    table : Table
        The result of `read_table`.
    choices : Choices
        The columns, and the answer to any question about them.

    Returns
    -------
    Prepared
        Its `data`, with what was dropped and decided.

    Raises
    ------
    DataError
        If the columns cannot be used. It is an `AmbiguousFileError` if a choice would settle it.
    """
    _, result = try_to_prepare(table, choices)
    if isinstance(result, DataError):
        raise result
    return result


def try_to_prepare(table: Table, choices: Choices) -> tuple[list[Decision], Prepared | DataError]:
    """Also return the decisions so far, since another answer to one may lift a refusal."""
    record = Record(choices)
    try:
        record.choices = _as_spelled(table, choices)
        return record.decisions, _Preparation(table, record).result()
    except DataError as refusal:
        return record.decisions, refusal


def _as_spelled(table: Table, choices: Choices) -> Choices:
    def name(given: str) -> str:
        return table.column(given).name

    optional = choices.start, choices.group, choices.fill_time, choices.id, choices.entry
    start, group, fill_time, id_, entry = (name(each) if each else None for each in optional)
    time, event = name(choices.time), name(choices.event)
    outcome = [each for each in (start, entry, time, fill_time, event, id_) if each]
    covariates = list(dict.fromkeys([*filter(None, [group]), *map(name, choices.covariates)]))
    strata = list(dict.fromkeys(map(name, choices.strata)))
    for each in outcome:
        if outcome.count(each) > 1 or each in covariates or each in strata:
            raise DataError(f"Column {quoted(each)} is chosen for two different roles.")
    require_model_width(len({*covariates} - {*strata}))
    references = {name(each): level for each, level in choices.references.items()}
    categorical = {*map(name, choices.categorical), *references, *filter(None, [group])}
    if unused := sorted(categorical - {*covariates, *strata}):
        raise DataError(f"Column {quoted(unused[0])} is not the group or a covariate.")
    return replace(
        choices,
        time=time,
        event=event,
        start=start,
        fill_time=fill_time,
        id=id_,
        entry=entry,
        group=group,
        covariates=covariates,
        strata=strata,
        categorical=sorted(categorical),
        references=references,
        spellings={name(each): how for each, how in choices.spellings.items()},
    )


class _Preparation:
    """Narrows the table's rows step by step. `_drop` is the only way in which one leaves."""

    def __init__(self, table: Table, record: Record) -> None:
        self._table, self._record, self._choices = table, record, record.choices
        self._kept = np.ones(len(table.rows), bool)
        self._skipped, self._dropped = dict(table.skipped), dict[str, int]()
        self._missing: dict[str, dict[str, int]] = {}
        self._categorical = {*record.choices.categorical, *record.choices.strata}

    def result(self) -> Prepared:
        table, record, choices = self._table, self._record, self._choices
        time, event = table.column(choices.time), table.column(choices.event)
        for reason, rows in find_other_rows(table, time, event, record).items():
            self._drop_listed(rows, reason, self._skipped)
        require_size(int(self._kept.sum()), len(table.columns))

        self._drop(self._gaps(event), f"have no value for {quoted(event.name)}")
        statuses = statuses_of(event.subset(self._kept), record)
        status = np.full(len(table.rows), -1)
        status[self._kept] = statuses.levels.codes
        ends = Endings(np.isin(status, statuses.events), np.isin(status, statuses.competing))

        with_status = self._kept.copy()
        gaps = {name: self._gaps(table.column(name)) for name in self._needed()}
        if choices.fill_time:
            time = self._filled(time, gaps, ends)
        at_hand = {name: lost[self._kept] for name, lost in gaps.items()}
        require_even_loss(at_hand, ends.subset(self._kept), time.subset(self._kept), table, record)
        for name, lost in gaps.items():
            self._drop(lost, f"have no value for {quoted(name)}")
        ids = None
        if choices.id:
            ids = ids_of(table.column(choices.id), with_status & ~gaps[choices.id], record)
        chosen = [event.name, *gaps]
        alike = self._drop_repeats(ids, chosen)
        no_entry = gaps.get(choices.entry or choices.start or "", ~with_status)
        times = self._times(time, ids, ends, no_entry)
        cluster = None if ids is None else self._cluster(ids, time, times, ends, chosen)

        kept = self._kept
        is_event, competing = ends.subset(kept)
        coded, categories = self._covariates(is_event)
        codes, levels = self._strata(categories, None if times.entry is None else cluster)
        strata = [each for name in codes if name in categories for each in categories[name].columns]
        own = {name: each for name, each in codes.items() if name not in categories}
        x = self._frame([*coded, *own.items()])
        names = statuses.levels.names
        counts = np.bincount(status[kept], minlength=len(names)).tolist()
        data = SurvivalData(
            times.exit, is_event, x, times.entry, cluster, competing if competing.any() else None
        )
        return Prepared(
            data,
            record.choices,
            table.source,
            table.header_row,
            self._skipped,
            self._dropped,
            self._missing,
            {name: (counts[i], i in statuses.events) for i, name in enumerate(names)},
            categories,
            times.name,
            times.meaning,
            int((alike & ends.event & kept).sum()),
            record.decisions,
            [*table.source.notes, *record.notes],
            statuses.names(statuses.competing),
            statuses.names(statuses.unsettled),
            (*strata, *own),
            levels,
            self._recipe(times, data),
        )

    def _recipe(self, times: Times, data: SurvivalData) -> Recipe:
        names = [self._choices.event, *self._needed()]
        clocks = (times.exit, data.time), (times.entry, data.entry)
        return replace(
            self._record.recipe,
            places={name: self._table.column(name).place for name in names},
            widest_row=self._table.widest_row,
            header_breaks=self._table.header_breaks,
            has_near_ties=any(np.any(given != merged) for given, merged in clocks),
        )

    def _needed(self) -> list[str]:
        choices = self._choices
        return [
            *filter(None, [choices.start, choices.time, choices.fill_time]),
            *filter(None, [choices.entry, choices.id]),
            *dict.fromkeys([*choices.covariates, *choices.strata]),
        ]

    def _drop_repeats(self, ids: Column | None, chosen: list[str]) -> Flags:
        """Returns the rows that repeat an earlier one exactly, if they were looked for."""
        table, record = self._table, self._record
        if ids is None:
            repeats, is_dropped = find_repeats(table, self._kept, chosen, record), True
        else:
            repeats, is_dropped = find_repeats_within(ids, table, self._kept, record)
        self._drop_listed(repeats & is_dropped, "repeat an earlier row exactly")
        return repeats

    def _times(self, time: Column, ids: Column | None, ends: Endings, no_entry: Flags) -> Times:
        kept, record = self._kept.copy(), self._record
        times = times_of(time, ids, kept, no_entry, self._table, record)
        if times.entry is None:
            return times
        empty = np.zeros(len(kept), bool)
        empty[kept] = without_follow_up(times, time.subset(kept), ends.subset(kept), record)
        self._drop(empty, "have an entry that is not before their time")
        return times._replace(exit=times.exit[~empty[kept]], entry=times.entry[~empty[kept]])

    def _cluster(
        self, ids: Column, time: Column, times: Times, ends: Endings, chosen: list[str]
    ) -> Labels | None:
        table, record, kept = self._table, self._record, self._kept
        require_people_within(ids, table, kept, chosen, record)
        used = ids.subset(kept)
        if len(used.texts) == len(used):
            return None
        if times.entry is not None:
            require_intended_overlap(used, times.entry, times.exit, ends.competing[kept], record)
        elif not record.choices.entry:
            require_no_unused_entry(table, ids, time, kept, chosen, record)
        return labels_of(used)

    def _drop_listed(self, rows: Flags, reason: str, account: dict[str, int] | None = None) -> None:
        """For rows that a script cannot find by a simple rule, and so must be told."""
        if (listed := np.flatnonzero(rows & self._kept)).size:
            self._record.recipe.left_out[reason] = listed
        self._drop(rows, reason, account)

    def _drop(self, rows: Flags, reason: str, account: dict[str, int] | None = None) -> None:
        rows = rows & self._kept
        if rows.sum() == self._kept.sum():
            raise DataError(f"No row is left, as all the remaining ones {reason}.")
        if rows.any():
            (self._dropped if account is None else account)[reason] = int(rows.sum())
            self._kept &= ~rows

    def _gaps(self, whole: Column) -> Flags:
        """The rows that are still kept, but have no value in this column."""
        column, choices = whole.subset(self._kept), self._choices
        is_category = column.name in self._categorical or column.name in (choices.event, choices.id)
        missing = find_missing(column, self._record, is_category=is_category)
        is_covariate = column.name in choices.covariates
        if not is_category and (
            column.is_labelled
            or decide_stray_words(column, missing, self._record, may_be_levels=is_covariate)
        ):
            self._categorical.add(column.name)
        if missing.any():
            texts, counts = column.texts[missing].tolist(), column.counts[missing].tolist()
            self._missing[column.name] = dict(zip(texts, counts, strict=True))
        gaps = np.zeros(len(whole), bool)
        gaps[self._kept] = missing[column.codes]
        return gaps

    def _filled(self, time: Column, gaps: dict[str, Flags], ends: Endings) -> Column:
        second = self._table.column(self._choices.fill_time or "")
        first_gaps, second_gaps = (gaps[each.name] | ~self._kept for each in (time, second))
        gaps[time.name] &= gaps.pop(second.name)
        return filled(time, first_gaps, second, second_gaps, ends, self._record)

    def _covariates(self, is_event: Flags) -> tuple[list[_Coded], dict[str, Category]]:
        coded: list[_Coded] = []
        categories = {}
        for name in self._choices.covariates:
            if name in self._choices.strata and name != self._choices.group:
                continue
            column = self._table.column(name).subset(self._kept)
            if name in self._categorical:
                is_group = name == self._choices.group
                categories[name] = found = category_of(
                    column, is_event, self._record, is_group=is_group
                )
                require_model_width(len(coded) + len(found.columns))
                coded += [(each, found.codes == i) for i, each in enumerate(found.columns, 1)]
            else:
                coded.append((name, numbers(column, self._table, self._record)))
        require_model_width(len(coded))
        return coded, categories

    def _strata(
        self, categories: dict[str, Category], people: Labels | None
    ) -> tuple[dict[str, Indices], dict[str, dict[str, int]]]:
        """For each column of strata, each row's level, and the rows at each level."""
        codes, counts = {}, {}
        for name in self._choices.strata:
            if group := categories.get(name):
                codes[name], counts[name] = group.codes.astype(np.intp), group.counts
            else:
                levels = levels_of(self._table.column(name).subset(self._kept), self._record)
                sizes = np.bincount(levels.codes).tolist()
                codes[name] = levels.codes
                counts[name] = dict(zip(levels.names, sizes, strict=True))
        if codes:
            require_shared_strata(codes, people)
        return codes, counts

    def _frame(self, coded: list[_Coded]) -> pd.DataFrame:
        if len(dict(coded)) < len(coded):
            raise DataError("A column has the name that a level of another would get. Rename it.")
        return pd.DataFrame(dict(coded), self._table.rows[self._kept], dtype=float)
