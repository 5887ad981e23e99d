"""Every lesson's questions in one place, with a running score."""

from collections.abc import Sequence
from functools import partial

from hazardlab.ui.shell.exercises.cards import show_questions
from hazardlab.ui.shell.lesson import Lesson, prose_column


def show(lessons: Sequence[Lesson]) -> None:
    with prose_column("questions"):
        show_questions(lessons, scored=True)


def page_for(lessons: Sequence[Lesson]) -> Lesson:
    return Lesson(
        path="exercises",
        name="Exercises",
        heading="What have you learned?",
        opening="""
            Here are the questions from the end of every lesson. Those with numbers draw fresh ones
            as often as you like. Your progress is kept in this browser, and no one else sees it.
            """,
        summary="Answer every lesson’s questions, and keep your score.",
        show=partial(show, lessons),
        narrow=True,
    )
