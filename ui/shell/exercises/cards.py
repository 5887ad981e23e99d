"""Questions on a page. Python poses and marks them, and the browser keeps the progress."""

from collections.abc import Sequence
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from hazardlab.core.errors import InputError
from hazardlab.ui.live import Json
from hazardlab.ui.live.component import mount
from hazardlab.ui.live.responses import message
from hazardlab.ui.shell.exercises import Posed
from hazardlab.ui.shell.lesson import Lesson


def show_questions(lessons: Sequence[Lesson], *, scored: bool = False) -> None:
    """`scored` adds the running score, and a heading for each lesson."""
    groups = [
        {"title": lesson.name, "questions": [question.id for question in lesson.questions]}
        for lesson in lessons
        if lesson.questions
    ]
    key = "questions" if scored else f"questions-{lessons[0].path}"
    mount("exercises", key, {"groups": groups, "scored": scored})


def exercise_route(course: Sequence[Lesson], request: Request) -> Response:
    """A question for the `numbers` given, with a verdict if there is an `answer`.

    With a `seed`, or without usable numbers, it draws fresh ones.
    """
    name, query = request.path_params["name"], request.query_params
    found = [(lesson, each) for lesson in course for each in lesson.questions if each.id == name]
    if not found:
        return message(404, "There is no such question.")
    ((lesson, question),) = found
    posed = question.pose(query.get("numbers", ""), seed=query.get("seed"))
    card = _card(posed, lesson)
    if "answer" in query and posed.numbers_text == query.get("numbers", ""):
        try:
            card["verdict"] = posed.mark(query["answer"])._asdict()
        except InputError as fault:
            return message(400, str(fault))
    return JSONResponse(card)


def _card(posed: Posed, lesson: Lesson) -> Json:
    question = posed.question
    options = [[key, posed.filled(option.text)] for key, option in question.options.items()]
    return {
        "numbers": posed.numbers_text,
        **{part: posed.filled(getattr(question, part)) for part in ("ask", "hint", "solution")},
        "options": options,
        "places": question.places,
        "link": f"./{lesson.path}?{urlencode(posed.settings)}".removesuffix("?"),
    }
