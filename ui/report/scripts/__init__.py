"""Scripts in Python and R that redo a report's numbers from the original file.

Whatever comes from that file, such as a column's name, is only ever written by `literals`. It is
never part of a comment, an identifier or a formula. Both scripts print the same labels.
"""

from hazardlab.core.analysis import Analysis
from hazardlab.ui.report.remedies import Periods

from .plan import Plan
from .python import write_python
from .r_analysis import write_r

__all__ = ["python_script", "r_script"]


def python_script(
    analysis: Analysis, file_name: str, horizon: float, periods: Periods | None = None
) -> str:
    """A script that uses HazardLab's library. It is run in the folder that holds the file."""
    return write_python(Plan(analysis, horizon, periods), file_name)


def r_script(
    analysis: Analysis, file_name: str, horizon: float, periods: Periods | None = None
) -> str:
    """A script that uses R's package survival, and repeats each decision of the reader."""
    return write_r(Plan(analysis, horizon, periods), file_name)
