"""The ACTG-175 trial. Its credit and licence are in NOTICE.md."""

from pathlib import Path
from typing import Literal

import pandas as pd

from hazardlab.core.data import SurvivalData

# In the order of the codes 0 to 3 in the column `arms`.
ACTG175_ARMS = ("ZDV", "ZDV+ddI", "ZDV+ZAL", "ddI")

_DAYS_IN = {"days": 1.0, "years": 365.25}

# Each is the table's column of the same name in lower case.
_PATIENT_COVARIATES = (
    *("Age", "Wtkg", "Hemo", "Drugs", "Karnof", "Oprior", "Preanti"),
    *("Race", "Gender", "Symptom", "Offtrt", "CD40", "CD80"),
)


def load_actg175_table() -> pd.DataFrame:
    """Load the ACTG-175 trial as it was published.

    Returns
    -------
    DataFrame, shape (2139, 27)
        The outcome is in `days` and `cens`, and `ACTG175_ARMS` names the codes in `arms`.

    References
    ----------
    Hammer and colleagues, New England Journal of Medicine 1996;335:1081–90.
    """
    return pd.read_csv(Path(__file__).with_name("actg175.csv"))


def load_actg175(*, unit: Literal["years", "days"] = "years") -> SurvivalData:
    """Load the ACTG-175 trial, ready to analyse.

    Parameters
    ----------
    unit : {"years", "days"}
        The unit of time. A year is 365.25 days.

    Returns
    -------
    SurvivalData
        2,139 patients with 16 covariates: three arms, each against ZDV, and 13 other facts.

    References
    ----------
    Hammer and colleagues, New England Journal of Medicine 1996;335:1081–90.
    """
    if unit not in _DAYS_IN:
        raise ValueError(f"unit must be 'years' or 'days', not {unit!r}.")
    table = load_actg175_table()
    covariates = {
        **{arm: table["arms"] == code for code, arm in enumerate(ACTG175_ARMS) if code > 0},
        **{name: table[name.lower()] for name in _PATIENT_COVARIATES},
    }
    frame = table.assign(time=table["days"] / _DAYS_IN[unit], **covariates)
    return SurvivalData.from_frame(frame, time="time", event="cens", covariates=list(covariates))
