"""A cache for results that take long enough for two visitors to want one at the same moment."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


def computed_once(function: Callable[[*Arguments], Result]) -> Callable[[*Arguments], Result]:
    """Keeps the latest results. A second caller waits for the first, and does not compute too."""
    cached = lru_cache(maxsize=64)(function)
    locks = lru_cache(maxsize=64)(lambda _key: threading.Lock())

    @wraps(function)
    def once(*arguments: *Arguments) -> Result:
        key: tuple[Hashable, ...] = arguments
        with locks(key):
            return cached(*key)

    return once
