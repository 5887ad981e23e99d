"""The ACTG-175 trial as lessons show it: its colours, its covariates and its Cox fits."""

import re
from dataclasses import replace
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

# The data, the library and the links keep the paper's codes. A reader sees these names.
READABLE_NAMES = {
    "Wtkg": "Weight",
    "Hemo": "Haemophilia",
    "Drugs": "Injected drugs",
    "Karnof": "Karnofsky score",
    "Oprior": "Other prior drug",
    "Preanti": "Prior therapy",
    "Symptom": "Symptoms",
    "Offtrt": "Stopped early",
    "CD40": "Baseline CD4",
    "CD80": "Baseline CD8",
    "CD420": "Week-20 CD4",
    "CD820": "Week-20 CD8",
}
_CODE = re.compile(rf"\b(?:{'|'.join(READABLE_NAMES)})\b")

COVARIATES = """
| Covariate | The paper’s code | Meaning |
|---|---|---|
| ZDV+ddI, ZDV+ZAL, ddI | the same | 1 for the arm assigned. All three are 0 for ZDV alone. |
| Age | Age | Years, at entry |
| Weight | Wtkg | Kilograms |
| Haemophilia | Hemo | 1 with haemophilia |
| Injected drugs | Drugs | 1 with a history of injecting drugs |
| Karnofsky score | Karnof | A score of everyday function, where 100 is best |
| Other prior drug | Oprior | 1 if an antiretroviral other than ZDV was taken before the trial |
| Prior therapy | Preanti | Days of antiretroviral therapy before the trial |
| Race | Race | 0 for white, 1 for non-white |
| Gender | Gender | 0 for female, 1 for male |
| Symptoms | Symptom | 1 with symptoms of HIV |
| Baseline CD4 | CD40 | CD4 cells per mm³ at entry (week 0). HIV destroys these cells. |
| Baseline CD8 | CD80 | CD8 cells per mm³ at entry |
| Stopped early | Offtrt | 1 if treatment stopped before week 96 ± 5. **Not known at entry.** |
"""


GROUP = Choice(
    key="group",
    label="Patients",
    options={"all": "All", "offtrt0": "Stayed on treatment", "offtrt1": "Stopped early"},
    switch=True,
)


@cache
def trial() -> SurvivalData:
    return load_actg175()


def readable(text: str) -> str:
    """Replace the paper's codes in a name, a HARE term or a sentence: "(Baseline CD4 − 221)₊"."""
    return _CODE.sub(lambda code: READABLE_NAMES[code[0]], text)


def with_code(name: str) -> str:
    """A covariate's readable name, and then its code if that differs: "Weight (Wtkg)"."""
    return f"{READABLE_NAMES[name]} ({name})" if name in READABLE_NAMES else name


def with_readable_names(data: SurvivalData) -> SurvivalData:
    """The same data with its columns renamed, so that every fit and chart of it is readable."""
    return replace(data, covariates=data.covariates.rename(columns=READABLE_NAMES))


def link_names(*extra: str) -> dict[str, str]:
    """Each covariate under a name that needs no escaping in a link."""
    return {name.lower().replace("+", "-"): name for name in [*trial().covariates.columns, *extra]}


@computed_once
def cox_in(group: str) -> CoxFit:
    return fit_cox(patients_in(group, trial()))


@computed_once
def readable_cox_in(group: str) -> CoxFit:
    """The same fit under the readable names."""
    return fit_cox(with_readable_names(patients_in(group, trial())))
