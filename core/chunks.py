"""Work on a large array is done a part at a time, so that its temporaries stay small."""

from collections.abc import Iterable
from functools import reduce
from operator import add

from .arrays import Floats

MAX_NUMBERS = 1 << 21

_WHOLE = (slice(None),)


def chunks(count: int, numbers_each: int) -> tuple[slice, ...]:
    """Slices that cover `count` rows or columns, each with one or more and up to MAX_NUMBERS."""
    if count * numbers_each <= MAX_NUMBERS:
        return _WHOLE
    step = max(MAX_NUMBERS // numbers_each, 1)
    return tuple(slice(first, first + step) for first in range(0, count, step))


def summed(parts: Iterable[Floats]) -> Floats:
    """Add the parts. Unlike `sum`, this costs nothing if there is only one."""
    return reduce(add, parts)
