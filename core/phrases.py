"""Lists of names, as a sentence has them."""

from collections.abc import Iterable


def phrase(names: Iterable[str], *, empty: str = "none") -> str:
    *others, last = list(names) or [empty]
    return f"{', '.join(others)} and {last}" if others else last
