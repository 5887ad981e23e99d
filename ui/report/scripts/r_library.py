"""The functions of functions.R. A script has only those that it uses, each before its first use."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

_NOT_CODE = re.compile(r'"(?:[^"\\\n]|\\.)*"|#.*|\$\w+')  # strings, comments and fields
_FOR_IDS = re.compile(r"(?ms)^( +)if \(!is\.null\([^\n]*id\)\) \{\n.*?^\1\}\n")


@cache
def _functions() -> dict[str, str]:
    text = Path(__file__).with_name("functions.R").read_text(encoding="utf-8")
    _, *parts = re.split(r"(?m)^## (\w+)\n", text)
    return dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))


def with_functions(parts: Iterable[str], *, has_ids: bool) -> Iterator[str]:
    """Each part of a script, after the functions that it is the first to need.

    Without IDs, the functions lose their branches for them.
    """
    waiting = {n: code if has_ids else _FOR_IDS.sub("", code) for n, code in _functions().items()}

    def with_needs(code: str) -> Iterator[str]:
        names = re.findall(r"[\w.]+", _NOT_CODE.sub("", code))
        own = re.findall(r"(?m)^(\w+) <- function", code)
        for name in own:
            waiting.pop(name, None)
        for name in names:
            if name in waiting:
                yield from with_needs(waiting.pop(name))
        yield code

    for part in parts:
        yield from with_needs(part)
