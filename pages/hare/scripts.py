"""HARE in Python, and in R the parts that need no search."""

from hazardlab.ui.live import Settings
from hazardlab.ui.shell.code import SOME_IN_R, Code, unindented
from hazardlab.ui.trial import link_names
from hazardlab.ui.trial_scripts import TRIAL_DATA, trial_in_r


def python_for(settings: Settings) -> str:
    return f"""
        from hazardlab import core, plot

        trial = core.load_actg175()
        constant = core.fit_hare_terms(trial.keep(), [])
        hinge = core.fit_hare_terms(trial.keep(), [core.Term(time_knot={settings.texts["knot"]})])
        print("level, slope", *hinge.summary["coef"])
        print("gain in log-likelihood", hinge.log_likelihood - constant.log_likelihood)
        print("Cox, stopping early", core.fit_cox(trial).summary["hazard_ratio"]["Offtrt"])

        fit = core.fit_hare(trial, proportional={settings.choice("model") == "proportional"})
        print(fit.search)
        print(fit.summary)

        patient = trial.covariates.iloc[1379]  # row 1380; Offtrt is 1 for stopping early
        print("survival", fit.survival([1, 2, 3], patient))
        print(fit.hazard_ratio([0.5, 1, 2], {{**patient, "Offtrt": 1}}, {{**patient, "Offtrt": 0}}))
        plot(fit).show()
        plot(fit, "hazard", covariates=patient, time_label="Years").show()
        """


def r_for(settings: Settings) -> str:
    proportional = ", prophaz = TRUE" if settings.choice("model") == "proportional" else ""
    return unindented(
        trial_in_r("all", link_names().values()),
        rf"""
        # A Cox model gives stopping early one hazard ratio for all times.
        fit <- coxph(model, data = trial)
        cat("Cox, stopping early:", exp(coef(fit)["stopped_early"]), "\n")

        # One hinge: log hazard = level + slope * hinge. The log-likelihood is the log hazard
        # at each event, less each patient's cumulative hazard.
        knot <- {settings.texts["knot"]}
        hinge <- pmax(knot - trial$years, 0)
        loglik <- function(b) {{
          before <- (exp(b[2] * knot) - exp(b[2] * hinge)) / b[2]
          after <- pmax(trial$years - knot, 0)
          sum(trial$event * (b[1] + b[2] * hinge) - exp(b[1]) * (before + after))
        }}
        best <- optim(c(-2, -1), loglik, control = list(fnscale = -1, reltol = 1e-15))
        constant <- survreg(Surv(years, event) ~ 1, data = trial, dist = "exponential")
        cat("level, slope:", best$par, "\n")
        cat("gain in log-likelihood:", best$value - constant$loglik[1], "\n")

        # survival cannot search for knots and terms. The package polspline does that:
        #   polspline::hare(trial$years, trial$event, model.matrix(fit){proportional})
        """,
    )


CODE = Code(data=(TRIAL_DATA,), python=python_for, r=r_for, title=SOME_IN_R)
