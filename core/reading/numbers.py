"""A column's numbers, with either decimal mark."""

from collections.abc import Mapping

import numpy as np

from hazardlab.core.arrays import Floats
from hazardlab.core.errors import DataError

from .cells import quoted
from .column import Column
from .decisions import Record, answers_to
from .limits import LARGEST_NUMBER
from .table import Table

_STYLES = {"point": "Decimals are written 1.5.", "comma": "Decimals are written 1,5."}
_ROWS_FOR_EVIDENCE = 200


def numbers(column: Column, table: Table, record: Record) -> Floats:
    """Each row's number. The column must have no missing cells."""
    values = column.read_as(style := _style(column, table, record))
    if not column.matching(r"[-+\d.e]+" if style == "point" else r"[-+\de]+").all():
        record.recipe.decimals[column.name] = style
    if not np.isfinite(values).all():
        raise DataError(
            f"Column {quoted(column.name)} has {column.example(~np.isfinite(values))}, which is "
            "not a finite number. Correct it, or leave the cell empty."
        )
    sizes = np.abs(values)
    if sizes.any() and not 1 / LARGEST_NUMBER <= sizes.max() <= LARGEST_NUMBER:
        raise DataError(
            f"Column {quoted(column.name)} has {column.example(sizes == sizes.max())}. A column’s "
            f"largest number must be from {1 / LARGEST_NUMBER:g} to {LARGEST_NUMBER:g} in size. "
            "Correct it, or use another unit."
        )
    return column.by_row(values)


def _style(column: Column, table: Table, record: Record) -> str:
    """Infer the decimal mark from the column's own numbers, or else from the file's others."""
    given, proven = record.choices.decimal, _proven_styles(column)
    if isinstance(given, Mapping):
        given = given.get(column.name)
    if len(proven) == 2 and not given:
        point, comma = column.readable["point"], column.readable["comma"]
        raise DataError(
            f"Column {quoted(column.name)} mixes decimal marks: {column.example(point & ~comma)}, "
            f"and {column.example(comma & ~point)}."
        )
    doubtful = column.matching(".*[.,].*") & column.numeric
    if proven or not doubtful.any():
        return given or (proven.pop() if proven else "point")

    top = np.arange(len(table.rows)) < _ROWS_FOR_EVIDENCE
    for other in (each.subset(top) for each in table.columns):
        if (other.numeric | other.usual_missing).all():
            proven |= _proven_styles(other)
    # Where semicolons part the cells, a point is as likely to group thousands.
    if not proven and table.source.separator != ";" and not column.matching(".*,.*").any():
        proven = {"point"}
    return record.decide(
        ["decimal", column.name],
        f"Column {quoted(column.name)} has {column.example(doubtful)}.",
        "Is that mark a decimal one, or does it group thousands?",
        answers_to("decimal", _STYLES),
        given=given,
        default=proven.pop() if len(proven) == 1 else None,
    )


def _proven_styles(column: Column) -> set[str]:
    """Each style that some cell can only be read in."""
    point, comma = column.readable["point"], column.readable["comma"]
    only = {"point": point & ~comma, "comma": comma & ~point}
    return {style for style, texts in only.items() if texts.any()}
