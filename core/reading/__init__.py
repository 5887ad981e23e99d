"""From a file as people save it to `SurvivalData`, with an account of what was understood."""

from .coding import Choices, Prepared, prepare
from .files import MOST_BYTES, read_table
from .table import Question, Table

__all__ = ["MOST_BYTES", "Choices", "Prepared", "Question", "Table", "prepare", "read_table"]
