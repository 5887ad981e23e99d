"""The ACTG-175 trial: real survival curves that cross, and a post-baseline covariate."""

from dataclasses import replace
from itertools import combinations

from hazardlab.core import ACTG175_ARMS
from hazardlab.ui.charts import survival as figures
from hazardlab.ui.charts import survival_tables as tables
from hazardlab.ui.live import (
    Block,
    Choice,
    Control,
    Experiment,
    Experiments,
    Panel,
    Preset,
    Settings,
    Slider,
    even_stops,
)
from hazardlab.ui.live.component import show_panel
from hazardlab.ui.report.sentences import crossing_sentence
from hazardlab.ui.shell.code import show_code
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import (
    Lesson,
    Reading,
    fold,
    prose,
    prose_column,
    remember,
    section,
)
from hazardlab.ui.trial import COVARIATES
from hazardlab.ui.words import how_often, say

from .choices import STRATA, chosen, grouped, horizon_key, is_landmark
from .groups import FROM_ENTRY, FROM_LANDMARK, log_rank_table, stopping
from .horizon import (
    restricted_area_chart,
    restricted_difference_chart,
    restricted_mean_sentence,
    restricted_mean_table,
)
from .scripts import CODE
from .stopped_early import DELAY, LANDMARK
from .texts import DELAYED_EFFECT, LANDMARK_RESULT, METHODS, OFFTRT, SOURCE, TRIAL, with_numbers
from .workings import restricted_means, simulated_difference

GROUPINGS = {
    "arm": "Arm",
    "offtrt": "Stopping treatment early",
    "arm-offtrt0": "Arm, among those who stayed",
    "arm-offtrt1": "Arm, among those who stopped",
}
OFFTRT_NOTE = "Those who stopped left their treatment before week 96."
# Keyed by the trial's arm codes, with the pair that crosses most as the default.
PAIRS = {
    f"{i}-{j}": f"{ACTG175_ARMS[j]} against {ACTG175_ARMS[i]}"
    for i, j in [(1, 2), *combinations(range(len(ACTG175_ARMS)), 2)]
}


def draw(settings: Settings) -> list[Block]:
    groups, (cohorts, pair) = grouped(settings), chosen(settings)
    members = list(cohorts.values())
    x = FROM_LANDMARK if is_landmark(settings) else FROM_ENTRY
    narrow = replace(x, title="Days", ticks=x.ticks[::2])
    horizon = settings[horizon_key(settings)]
    randomised = settings.choice("by") == "arm" and not is_landmark(settings)
    bands = {"pair": pair.cohorts, "all": members, "none": ()}
    return [
        crossing_sentence(pair),
        figures.kaplan_meier_chart(
            members,
            x,
            title=f"Kaplan–Meier curves of {groups.size:,} patients"
            + (", as randomised" if randomised else ", in groups chosen after randomisation"),
            banded=bands[settings.choice("bands")],
            crossings_of=pair,
            censoring=settings.choice("censoring") == "show",
            note=OFFTRT_NOTE if settings.choice("by") != "arm" else "",
            height=29,
        ),
        Experiments(),
        section(
            "Chance, or a real reversal?",
            "If hazards are proportional, the true survival curves never cross. But estimated "
            "curves that lie close together cross by chance, again and again.",
            "A <b>pointwise</b> interval is right 95% of the time for one day chosen in advance. "
            "Over hundreds of days it often excludes 0 somewhere by chance. The wider "
            "<b>simultaneous band</b> below is right 95% of the time for the whole curve at once. "
            "If it lies above 0 at one time and below 0 at another, that is evidence of a real "
            "reversal. A real reversal can also be too small to show.",
            name="chance",
        ),
        figures.difference_chart(pair, x, span=7, height=26),
        tables.crossing_table(pair, span=5),
        section(
            "Is one hazard ratio enough?",
            "With S for survival, proportional hazards keep the curves of log(−log S) a fixed "
            "distance apart. Their left ends rest on a handful of events, so go by the right. The "
            "log-rank test asks only whether groups differ. It is strongest under proportional "
            "hazards, and can miss an early harm that cancels a late benefit.",
            name="one-ratio",
        ),
        figures.log_minus_log_chart(members, x, span=6, height=18),
        log_rank_table(groups, cohorts, span=6),
        section(
            "A summary that needs no proportional hazards",
            "The <b>restricted mean</b> is the average time spent event-free up to a chosen "
            "horizon. It keeps its meaning when curves cross. In a real analysis, fix the horizon "
            "before you see the data.",
            name="restricted-mean",
        ),
        Control(key="horizon"),
        Control(key="after"),
        restricted_mean_sentence(pair, horizon, "week 96" if is_landmark(settings) else "entry"),
        restricted_area_chart(pair, narrow, horizon, span=4, height=15),
        restricted_difference_chart(pair, narrow, horizon, span=4, height=15),
        restricted_mean_table(members, horizon, span=4),
    ]


def reversal_answer(settings: Settings) -> str:
    crossings = chosen(settings)[1].comparison.crossings
    return say(
        "There is no evidence of that. They cross {often}, the last time on day {day:g}, when "
        "hardly anyone had had an event. After that ZDV alone falls behind and stays there.",
        often=how_often(len(crossings)),
        day=crossings[-1].time,
    )


def landmark_answer(_settings: Settings) -> str:
    return say(
        "Smaller. The unadjusted hazard ratio is <b>{after:.2f}</b> from week 96, and {before:.2f} "
        "from day 0. The fall mixes two things. The ratio from day 0 is biased, and it also covers "
        "earlier years, when the true ratio may have been higher.",
        after=stopping(landmark=True).hazard_ratio[0],
        before=stopping(landmark=False).hazard_ratio[0],
    )


EXPLORER = Panel(
    "actg175",
    draw,
    controls=(
        Choice(key="by", label="Group by", options=GROUPINGS),
        Choice(key="pair", label="Compare", options=PAIRS, shown_when={"by": list(STRATA)}),
        Choice(
            key="from",
            label="Start the clock at",
            options={"entry": "Randomisation", "week96": "Week 96 (landmark)"},
        ),
        Choice(
            key="bands",
            label="Confidence bands",
            options={"pair": "For the pair compared", "all": "For all groups", "none": "None"},
        ),
        Choice(key="censoring", label="Censoring marks", options={"show": "Show", "hide": "Hide"}),
        # Each ends before the shortest follow-up of any group, so no horizon is ever refused.
        Slider(
            key="horizon",
            label="Horizon in days",
            symbol="τ",
            stops=even_stops(10, 1120, 10),
            default=1000,
            shown_when={"from": ["entry"]},
        ),
        Slider(
            key="after",
            label="Horizon in days after week 96",
            symbol="τ",
            stops=even_stops(5, 450, 5),
            default=365,
            shown_when={"from": ["week96"]},
        ),
    ),
    presets=(
        Preset("Many crossings"),
        Preset("A clear benefit", {"pair": "0-1"}),
        Preset("Stopped early", {"by": "offtrt"}),
        Preset("Landmark", {"by": "offtrt", "from": "week96"}),
    ),
    experiments=(
        Experiment(
            "The curves of ZDV+ZAL and ZDV alone cross too. "
            "Does that mean that the better treatment changes over time?",
            Preset("Compare ZDV+ZAL with ZDV", {"pair": "0-2"}),
            reversal_answer,
        ),
        Experiment(
            "Patients who stopped treatment early did worse. Start the clock at week 96, with "
            "those still event-free then. Is their hazard ratio larger or smaller than from day 0?",
            Preset("Start at week 96", {"by": "offtrt", "from": "week96"}),
            landmark_answer,
        ),
    ),
)


def show() -> None:
    settings = show_panel(EXPLORER)
    with prose_column("trial"):
        prose("The trial", with_numbers(TRIAL))
        fold("The 16 covariates", COVARIATES)
        prose("A delayed effect", with_numbers(DELAYED_EFFECT))
        show_panel(DELAY)
        prose("Stopping early is not known at the start", with_numbers(OFFTRT))
    show_panel(LANDMARK)
    with prose_column("details"):
        prose(None, with_numbers(LANDMARK_RESULT))
        fold("Methods, assumptions and sources", METHODS + SOURCE)
        show_code(CODE, settings)
        remember(
            "Judge a crossing by the simultaneous band around the difference, not by counting. "
            "And form groups only from what is known when the clock starts."
        )


LESSON = Lesson(
    path="actg175",
    name="ACTG-175",
    heading="Do a real trial’s survival curves cross?",
    opening="""
        Doctors wanted to know whether other drugs could hold off HIV for longer than zidovudine
        (ZDV). The ACTG-175 trial randomised patients to ZDV alone, ddI alone, or ZDV with either
        ddI or ZAL. Each **Kaplan–Meier curve** estimates the share still free of AIDS, death or a
        halved CD4 cell count. If two curves cross, has the better treatment changed?
        """,
    summary="Tell a chance crossing from a reversal, and spot groups formed after the start.",
    panels=(EXPLORER, DELAY, LANDMARK),
    questions=load_questions(__file__, restricted_means, simulated_difference),
    code=CODE,
    reading=(
        Reading(
            "Hammer SM, Katzenstein DA, Hughes MD, and others. A trial comparing nucleoside "
            "monotherapy with combination therapy in HIV-infected adults with CD4 cell counts from "
            "200 to 500 per cubic millimeter. *New England Journal of Medicine* 1996;335:1081–90.",
            "This is the trial’s own report.",
        ),
        Reading(
            "Royston P, Parmar MKB. Restricted mean survival time: an alternative to the hazard "
            "ratio for the design and analysis of randomized trials with a time-to-event outcome. "
            "*BMC Medical Research Methodology* 2013;13:152.",
            "It shows how to plan and analyse a trial with the restricted mean.",
        ),
        Reading(
            "Anderson JR, Cain KC, Gelber RD. Analysis of survival by tumor response. *Journal of "
            "Clinical Oncology* 1983;1:710–9.",
            "It explains the bias of groups formed after the start, and the landmark method.",
        ),
    ),
    minutes=20,
    show=show,
)
