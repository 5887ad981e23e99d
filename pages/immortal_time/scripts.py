"""The Stanford data as a file, and the lesson's numbers in Python and in R."""

import pandas as pd

from hazardlab.core import load_heart_transplants
from hazardlab.ui.live import Settings
from hazardlab.ui.shell.code import SOME_IN_R, Code, Dataset, survival_credit

from .useless_pill import END, MEDIAN


def rows_table(_settings: Settings) -> pd.DataFrame:
    rows = load_heart_transplants()
    times = {"patient": rows.cluster, "start": rows.entry, "stop": rows.time, "died": rows.event}
    return pd.DataFrame(times).join(rows.covariates)


def python_for(settings: Settings) -> str:
    (day,) = settings.frames("landmark")
    return f"""
        from math import log

        from hazardlab import core, plot

        rows = core.load_heart_transplants()  # start–stop rows
        dated = core.fit_cox(rows.without_cluster().keep("transplant"))
        print("from its date:", *dated.ratio_interval("transplant"))
        print("adjusted:", *core.fit_cox(rows.without_cluster()).ratio_interval("transplant"))

        # One row for each patient. The last row of a patient with a transplant starts on its date.
        table = rows.covariates.assign(start=rows.entry, stop=rows.time, died=rows.event)
        last = table.assign(patient=rows.cluster).sort_values("stop").groupby("patient").last()
        ever = core.SurvivalData.from_frame(
            last, time="stop", event="died", covariates="transplant"
        )
        print("from day 0:", *core.fit_cox(ever).ratio_interval("transplant"))

        by_then = (last["transplant"] == 1) & (last["start"] <= {day})
        landmark = core.fit_cox(ever.assign(transplant=by_then).landmark({day}))
        print("landmark:", *landmark.ratio_interval("transplant"))

        wait, true_ratio = {settings.texts["wait"]}, {settings.texts["hr"]}
        pill = core.ImmortalTimeModel(log(2) / {MEDIAN}, wait, {END}, hazard_ratio=true_ratio)
        print("the pill, from day 0:", pill.cox_hazard_ratio())
        plot(dated).show()
        """


def r_for(settings: Settings) -> str:
    (day,) = settings.frames("landmark")
    return rf"""
        library(survival)

        rows <- read.csv("stanford-transplants.csv")  # from "Download these data"

        # A transplant's hazard ratio, and its 95% interval.
        ratio <- function(fit) exp(c(coef(fit)["transplant"], confint(fit)["transplant", ]))

        # With start-stop rows, a transplant counts only from its date.
        dated <- coxph(Surv(start, stop, died) ~ transplant, rows)
        adjusted <- coxph(Surv(start, stop, died) ~ transplant + age + surgery, rows)
        cat("from its date:", ratio(dated), "\n")
        cat("adjusted:", ratio(adjusted), "\n")

        # The mistake: keep each patient's last row, and count it from day 0.
        last <- subset(rows, !duplicated(patient, fromLast = TRUE))
        cat("from day 0:", ratio(coxph(Surv(stop, died) ~ transplant, last)), "\n")

        # The landmark: keep those still at risk after that day, grouped as they were on it.
        day <- {day}
        kept <- subset(last, stop > day)
        kept$transplant <- as.numeric(kept$transplant == 1 & kept$start <= day)
        cat("landmark:", ratio(coxph(Surv(stop - day, died) ~ transplant, kept)), "\n")
        """


STANFORD = Dataset(
    file="stanford-transplants.csv",
    table=rows_table,
    about="has the Stanford patients’ start–stop rows, in days. A row runs from its "
    "<code>start</code> to its <code>stop</code>, when the <code>patient</code> may have "
    "<code>died</code> (1). A <code>transplant</code> starts a second row.",
    credit=survival_credit("Crowley and Hu (1977)"),
)
CODE = Code(data=(STANFORD,), python=python_for, r=r_for, title=SOME_IN_R)
