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
    """Read a file of text, or from Excel, Stata, SPSS or SAS, as cells under a header.

    Parameters
    ----------
    content : bytes
    name : str
        The file's name. Its suffix tells the files of Stata, SPSS and SAS from others.
    sheet : str, optional
        A workbook with several sheets needs one.
    header_row : int, optional
        It counts from 1, and is 0 for none. By default it is found.

    Returns
    -------
    Table
    """
    require_bytes(len(content), "The file")
    if content.startswith(b"PK\x03\x04"):
        return table_of(*open_workbook(content, sheet), header_row)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return table_of(*open_old_workbook(content, sheet), header_row)
    if (suffix := PurePath(name).suffix.lower()) in FORMATS:
        return open_labelled(content, suffix)
    return table_of(*open_text(content), header_row)
