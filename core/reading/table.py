"""A file's cells as text, under the header that was found among its first rows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..errors import DataError

MOST_ROWS = 200_000
MOST_COLUMNS = 2_000
TOP_ROWS = 60  # that are searched for the header

_INVISIBLE = re.compile("[\x01-\x08\x0e-\x1b\x7f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff\x00]")
_NUMBER_OR_DATE = re.compile(r"[-+−]?[.,]?\d[\d.,/: eE+-]*")
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|mean|average)\b:?", re.IGNORECASE)


class Question(DataError):  # noqa: N818
    """The file can be read in more than one way. `option` names what settles it."""

    def __init__(self, message: str, option: str, answers: Mapping[str, str]) -> None:
        super().__init__(message)
        self.option, self.answers = option, answers

    def __reduce__(self) -> tuple[type["Question"], tuple[str, str, dict[str, str]]]:
        return Question, (str(self), self.option, dict(self.answers))


def tidy(text: str) -> str:
    """Without stray spaces or invisible characters."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def some(texts: Sequence[str], most: int = 6) -> str:
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + more


def require_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise DataError(f"The table has more than {MOST_ROWS:,} rows, which is the limit.")
    if columns > MOST_COLUMNS:
        raise DataError(f"The table has more than {MOST_COLUMNS:,} columns, which is the limit.")


def find_header(rows: Sequence[Sequence[str]]) -> int:
    """The position of the row that names the columns, below any title."""
    filled = [[cell for cell in map(tidy, row) if cell] for row in rows]
    numeric = [sum(bool(_NUMBER_OR_DATE.fullmatch(cell)) for cell in row) for row in filled]
    data = [len(row) for row, count in zip(filled, numeric, strict=True) if count and len(row) > 1]
    if not any(len(row) > 1 for row in filled):
        raise DataError("No table of two or more columns was found in the file.")
    width = Counter(data).most_common(1)[0][0] if data else max(map(len, filled))
    # R leaves its column of row names without a heading, so a header may be one short.
    wide = [i for i, row in enumerate(filled) if len(row) >= max(width - 1, 2)]
    first_data = next((i for i in wide if 2 * numeric[i] > len(filled[i])), len(rows))
    above = [i for i in wide if i < first_data]
    if not above:
        raise DataError("The table’s first row holds numbers. Add a row of column names above it.")
    wordy = [i for i in above if numeric[i] == 0] or above
    # A title may have as many words as there are columns. The header is the last of a run of rows
    # without numbers, unless that is narrower than the one before, as a row of units is.
    header = wordy[0]
    for i in wordy[1:]:
        if any(numeric[header + 1 : i]):
            break
        if not (i == header + 1 and len(filled[i]) < len(filled[header]) <= width):
            header = i
    return header


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` has a column of text for each of `names`, and is indexed by the file's row numbers.

    `decimal` is the mark that this kind of file uses, unless its numbers show otherwise. `skipped`
    counts the rows that were not data.
    """

    names: tuple[str, ...]
    cells: pd.DataFrame
    decimal: Literal["point", "comma"] | None
    skipped: dict[str, int]

    @classmethod
    def of(
        cls, header: Sequence[str], cells: pd.DataFrame, decimal: Literal["point"] | None
    ) -> "Table":
        header = [name.strip() for name in header] + [""] * (cells.shape[1] - len(header))
        names = [tidy(name) for name in header]
        cells = cells.reindex(columns=range(len(names))).astype("string[pyarrow]").fillna("")
        cells = cells.apply(lambda column: column.str.strip())
        present = (cells != "").to_numpy(bool)
        filled = present.sum(axis=1)

        faults = {"repeat the header": (cells == header).to_numpy(bool).all(axis=1)}
        last = np.flatnonzero(filled)[-3:]
        totals = np.zeros(len(cells), bool)
        totals[last] = [
            bool(_SUMMARY.fullmatch(str(cells.iat[i, present[i].argmax()]))) for i in last
        ]
        faults["are totals"] = totals
        keep = (filled > 0) & ~np.any(list(faults.values()), axis=0)
        # A column with no heading holds row names, or nothing.
        named = [j for j, name in enumerate(names) if name]
        cells = cells.loc[keep, named].set_axis(range(len(named)), axis=1)
        if cells.empty:
            raise DataError("The table has a header, but no rows.")
        require_size(*cells.shape)
        skipped = {why: int(rows.sum()) for why, rows in faults.items() if rows.any()}
        return cls(tuple(names[j] for j in named), cells, decimal, skipped)

    def find(self, name: str) -> str:
        """A column's name as the file spells it, whatever the case and spacing asked for."""
        wanted = tidy(name)
        found = [each for each in self.names if each == wanted]
        found = found or [each for each in self.names if each.casefold() == wanted.casefold()]
        if not found:
            raise DataError(f"There is no column {quoted(name)}. There are {some(self.names, 12)}.")
        if len(found) > 1:
            raise DataError(f"More than one column is called {quoted(name)}. Rename one of them.")
        return found[0]

    def column(self, name: str) -> "pd.Series[str]":
        return self.cells[self.names.index(name)].rename(name)
