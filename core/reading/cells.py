"""What one cell's text is, and how it is quoted in a message."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

Kind = Literal["missing", "number", "date", "text"]

# In lower case. "None" and "Unknown" are not among them: they are often levels.
MISSING_CODES = re.compile(
    r"|na|n/a|n\.a\.|<na>|nan|nat|null|\\n|\.|\?|'?[-–—]+"
    r"|#(n/a|div/0!|value!|ref!|name\?|num!|null!|spill!|calc!)"  # Excel's errors
    r"|\[(not [a-z ]+|unknown|discrepancy|pending)\]"  # as cancer registries write them
)
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_FULL_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ．－]+")
_NUMBER = re.compile(r"[-+−–]?[.,]?\d[\d.,'’ ]*(e[-+]?\d+)?")
_MONTH = rf"(?<![a-z])({'|'.join(month[:3] for month in MONTHS)})"
_DATE = re.compile(rf"\d+[-/.] ?\d+[-/.] ?\d+.*|(?=.*{_MONTH})\D*\d+\D+\d.*")
_LONGEST_VALUE = 60
_MAX_ROWS_NAMED = 5


def tidy(text: str) -> str:
    """Without stray spaces or invisible characters, and with digits and letters of usual width."""
    return " ".join(unicodedata.normalize("NFC", _plain(text)).split())


def has_odd_characters(text: str) -> bool:
    """Whether `tidy` has more to do than to remove spaces and to compose accents."""
    return bool(_INVISIBLE.search(text) or _FULL_WIDTH.search(text))


def decomposed(text: str) -> str | None:
    """The tidy text with its accents as they were typed, if `tidy` composes any."""
    if unicodedata.is_normalized("NFC", text):
        return None
    return " ".join(_plain(text).split())


def _plain(text: str) -> str:
    text = _FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    return _INVISIBLE.sub("", text)


def kind_of(text: str) -> Kind:
    """Classify tidy text at a glance. A "number" or a "date" may yet prove to be misspelled."""
    if len(text) > _LONGEST_VALUE:
        return "text"
    text = text.lower()
    if MISSING_CODES.fullmatch(text):
        return "missing"
    return "date" if _DATE.fullmatch(text) else "number" if _NUMBER.fullmatch(text) else "text"


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 60 else f'{text[:35]}…{text[-24:]}'}”"


def some(texts: Sequence[str], most: int = 6) -> str:
    more = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(map(quoted, texts[:most])) + more


def counted(count: int | np.integer, noun: str = "row") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rows_named(rows: Any) -> str:
    """Row numbers, as in "rows 2, 3"."""
    more = f" and {len(rows) - _MAX_ROWS_NAMED:,} more" if len(rows) > _MAX_ROWS_NAMED else ""
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:_MAX_ROWS_NAMED]))}{more}"
