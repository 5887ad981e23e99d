"""Opens text whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

lazy from charset_normalizer import from_bytes

from hazardlab.core.errors import DataError

from .cells import kind_of, tidy
from .header import TOP_ROWS, Row, find_header
from .limits import MAX_BYTES
from .table import Source

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# Those that may also stand inside a cell come last.
_SEPARATORS = "\t;|, "
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
_END = "\udfff"  # which no decoded text holds
_LONG_LINE = 1024**2
_SAMPLE = 300_000  # characters from which the separator is chosen

csv.field_size_limit(MAX_BYTES)


def open_text(content: bytes) -> tuple[Iterator[Row], Source]:
    for end in range(_LONG_LINE, len(content), _LONG_LINE):
        if all(content.find(mark, end - _LONG_LINE, end) < 0 for mark in b"\r\n"):
            raise DataError("The file has a line of over 1 MB. A table has a row on each line.")
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=100).best()
    if decoded is None or len(_CONTROL.findall(text := str(decoded), 0, 1000)) > 10:
        raise DataError(
            "The file is not text, Excel, Stata, SPSS or SAS. Save it as CSV, in UTF-8."
        )
    text = text.replace("\x00", "")
    sample = list(islice(filter(str.strip, _lines(text[:_SAMPLE])), TOP_ROWS))
    separator = max(_SEPARATORS, key=lambda each: _fit(sample, each))
    source = Source(
        separator=separator,
        encoding=decoded.encoding,
        has_stray_quotes=_has_stray_quotes(text, separator),
    )
    return _records(_lines(text), separator), source


def _has_stray_quotes(text: str, separator: str) -> bool:
    """Whether a quotation mark is not at the start of a cell, nor in one that starts with one."""
    opens = rf"(?<![^{re.escape(separator)}\r\n])"
    cell = r'"[^"]*+(?:""[^"]*+)*+"'
    return '"' in text and not re.fullmatch(rf'(?:[^"]*+{opens}{cell})*+[^"]*+', text)


def _lines(text: str) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # StringIO is four times the size


def _fit(lines: Sequence[str], separator: str) -> tuple[bool, bool, bool, int]:
    """Whether most lines split into cells, hold a number or date, and are as wide as a header.

    Then how many columns that makes, which is no evidence for spaces, as they part words too.
    """
    rows: list[Row] = []
    with suppress(DataError):  # the sample may end inside a quotation
        rows.extend(_records(lines, separator))
    header = find_header(rows)
    width = 0 if header is None else len(rows[header][1])
    below = [cells for _, cells in rows[(header or 0) + 1 :] or rows]

    def mostly(holds: Callable[[Sequence[str]], bool]) -> bool:
        return 2 * sum(map(holds, below)) > len(below)

    return (
        mostly(lambda cells: len(cells) > 1),
        mostly(lambda cells: any(kind_of(tidy(cell)) in ("number", "date") for cell in cells)),
        width > 1 and mostly(lambda cells: abs(len(cells) - width) <= 1),
        0 if separator == " " else width,
    )


def _records(lines: Iterable[str], separator: str) -> Iterator[Row]:
    # An open quotation mark swallows every later line, and so would swallow this last one.
    source = chain(map(_squeezed, lines) if separator == " " else lines, [_END])
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    number = 1
    for cells in reader:
        if cells and cells[-1].endswith(_END):
            if cells == [_END] and reader.line_num == number:
                return
            raise DataError(f"A quotation mark in row {number} is never closed.")
        yield number, cells
        number = reader.line_num + 1


def _squeezed(line: str) -> str:
    """Spaces at its ends part no cells, and nor does the one after a comment mark."""
    line = line.strip()
    return "#" + line[1:].lstrip() if line.startswith("#") else line
