"""The app's entry point: `streamlit run app.py`, or `hazardlab`."""

import streamlit as st
from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from pages import (
    actg175,
    crossing,
    diagnostics,
    exercises,
    families,
    gamma,
    glossary,
    hare,
    joint_model,
    one_number,
    selection,
    simulation,
    start,
    survivors,
    your_data,
)
from ui import server
from ui.housekeeping import Housekeeping
from ui.offline import forbid_address_lookups
from ui.shell import show_course
from ui.uploads import keep_uploads_in_memory

# Each part is a menu in the navigation.
LESSONS = {
    "": [start.LESSON],
    "Frailty": [
        gamma.LESSON,
        survivors.LESSON,
        families.LESSON,
        one_number.LESSON,
        joint_model.LESSON,
    ],
    "The trial": [
        crossing.LESSON,
        actg175.LESSON,
        diagnostics.LESSON,
        selection.LESSON,
        hare.LESSON,
        simulation.LESSON,
    ],
}
TAUGHT = [*(lesson for part in LESSONS.values() for lesson in part), your_data.LESSON]
PARTS = {**LESSONS, "On your own": [your_data.LESSON, exercises.page_for(TAUGHT), glossary.LESSON]}
COURSE = [lesson for part in PARTS.values() for lesson in part]


def main() -> None:
    show_course(PARTS)


forbid_address_lookups()
keep_uploads_in_memory()
# The matrices are small, so more threads only spin on cores that other visitors need.
threadpool_limits(1)
housekeeping = Housekeeping()
# Given a script and not a callable, Streamlit would route deep links straight into pages/.
app = st.App(
    main,
    routes=server.routes(COURSE),
    lifespan=server.lifespan(COURSE, housekeeping),
    middleware=[Middleware(housekeeping.health_check)],
)
