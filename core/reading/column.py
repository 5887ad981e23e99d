"""A column of text. Each distinct cell is stored, and read, once."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hazardlab.core.arrays import Flags, Floats, Indices

from .cells import MISSING_CODES, decomposed, has_odd_characters, kind_of, quoted, tidy
from .recipe import Place

# For each style of number: its decimal mark, and its mark for thousands.
_MARKS = {"point": (".", ","), "comma": (",", ".")}


def _number_pattern(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+)"
    return rf"[-+−–]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `texts[codes[i]]`, and is row `rows[i]` of the file.

    `labels` names some of the texts, as a file from Stata or SPSS does.
    """

    name: str
    texts: pd.Series[str]
    codes: NDArray[np.signedinteger[Any]]
    rows: Indices
    labels: Mapping[str, str] = field(default_factory=dict)
    place: Place = field(default_factory=Place)

    @classmethod
    def of(cls, name: str, cells: pd.Series[str], rows: Indices, position: int = 0) -> Column:
        place = Place(position)
        codes, distinct = pd.factorize(cells)
        texts = pd.Series(distinct, dtype="string[pyarrow]")
        if (untidy := texts.str.contains("[^ -~]|^ | $|  ").to_numpy(bool)).any():
            texts = texts.astype(object)
            typed = texts[untidy].tolist()
            composed = {each: tidy(each) for each in filter(None, map(decomposed, typed))}
            place = Place(position, has_odd_characters("".join(typed)), composed)
            texts[untidy] = texts[untidy].map(tidy)
            again, distinct = pd.factorize(texts.astype("string[pyarrow]"))
            codes, texts = again[codes], pd.Series(distinct)
        codes = codes.astype(np.min_scalar_type(-len(texts) - 1))
        return cls(name, texts, codes, rows, place=place)

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def cells(self) -> pd.Series[str]:
        return self.texts.take(self.codes).reset_index(drop=True)

    @cached_property
    def counts(self) -> Indices:
        """The rows that hold each of `texts`."""
        return np.bincount(self.codes, minlength=len(self.texts))

    def matching(self, pattern: str) -> Flags:
        """Which of `texts` match in full, in any case."""
        return self.texts.str.fullmatch(f"(?:{pattern})", case=False).to_numpy(bool)

    @cached_property
    def usual_missing(self) -> Flags:
        """Which of `texts` usually stand for a missing value."""
        return self.matching(MISSING_CODES.pattern)

    @cached_property
    def readable(self) -> dict[str, Flags]:
        """Which of `texts` are numbers, in each style."""
        return {style: self.matching(_number_pattern(*marks)) for style, marks in _MARKS.items()}

    @property
    def numeric(self) -> Flags:
        return self.readable["point"] | self.readable["comma"]

    @cached_property
    def words(self) -> Flags:
        """Which of `texts` are not numbers, dates or usual codes for a missing value."""
        words = ~self.numeric & ~self.usual_missing
        words[words] = [kind_of(text) == "text" for text in self.texts[words].tolist()]
        return words

    @property
    def is_labelled(self) -> bool:
        """Whether its numbers are the codes of a category, and not a measurement."""
        values = self.texts[self.texts != ""]
        return bool(self.labels) and 2 * values.isin(list(self.labels)).sum() > len(values)

    def read_as(self, style: str) -> Floats:
        """Each of `texts` as a number, or NaN."""
        decimal, thousands = _MARKS[style]
        plain = self.texts.where(self.readable[style])
        plain = plain.str.replace(f"[{thousands} '’]", "", regex=True)
        plain = plain.str.replace("[−–]", "-", regex=True).str.replace(decimal, ".", regex=False)
        numbers = plain.fillna("nan").astype("float64[pyarrow]")
        return np.asarray(numbers.to_numpy(np.float64, na_value=np.nan))

    def read_in_either_style(self) -> Floats:
        point = self.read_as("point")
        return np.where(np.isnan(point), self.read_as("comma"), point)

    def subset(self, keep: Flags) -> Column:
        if keep.all():
            return self
        codes = self.codes[keep]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        texts, renumbered = self.texts[used].reset_index(drop=True), used.cumsum() - 1
        codes = renumbered.astype(codes.dtype)[codes]
        return replace(self, texts=texts, codes=codes, rows=self.rows[keep])

    def by_row[Value: np.generic](self, by_text: NDArray[Value]) -> NDArray[Value]:
        by_row: NDArray[Value] = by_text.take(self.codes)
        return by_row

    def example(self, texts: Flags) -> str:
        """The first cell that holds one of these texts, and where it is."""
        first = int(np.argmax(texts[self.codes]))
        return f"{quoted(self.texts[self.codes[first]])} in row {self.rows[first]}"
