"""Opens a file of any kind that is supported, from memory."""

from pathlib import PurePath

from .delimited import open_text
from .labelled import FORMATS, open_labelled
from .limits import require_bytes
from .table import Table, table_of
from .workbooks import open_old_workbook, open_workbook


def read_table(
    content: bytes, name: str, *, sheet: str | None = None, header_row: int | None = None
) -> Table:
    """`name` only tells the files of Stata, SPSS and SAS from others.

    A workbook with several sheets needs `sheet`. `header_row` counts from 1, and is 0 for none.
    """
    require_bytes(len(content), "The file")
    if content.startswith(b"PK\x03\x04"):
        return table_of(*open_workbook(content, sheet), header_row)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return table_of(*open_old_workbook(content, sheet), header_row)
    if (suffix := PurePath(name).suffix.lower()) in FORMATS:
        return open_labelled(content, suffix)
    return table_of(*open_text(content), header_row)
