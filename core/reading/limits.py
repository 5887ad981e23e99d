"""The largest input that is accepted."""

from ..errors import DataError

MOST_BYTES = 50 * 1024**2
MOST_ROWS = 200_000
MOST_COLUMNS = 2_000
MOST_CELLS = 25_000_000
MOST_LINES = 1_100_000  # empty ones too: a little more than a worksheet can hold
MOST_MODEL_COLUMNS = 100
MOST_GROUPS = 12
MOST_STATUSES = 12
LARGEST_NUMBER = 1e30  # HARE multiplies seven of them together


def require_bytes(size: int, what: str, advice: str = "") -> None:
    if size > MOST_BYTES:
        raise DataError(f"{what} is larger than {MOST_BYTES >> 20} MB, which is the limit.{advice}")


def require_size(rows: int, columns: int) -> None:
    for count, most, what, advice in (
        (rows, MOST_ROWS, "rows", ""),
        (columns, MOST_COLUMNS, "columns", ""),
        (rows * columns, MOST_CELLS, "cells", " Delete the columns that you do not need."),
    ):
        if count > most:
            raise DataError(f"The table has more than {most:,} {what}, which is the limit.{advice}")


def require_model_width(count: int) -> None:
    if count > MOST_MODEL_COLUMNS:
        raise DataError(
            f"The model would have more than {MOST_MODEL_COLUMNS} columns, which is the limit. A "
            "category takes one for each level but the first."
        )
