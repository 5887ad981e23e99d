"""From a file as people save it to `SurvivalData`.

The rule: every row of the file is used, or is counted under a reason. Whatever is merged, recoded
or skipped is a `Decision`, which is reported and can be overruled. One with no safe default is
raised as a `Question`.

`read_table` turns bytes into text under a header, and `prepare` turns chosen columns into data.
"""

from .decisions import Choices, Decision, Question
from .files import read_table
from .limits import MOST_BYTES
from .preparing import Prepared, prepare, try_to_prepare
from .table import Table

__all__ = [
    "MOST_BYTES",
    "Choices",
    "Decision",
    "Prepared",
    "Question",
    "Table",
    "prepare",
    "read_table",
    "try_to_prepare",
]
