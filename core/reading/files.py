"""Opens delimited text, Excel and Stata files, from memory."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import PurePath

import pandas as pd

from ..errors import DataError
from .table import MOST_COLUMNS, TOP_ROWS, Question, Table, find_header, quoted, require_size

MOST_BYTES = 50 * 1024**2

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_END = "\udfff"  # which no decoded text holds
_CELLS_A_CHUNK = 500_000
_LONG_LINE = 1024**2

# Its warnings quote cells, which must not reach a log.
warnings.filterwarnings("ignore", module="openpyxl")

Rows = Iterator[tuple[int, Sequence[str]]]  # each with its number in the file


def read_table(content: bytes, name: str, *, sheet: str | None = None) -> Table:
    """`name` only tells a Stata file from others. A workbook with several sheets needs `sheet`."""
    _require_bytes(len(content), "The file")
    if content.startswith(b"PK\x03\x04"):
        return _table(_workbook_rows(content, sheet))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return _table(_old_workbook_rows(content, sheet))
    if PurePath(name).suffix.lower() == ".dta":
        return _stata(content)
    return _text(content)


def _require_bytes(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise DataError(f"{what} is larger than {MOST_BYTES >> 20} MB, which is the limit.")


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    try:
        yield
    except Exception:  # the libraries raise all sorts, and their messages may quote the data
        raise DataError(
            f"The file cannot be read as {kind}. It may be damaged, encrypted or of another kind."
        ) from None


def _table(rows: Rows, *, delimiter: str = "") -> Table:
    """Takes the rows a chunk at a time, so that a table past the limits is refused early."""
    rows = (row for row in rows if any(row[1]))
    top = list(islice(rows, TOP_ROWS))
    position = find_header([cells for _, cells in top])
    header, below = list(top[position][1]), top[position + 1 :]
    if delimiter and _has_row_names(header, [cells for _, cells in below]):
        header.insert(0, "")
    width = len(header)
    require_size(0, width)

    chunks, count, rows = [], 0, chain(below, rows)
    while chunk := list(islice(rows, _CELLS_A_CHUNK // width + 1)):
        count += len(chunk)
        require_size(count - TOP_ROWS, width)  # a few may yet prove not to be data
        for number, cells in chunk:
            if delimiter and len(cells) != width:
                _require_aligned(number, cells, width, delimiter)
        numbers, cells_by_row = [n for n, _ in chunk], [cells[:width] for _, cells in chunk]
        chunks.append(pd.DataFrame(cells_by_row, numbers, dtype="string[pyarrow]"))
    if not chunks:
        raise DataError("The table has a header, but no rows.")
    # Where semicolons part the cells, a point is as likely to group thousands.
    return Table.of(header, pd.concat(chunks), None if delimiter == ";" else "point")


def _has_row_names(header: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """R's write.table gives every row one more cell than the header."""
    one_more = all(len(row) == len(header) + 1 for row in rows)
    return (
        one_more and any(row[-1].strip() for row in rows) and len({r[0] for r in rows}) == len(rows)
    )


def _require_aligned(number: int, cells: Sequence[str], width: int, delimiter: str) -> None:
    """A stray delimiter, or a gap between spaces, would shift values into the wrong columns."""
    has_digits = any(cell[:1].isdigit() for cell in cells[:2])
    if any(cell.strip() for cell in cells[width:]) or (
        delimiter == " " and len(cells) < width and has_digits
    ):
        raise DataError(
            f"Row {number} has {len(cells)} cells, but the header has {width}. Put quotes around a "
            "value that holds the separator, and write NA for one that is missing."
        )


def _text(content: bytes) -> Table:
    from charset_normalizer import from_bytes
    from clevercsv import Detector

    for end in range(_LONG_LINE, len(content), _LONG_LINE):
        if all(content.find(mark, end - _LONG_LINE, end) < 0 for mark in b"\r\n"):
            raise DataError("The file has a line of over 1 MB. A table has a row on each line.")
    decoded = from_bytes(content, cp_isolation=_ENCODINGS, threshold=0.5).best()
    if decoded is None or (text := str(decoded)).count("\x00", 0, 1000) > 10:
        raise DataError("The file is not text, Excel or Stata. Save it as CSV, in UTF-8.")
    lines = io.StringIO(text.replace("\x00", ""), newline=None)
    top = [line for line in islice(lines, TOP_ROWS) if line.strip()]
    sample = "".join(top[len(top) // 4 :])[:20_000]  # from below any title
    # Spaces are not offered, as they stand inside dates and names. They part cells if nothing does.
    dialect = Detector().detect(sample, delimiters=",;\t|")
    delimiter = (dialect and dialect.delimiter) or " "
    lines.seek(0)
    return _table(_records(lines, delimiter), delimiter=delimiter)


def _records(lines: Iterable[str], delimiter: str) -> Rows:
    # An open quotation mark swallows every later line, and so would swallow this last one.
    source = chain(map(str.strip, lines) if delimiter == " " else lines, [_END])
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    number = 1
    with suppress(csv.Error):
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                break
            yield number, cells
            number = reader.line_num + 1
    raise DataError(f"A quotation mark in row {number} is never closed.")


def _choose_sheet(names: Sequence[str], wanted: str | None) -> str:
    matches = [name for name in names if wanted is None or name.casefold() == wanted.casefold()]
    if not names:
        raise DataError("The workbook is empty.")
    if len(matches) != 1:
        lead = (
            "The workbook has several sheets."
            if matches
            else f"There is no sheet {quoted(wanted or '')}."
        )
        raise Question(f"{lead} Which holds the data?", "sheet", {name: name for name in names})
    return matches[0]


def _spelled(cells: Iterable[object]) -> list[str]:
    return [
        "" if cell is None else f"{cell:.15g}" if isinstance(cell, float) else str(cell)
        for cell in cells
    ]


def _workbook_rows(content: bytes, wanted: str | None) -> Rows:
    import openpyxl

    with _reading("an Excel workbook"):
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
    _require_bytes(unpacked, "Unpacked, the workbook")
    with _reading("an Excel workbook"):
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # which the file may misstate
        names = [
            sheet.title
            for sheet in book.worksheets
            if sheet.sheet_state == "visible" and any(map(any, islice(sheet.values, TOP_ROWS)))
        ]
    sheet = book[_choose_sheet(names, wanted)]
    with _reading("an Excel workbook"):
        for number, cells in enumerate(sheet.values, start=1):
            spelled = _spelled(cells[: MOST_COLUMNS + 1])
            while spelled and not spelled[-1]:
                spelled.pop()
            yield number, spelled


def _old_workbook_rows(content: bytes, wanted: str | None) -> Rows:
    import xlrd

    with _reading("an Excel workbook"):
        book = xlrd.open_workbook(file_contents=content, logfile=io.StringIO())
        names = [sheet.name for sheet in book.sheets() if sheet.nrows and not sheet.visibility]
    name = _choose_sheet(names, wanted)
    with _reading("an Excel workbook"):
        frame = pd.read_excel(book, name, header=None, dtype=object, keep_default_na=False)
    yield from enumerate(map(_spelled, frame.fillna("").to_numpy()), start=1)


def _stata(content: bytes) -> Table:
    with _reading("a Stata file"), warnings.catch_warnings(action="ignore"):
        frame = pd.read_stata(io.BytesIO(content))
    require_size(*frame.shape)
    cells = pd.DataFrame(
        {
            j: column.astype(str).mask(column.isna(), "").astype("string[pyarrow]")
            for j, (_, column) in enumerate(frame.items())
        }
    )
    return Table.of(list(frame.columns), cells.set_axis(range(1, len(frame) + 1)), "point")
