"""The course's questions: data in `questions.toml`, posed with fresh numbers and marked here."""

from .answers import read_number
from .questions import Posed, Question, Verdict, load_questions

__all__ = ["Posed", "Question", "Verdict", "load_questions", "read_number"]
