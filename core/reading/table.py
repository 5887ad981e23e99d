"""A file's cells as text under their header, with a count of the rows that are not among them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest

import numpy as np
import pandas as pd
import pyarrow as pa

from hazardlab.core.arrays import Indices
from hazardlab.core.errors import DataError

from .cells import Kind, kind_of, quoted, some, tidy
from .column import Column
from .decisions import AmbiguousFileError, Answer, flag
from .header import TOP_ROWS, Row, find_header
from .limits import MAX_LINES, require_size

_CELLS_A_CHUNK = 500_000
_ROWS_FOR_KIND = 50

# The first and last row, counted from 1, and the columns, counted from 0.
Merged = tuple[int, int, range]


@dataclass(frozen=True, eq=False)
class Source:
    """Where a table came from. `notes` say what was changed in opening the file.

    `kind` is "text", or the usual suffix of its format. `merged` has the ranges of cells that were
    filled with their first one's value.
    """

    kind: str = "text"
    sheet: str | None = None
    separator: str | None = None
    hidden_rows: Sequence[int] = ()
    notes: list[str] = field(default_factory=list)
    merged: list[Merged] = field(default_factory=list)
    encoding: str | None = None  # as Python names it
    has_stray_quotes: bool = False  # inside a cell that does not start with one


@dataclass(frozen=True, eq=False)
class Table:
    """`header_row` is 0 for a file with no header, and None for a kind that needs none."""

    columns: tuple[Column, ...]
    source: Source
    header_row: int | None = None
    skipped: dict[str, int] = field(default_factory=dict)
    widest_row: int = 0  # its number of cells
    header_breaks: int = 0  # line breaks inside the header's cells

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def rows(self) -> Indices:
        """Each row's number in the file."""
        return self.columns[0].rows

    def column(self, name: str) -> Column:
        """Whatever the case and spacing asked for. A header may begin with a comment mark."""
        wanted = tidy(name)
        found = [each for each in self.columns if each.name == wanted]
        found = found or [each for each in self.columns if _loosely(each.name) == _loosely(wanted)]
        if len(found) > 1:
            raise DataError(f"More than one column is called {quoted(name)}. Rename one of them.")
        if not found:
            is_lower = (self.header_row or 0) > 1
            where = f"The header, in row {self.header_row}, has" if is_lower else "There are"
            raise DataError(f"There is no column {quoted(name)}. {where} {some(self.names, 12)}.")
        return found[0]


def _loosely(name: str) -> str:
    return name.casefold().lstrip("# ")


def first_cells(column: Column, count: int) -> list[str]:
    return column.texts.take(column.codes[:count]).tolist()


def kind_of_column(column: Column) -> Kind:
    """What most of its first cells are."""
    kinds = Counter(map(kind_of, first_cells(column, _ROWS_FOR_KIND)))
    del kinds["missing"]
    return "text" if column.is_labelled else max(kinds, key=kinds.__getitem__, default="missing")


def table_of(rows: Iterator[Row], source: Source, header_row: int | None) -> Table:
    """Takes the rows a chunk at a time, so that a table past the limits is refused early."""
    skipped: Counter[str] = Counter()
    rows = _without_empty(rows, skipped)
    header_row, header, below = _split_at_header(rows, header_row, skipped)
    if source.separator and _has_row_names(header, [cells for _, cells in below]):
        header = ["", *header]
        source.notes.append("Each row has one cell more than the header. The first is its name.")
    # A column with no heading holds row names, or nothing.
    named = {j: name for j, name in enumerate(map(tidy, header)) if name}

    numbers: list[int] = []
    parts: dict[int, list[pa.Array]] = {j: [] for j in named}
    rows, widest = chain(below, rows), len(header)
    while chunk := list(islice(rows, _CELLS_A_CHUNK // len(header) + 1)):
        numbers += [number for number, _ in chunk]
        require_size(max(len(numbers) - TOP_ROWS, 0), len(named))  # a few may prove not to be data
        if source.separator:
            _require_aligned(chunk, len(header), source.separator)
        widest = max(widest, max(len(cells) for _, cells in chunk))
        down = list(zip_longest(*(cells[: len(header)] for _, cells in chunk), fillvalue=""))
        empty = pa.repeat("", len(chunk))
        for j, part in parts.items():
            part.append(pa.array(down[j], pa.string()) if j < len(down) else empty)
    if not numbers:
        raise DataError("The table has a header, but no rows.")

    index, columns = np.array(numbers), []
    for j, name in named.items():
        cells = pd.Series(pa.chunked_array(parts.pop(j)), dtype="string[pyarrow]")
        columns.append(Column.of(name, cells, index, j))
    breaks = "".join(header).count("\n")
    return Table(tuple(columns), source, header_row, dict(+skipped), widest, breaks)


def _without_empty(rows: Iterator[Row], skipped: Counter[str]) -> Iterator[Row]:
    for number, cells in rows:
        if number > MAX_LINES:
            raise DataError(f"The file has more than {MAX_LINES:,} lines, which is the limit.")
        require_size(0, len(cells) - 1)  # one may be for row names
        if any(map(str.strip, cells)):
            yield number, cells
        else:
            skipped["are empty"] += 1


def _split_at_header(
    rows: Iterator[Row], header_row: int | None, skipped: Counter[str]
) -> tuple[int, list[str], list[Row]]:
    """The header's row number, its names, and the first rows below it."""
    top = list(islice(rows, TOP_ROWS))
    if not any(sum(map(bool, cells)) > 1 for _, cells in top):
        raise DataError("No table of two or more columns was found in the file.")
    if header_row == 0:
        return 0, [f"column{j + 1}" for j in range(max(len(cells) for _, cells in top))], top
    if header_row is None and (position := find_header(top)) is not None:
        header_row = top[position][0]
    if header_row is None:
        number, cells = top[0]
        words = "It has no header. Its columns are called column1, column2 and so on."
        raise AmbiguousFileError(
            f"The file seems to have no header: row {number} holds {some(cells, 4)}. Add a row of "
            "column names above it, or say which row has them.",
            "header-row",
            {"0": Answer(words, flag("header-row", "0"))},
        )
    rest = chain(top, rows)
    for number, cells in rest:
        if number >= header_row:
            if number == header_row and any(map(tidy, cells)):
                return header_row, list(cells), list(islice(rest, TOP_ROWS))
            break
        skipped["are above the header"] += 1
    raise DataError(f"Row {header_row} cannot be the header: it is empty, or not in the file.")


def _has_row_names(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """R's write.table gives every row one more cell than the header."""
    one_more = all(len(row) == len(header) + 1 for row in rows)
    distinct = len({row[0] for row in rows}) == len(rows)
    return one_more and distinct and any(row[-1].strip() for row in rows)


def _require_aligned(rows: Sequence[Row], width: int, separator: str) -> None:
    """A stray separator, quotation mark or gap between spaces would shift values, or hide rows."""
    for number, cells in rows:
        if len(cells) != width and not cells[0].startswith("#"):
            has_digits = any(cell[:1].isdigit() for cell in cells[:2])
            is_short = separator == " " and len(cells) < width and has_digits
            if is_short or any(map(str.strip, cells[width:])):
                raise DataError(
                    f"Row {number} has {len(cells)} cells, but the header has {width}. Put quotes "
                    "around a value that holds the separator, and write NA for one that is missing."
                )
        lines = separator.join(cells).split("\n")
        if len(lines) > 1 and all(line.count(separator) == width - 1 for line in lines):
            raise DataError(
                f"A quotation mark in row {number} is not closed until row "
                f"{number + len(lines) - 1}, which makes those rows one. Remove it."
            )
