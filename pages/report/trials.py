"""The two trials, and every summary of one at a horizon."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from hazardlab.core import (
    Comparison,
    MedianComparison,
    SurvivalData,
    compare_medians,
    compare_restricted_means,
    compare_risks,
    kaplan_meier,
    load_actg175,
    load_gastric,
)
from hazardlab.core.arrays import Floats, floats
from hazardlab.core.groups import Contrast, Groups
from hazardlab.core.models.cox.periods import fit_cox_by_period
from hazardlab.ui.charts.cohorts import Cohort
from hazardlab.ui.charts.primitives import Axis
from hazardlab.ui.charts.theme import BLUE, VERMILLION
from hazardlab.ui.live import Choice, Settings, Slider, even_stops
from hazardlab.ui.trial import ARM_COLOURS
from hazardlab.ui.words import coloured
from hazardlab.ui.work.memo import computed_once

TRIAL = Choice(
    key="trial",
    label="Trial",
    options={"gastric": "Stomach cancer", "actg175": "HIV (ACTG-175)"},
    switch=True,
)
# By its first stop every arm has had an event, and at its last every arm is still followed.
HORIZON = Slider(
    key="horizon",
    label="Horizon, in days",
    symbol="τ",
    stops=even_stops(180, 1200, 5),
    default=365,
)
DAYS = "Days since randomisation"


@dataclass(frozen=True, eq=False, kw_only=True)
class Trial:
    """Each pair has the new treatment first, and then the control."""

    arms: tuple[Cohort, Cohort]
    contrast: Contrast
    treatments: tuple[str, str]  # as a patient hears them
    fare_badly: str  # as in "56 of them die"
    events: str
    well: str  # as in "they are still alive"
    x: Axis
    y: Axis
    ratio_limits: tuple[float, float]
    about_event: str = ""

    @cached_property
    def pooled(self) -> SurvivalData:
        return self.contrast.pooled

    @property
    def words(self) -> dict[str, str]:
        new, control = (
            coloured(words, arm.colour)
            for words, arm in zip(self.treatments, self.arms, strict=True)
        )
        named = ("fare_badly", "events", "well")
        return {"new": new, "control": control} | {name: getattr(self, name) for name in named}


def _compared(
    data: SurvivalData, column: str, colours: dict[str, str]
) -> tuple[tuple[Cohort, Cohort], Contrast]:
    first, second = colours
    is_new = data.covariates[column] == 1
    groups = Groups({second: data.subset(~is_new), first: data.subset(is_new)})
    one, other = (Cohort(name, colours[name], groups.curves[name], name) for name in colours)
    return (one, other), groups.contrast(first, second)


@computed_once
def two_hiv_arms() -> SurvivalData:
    data = load_actg175(unit="days")
    return data.subset(data.covariates["ZDV+ZAL"] + data.covariates["ddI"] == 0)


@computed_once
def trial_named(key: str) -> Trial:
    if key == "gastric":
        colours = {"Radiation": VERMILLION, "No radiation": BLUE}
        arms, contrast = _compared(load_gastric(), "radiation", colours)
        return Trial(
            arms=arms,
            contrast=contrast,
            treatments=("with radiation", "without it"),
            fare_badly="die",
            events="deaths",
            well="alive",
            x=Axis(DAYS, 0, 1460, ticks=range(0, 1461, 365)),
            y=Axis("Alive", 0, 1.02, tick_format=".0%"),
            ratio_limits=(0.04, 10),
        )
    colours = {"ZDV+ddI": ARM_COLOURS[1], "ZDV": ARM_COLOURS[0]}
    arms, contrast = _compared(two_hiv_arms(), "ZDV+ddI", colours)
    return Trial(
        arms=arms,
        contrast=contrast,
        treatments=("on both drugs", "on ZDV alone"),
        fare_badly="get worse or die",
        events="events",
        well="alive and no worse",
        x=Axis(DAYS, 0, 1220, ticks=range(0, 1221, 365)),
        y=Axis("Alive and no worse", 0.45, 1.01, tick_format=".0%"),
        ratio_limits=(0.02, 5),
        about_event=" To get worse is to develop AIDS, or to lose half of one’s CD4 cells.",
    )


@cache
def _period_ratios(trial: Trial, day: int) -> Floats:
    fits = fit_cox_by_period(trial.pooled, [0, day, trial.pooled.time.max()])
    return floats([fit.ratio_interval("group") if fit else [np.nan] * 3 for fit in fits])


@cache
def _medians(trial: Trial, day: int) -> MedianComparison:
    return compare_medians(*(kaplan_meier(arm.curve.data.censored_at(day)) for arm in trial.arms))


@dataclass(frozen=True, eq=False)
class Summaries:
    """Each array has a row for each frame."""

    trial: Trial
    day: Floats
    risks: Comparison
    means: Comparison
    medians: list[MedianComparison]  # with follow-up ended at the horizon
    # Each is the ratio and the ends of its interval, or NaN if the period has too few events.
    before: Floats
    after: Floats


def summaries(settings: Settings) -> Summaries:
    trial, days = trial_named(settings.choice("trial")), settings.frames("horizon")
    day, (first, second) = floats(days)[:, None], trial.arms
    ratios = floats([_period_ratios(trial, each) for each in days])
    return Summaries(
        trial,
        day,
        compare_risks(first.curve, second.curve, day),
        compare_restricted_means(first.curve, second.curve, day),
        [_medians(trial, each) for each in days],
        ratios[:, 0],
        ratios[:, 1],
    )
