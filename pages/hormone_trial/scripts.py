"""The published table as a file, and the lesson's numbers in Python and in R."""

import pandas as pd

from hazardlab.core.datasets.whi import PERIODS, PLACEBO_RATE
from hazardlab.ui.live import Settings
from hazardlab.ui.shell.code import SOME_IN_R, Code, Dataset

from .charts import LAST
from .trial import FIRST


def periods_table(_settings: Settings) -> pd.DataFrame:
    names = {"name": "period", "time": "years", "ratio": "hazard_ratio"}
    return pd.DataFrame(PERIODS).rename(columns=names)


def python_for(settings: Settings) -> str:
    variance, share, hr = (settings.texts[key] for key in ("variance", "share", "hr"))
    return f"""
        from math import exp

        from hazardlab.core import GammaAtRate, SusceptibleAtRate, pool_ratios, susceptible_needed

        pooled = pool_ratios(
            time={[each.time for each in PERIODS]},
            ratio={[each.ratio for each in PERIODS]},
            lower={[each.lower for each in PERIODS]},
            upper={[each.upper for each in PERIODS]},
        )
        print("one constant ratio", exp(pooled.log_ratio.value))
        print("Cochran's Q, p", pooled.statistic, pooled.p)
        print("trend, p", pooled.trend.value, pooled.trend.p)

        gamma = GammaAtRate(variance={variance}, hazard_ratio={hr}, rate={PLACEBO_RATE})
        minority = SusceptibleAtRate(share={share} / 100, hazard_ratio={hr}, rate={PLACEBO_RATE})
        print("gamma", gamma.marginal_hazard_ratio({LAST.time}))
        print("susceptible minority", minority.marginal_hazard_ratio({LAST.time}))

        first, last = {FIRST.ratio}, {LAST.ratio}
        needed = susceptible_needed(first, last, rate={PLACEBO_RATE}, length=1, periods=6)
        print("susceptible share that gives the first and last ratios", needed.amount)
        """


def r_for(_settings: Settings) -> str:
    return r"""
        # From "Download these data". A table of results needs no survival model.
        periods <- read.csv("hormone-trial.csv")

        # Each log ratio is weighted by the inverse of its variance, which its interval gives.
        periods$se <- log(periods$upper / periods$lower) / (2 * qnorm(0.975))
        constant <- lm(log(hazard_ratio) ~ 1, periods, weights = 1 / se^2)
        cat("one constant ratio:", exp(coef(constant)), "\n")

        # Do the ratios scatter around that by more than chance?
        q <- deviance(constant)
        cat("Cochran's Q, p:", q, pchisq(q, nrow(periods) - 1, lower.tail = FALSE), "\n")

        # Does a slope in time explain more of the scatter than chance would?
        trend <- lm(log(hazard_ratio) ~ years, periods, weights = 1 / se^2)
        p <- pchisq(q - deviance(trend), 1, lower.tail = FALSE)
        cat("trend, p:", coef(trend)["years"], p, "\n")
        """


PUBLISHED = Dataset(
    file="hormone-trial.csv",
    table=periods_table,
    about="is the published table: each period’s heart events, and its <code>hazard_ratio</code> "
    "with a 95% interval. It has no row for any woman, so it gives no survival curve.",
    credit="Summary figures of the Women’s Health Initiative, by Manson and colleagues (2003), "
    "from a secondary copy of their table.",
)
CODE = Code(data=(PUBLISHED,), python=python_for, r=r_for, title=SOME_IN_R)
