"""The reader's study in Python, and its first replicate as a file and in R."""

import pandas as pd

from hazardlab.ui.live import Settings
from hazardlab.ui.shell.code import SOME_IN_R, Code, Dataset, unindented
from hazardlab.ui.trial_scripts import TRIAL_CREDIT, column_name, selection_in_r

from .studies import own_study


def replicate_table(settings: Settings) -> pd.DataFrame:
    data = own_study(settings).data(0)
    covariates = data.covariates.rename(columns=column_name).reset_index(drop=True)
    return pd.DataFrame({"years": data.time, "event": data.event}).join(covariates)


def python_for(settings: Settings) -> str:
    return f"""
        from hazardlab import core, plot

        study = core.{own_study(settings)!r}
        replicates = [study.replicate(index) for index in range({settings.choice("replicates")})]
        rates = core.selection_rates(replicates)
        print(rates.rate, rates.failures)
        plot(rates, "cox").show()

        print("the first replicate has", replicates[0].events, "events")
        if "cox" in replicates[0].selected:
            print(core.fit_cox(study.data(0)).summary[["hazard_ratio", "p"]])
        """


def r_for(_settings: Settings) -> str:
    return unindented(
        r"""
        library(survival)

        # From "Download these data". If you change the design, replace the file with a new one.
        trial <- read.csv("simulated-trial.csv")
        cat("events:", sum(trial$event), "\n")

        # The dot stands for every other column. Simulated times can be very close together,
        # and timefix = FALSE stops R from taking those as ties. With few events, a
        # coefficient can be infinite. R then warns, and the lesson gives no estimate.
        fit <- coxph(Surv(years, event) ~ ., data = trial, timefix = FALSE)
        """,
        selection_in_r("0.95"),
    )


REPLICATE = Dataset(
    file="simulated-trial.csv",
    table=replicate_table,
    about="is the first replicate of your own study, with your design and seed. Each patient has "
    "simulated <code>years</code> of follow-up, an <code>event</code> (1) or censoring (0), and "
    "their 16 real covariates from ACTG-175.",
    credit=TRIAL_CREDIT,
)
CODE = Code(data=(REPLICATE,), python=python_for, r=r_for, title=SOME_IN_R)
