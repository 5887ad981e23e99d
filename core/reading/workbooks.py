"""Opens one sheet of an Excel workbook."""

import io
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any
from xml.parsers import expat

import pandas as pd

from hazardlab.core.errors import DataError

from .cells import counted, quoted
from .decisions import AmbiguousFileError, answers_to
from .header import TOP_ROWS, Row
from .libraries import reading, spelled
from .limits import MAX_COLUMNS, require_bytes
from .table import Merged, Source

_KIND = "an Excel workbook"

# Its warnings quote cells, which must not reach a log.
warnings.filterwarnings("ignore", module="openpyxl")


def open_workbook(content: bytes, wanted: str | None) -> tuple[Iterator[Row], Source]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    with reading(_KIND):
        archive = zipfile.ZipFile(io.BytesIO(content))
    unpacked = sum(part.file_size for part in archive.infolist())
    require_bytes(unpacked, "Unpacked, the workbook", " Save the sheet as CSV, which is smaller.")
    with reading(_KIND):
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # which the file may misstate
        names = [
            sheet.title
            for sheet in book.worksheets
            if sheet.sheet_state == "visible" and any(map(any, islice(sheet.values, TOP_ROWS)))
        ]
    sheet = book[_choose_sheet(names, wanted)]
    with reading(_KIND):
        hidden, merged = _layout(archive.read(sheet._worksheet_path))

    def rows() -> Iterator[list[str]]:
        with reading(_KIND):
            for cells in sheet.values:
                texts = map(spelled, cells[: MAX_COLUMNS + 2])
                yield [unescape(text) if "_x" in text else text for text in texts]

    return _opened(".xlsx", sheet.title, rows(), hidden, merged)


def _layout(xml: bytes) -> tuple[list[int], list[Merged]]:
    """The hidden rows and merged cells, which openpyxl gives only if it holds the whole sheet."""
    from openpyxl.utils import range_boundaries

    hidden: list[int] = []
    merged: list[Merged] = []
    row = 0

    def note(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row
        if tag.endswith(" row"):
            row = int(attributes.get("r", row + 1))
            if attributes.get("hidden") in ("1", "true"):
                hidden.append(row)
        elif tag.endswith(" mergeCell"):
            bounds: Any = range_boundaries(attributes["ref"])
            left, top, right, bottom = bounds
            merged.append((top, bottom, range(left - 1, right)))

    if b"hidden" in xml or b"mergeCell" in xml:
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = note
        parser.Parse(xml, True)
    return hidden, merged


def open_old_workbook(content: bytes, wanted: str | None) -> tuple[Iterator[Row], Source]:
    import xlrd

    with reading(_KIND):
        book = xlrd.open_workbook(
            file_contents=content, logfile=io.StringIO(), formatting_info=True
        )
        names = [sheet.name for sheet in book.sheets() if sheet.nrows and not sheet.visibility]
    sheet = book.sheet_by_name(_choose_sheet(names, wanted))
    hidden = [i + 1 for i, row in sheet.rowinfo_map.items() if row.hidden]
    merged = [(top + 1, end, range(left, right)) for top, end, left, right in sheet.merged_cells]
    with reading(_KIND):
        frame = pd.read_excel(book, sheet.name, header=None, dtype=object, keep_default_na=False)
    rows = (list(map(spelled, cells)) for cells in frame.to_numpy())
    return _opened(".xls", sheet.name, rows, hidden, merged)


def _choose_sheet(names: Sequence[str], wanted: str | None) -> str:
    matches = [name for name in names if wanted is None or name.casefold() == wanted.casefold()]
    if not names:
        raise DataError("The workbook is empty.")
    if len(matches) != 1:
        lead = (
            f"There is no sheet {quoted(wanted)}." if wanted else "The workbook has several sheets."
        )
        answers = answers_to("sheet", {name: name for name in names})
        raise AmbiguousFileError(f"{lead} Which holds the data?", "sheet", answers)
    return matches[0]


def _opened(
    kind: str, name: str, rows: Iterable[list[str]], hidden: list[int], merged: list[Merged]
) -> tuple[Iterator[Row], Source]:
    ranges = counted(len(merged), "range")
    notes = [f"The sheet has {ranges} of merged cells. Each cell of a range has its value."]
    source = Source(kind, name, None, hidden, notes if merged else [])
    return _filled(rows, merged, source.merged), source


def _filled(rows: Iterable[list[str]], merged: list[Merged], used: list[Merged]) -> Iterator[Row]:
    """A merged range holds its value in every cell, unless it is a title on a row of its own.

    The ranges that are filled are added to `used`.
    """
    starting: defaultdict[int, list[Merged]] = defaultdict(list)
    for each in merged:
        starting[each[0]].append(each)
    covering: dict[int, tuple[int, str]] = {}  # by column: the last row, and the value
    for number, cells in enumerate(rows, start=1):
        ranges = starting.get(number, [])
        if ranges and sum(map(bool, cells)) > 1:
            used += ranges
            for _, last, columns in ranges:
                value = "".join(cells[columns.start : columns.start + 1])
                covering |= dict.fromkeys(columns[:MAX_COLUMNS], (last, value))
        covering = {j: cover for j, cover in covering.items() if cover[0] >= number}
        cells += [""] * (max(covering, default=-1) + 1 - len(cells))
        for j, (_, value) in covering.items():
            cells[j] = value
        while cells and not cells[-1]:
            cells.pop()
        yield number, cells
