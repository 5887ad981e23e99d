from hazardlab.pages.hormone_trial.evidence import POOLED, POOLED_RATIO

CASES = []  # no setting changes the published table


def expected(_settings):
    return {
        "one constant ratio": POOLED_RATIO,
        "Cochran's Q, p": (POOLED.statistic, POOLED.p),
        "trend, p": (POOLED.trend.value, POOLED.trend.p),
    }
