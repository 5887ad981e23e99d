"""Questions on a page. Python poses and marks them, and the browser keeps the progress."""

from collections.abc import Sequence
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.errors import InputError
from core.exercises import Posed, load_questions

from .lesson import Lesson
from .live import Json
from .live.component import mount
from .live.responses import message


def show_questions(lessons: Sequence[Lesson], *, scored: bool = False) -> None:
    """`scored` adds the running score, and a heading for each lesson."""
    groups = [
        {"title": lesson.name, "questions": names}
        for lesson in lessons
        if (names := [q.id for q in load_questions().values() if q.lesson == lesson.path])
    ]
    key = "questions" if scored else f"questions-{lessons[0].path}"
    mount("exercises", key, {"groups": groups, "scored": scored})


def exercise_route(request: Request) -> Response:
    """A question for the `numbers` given, with a verdict if there is an `answer`.

    With a `seed`, or without usable numbers, it draws fresh ones.
    """
    question, query = load_questions().get(request.path_params["name"]), request.query_params
    if question is None:
        return message(404, "There is no such question.")
    posed = question.pose(query.get("numbers", ""), seed=query.get("seed"))
    card = _card(posed)
    if "answer" in query and posed.numbers_text == query.get("numbers", ""):
        try:
            card["verdict"] = posed.mark(query["answer"])._asdict()
        except InputError as fault:
            return message(400, str(fault))
    return JSONResponse(card)


def _card(posed: Posed) -> Json:
    question = posed.question
    options = [[key, posed.filled(option.text)] for key, option in question.options.items()]
    return {
        "numbers": posed.numbers_text,
        **{part: posed.filled(getattr(question, part)) for part in ("ask", "hint", "solution")},
        "options": options,
        "places": question.places,
        "link": f"./{question.lesson}?{urlencode(posed.settings)}".removesuffix("?"),
    }
