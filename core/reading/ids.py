"""The column that says which rows belong together, and how the rows of one ID lie in time."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from hazardlab.core.arrays import Flags, Floats, Indices, Labels
from hazardlab.core.columns import merge_near_ties
from hazardlab.core.errors import DataError
from hazardlab.core.row_layout import successive_rows

from .cells import counted, quoted, rows_named
from .column import Column
from .decisions import Answer, Record, flag
from .levels import merges_spellings
from .table import Table

_ROUNDED = r"\d([.,]\d{1,8})?e\+(1[1-9]|[2-9]\d)"  # as a spreadsheet shows a long number
_IDS_FOR_EVIDENCE = 200
_SHARE_THAT_FOLLOWS = 0.8


def ids_of(column: Column, present: Flags, record: Record) -> Column:
    """The column, with one spelling for each ID. Only the `present` rows have one."""
    given = column.subset(present)
    if (rounded := given.matching(_ROUNDED)).any():
        raise DataError(
            f"Column {quoted(column.name)} has {given.example(rounded)}. A spreadsheet seems to "
            "have rounded it, which can make different IDs the same. Save that column as text."
        )
    keys = given.texts.str.lower().str.replace(" ", "", regex=False)
    keys = keys.str.replace(r"^(\d+)[.,]0+$", r"\1", regex=True)
    keys = keys.str.replace(r"^(\D*)0+(\d)", r"\1\2", regex=True)
    alike = keys.duplicated(keep=False)
    clashes = [each.tolist() for _, each in given.texts[alike].groupby(keys[alike], sort=False)]
    if not clashes or not merges_spellings(column.name, clashes, record, noun="ID", default=None):
        return column
    record.recipe.spellings[column.name] = {spellings[0]: spellings for spellings in clashes}
    first = {text: spellings[0] for spellings in clashes for text in spellings}
    codes, texts = pd.factorize(column.texts.map(first).fillna(column.texts))
    return replace(
        column, texts=pd.Series(texts, dtype="string[pyarrow]"), codes=codes[column.codes]
    )


def labels_of(ids: Column) -> Labels:
    return ids.by_row(ids.texts.to_numpy(object))


def require_intended_overlap(
    ids: Column, entry: Floats, time: Floats, competing: Flags, record: Record
) -> None:
    """Rows that overlap are a mistake in one person's start–stop rows, and usual in a family's.

    So is a row that comes after a competing event.
    """
    earlier, later = successive_rows(ids.codes.astype(np.intp), time)
    time, entry = np.split(merge_near_ties(np.append(time, entry)), 2)
    overlaps = entry[later] < time[earlier]
    if overlaps.any():
        pair = [earlier[overlaps][0], later[overlaps][0]]
        spans = " and ".join(f"{entry[i]:g} to {time[i]:g}" for i in pair)
        _ask_if_side_by_side(
            record,
            [ids.name, record.choices.entry or ""],
            f"Rows overlap in time within {counted(_distinct(ids.codes[later[overlaps]]), 'ID')}: "
            f"{quoted(ids.texts[ids.codes[pair[0]]])} is at risk from {spans}, in "
            f"{rows_named(ids.rows[pair])}.",
            "One person’s start–stop rows must not overlap, so if that is what they are, correct "
            "the file. Are they at risk side by side, as two eyes or two members of a family are?",
        )
    elif (ended := competing[earlier]).any():
        pair = [earlier[ended][0], later[ended][0]]
        raise DataError(
            f"Follow-up goes on after a competing event in "
            f"{counted(_distinct(ids.codes[later[ended]]), 'ID')}: "
            f"{quoted(ids.texts[ids.codes[pair[0]]])} has one in row {ids.rows[pair[0]]}, and is "
            f"at risk again in row {ids.rows[pair[1]]}. Remove such later rows, or if the event "
            "can still happen after that status, count it as censoring."
        )
    elif (gaps := entry[later] > time[earlier]).any():
        record.notes.append(
            f"There is a gap between the rows of {counted(_distinct(ids.codes[later[gaps]]), 'ID')}"
            f", such as {quoted(ids.texts[ids.codes[later[gaps][0]]])}. An ID is not at risk "
            "during a gap."
        )


def require_no_unused_entry(
    table: Table, ids: Column, time: Column, used: Flags, chosen: Collection[str], record: Record
) -> None:
    """Asks if another column holds the time at which each ID's previous row ended."""
    repeated = np.flatnonzero(np.bincount(ids.codes[used]) > 1)[:_IDS_FOR_EVIDENCE]
    if len(repeated) == 0:
        return
    rows = used & np.isin(ids.codes, repeated)
    owner, ends = ids.codes[rows], _comparable(time.subset(rows))
    exits, later_rows = pd.MultiIndex.from_arrays([owner, ends]), len(owner) - len(repeated)
    for column in table.columns:
        if column.name in chosen:
            continue
        starts = _comparable(column.subset(rows))
        follows = pd.MultiIndex.from_arrays([owner, starts]).isin(exits) & (starts != ends)
        if _SHARE_THAT_FOLLOWS * later_rows <= follows.sum() <= later_rows:
            _ask_if_side_by_side(
                record,
                [ids.name, column.name],
                f"These look like start–stop rows: {quoted(column.name)} holds the time at which "
                "the same ID’s previous row ends.",
                "If they are, choose it as the entry, or the same time is counted more than once. "
                "Is every row at risk from time 0?",
                suggests=("entry", column.name),
            )
            return


def _comparable(column: Column) -> Labels:
    """Each row's text, with a number in one spelling."""
    values = column.read_in_either_style()
    texts = np.where(np.isnan(values), column.texts.to_numpy(object), values.astype(str))
    return column.by_row(texts)


def _distinct(codes: Indices) -> int:
    return len(np.unique(codes))


def _ask_if_side_by_side(
    record: Record,
    about: list[str],
    fact: str,
    question: str,
    suggests: tuple[str, str] | None = None,
) -> None:
    words = "The rows of one ID are at risk side by side."
    record.decide(
        ["use-rows", "overlapping", *about],
        fact,
        question,
        {"use": Answer(words, flag("use-rows", "overlapping"))},
        given="use" if "overlapping" in record.choices.use_rows else None,
        suggests=suggests,
    )
