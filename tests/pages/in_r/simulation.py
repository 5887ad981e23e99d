from hazardlab.core import fit_cox
from hazardlab.pages.simulation.studies import own_study
from hazardlab.ui.trial_scripts import column_name

CASES = [
    {"model": "lognormal", "people": 2139, "effect": 2, "censored": 0.1},
    {"people": 2139, "effect": 2, "censored": 0.9, "seed": 9999},
    {"people": 100, "effect": 0.1, "censored": 0.1},
    {"model": "lognormal", "people": 100, "effect": 0.25, "seed": 7700},  # infinite coefficients
]
QUICK = {"replicates": 10}


def expected(settings):
    data = own_study(settings).data(0)
    cox = fit_cox(data)
    return {
        "events": data.n_events,
        **{column_name(name): row[["hazard_ratio", "p"]] for name, row in cox.summary.iterrows()},
        **dict.fromkeys(map(column_name, cox.not_estimable)),
    }
