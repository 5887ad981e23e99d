"""The two real studies as files, and the lesson's numbers in Python and in R."""

import pandas as pd

from hazardlab.core.datasets.survival import read_study
from hazardlab.ui.live import Settings
from hazardlab.ui.shell.code import SOME_IN_R, Code, Dataset, survival_credit, unindented

from .eyes import END, RATE
from .fits import COVARIATES, EYES, KIDNEY, OUTLIER

_MODELS = {
    EYES: "Surv(months, lost_vision) ~ treated",
    KIDNEY: "Surv(days, infected) ~ age + female",
}


def eyes_table(_settings: Settings) -> pd.DataFrame:
    names = {"id": "patient", "futime": "months", "status": "lost_vision", "trt": "treated"}
    return read_study("retinopathy")[list(names)].rename(columns=names)


def kidney_table(_settings: Settings) -> pd.DataFrame:
    table = read_study("kidney")
    names = {"id": "patient", "time": "days", "status": "infected"}
    table = table.rename(columns=names).assign(female=table["sex"] == 2)
    return table[[*names.values(), "age", "female", "disease"]]


def python_for(settings: Settings) -> str:
    study, theta = settings.choice("study"), settings.texts["variance"]
    return f"""
        import numpy as np

        from hazardlab import core, plot

        for shared in (True, False):  # world A, and then world B
            eyes = core.PairedTimes({theta}, core.ConstantHazard({RATE}), shared)
            print("both eyes bleed", eyes.both_by({END}))

        data = core.load_{study}()  # its cluster is the patient
        rows = data.without_cluster()
        print("plain", core.fit_cox(rows).summary)
        print("robust", core.fit_cox(data).summary)
        print("stratified", core.fit_cox(rows.assign(id=data.cluster), strata="id").summary)

        fit = core.fit_shared_frailty(data)
        print("frailty", fit.summary)
        print("variance", fit.variance, fit.variance_interval)
        print("held", np.exp(fit.profile([{settings.texts["held"]}]).coef))
        plot(fit, "profile").show()
        plot(fit, "frailties").show()

        kidney = core.load_kidney()
        others = kidney.subset(kidney.cluster != {OUTLIER})
        print("without patient {OUTLIER}", core.fit_shared_frailty(others).variance)
        """


def r_for(settings: Settings) -> str:
    study = settings.choice("study")
    model, name = _MODELS[study], COVARIATES[study]
    outlier = rf"""
        rows <- subset(rows, patient != {OUTLIER})
        best <- optimize(profile, c(0, 2), maximum = TRUE)
        cat("variance without patient {OUTLIER}:", round(best$maximum, 3), "\n")
        """
    return unindented(
        rf"""
        library(survival)

        rows <- read.csv("{study}.csv")  # from "Download these data"

        # Each fit's hazard ratio, and its 95% interval.
        ratio <- function(fit) exp(c(coef(fit)["{name}"], confint(fit)["{name}", ]))
        plain <- coxph({model}, rows)
        robust <- coxph({model}, rows, cluster = patient)
        stratified <- coxph({model} + strata(patient), rows)
        cat("plain:", ratio(plain), "\n")
        cat("robust:", ratio(robust), "\n")
        cat("stratified:", ratio(stratified), "\n")

        # The gamma frailty model with its variance held at theta, and its log-likelihood.
        held <- function(theta) {{
          coxph({model} + frailty(patient, theta = theta),
                rows, iter.max = 100)
        }}
        profile <- function(theta) held(theta)$history[[1]]$c.loglik
        cat("ratio at your variance:", exp(coef(held({settings.texts["held"]}))["{name}"]), "\n")

        # frailty(patient) alone looks for the peak too, but can stop a little short of it.
        best <- optimize(profile, c(0, 2), maximum = TRUE)
        cat("ratio at the best variance:", exp(coef(held(best$maximum))["{name}"]), "\n")

        # The 95% interval ends where the log-likelihood is 1.92 below the peak.
        beyond <- function(theta) best$objective - profile(theta) - qchisq(0.95, 1) / 2
        lower <- uniroot(beyond, c(0.01, best$maximum))$root
        upper <- uniroot(beyond, c(best$maximum, 2))$root
        cat("variance, 95% interval:", round(c(best$maximum, lower, upper), 3), "\n")
        """,
        outlier if study == KIDNEY else "",
    )


CODE = Code(
    data=(
        Dataset(
            file=f"{EYES}.csv",
            table=eyes_table,
            about="has a row for each eye: its <code>patient</code>, its <code>months</code> of "
            "follow-up, whether it <code>lost_vision</code> (1) or was censored (0), and whether "
            "it was <code>treated</code>.",
            credit=survival_credit("Huster, Brookmeyer and Self (1989)"),
        ),
        Dataset(
            file=f"{KIDNEY}.csv",
            table=kidney_table,
            about="has a row for each catheter: its <code>patient</code>, its <code>days</code> in "
            "place, whether it was <code>infected</code> (1) or censored (0), and the patient’s "
            "covariates.",
            credit=survival_credit("McGilchrist and Aisbett (1991)"),
        ),
    ),
    python=python_for,
    r=r_for,
    title=SOME_IN_R,
)
