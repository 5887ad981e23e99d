"""A number as a student types it."""

import re

from hazardlab.core.errors import InputError

_DECIMAL = r"(\d{1,9}(?:[.,]\d{0,20})?|[.,]\d{1,20})"
_NUMBER = re.compile(rf"([-+]?) ?{_DECIMAL}(?: ?/ ?{_DECIMAL})? ?(%?)", re.ASCII)


def read_number(text: str) -> float:
    """1.5, 1,5, 3/2 and 150% are all the same."""
    match = _NUMBER.fullmatch(" ".join(re.sub("[−–]", "-", text).split()))
    if not match:
        raise InputError("Type one number, such as 1.5, 1,5 or 3/2.")
    sign, top, bottom, percent = (part.replace(",", ".") for part in match.groups("1"))
    if float(bottom) == 0:
        raise InputError("A fraction cannot have 0 below the line.")
    return float(sign + top) / float(bottom) / (100 if percent else 1)
