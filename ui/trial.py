"""The ACTG-175 trial as lessons show it: its colours, its covariates and its Cox fits."""

from functools import cache

from hazardlab.core import CoxFit, SurvivalData, fit_cox, load_actg175
from hazardlab.core.studies.paper import patients_in
from hazardlab.ui.charts.theme import BLUE, GREEN, MUTED, ORANGE, PURPLE, VERMILLION
from hazardlab.ui.work.memo import computed_once

from .live import Choice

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


GROUP = Choice(
    key="group",
    label="Patients",
    options={"all": "All", "offtrt0": "Offtrt = 0", "offtrt1": "Offtrt = 1"},
    switch=True,
)


@cache
def trial() -> SurvivalData:
    return load_actg175()


def link_names(*extra: str) -> dict[str, str]:
    """Each covariate under a name that needs no escaping in a link."""
    return {name.lower().replace("+", "-"): name for name in [*trial().covariates.columns, *extra]}


@computed_once
def cox_in(group: str) -> CoxFit:
    return fit_cox(patients_in(group, trial()))
