"""The ACTG-175 trial as lessons show it: its colours, covariates, download and Cox fits."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import pandas as pd

from hazardlab.core import (
    ACTG175_ARMS,
    CoxFit,
    SurvivalData,
    fit_cox,
    load_actg175,
    load_actg175_table,
)
from hazardlab.core.studies.paper import GROUPS, patients_in
from hazardlab.ui.charts.theme import BLUE, GREEN, MUTED, ORANGE, PURPLE, VERMILLION
from hazardlab.ui.shell.code import Dataset, unindented
from hazardlab.ui.work.memo import computed_once

from .live import Choice, Settings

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


def column_name(code: str) -> str:
    """A covariate's name in a download and in R: "week20_cd4" for "CD420"."""
    return re.sub("[ +]", "_", readable(code).lower().replace("-", ""))


def _download(_settings: Settings) -> pd.DataFrame:
    table = load_actg175_table()
    codes = [*trial().covariates.columns.drop(list(ACTG175_ARMS[1:])), "CD420", "CD820"]
    return pd.DataFrame(
        {
            "patient": table["pidnum"],
            "days": table["days"],
            "event": table["cens"],
            "arm": table["arms"].map(dict(enumerate(ACTG175_ARMS))),
            **{column_name(code): table[code.lower()] for code in codes},
        }
    )


TRIAL_CREDIT = (
    "Data: Hammer and colleagues (1996), from the R package BART by McCulloch, Sparapani and "
    "contributors, with columns chosen and renamed. Licence: GPL-2.0-or-later, with no warranty."
)
TRIAL_DATA = Dataset(
    file="actg175.csv",
    table=_download,
    about="has a row for each of the trial’s 2,139 patients: their <code>days</code> of follow-up, "
    "whether those ended in an <code>event</code> (1) or were censored (0), their "
    "<code>arm</code>, and their covariates.",
    credit=TRIAL_CREDIT,
)


def trial_in_r(group: str, covariates: Iterable[str]) -> str:
    """The start of an R script: `trial` is the group's patients, and `model` a Cox formula."""
    level = GROUPS[group]
    terms = " + ".join(map(column_name, covariates)).replace(" +", "\0+") or "1"
    formula = textwrap.fill(f"model <- Surv(years, event) ~ {terms}", 80, subsequent_indent="  ")
    return unindented(
        """
        library(survival)

        trial <- read.csv("actg175.csv")  # from "Download these data"
        trial$years <- trial$days / 365.25
        # A column of 1s and 0s for each arm compares it with ZDV alone.
        trial$zdv_ddi <- as.numeric(trial$arm == "ZDV+ddI")
        trial$zdv_zal <- as.numeric(trial$arm == "ZDV+ZAL")
        trial$ddi <- as.numeric(trial$arm == "ddI")
        """,
        "" if level is None else f"trial <- subset(trial, stopped_early == {level})",
        formula.replace("\0", " "),  # R reads on only if a line ends in its +
    )


def selection_in_r(alpha: str) -> str:
    """The end of an R script: what `fit` selects, and where the other methods are."""
    return rf"""
        # The Cox model selects each covariate whose Wald test has p < 0.05.
        table <- summary(fit)$coefficients[, c("exp(coef)", "Pr(>|z|)"), drop = FALSE]
        print(table)
        cat("Cox selects:", rownames(table)[which(table[, "Pr(>|z|)"] < 0.05)], "\n")

        # survival has no elastic net and no HARE. With x <- model.matrix(fit), they are
        #   glmnet::cv.glmnet(x, fit$y, family = "cox", alpha = {alpha})
        #   polspline::hare(trial$years, trial$event, x)  # or with prophaz = TRUE
        # Their folds and searches are not ours, so their selections can differ.
        """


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
