"""The ACTG-175 trial as a download, and the parts of R scripts that its lessons share."""

import re
import textwrap
from collections.abc import Iterable

import pandas as pd

from hazardlab.core import ACTG175_ARMS, load_actg175_table
from hazardlab.core.studies.paper import GROUPS

from .live import Settings
from .shell.code import Dataset, unindented
from .trial import readable, trial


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
