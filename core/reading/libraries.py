"""What the readers of binary formats share: their libraries' errors, and their cells as text."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from hazardlab.core.errors import DataError


@contextmanager
def reading(kind: str) -> Iterator[None]:
    """Put only a library's own calls inside it."""
    try:
        yield
    except Exception:  # the libraries raise all sorts, and their messages may quote the data
        raise DataError(
            f"The file cannot be read as {kind}. It may be damaged, encrypted or of another kind."
        ) from None


def spelled(cell: object) -> str:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.15g}"
    return "" if cell is None else str(cell)
