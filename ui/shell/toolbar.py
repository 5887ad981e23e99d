"""The lecturer's buttons, which act on every panel of a page."""

from collections.abc import Sequence

import segno
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from hazardlab.ui.live.component import mount
from hazardlab.ui.live.responses import message

from .course import Route, route_choices
from .lesson import Lesson

_LONGEST_LINK = 600  # characters: a denser code is hard to scan from a seat


def show_toolbar(lesson: Lesson, course: Sequence[Lesson], routes: Sequence[Route]) -> None:
    paths = [each.path for each in course]
    talk = [each.path for each in course if each.panels]
    data = {"course": paths, "talk": talk, "routes": route_choices(routes, lesson)}
    mount("toolbar", f"toolbar-{lesson.path}", {**data, "hasData": lesson.code is not None})


def qr_route(request: Request) -> Response:
    link = request.query_params.get("link", "")
    if not 0 < len(link) <= _LONGEST_LINK:
        return message(400, f"A QR code needs a link of up to {_LONGEST_LINK} characters.")
    code = segno.make_qr(link, error="l")
    return JSONResponse({"image": code.svg_data_uri(light="#fff", omitsize=True)})
