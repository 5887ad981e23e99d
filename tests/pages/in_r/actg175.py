from hazardlab.pages import actg175

CASES = [
    {"pair": "0-2", "horizon": 10},
    {"pair": "2-3", "horizon": 1120},
    {"by": "arm-offtrt0", "pair": "0-3", "horizon": 333.3},
    {"by": "arm-offtrt1", "pair": "1-3", "horizon": 1120},
    {"by": "arm-offtrt1", "from": "week96", "after": 450},
    {"from": "week96", "after": 5},
]


def expected(settings):
    _, pair = actg175.chosen(settings)
    contrast = actg175.grouped(settings).contrast(pair.first.name, pair.second.name)
    horizon = settings.number(actg175.horizon_key(settings))
    means = {each.name: each.curve.restricted_mean(horizon) for each in pair.cohorts}
    crossings = [each.time for each in pair.comparison.crossings]
    return {
        **({"crossings": crossings} if crossings else {}),
        "log-rank": contrast.log_rank.statistic,
        "hazard ratio, 95% interval": contrast.hazard_ratio,
        **{f"group={name}": (mean.value, mean.se) for name, mean in means.items()},
    }
