"""The Cox model and its test of proportional hazards, in Python and in R."""

from hazardlab.core.studies.paper import GROUPS
from hazardlab.ui.live import Settings
from hazardlab.ui.shell.code import Code, unindented
from hazardlab.ui.trial_scripts import TRIAL_DATA, column_name, trial_in_r

from .fits import CODES, covariate_in_view

_TESTS_IN_R = {
    "score": "print(test$table)",
    "approximate": """
        # The Grambsch-Therneau approximation was cox.zph() until survival 3.0.
        # It asks whether the Schoenfeld residuals have a slope against time.
        g <- test$x - mean(test$x)
        u <- colSums(g * residuals(fit, "schoenfeld"))
        slope <- drop(vcov(fit) %*% u)
        chisq <- c(slope^2 / diag(vcov(fit)), GLOBAL = sum(u * slope)) / mean(g^2)
        df <- c(rep(1, length(u)), length(u))
        print(cbind(chisq, df, p = pchisq(chisq, df, lower.tail = FALSE)))
        """,
}


def python_for(settings: Settings) -> str:
    level, code = GROUPS[settings.choice("group")], covariate_in_view(settings)
    subset = f'.subset(trial.covariates["Offtrt"] == {level}).drop("Offtrt")'
    return f"""
        from hazardlab import core, plot

        trial = core.load_actg175()
        cox = core.fit_cox(trial{"" if level is None else subset})
        print(cox.summary)
        print(core.check_proportional_hazards(cox, method="{settings.choice("test")}").summary)

        plot(cox).show()
        plot(cox, covariate="{code}", time_label="Years").show()
        """


def r_for(settings: Settings) -> str:
    group = settings.choice("group")
    covariates = [code for code in CODES.values() if code != "Offtrt" or group == "all"]
    return unindented(
        trial_in_r(group, covariates),
        """
        fit <- coxph(model, data = trial)
        print(summary(fit)$conf.int[, -2])  # hazard ratios per unit, with 95% intervals

        # The score test of proportional hazards, for each covariate and for all together.
        test <- cox.zph(fit, transform = "km")
        """,
        _TESTS_IN_R[settings.choice("test")],
        f"""
        # The scaled Schoenfeld residuals, and beta(t) smoothed from them, per unit.
        plot(test, var = "{column_name(covariate_in_view(settings))}", xlab = "Years")
        """,
    )


CODE = Code(data=(TRIAL_DATA,), python=python_for, r=r_for)
