"""A lesson's questions: data in its `questions.toml`, posed with fresh numbers and marked here."""

from .answers import read_number
from .questions import Posed, Quantities, Question, Verdict, load_questions

__all__ = ["Posed", "Quantities", "Question", "Verdict", "load_questions", "read_number"]
