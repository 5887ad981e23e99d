"""What a column's text means: missing, a number, or a level. Each distinct cell is read once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Indices
from ..errors import DataError
from .table import Question, Table, quoted, tidy

# "None" is not among them: it is often the name of an arm.
_MISSING = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "\\n", ".", "-", "–", "—", "?"}
_MARKS = {"point": (".", ","), "comma": (",", ".")}  # the decimal one, and the one for thousands
_ROWS_FOR_EVIDENCE = 200


def _number_pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+)"
    return rf"[-+−–]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


_PATTERNS = {style: _number_pattern(*marks) for style, marks in _MARKS.items()}


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `texts[codes[i]]`, and is row `rows[i]` of the file."""

    name: str
    texts: "pd.Series[str]"
    codes: Indices
    rows: "pd.Index[int]"

    @classmethod
    def of(cls, cells: "pd.Series[str]") -> "Column":
        codes, distinct = pd.factorize(cells)
        plain = ~distinct.str.contains("[^!-~]")
        tidied = [
            text if ok else tidy(text)
            for text, ok in zip(distinct.tolist(), plain.tolist(), strict=True)
        ]
        texts = pd.Series(tidied, dtype="string[pyarrow]")
        return cls(str(cells.name), texts, codes, cells.index)

    @cached_property
    def blank(self) -> Flags:
        """Which of `texts` stand for a missing value."""
        return self.texts.str.lower().isin(_MISSING).to_numpy(bool)

    @property
    def missing(self) -> Flags:
        return self.blank[self.codes]

    @cached_property
    def readable(self) -> dict[str, Flags]:
        """Which of `texts` are numbers, with each decimal mark."""
        return {
            style: self.texts.str.fullmatch(pattern).to_numpy(bool)
            for style, pattern in _PATTERNS.items()
        }

    @property
    def wordy(self) -> Flags:
        """Which of `texts` are neither numbers nor missing."""
        return ~(self.blank | self.readable["point"] | self.readable["comma"])

    def subset(self, keep: Flags) -> "Column":
        used, codes = np.unique(self.codes[keep], return_inverse=True)
        return Column(
            self.name, self.texts.take(used).reset_index(drop=True), codes, self.rows[keep]
        )

    def example(self, texts: Flags) -> str:
        """The first cell that holds one of these texts, and where it is."""
        first = int(np.argmax(texts[self.codes]))
        return f"{quoted(self.texts[self.codes[first]])} in row {self.rows[first]}"

    def proven_marks(self) -> set[str]:
        """Each decimal mark that some cell can only be read with."""
        point, comma = self.readable["point"], self.readable["comma"]
        return {
            style
            for style, only in (("point", point & ~comma), ("comma", comma & ~point))
            if only.any()
        }

    def read_with(self, style: str) -> Floats:
        """Each of `texts` as a number, or NaN."""
        decimal, thousands = _MARKS[style]
        plain = self.texts.where(self.readable[style]).str.replace(
            f"[{thousands} '’]", "", regex=True
        )
        plain = plain.str.replace("[−–]", "-", regex=True).str.replace(decimal, ".", regex=False)
        return np.asarray(
            plain.fillna("nan").astype("float64[pyarrow]").to_numpy(np.float64, na_value=np.nan)
        )


def numbers(column: Column, table: Table, decimal: str | None) -> Floats:
    """Each row's number. The column must have no missing cells."""
    style = decimal or _decimal_mark(column, table)
    values = column.read_with(style)
    if not np.isfinite(values).all():
        raise DataError(
            f"Column {quoted(column.name)} has {column.example(~np.isfinite(values))}, which is "
            "not a finite number. Correct it, or leave the cell empty."
        )
    return values[column.codes]


def _decimal_mark(column: Column, table: Table) -> str:
    """From the column's own numbers, or else from the rest of the file's."""
    proven = column.proven_marks()
    if len(proven) == 2:
        point, comma = column.readable["point"], column.readable["comma"]
        raise DataError(
            f"Column {quoted(column.name)} mixes decimal marks: {column.example(point & ~comma)}, "
            f"and {column.example(comma & ~point)}."
        )
    doubtful = column.texts.str.contains("[.,]").to_numpy(bool) & ~column.wordy
    if proven or not doubtful.any():
        return proven.pop() if proven else "point"
    for _, cells in table.cells.head(_ROWS_FOR_EVIDENCE).items():
        other = Column.of(cells)
        proven |= set() if other.wordy.any() else other.proven_marks()
    has_comma = column.texts.str.contains(",").any()
    if len(proven) == 1 or (table.decimal and not has_comma and not proven):
        return proven.pop() if proven else "point"
    raise Question(
        f"Column {quoted(column.name)} has {column.example(doubtful)}. Is that mark a decimal one, "
        "or does it group thousands?",
        "decimal",
        {"point": "Decimals are written 1.5", "comma": "Decimals are written 1,5"},
    )


def level_key(text: str) -> tuple[int, float, str]:
    """Equal for two spellings of one level, and in the order that levels are listed."""
    text = tidy(text).casefold()
    if re.fullmatch(r"[-+]?\d{1,15}([.,]0+)?|[-+]?\d*\.\d+", text):
        return 0, float(text.replace(",", ".")), ""
    return 1, 0, text


def levels(column: Column) -> tuple[list[str], Indices]:
    """The levels in order, each in its commonest spelling, and each row's level."""
    keys = [level_key(text) for text in column.texts]
    counts = np.bincount(column.codes, minlength=len(keys))
    spellings: dict[tuple[int, float, str], str] = {}
    for key, _, text in sorted(zip(keys, -counts, column.texts, strict=True)):
        spellings.setdefault(key, text if key[0] else f"{key[1]:.15g}")
    position = {key: i for i, key in enumerate(spellings)}
    return list(spellings.values()), np.array([position[key] for key in keys])[column.codes]


def find_level(wanted: str, among: Sequence[str]) -> int | None:
    keys = [level_key(level) for level in among]
    return keys.index(level_key(wanted)) if level_key(wanted) in keys else None
