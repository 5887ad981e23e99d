"""From a file as people save it to `SurvivalData`.

The rule: every row of the file is used, or is counted under a reason. Whatever is merged, recoded
or skipped is a `Decision`, which is reported and can be overruled. One with no safe default is
raised as an `AmbiguousFileError`.

`read_table` turns bytes into text under a header, and `prepare` turns chosen columns into data.
"""

from .decisions import AmbiguousFileError, Choices, Decision
from .files import read_table
from .limits import MAX_BYTES
from .options import settled_choices
from .preparing import Prepared, prepare, try_to_prepare
from .table import Table

__all__ = [
    "MAX_BYTES",
    "AmbiguousFileError",
    "Choices",
    "Decision",
    "Prepared",
    "Table",
    "prepare",
    "read_table",
    "settled_choices",
    "try_to_prepare",
]
