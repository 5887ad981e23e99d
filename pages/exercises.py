"""Every lesson's questions in one place, with a running score."""

from collections.abc import Sequence
from functools import partial

from ui.exercises import show_questions
from ui.lesson import Lesson, reading_column


def show(lessons: Sequence[Lesson]) -> None:
    with reading_column("questions"):
        show_questions(lessons, scored=True)


def page_for(lessons: Sequence[Lesson]) -> Lesson:
    return Lesson(
        path="exercises",
        name="Exercises",
        question="What have you learned?",
        opening="""
            Here are the questions from the end of every lesson. Those with numbers draw fresh ones
            as often as you like. Your progress is kept in this browser, and no one else sees it.
            """,
        summary="Answer every lesson’s questions, and keep your score.",
        show=partial(show, lessons),
        narrow=True,
    )
