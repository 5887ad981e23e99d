"""The ACTG-175 trial: real survival curves that cross, and a covariate from the future."""

from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from hazardlab.core import ACTG175_ARMS
from hazardlab.core.groups import Groups
from hazardlab.core.models.cox.contrasts import fit_cox_by_period
from hazardlab.ui.charts import survival as figures
from hazardlab.ui.charts import survival_tables as tables
from hazardlab.ui.charts.cohorts import Cohort, Pair
from hazardlab.ui.charts.primitives import Axis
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
from hazardlab.ui.shell.exercises import load_questions
from hazardlab.ui.shell.lesson import (
    Lesson,
    fold,
    fold_python,
    prose,
    prose_column,
    remember,
    section,
)
from hazardlab.ui.trial import COVARIATES, PAPER_CITATION
from hazardlab.ui.words import how_often, interval, say

from .groups import WEEK_96, by_arm, by_offtrt, cohorts_in, log_rank_table, stopping
from .horizon import (
    restricted_area_chart,
    restricted_difference_chart,
    restricted_mean_sentence,
    restricted_mean_table,
)
from .workings import restricted_means

FROM_ENTRY = Axis("Days since randomisation", 0, 1290, ticks=range(0, 1201, 200))
FROM_LANDMARK = Axis("Days since week 96", 0, 570, ticks=range(0, 501, 100))
GROUPINGS = {
    "arm": "Arm",
    "offtrt": "Offtrt (stopped treatment early)",
    "arm-offtrt0": "Arm, within Offtrt = 0",
    "arm-offtrt1": "Arm, within Offtrt = 1",
}
OFFTRT_NOTE = "Offtrt is 1 for those who stopped treatment before week 96."
STRATA = {"arm": None, "arm-offtrt0": 0, "arm-offtrt1": 1}
# Keyed by the trial's arm codes, with the pair that crosses most as the default.
PAIRS = {
    f"{i}-{j}": f"{ACTG175_ARMS[j]} against {ACTG175_ARMS[i]}"
    for i, j in [(1, 2), *combinations(range(len(ACTG175_ARMS)), 2)]
}


def is_landmark(settings: Settings) -> bool:
    return settings.choice("from") == "week96"


def horizon_key(settings: Settings) -> str:
    return "after" if is_landmark(settings) else "horizon"


def pair_codes(settings: Settings) -> tuple[int, int]:
    if settings.choice("by") == "offtrt":
        return 0, 1
    earlier, later = settings.choice("pair").split("-")
    return int(earlier), int(later)


def grouped(settings: Settings) -> Groups:
    by, landmark = settings.choice("by"), is_landmark(settings)
    if by == "offtrt":
        return by_offtrt(landmark=landmark)
    return by_arm(offtrt=STRATA[by], landmark=landmark)


def chosen(settings: Settings) -> tuple[dict[str, Cohort], Pair]:
    groups = grouped(settings)
    cohorts = cohorts_in(groups)
    reference, name = (list(cohorts)[code] for code in pair_codes(settings))
    difference = groups.contrast(name, reference).difference
    return cohorts, Pair(cohorts[name], cohorts[reference], difference)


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
        ),
        figures.difference_chart(pair, x, span=7, height=26),
        tables.crossing_table(pair, span=5),
        section(
            "Is one hazard ratio enough?",
            "With S for survival, proportional hazards keep the curves of log(−log S) a fixed "
            "distance apart. Their left ends rest on a handful of events, so go by the right. The "
            "log-rank test asks only whether groups differ. It is strongest under proportional "
            "hazards, and can miss an early harm that cancels a late benefit.",
        ),
        figures.log_minus_log_chart(members, x, span=6, height=18),
        log_rank_table(groups, cohorts, span=6),
        section(
            "A summary that needs no proportional hazards",
            "The <b>restricted mean</b> is the average time spent event-free up to a chosen "
            "horizon. It keeps its meaning when curves cross. In a real analysis, fix the horizon "
            "before you see the data.",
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


def offtrt_cohorts(*, landmark: bool) -> list[Cohort]:
    return list(cohorts_in(by_offtrt(landmark=landmark)).values())


def draw_delay(_settings: Settings) -> list[Block]:
    cohorts = offtrt_cohorts(landmark=False)
    first_year = replace(FROM_ENTRY, high=385, ticks=range(0, 361, 60))
    y = Axis("Event-free", 0.84, 1.004, tick_format=".0%")
    title = "The first year, by Offtrt"
    return [
        figures.kaplan_meier_chart(cohorts, first_year, y=y, title=title, banded=cohorts, height=20)
    ]


def draw_landmark(_settings: Settings) -> list[Block]:
    y = Axis("Event-free", 0.5, 1.012, tick_format=".0%")
    views = [
        ("From day 0, grouped by the future", offtrt_cohorts(landmark=False), FROM_ENTRY),
        ("From week 96, grouped by the past", offtrt_cohorts(landmark=True), FROM_LANDMARK),
    ]
    return [
        figures.kaplan_meier_chart(
            members,
            x,
            y=y,
            title=title,
            banded=members,
            censoring=True,
            span=6,
            height=22,
        )
        for title, members, x in views
    ]


DELAY = Panel("actg175-delay", draw_delay)
LANDMARK = Panel("actg175-landmark", draw_landmark)

TRIAL = """
AIDS Clinical Trials Group Study 175 enrolled people with HIV-1 who were screened as having 200 to
500 CD4 cells per mm³. Most were adults, and {minors} were under 18. It randomised them to
zidovudine alone (**ZDV**), zidovudine with didanosine (**ZDV+ddI**), zidovudine with zalcitabine
(**ZDV+ZAL**), or didanosine alone (**ddI**).

The **event** is the first of three things: a fall of at least half in the CD4 count, AIDS, or
death. So “survival” here means being free of all three. Of {patients:,} patients, {events} had the
event. The other {censored:.0%} are **censored**: they were event-free when last seen. Each
patient also has 16 **covariates**, the recorded facts that may help to predict the event.
"""

DELAYED_EFFECT = """
Curves need not cross to break proportional hazards. With a **delayed effect**, two groups have
the same hazard at first and different hazards later. Their hazard ratio starts at 1 and then moves,
so no single number describes it.

The groups that stayed on treatment (Offtrt = 0) and stopped early (Offtrt = 1) have that look. At
day 120, {early0:.1%} and {early1:.1%} are event-free. By day 365 it is {late0:.1%} against
{late1:.1%}. Read it with care, though. All survival curves start together, and the first 120 days
hold only {early_events} events, too few to tell a ratio of 1 from a ratio of 2.

In fact Offtrt’s hazard ratio rises and then falls. It is {period0:.2f} up to day 120, {period1:.2f}
from there to day 365, {period2:.2f} from there to week 96, and {period3:.2f} after that. So the one
ratio for the whole trial, {whole:.2f}, understates the peak and overstates the late ratio.
"""

OFFTRT = """
Offtrt is 1 for a patient who stopped treatment before about week 96, which is day {week_96}. No one
knew that at randomisation. Curves that split on it from day 0 sort people by their own future:

- **It is tied to follow-up.** Before day {week_96}, censoring takes {lost1} of the {n1} patients
  who stopped, and {lost0} of the {n0:,} who did not.
- **The arrow can run backward.** A patient may have stopped *because* of an event, and that event
  is then counted against stopping.
- **It undoes the randomisation.** Treatment can affect who stops, so within one Offtrt group the
  arms need no longer be alike.

A **landmark analysis** avoids grouping by the future. Keep the {kept:,} patients who are still
followed and event-free at week 96, group them by what has happened by then, and start the clock
again. It does not restore the randomisation.
"""

LANDMARK_RESULT = """
From day 0, a Cox model gives Offtrt = 1 an unadjusted hazard ratio, with its 95% interval, of
**{naive}**. From the landmark it is **{landmark}**. The gap between them does not measure the bias,
because they also cover different years. The second answers a question that could be asked in a
clinic at week 96: what is the outlook now, given whether this patient has stopped?

It is still not the effect of stopping. No one was randomised to stop, and those who stopped may
have been sicker already. And Offtrt was recorded at week 96 ± 5, so for some patients it may look
up to five weeks past the landmark.
"""

METHODS = r"""
At each time $t_i$, $d_i$ events happen among $n_i$ patients at risk.

- **Kaplan–Meier.** $S(t) = \prod_{t_i \le t} (1 - d_i/n_i)$. Greenwood’s variance is
  $S(t)^2 \sum_{t_i \le t} d_i / (n_i (n_i - d_i))$. Bands are made on the log-minus-log scale.
- **Difference.** The groups are independent, so their variances add. The simultaneous band is
  about three standard errors wide on each side. That multiple comes from simulating how far the
  difference strays from 0 when the true curves are the same (Parzen, Wei and Ying, 1997).
- **Crossing.** An event day on which the difference changes sign. Touching does not count.
- **Restricted mean.** $\int_0^\tau S(t)\,dt$, for the horizon $\tau$.
- **Assumed throughout.** Within a group, being censored says nothing about a patient’s risk.

The trial is reported by Hammer and colleagues, *New England Journal of Medicine* 1996;335:1081–90.
The data come from the R package BART, under GPL-2.0-or-later. """
SOURCE = f"The 16 covariates are those of {PAPER_CITATION}, who treat Offtrt as known at entry."


@cache
def offtrt_by_period() -> list[float]:
    pooled = stopping(landmark=False).pooled
    fits = fit_cox_by_period(pooled, [0, 120, 365, WEEK_96, pooled.time.max()])
    return [fit.ratio_interval("group")[0] for fit in fits if fit]


def with_numbers(template: str) -> str:
    groups = by_offtrt(landmark=False)
    by_level: dict[str, ArrayLike] = {}
    for level, (name, data) in enumerate(groups.members.items()):
        by_level[f"n{level}"] = len(data)
        by_level[f"lost{level}"] = np.sum(~data.event & (data.time < WEEK_96))
        by_level[f"early{level}"] = groups.curves[name].survival_at(120).value
        by_level[f"late{level}"] = groups.curves[name].survival_at(365).value
    return say(
        template,
        **by_level,
        **{f"period{i}": ratio for i, ratio in enumerate(offtrt_by_period())},
        whole=stopping(landmark=False).hazard_ratio[0],
        minors=sum((data.covariates["Age"] < 18).sum() for data in groups.members.values()),
        patients=groups.size,
        events=groups.n_events,
        censored=1 - groups.n_events / groups.size,
        week_96=WEEK_96,
        early_events=sum(curve.events_by(120) for curve in groups.curves.values()),
        kept=by_offtrt(landmark=True).size,
        naive=interval(*stopping(landmark=False).hazard_ratio),
        landmark=interval(*stopping(landmark=True).hazard_ratio),
    )


def python_for(settings: Settings) -> str:
    by, (second, first) = settings.choice("by"), pair_codes(settings)
    group = 'table["offtrt"]' if by == "offtrt" else 'table["arms"]'
    stratum = "" if STRATA.get(by) is None else f' & (table["offtrt"] == {STRATA[by]})'
    rows = f"({group} == code){stratum}" if stratum else f"{group} == code"
    horizon = settings.texts[horizon_key(settings)]
    landmark = f".landmark({WEEK_96})" if is_landmark(settings) else ""
    names = '("{}", "{}")'.format(*(cohort.name for cohort in chosen(settings)[1].cohorts))
    return f"""
        from hazardlab import core, plot

        table, trial = core.load_actg175_table(), core.load_actg175(unit="days")
        groups = [trial.subset({rows}){landmark} for code in ({first}, {second})]
        curves = [core.kaplan_meier(group) for group in groups]

        comparison = core.compare_curves(*curves)
        print("crossings", [crossing.time for crossing in comparison.crossings])
        print("ever clearly ahead", comparison.clear_leads)
        print("log-rank", core.log_rank_test(groups).statistic)
        for curve in curves:
            print("restricted mean", curve.restricted_mean({horizon}).value)
        plot(comparison, "survival", names={names}, time_label="Days").show()
        """


def show() -> None:
    settings = show_panel(EXPLORER)
    with prose_column("trial"):
        prose("The trial", with_numbers(TRIAL))
        fold("The 16 covariates", COVARIATES)
        prose("A delayed effect", with_numbers(DELAYED_EFFECT))
        show_panel(DELAY)
        prose("Offtrt comes from the future", with_numbers(OFFTRT))
    show_panel(LANDMARK)
    with prose_column("details"):
        prose(None, with_numbers(LANDMARK_RESULT))
        fold("Methods, assumptions and sources", METHODS + SOURCE)
        fold_python(python_for(settings))
        remember(
            "Judge a crossing by the simultaneous band around the difference, not by counting. "
            "And form groups only from what is known when the clock starts."
        )


LESSON = Lesson(
    path="actg175",
    name="ACTG-175",
    heading="Do a real trial’s survival curves cross?",
    opening="""
        The ACTG-175 trial randomised people with HIV to ZDV alone, ddI alone, or ZDV with either
        ddI or ZAL. The event is a halved CD4 count, AIDS or death, and a **Kaplan–Meier curve**
        estimates the share still free of it. **Proportional hazards**, one hazard ratio at all
        times, would keep the true curves from ever crossing. See whether the estimated ones do.
        """,
    summary="Tell a chance crossing from a reversal, and catch a grouping that uses the future.",
    panels=(EXPLORER, DELAY, LANDMARK),
    questions=load_questions(__file__, restricted_means),
    show=show,
)
