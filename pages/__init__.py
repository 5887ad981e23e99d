"""The course: the one list of lessons that the app, the tests and the benchmarks all read."""

from hazardlab.ui.shell.course import USUAL_ROUTE, Route
from hazardlab.ui.shell.lesson import Lesson

from . import (
    actg175,
    basics,
    crossing,
    diagnostics,
    exercises,
    families,
    gamma,
    glossary,
    hare,
    hazard,
    hormone_trial,
    immortal_time,
    joint_model,
    one_number,
    patient,
    power,
    report,
    selection,
    shared_frailty,
    simulation,
    start,
    survivors,
    two_worlds,
    your_data,
)

# Each part is a menu in the navigation.
_LESSONS = {
    "": [start.LESSON],
    "Basics": [basics.LESSON, hazard.LESSON],
    "Frailty": [
        survivors.LESSON,
        gamma.LESSON,
        families.LESSON,
        one_number.LESSON,
        two_worlds.LESSON,
        shared_frailty.LESSON,
        hormone_trial.LESSON,
        patient.LESSON,
        joint_model.LESSON,
    ],
    "The trial": [
        crossing.LESSON,
        actg175.LESSON,
        immortal_time.LESSON,
        diagnostics.LESSON,
        selection.LESSON,
        hare.LESSON,
        simulation.LESSON,
    ],
    "What to report": [report.LESSON, power.LESSON],
}
TAUGHT = [*(lesson for part in _LESSONS.values() for lesson in part), your_data.LESSON]
PARTS = {**_LESSONS, "On your own": [your_data.LESSON, exercises.page_for(TAUGHT), glossary.LESSON]}
COURSE = [lesson for part in PARTS.values() for lesson in part]


def _lessons(*paths: str) -> list[Lesson]:
    return [lesson for lesson in TAUGHT if lesson.path in paths]


ROUTES = (
    Route(
        key="clinician",
        name="For clinicians",
        about="You read trials and advise patients. This route assumes no statistics and uses no "
        "Greek. It ends with what to tell a patient.",
        lessons=_lessons("", "basics", "hazard", "survivors", "hormone-trial", "patient"),
        symbols=False,
    ),
    Route(
        key=USUAL_ROUTE,
        name="The full course",
        about="You want the whole subject, with its formulas. This route runs from your first "
        "survival curve to an analysis of your own data.",
        lessons=COURSE,
    ),
    Route(
        key="paper",
        name="The paper",
        about="You know survival curves, and want the paper behind this course. This route repeats "
        "its analysis of an HIV trial, and its simulations.",
        lessons=[*_lessons("", "hazard", "survivors", "gamma"), *_LESSONS["The trial"]],
    ),
)
