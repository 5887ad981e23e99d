"""What the server does besides running pages: its routes, and its work in the background."""

import gc
import threading
import traceback
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from pathlib import Path

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ExceptionHandler

from hazardlab.ui.live.assets import ROOT, live_path
from hazardlab.ui.live.responses import message
from hazardlab.ui.live.routes import asset_route, frames_route, settings_route, warm_up
from hazardlab.ui.live.terms import terms_route
from hazardlab.ui.shell.code import data_route
from hazardlab.ui.shell.course import Route as CourseRoute
from hazardlab.ui.shell.exercises.cards import exercise_route, plot_route
from hazardlab.ui.shell.lesson import Lesson
from hazardlab.ui.shell.toolbar import qr_route

from .first_screen import first_screen
from .housekeeping import Housekeeping


def routes(course: Sequence[Lesson], course_routes: Sequence[CourseRoute]) -> list[Route]:
    """All are stateless, so any replica can answer them."""
    base = "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/"))])
    live = f"{base}/{live_path()}"
    panels = {panel.name: panel for lesson in course for panel in lesson.panels}
    datasets = {
        (lesson.path, dataset.file): (dataset, lesson.panels)
        for lesson in course
        if lesson.code
        for dataset in lesson.code.data
    }
    return [
        Route(f"{live}/frames/{{name}}", partial(frames_route, panels)),
        Route(f"{live}/settings/{{name}}", partial(settings_route, panels)),
        Route(f"{live}/exercise/{{name}}", partial(exercise_route, course)),
        Route(f"{live}/plot/{{name}}", partial(plot_route, course)),
        Route(f"{live}/data/{{lesson}}/{{file}}", partial(data_route, datasets)),
        Route(f"{live}/terms", terms_route),
        Route(f"{live}/qr", qr_route),
        Route(f"{live}/{{name}}", asset_route),
        *(
            Route(f"{base}/{lesson.path}", partial(first_screen, lesson, course_routes))
            for lesson in course
            if lesson.panels
        ),
    ]


def error_handlers() -> dict[object, ExceptionHandler]:
    """Show a route's error in its panel, if Streamlit shows its own, as under `make dev`."""
    return {Exception: _error_in_full} if st.get_option("client.showErrorDetails") == "full" else {}


def _error_in_full(_request: Request, error: Exception) -> Response:
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if Path(frame.filename).is_relative_to(ROOT / "pages")]
    place = (ours or frames)[-1]
    where = f"{place.filename}, line {place.lineno}"
    return message(
        500, f"{type(error).__name__}: {error} ({where}). The terminal has the traceback."
    )


def lifespan(
    course: Sequence[Lesson], housekeeping: Housekeeping
) -> Callable[[object], AbstractAsyncContextManager[None]]:
    @asynccontextmanager
    async def run(_app: object) -> AsyncIterator[None]:
        gc.freeze()  # what start-up made stays, so no collection need pause to look at it
        panels = [panel for lesson in course for panel in lesson.panels]
        threading.Thread(target=warm_up, args=(panels,), daemon=True).start()
        tidying = housekeeping.start()
        yield
        tidying.cancel()

    return run
