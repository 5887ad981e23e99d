"""The ACTG-175 trial as lessons show it: its groups, their colours, and its covariates."""

from functools import cache

import numpy as np

from hazardlab.core import ACTG175_ARMS, SurvivalData, load_actg175
from hazardlab.ui.charts.cohorts import Cohort, Cohorts
from hazardlab.ui.charts.theme import BLUE, GREEN, MUTED, ORANGE, PURPLE, VERMILLION

WEEK_96 = 96 * 7
ARM_COLOURS = (MUTED, BLUE, VERMILLION, GREEN)
OFFTRT_COLOURS = (PURPLE, ORANGE)

PAPER_CITATION = (
    "Sheng and Ghosh, *Effects of Proportional Hazard Assumption on Variable Selection Methods for "
    "Censored Data*, *Statistics in Biopharmaceutical Research*, 2019, "
    "doi:10.1080/19466315.2019.1694578"
)

COVARIATES = """
| Covariate | Meaning |
|---|---|
| ZDV+ddI, ZDV+ZAL, ddI | 1 for the arm assigned. All three are 0 for ZDV alone. |
| Age | Years, at entry |
| Wtkg | Weight in kilograms |
| Hemo | 1 with haemophilia |
| Drugs | 1 with a history of injecting drugs |
| Karnof | Karnofsky score of everyday function, where 100 is best |
| Oprior | 1 if an antiretroviral other than ZDV was taken before the trial |
| Preanti | Days of antiretroviral therapy before the trial |
| Race | 0 for white, 1 for non-white |
| Gender | 0 for female, 1 for male |
| Symptom | 1 with symptoms of HIV |
| CD40 | CD4 cells per mm³ at entry (the 0 is for week 0). These are the cells that HIV destroys. |
| CD80 | CD8 cells per mm³ at entry |
| Offtrt | 1 if treatment stopped before week 96 ± 5. **The only one not known at entry.** |
"""


@cache
def _patients(landmark: bool) -> SurvivalData:
    return _patients(False).landmark(WEEK_96) if landmark else load_actg175(unit="days")


# No defaults here: the cache would file a default and the same value, spelled out, separately.
@cache
def by_arm(*, offtrt: int | None, landmark: bool) -> Cohorts:
    """The four arms, in days: everyone, or one stratum of Offtrt."""
    data = _patients(landmark)
    if offtrt is not None:
        data = data.subset(data.covariates["Offtrt"] == offtrt)
    arm = data.covariates[list(ACTG175_ARMS[1:])].to_numpy() @ np.arange(1, len(ACTG175_ARMS))
    return Cohorts(
        tuple(
            Cohort(name, ARM_COLOURS[code], data.subset(arm == code))
            for code, name in enumerate(ACTG175_ARMS)
        )
    )


@cache
def by_offtrt(*, landmark: bool) -> Cohorts:
    data = _patients(landmark)
    return Cohorts(
        tuple(
            Cohort(f"Offtrt = {level}", colour, data.subset(data.covariates["Offtrt"] == level))
            for level, colour in enumerate(OFFTRT_COLOURS)
        )
    )
