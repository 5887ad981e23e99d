"""The app's entry point: `streamlit run app.py`, or `hazardlab`."""

import streamlit as st
from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from pages import (
    actg175,
    crossing,
    diagnostics,
    families,
    gamma,
    hare,
    joint_model,
    one_number,
    selection,
    simulation,
    start,
    survivors,
    your_data,
)
from ui.live.assets import preload_scripts
from ui.live.routes import live_routes, warm_up
from ui.offline import forbid_address_lookups
from ui.shell import show_course
from ui.uploads import keep_uploads_in_memory

COURSE = (
    start.LESSON,
    gamma.LESSON,
    survivors.LESSON,
    families.LESSON,
    one_number.LESSON,
    joint_model.LESSON,
    crossing.LESSON,
    actg175.LESSON,
    diagnostics.LESSON,
    selection.LESSON,
    hare.LESSON,
    simulation.LESSON,
    your_data.LESSON,
)
PANELS = [panel for lesson in COURSE for panel in lesson.panels]


def main() -> None:
    show_course(COURSE)


forbid_address_lookups()
keep_uploads_in_memory()
# The matrices are small, so more threads only spin on cores that other visitors need.
threadpool_limits(1)
# Given a script and not a callable, Streamlit would route deep links straight into pages/.
app = st.App(
    main,
    routes=live_routes(PANELS),
    middleware=[Middleware(preload_scripts)],
    lifespan=warm_up(PANELS),
)
