"""Four studies from R's package survival. Their credit and licence are in NOTICE.md."""

from pathlib import Path
from typing import Literal

import pandas as pd

from hazardlab.core.data import SurvivalData


def read_study(name: Literal["heart", "jasa", "kidney", "mgus2", "retinopathy"]) -> pd.DataFrame:
    """The table as the package has it."""
    return pd.read_csv(Path(__file__).with_name(f"{name}.csv"))


def load_kidney() -> SurvivalData:
    """Load the days to infection at a catheter, twice for each of 38 patients on dialysis.

    Returns
    -------
    SurvivalData
        76 rows, with the covariates `age` and `female`. The cluster is the patient.

    References
    ----------
    McGilchrist and Aisbett, Biometrics 1991;47:461–6.
    """
    table = read_study("kidney")
    return SurvivalData.from_frame(
        table.assign(female=table["sex"] == 2),
        time="time",
        event="status",
        covariates=["age", "female"],
        cluster="id",
    )


def load_retinopathy() -> SurvivalData:
    """Load the months to loss of vision in both eyes of 197 patients with diabetic retinopathy.

    One eye of each patient was chosen at random for laser treatment.

    Returns
    -------
    SurvivalData
        394 rows, with the covariate `treated`. The cluster is the patient.

    References
    ----------
    Huster, Brookmeyer and Self, Biometrics 1989;45:145–56.
    """
    table = read_study("retinopathy").rename(columns={"trt": "treated"})
    return SurvivalData.from_frame(
        table, time="futime", event="status", covariates="treated", cluster="id"
    )


def load_heart_transplants() -> SurvivalData:
    """Load the days to death of 103 patients who were accepted for a heart transplant at Stanford.

    Returns
    -------
    SurvivalData
        172 start–stop rows, with the covariates `transplant`, `age` and `surgery`. A patient who
        had a transplant has a second row from its date. The cluster is the patient.

    References
    ----------
    Crowley and Hu, Journal of the American Statistical Association 1977;72:27–36.
    """
    table = read_study("heart")
    return SurvivalData.from_frame(
        table.assign(age=table["age"] + 48),  # the table counts age from 48 years
        time="stop",
        event="event",
        covariates=["transplant", "age", "surgery"],
        entry="start",
        cluster="id",
    )


def load_mgus() -> SurvivalData:
    """Load the months to a blood cancer in 1,384 people with a monoclonal gammopathy (MGUS).

    Returns
    -------
    SurvivalData
        The event is progression to a plasma cell malignancy, and death before that is a competing
        event. The covariates are `age` and `female`.

    References
    ----------
    Kyle and others, New England Journal of Medicine 2002;346:564–9.
    """
    table = read_study("mgus2")
    return SurvivalData.from_frame(
        table.assign(
            status=(2 * table["death"]).mask(table["pstat"] == 1, 1), female=table["sex"] == "F"
        ),
        time="ptime",
        event="status",
        event_value=1,
        competing_value=2,
        covariates=["age", "female"],
    )
