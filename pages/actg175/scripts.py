"""The compared pair's numbers, in Python and in R."""

from hazardlab.core import ACTG175_ARMS
from hazardlab.ui.live import Settings
from hazardlab.ui.shell.code import SOME_IN_R, Code, unindented
from hazardlab.ui.trial_scripts import TRIAL_DATA

from .choices import STRATA, chosen, horizon_key, is_landmark, pair_codes
from .groups import WEEK_96


def python_for(settings: Settings) -> str:
    by, (second, first) = settings.choice("by"), pair_codes(settings)
    group = 'table["offtrt"]' if by == "offtrt" else 'table["arms"]'
    stratum = "" if STRATA.get(by) is None else f' & (table["offtrt"] == {STRATA[by]})'
    horizon = settings.texts[horizon_key(settings)]
    landmark = f".landmark({WEEK_96})" if is_landmark(settings) else ""
    names = '("{}", "{}")'.format(*(cohort.name for cohort in chosen(settings)[1].cohorts))
    return f"""
        from hazardlab import core, plot

        table, trial = core.load_actg175_table(), core.load_actg175(unit="days")
        rows = {group}.isin([{first}, {second}]){stratum}
        pair = trial.keep().assign(first={group} == {first}).subset(rows){landmark}
        groups = [pair.subset(pair.covariates["first"] == value) for value in (1, 0)]
        curves = [core.kaplan_meier(group) for group in groups]

        comparison = core.compare_curves(*curves)
        print("crossings", [crossing.time for crossing in comparison.crossings])
        print("ever clearly ahead", comparison.clear_leads)
        print("log-rank", core.log_rank_test(groups).statistic)
        print("hazard ratio", *core.fit_cox(pair).ratio_interval("first"))
        for curve in curves:
            mean = curve.restricted_mean({horizon})
            print("restricted mean", mean.value, "standard error", mean.se)
        plot(comparison, "survival", names={names}, time_label="Days").show()
        """


def r_for(settings: Settings) -> str:
    by, codes = settings.choice("by"), pair_codes(settings)
    if by == "offtrt":
        group = 'factor(trial$stopped_early, 0:1, c("Stayed", "Stopped"))'
    else:
        group = 'factor(trial$arm, c("{}", "{}"))'.format(*(ACTG175_ARMS[i] for i in codes))
    stratum = "" if STRATA.get(by) is None else f" & stopped_early == {STRATA[by]}"
    landmark = f"""
        # The landmark: keep those still at risk after week 96, and restart the clock.
        pair <- transform(subset(pair, days > {WEEK_96}), days = days - {WEEK_96})
        """
    return unindented(
        f"""
        library(survival)

        trial <- read.csv("actg175.csv")  # from "Download these data"
        trial$group <- {group}
        pair <- subset(trial, !is.na(group){stratum})
        """,
        landmark if is_landmark(settings) else "",
        rf"""
        curves <- survfit(Surv(days, event) ~ group, data = pair)
        plot(curves, lty = 1:2, xlab = "Days", ylab = "Event-free")
        legend("bottomleft", levels(pair$group), lty = 1:2)

        # The curves cross where the lead changes hands, while both groups are followed.
        # survival has no simultaneous band to judge a crossing by: see the Python tab.
        day <- seq_len(min(tapply(pair$days, pair$group, max)))
        gap <- summary(curves[2], times = day)$surv - summary(curves[1], times = day)$surv
        apart <- abs(gap) > 1e-12
        cat("crossings:", day[apart][-1][diff(sign(gap[apart])) != 0], "\n")

        cat("log-rank:", survdiff(Surv(days, event) ~ group, data = pair)$chisq, "\n")
        fit <- coxph(Surv(days, event) ~ group, data = pair)
        cat("hazard ratio, 95% interval:", exp(coef(fit)), exp(confint(fit)), "\n")

        # The restricted mean is the area under each curve, from day 0 to the horizon.
        areas <- summary(survfit0(curves), rmean = {settings.texts[horizon_key(settings)]})$table
        print(areas[, c("rmean", "se(rmean)")])
        """,
    )


CODE = Code(data=(TRIAL_DATA,), python=python_for, r=r_for, title=SOME_IN_R)
