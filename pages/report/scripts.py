"""The lesson's data, and the Python and R that redo its numbers."""

import pandas as pd

from hazardlab.core import load_gastric, load_mgus
from hazardlab.ui.live import Settings
from hazardlab.ui.shell.code import Code, Dataset
from hazardlab.ui.trial_scripts import TRIAL_DATA

from .adjusted import ARM, COVARIATES
from .competing import MONTHS


def _gastric_table(_settings: Settings) -> pd.DataFrame:
    data = load_gastric()
    return pd.DataFrame({"days": data.time, "event": data.event}).join(data.covariates)


def _mgus_table(_settings: Settings) -> pd.DataFrame:
    data = load_mgus()
    status = data.event + 2 * data.with_events_swapped().event
    return pd.DataFrame({"months": data.time, "status": status}).join(data.covariates)


def python_for(settings: Settings) -> str:
    (day,) = settings.frames("horizon")
    trial = f'hiv.keep("{ARM}"), "{ARM}"'
    if settings.choice("trial") == "gastric":
        trial = 'core.load_gastric(), "radiation"'
    return f"""
        from hazardlab import core, plot

        hiv = core.load_actg175(unit="days")
        hiv = hiv.subset(hiv.covariates["ZDV+ZAL"] + hiv.covariates["ddI"] == 0)
        trial, treated = {trial}
        horizon = {day}

        arms = [trial.subset(trial.covariates[treated] == z) for z in (1, 0)]
        curves = [core.kaplan_meier(arm) for arm in arms]
        for compare in (core.compare_risks, core.compare_restricted_means):
            both = compare(*curves, horizon)
            print(compare.__name__, both.first.value, both.second.value)
            for each in (both.difference, both.ratio):
                print("   ", each.value, each.lower, each.upper)
        print(core.compare_medians(*(core.kaplan_meier(arm.censored_at(horizon)) for arm in arms)))

        periods = core.hazard_ratios_by_period(trial, treated, cuts=[horizon]).summary
        print(periods[["start", "stop", "hazard_ratio", "lower", "upper"]])
        for rho, gamma in [(0, 0), (1, 0), (1, 1), (0, 1)]:
            print("weight", rho, gamma, "p", core.log_rank_test(arms, rho=rho, gamma=gamma).p)
        print("MaxCombo p", core.max_combo_test(arms).p)

        cox = core.fit_cox(hiv.keep("{'", "'.join([ARM, *COVARIATES])}"), strata="{ARM}")
        adjusted = core.adjusted_curves(cox, "{ARM}")
        print("adjusted", adjusted.compare_risks(1, 0, horizon).difference)

        mgus = core.load_mgus()
        print("cumulative incidence", core.cumulative_incidence(mgus).risk_at({MONTHS}).value)
        print("1 - KM, which is no risk", 1 - core.kaplan_meier(mgus).survival_at({MONTHS}).value)
        plot(core.compare_curves(*curves), "survival", names=["Treated", "Control"]).show()
        """


def r_for(settings: Settings) -> str:
    (day,) = settings.frames("horizon")
    trial = "hiv"
    if settings.choice("trial") == "gastric":
        trial = 'transform(read.csv("gastric.csv"), treated = radiation)'
    return rf"""
        library(survival)

        hiv <- subset(read.csv("actg175.csv"), arm %in% c("ZDV", "{ARM}"))
        hiv$treated <- as.numeric(hiv$arm == "{ARM}")
        trial <- {trial}
        horizon <- {day}

        # Each pair has the treated first. Each estimate is followed by its 95% interval.
        curves <- survfit(Surv(days, event) ~ I(1 - treated), trial)
        compare <- function(name, value, se) {{
          z <- c(0, -1, 1) * qnorm(0.975)
          cat(name, "in each arm:", value, "\n")
          cat(name, "difference:", value[1] - value[2] + z * sqrt(sum(se^2)), "\n")
          cat(name, "ratio:", value[1] / value[2] * exp(z * sqrt(sum((se / value)^2))), "\n")
        }}
        at <- summary(curves, times = horizon, rmean = horizon)
        compare("risk", 1 - at$surv, at$std.err)
        compare("restricted mean", at$table[, "rmean"], at$table[, "se(rmean)"])
        medians <- subset(at$table[, "median"], at$table[, "median"] <= horizon)
        if (length(medians)) cat("medians reached:", medians, "\n")

        rows <- survSplit(Surv(days, event) ~ treated, trial, cut = horizon, episode = "period")
        for (j in 1:2) {{
          part <- subset(rows, period == j)
          if (length(unique(part$treated[part$event == 1])) < 2) next  # no finite ratio
          fit <- coxph(Surv(tstart, days, event) ~ treated, part)
          cat("hazard ratio", c("before:", "after:")[j], exp(c(coef(fit), confint(fit))), "\n")
        }}

        # survival has the early weight, but not the middle and late ones, or MaxCombo.
        test <- function(rho) survdiff(Surv(days, event) ~ treated, trial, rho = rho)$chisq
        cat("log-rank and early p:", pchisq(c(test(0), test(1)), 1, lower.tail = FALSE), "\n")

        cox <- coxph(Surv(days, event) ~ age + baseline_cd4 + symptoms + strata(treated), hiv)
        people <- hiv[c("age", "baseline_cd4", "symptoms")]
        predicted <- survfit(cox, people, ctype = 1, se.fit = FALSE)  # everyone, in each arm
        adjusted <- sapply(1:2, function(arm) mean(summary(predicted[arm, ], horizon)$surv))
        cat("adjusted risk difference:", adjusted[1] - adjusted[2], "\n")

        mgus <- read.csv("mgus.csv")
        both <- survfit(Surv(months, factor(status)) ~ 1, mgus)
        wrong <- survfit(Surv(months, status == 1) ~ 1, mgus)
        cat("cumulative incidence:", summary(both, times = {MONTHS})$pstate[2], "\n")
        cat("one minus KM, which is no risk:", 1 - summary(wrong, times = {MONTHS})$surv, "\n")
        """


CODE = Code(
    data=(
        Dataset(
            file="gastric.csv",
            table=_gastric_table,
            about="has a row for each of the 90 patients with stomach cancer: their "
            "<code>days</code> of follow-up, whether those ended in death (<code>event</code> is "
            "1), and whether they were assigned <code>radiation</code>.",
            credit="Data: Stablein, Carter and Novak (1981), from the R package coin by Hothorn "
            "and contributors, with columns renamed and recoded. Licence: GPL-2.0-only, with no "
            "warranty.",
        ),
        TRIAL_DATA,
        Dataset(
            file="mgus.csv",
            table=_mgus_table,
            about="has a row for each of the 1,384 people with MGUS: their <code>months</code> of "
            "follow-up, and a <code>status</code> of 1 for the cancer, 2 for death without it, or "
            "0 if censored.",
            credit="Data: Kyle and colleagues (2002), from the R package survival by Therneau and "
            "contributors, with columns chosen and recoded. Licence: LGPL-2.0-or-later, with no "
            "warranty.",
        ),
    ),
    python=python_for,
    r=r_for,
    title="The same numbers in Python, and most of them in R",
)
