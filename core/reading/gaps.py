"""Missing values that depend on the status, and filling a time's gaps from a second column."""

from collections.abc import Collection, Mapping

import numpy as np
lazy from scipy.stats import hypergeom  # slow to import

from hazardlab.core.arrays import Flags

from .cells import counted, quoted
from .column import Column
from .decisions import Answer, Record, answers_to, flag
from .events import Endings
from .table import Table, kind_of_column

# Dropping depends on the status if the shares lost differ by this much, and not by chance.
_MIN_GAP = 0.25
_CHANCE = 0.001


def filled(
    time: Column, gaps: Flags, second: Column, its_gaps: Flags, ends: Endings, record: Record
) -> Column:
    """The time, with the second column's cell wherever only that one has a value."""
    taken = gaps & ~its_gaps
    competing = f" and {(taken & ends.competing).sum():,} with a competing event"
    record.notes.append(
        f"{quoted(second.name)} gives the time in {counted(taken.sum())} where {quoted(time.name)} "
        f"has none, {(taken & ends.event).sum():,} of them with an event"
        f"{competing if ends.competing.any() else ''}."
    )
    if differing := (~gaps & ~its_gaps & (time.cells != second.cells).to_numpy(bool)).sum():
        record.notes.append(
            f"In {counted(differing)} the two differ, and {quoted(time.name)} is used."
        )
    return Column.of(time.name, time.cells.mask(taken, second.cells), time.rows)


def require_even_loss(
    gaps: Mapping[str, Flags], ends: Endings, time: Column, table: Table, record: Record
) -> None:
    """Stops if dropping a column's gaps would lose far more of one status than of the others."""
    kinds = [ends.event, ends.competing, ends.censored] if ends.competing.any() else [ends.event]
    for name, lost in gaps.items():
        if not lost.any() or not any(depends_on_status(lost, kind) for kind in kinds):
            continue
        events, competing, censored = (
            f"{lost[rows].sum():,} of {rows.sum():,}" for rows in (*ends, ends.censored)
        )
        competing = f" for {competing} with a competing event," if ends.competing.any() else ""
        advice, other_ways = "Leave that column out, or accept the bias.", {}
        if name == time.name:
            second = _likely_filler(table, time, lost, gaps)
            likely = f", such as {quoted(second)}," if second else ""
            advice = f"Choose a second column{likely} to fill the gaps in the time."
            other_ways = answers_to("fill-time", {second or "COLUMN": advice})
        noun, who = ("rows", "that") if record.choices.id else ("people", "who")
        record.decide(
            ["skip-rows", "incomplete", name],
            f"Column {quoted(name)} has no value for {events} {noun} with an event,{competing} "
            f"and for {censored} {who} are censored.",
            f"Dropping them would bias every result. {advice}",
            {"skip": Answer("They are dropped anyway.", flag("skip-rows", "incomplete"))},
            given="skip" if "incomplete" in record.choices.skip_rows else None,
            other_ways=other_ways,
        )


def depends_on_status(lost: Flags, is_event: Flags) -> bool:
    """Also true if everyone of one status is lost, and most of the others are not."""
    if is_event.all() or not is_event.any():
        return False
    less, more = sorted([lost[is_event], lost[~is_event]], key=np.mean)
    if more.all() and len(more) > 1 and less.mean() < 0.5:
        return True
    if more.mean() - less.mean() < _MIN_GAP:
        return False
    return bool(hypergeom.sf(more.sum() - 1, len(lost), lost.sum(), len(more)) < _CHANCE / 2)


def _likely_filler(table: Table, time: Column, lost: Flags, chosen: Collection[str]) -> str | None:
    """A column of the same kind that has values in most of the gaps, and few elsewhere."""
    rows, kind = np.isin(table.rows, time.rows), kind_of_column(time)
    for column in table.columns:
        if column.name not in chosen and kind_of_column(column) == kind:
            has_value = ~column.usual_missing[column.codes[rows]]
            if has_value[lost].mean() > 0.5 > has_value[~lost].mean():
                return column.name
    return None
