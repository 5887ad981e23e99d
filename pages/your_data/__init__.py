"""The course's analyses, on a file that the visitor brings."""

from contextlib import suppress

from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import Lesson, Reading
from hazardlab.ui.work.queues import QUICK
from hazardlab.ui.work.waiting import StoppedError

from .results import show_results
from .source import chosen_file
from .workings import curve_above_half


def show() -> None:
    QUICK.warm()
    if form := chosen_file():
        with suppress(StoppedError):
            table = form.table()
            if prepared := table and form.prepared(table):
                show_results(form, prepared)


LESSON = Lesson(
    path="your-data",
    name="Your data",
    heading="Does this happen in your data?",
    opening="""
        You have followed some patients, and know when each had the event or was last seen. Bring
        that table, or try an example. You get a conclusion and the numbers to report, and then
        survival curves, a Cox model and a test of proportional hazards. If rows belong together,
        as a patient’s two eyes do, give their ID to estimate frailty.
        """,
    summary="Run the same analyses on a file of your own, and take away a report.",
    minutes=15,
    questions=load_questions(__file__, curve_above_half),
    reading=(
        Reading(
            "Clark TG, Bradburn MJ, Love SB, Altman DG. Survival analysis part I: basic concepts "
            "and first analyses. *British Journal of Cancer* 2003;89:232–8.",
            "It takes a clinician through a first analysis of survival data.",
        ),
        Reading(
            "Royston P, Parmar MKB. Restricted mean survival time: an alternative to the hazard "
            "ratio for the design and analysis of randomized trials with a time-to-event outcome. "
            "*BMC Medical Research Methodology* 2013;13:152.",
            "It shows what to report when one hazard ratio does not describe your data.",
        ),
    ),
    show=show,
)
