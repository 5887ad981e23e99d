"""The virtual trial as a file, and its numbers in Python and in R."""

import pandas as pd

from hazardlab.ui.frailty_controls import BASELINE_RATE
from hazardlab.ui.live import Settings
from hazardlab.ui.shell.code import SOME_IN_R, Code, Dataset

from .virtual_trial import PERIODS, trial_of


def trial_table(settings: Settings) -> pd.DataFrame:
    data = trial_of(settings)
    outcomes = {"patient": range(1, len(data) + 1), "years": data.time, "event": data.event}
    return pd.DataFrame(outcomes).join(data.covariates)


def python_for(settings: Settings) -> str:
    k, hr, end, dropout, size, seed = (
        settings.texts[key] for key in ("k", "hr", "follow", "dropout", "size", "seed")
    )
    return f"""
        from itertools import pairwise

        import numpy as np

        from hazardlab import core, plot

        frailty = core.Gamma(k={k.replace("inf", 'float("inf")')})
        model = core.FrailtyModel(frailty, {hr}, core.ConstantHazard({BASELINE_RATE}))
        print("Cox limit", model.cox_hazard_ratio({end}, dropout={dropout}))
        print("risk difference", model.risk_difference({end}))

        trial = core.simulate_trial(model, {size}, follow_up={end}, dropout={dropout}, seed={seed})
        print(len(trial), "people,", trial.n_events, "events")
        plain = trial.drop("frailty")
        given = trial.assign(frailty=np.log(trial.covariates["frailty"]))


        def report(label, data, start=0):
            try:
                fit = core.fit_cox(data.landmark(start) if start else data)
            except core.DataError:
                fit = None
            known = fit and "exposed" in fit.summary.index
            print(label, *fit.ratio_interval("exposed") if known else ["too few events"])


        report("Cox, given log U", given)
        report("Cox, without U", plain)
        for start, stop in pairwise(np.linspace(0, {end}, {PERIODS + 1})):
            report(f"years {{start:g}} to {{stop:g}}", plain.censored_at(stop), start)

        a, b = (core.kaplan_meier(plain.subset(plain.covariates["exposed"] == z)) for z in (0, 1))
        if min(a.known_until, b.known_until) >= {end}:
            print("risk, in points", 100 * (a.survival_at({end}) - b.survival_at({end})).value)
            print("restricted mean", (b.restricted_mean({end}) - a.restricted_mean({end})).value)
        plot(model, end={end}, time_label="Years").show()
        """


def r_for(settings: Settings) -> str:
    return rf"""
        library(survival)

        # From "Download these data". If you change a setting, replace the file with a new one.
        trial <- read.csv("virtual-trial.csv")
        end <- {settings.texts["follow"]}  # years of follow-up
        cat("people, events:", nrow(trial), sum(trial$event), "\n")

        # Prints the hazard ratio of exposure, and its 95% interval.
        report <- function(label, fit) {{
          ratio <- exp(c(coef(fit)["exposed"], confint(fit)["exposed", ]))
          cat(label, if (all(is.finite(ratio))) ratio else "too few events", "\n")
        }}
        report("Cox, given log U:", coxph(Surv(years, event) ~ exposed + log(frailty), trial))
        report("Cox, without U:", coxph(Surv(years, event) ~ exposed, trial))

        # survSplit() gives each patient a row for each period in which they were at risk.
        edges <- seq(0, end, length.out = {PERIODS + 1})
        rows <- survSplit(Surv(years, event) ~ ., trial, cut = edges[-1], episode = "period")
        for (i in 1:{PERIODS}) {{
          at_risk <- subset(rows, period == i)
          if (sum(at_risk$event) < 2) next
          fit <- coxph(Surv(years, event) ~ exposed, at_risk)
          report(paste0("Years ", edges[i], " to ", edges[i + 1], ":"), fit)
        }}

        # Exposed minus unexposed, if both Kaplan-Meier curves are known to the end.
        curves <- survfit(Surv(years, event) ~ exposed, trial)
        last <- summary(curves, times = end, extend = TRUE, rmean = end)
        if (all(last$n.risk > 0 | last$surv == 0)) {{
          cat("Risk difference, in points:", 100 * diff(1 - last$surv), "\n")
          cat("Restricted mean difference, in years:", diff(last$table[, "rmean"]), "\n")
        }}
        plot(curves, lty = 1:2, xlab = "Years", ylab = "Event-free")
        """


VIRTUAL_TRIAL = Dataset(
    file="virtual-trial.csv",
    table=trial_table,
    about="is the virtual trial above, with your size, settings and seed. Each simulated patient "
    "has their <code>years</code> of follow-up, an <code>event</code> (1) or censoring (0), "
    "whether they were <code>exposed</code>, and their true <code>frailty</code>.",
)
CODE = Code(data=(VIRTUAL_TRIAL,), python=python_for, r=r_for, title=SOME_IN_R)
