"""Opens the files of Stata, SPSS and SAS, whose columns have names and may have labelled codes."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from hazardlab.core.errors import DataError

from .cells import tidy
from .column import Column
from .libraries import reading, spelled
from .limits import MAX_CELLS, MAX_ROWS, require_size
from .table import Source, Table

# By suffix: what a message calls it, and pyreadstat's function.
FORMATS = {
    ".dta": ("a Stata file", "read_dta"),
    ".sav": ("an SPSS file", "read_sav"),
    ".zsav": ("an SPSS file", "read_sav"),
    ".sas7bdat": ("a SAS file", "read_sas7bdat"),
    ".xpt": ("a SAS transport file", "read_xport"),
}
_CELLS_AT_ONCE = 4_000_000  # the library makes a Python object of each


def open_labelled(content: bytes, suffix: str) -> Table:
    import pyreadstat  # not lazily, or `reading` would blame the file for a failed import

    kind, function = FORMATS[suffix]

    def read(**options: Any) -> Any:
        with reading(kind):
            return getattr(pyreadstat, function)(io.BytesIO(content), **options)

    _, about = read(metadataonly=True)
    names = about.column_names
    require_size(about.number_rows or 0, len(names))
    if len(names) < 2:
        raise DataError("No table of two or more columns was found in the file.")
    # A transport file does not state its rows, so one more than the limit is read.
    max_rows = min(MAX_ROWS, MAX_CELLS // len(names)) + 1
    step = _CELLS_AT_ONCE // (about.number_rows or max_rows)
    columns = []
    for first in range(0, len(names), step):
        frame, _ = read(usecols=names[first : first + step], row_limit=max_rows)
        require_size(len(frame), len(names))
        if frame.empty:
            raise DataError("The table has a header, but no rows.")
        rows = np.arange(1, len(frame) + 1)
        columns += [_column(values, rows, about) for _, values in frame.items()]
    return Table(tuple(columns), Source(suffix))


def _column(values: pd.Series[Any], rows: Any, about: Any) -> Column:
    codes, distinct = pd.factorize(values)
    is_single = about.readstat_variable_types[values.name] == "float" and values.dtype.kind == "f"
    if is_single:
        # 0.1, not 0.100000001. NumPy writes single precision in its fewest digits; pandas does not.
        distinct = pd.Index(distinct.to_numpy(np.float32).astype(str).astype(float))
    texts = pd.Series([*map(spelled, distinct.tolist()), ""], dtype="string[pyarrow]")
    position = about.column_names.index(values.name)
    column = Column.of(tidy(str(values.name)), texts.take(codes), rows, position)
    labels = about.variable_value_labels.get(values.name, {})
    named = {spelled(code): tidy(label) for code, label in labels.items() if tidy(label)}
    is_single = is_single and not column.matching(r"-?\d{0,7}").all()
    return replace(column, labels=named, place=replace(column.place, is_single=is_single))
