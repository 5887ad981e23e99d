"""The course: the one list of lessons that the app, the tests and the benchmarks all read."""

from . import (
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

# Each part is a menu in the navigation.
_LESSONS = {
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
TAUGHT = [*(lesson for part in _LESSONS.values() for lesson in part), your_data.LESSON]
PARTS = {**_LESSONS, "On your own": [your_data.LESSON, exercises.page_for(TAUGHT), glossary.LESSON]}
COURSE = [lesson for part in PARTS.values() for lesson in part]
