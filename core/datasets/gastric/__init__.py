"""A trial whose treatment effect changes over time. Its credit and licence are in NOTICE.md."""

from pathlib import Path

import pandas as pd

from hazardlab.core.data import SurvivalData


def read_gastric() -> pd.DataFrame:
    """The table as its source has it."""
    return pd.read_csv(Path(__file__).with_name("gastric.csv"))


def load_gastric() -> SurvivalData:
    """Load the days to death in a randomised trial of 90 patients with gastric cancer.

    Half had chemotherapy alone, and half had radiation as well.

    Returns
    -------
    SurvivalData
        90 rows, with the covariate `radiation`.

    References
    ----------
    Stablein, Carter and Novak, Controlled Clinical Trials 1981;2:149–59.
    """
    table = read_gastric()
    return SurvivalData.from_frame(
        table.assign(radiation=table["group"] == "Chemotherapy+Radiation"),
        time="time",
        event="event",
        covariates="radiation",
    )
