"""The largest input that is accepted."""

from hazardlab.core.errors import DataError

MAX_BYTES = 50 * 1024**2
MAX_ROWS = 200_000
MAX_COLUMNS = 2_000
MAX_CELLS = 25_000_000
MAX_LINES = 1_100_000  # empty ones too: a little more than a worksheet can hold
MAX_MODEL_COLUMNS = 100
MAX_GROUPS = 12
MAX_STATUSES = 12
LARGEST_NUMBER = 1e30  # HARE multiplies seven of them together


def require_bytes(size: int, what: str, advice: str = "") -> None:
    if size > MAX_BYTES:
        raise DataError(f"{what} is larger than {MAX_BYTES >> 20} MB, which is the limit.{advice}")


def require_size(rows: int, columns: int) -> None:
    for count, most, what, advice in (
        (rows, MAX_ROWS, "rows", ""),
        (columns, MAX_COLUMNS, "columns", ""),
        (rows * columns, MAX_CELLS, "cells", " Delete the columns that you do not need."),
    ):
        if count > most:
            raise DataError(f"The table has more than {most:,} {what}, which is the limit.{advice}")


def require_model_width(count: int) -> None:
    if count > MAX_MODEL_COLUMNS:
        raise DataError(
            f"The model would have more than {MAX_MODEL_COLUMNS} columns, which is the limit. A "
            "category takes one for each level but the first."
        )
