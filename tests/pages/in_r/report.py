import numpy as np

from hazardlab.pages.report import adjusted, choosing, competing, trials

CASES = [
    {"trial": trial, "horizon": day}
    for trial in trials.TRIAL.options
    for day in (180, 254, 1064, 1200)  # a median falls on day 254, and ZDV's last event on 1064
]


def expected(settings):
    each, p = trials.summaries(settings), choosing.p_values(settings.choice("trial"))
    numbers = {}
    for name, both in (("risk", each.risks), ("restricted mean", each.means)):
        numbers[f"{name} in each arm"] = [both.first.value, both.second.value]
        for kind, part in (("difference", both.difference), ("ratio", both.ratio)):
            numbers[f"{name} {kind}"] = [part.value, part.lower, part.upper]
    (medians,) = each.medians
    if reached := [arm.value for arm in (medians.first, medians.second) if arm.value]:
        numbers["medians reached"] = reached
    if np.isfinite(each.after).all():
        numbers["hazard ratio after"] = each.after
    cancer, _, mistaken = competing.at_month(competing.MONTHS)
    standardised = adjusted.hiv_curves().compare_risks(1, 0, each.day)
    return numbers | {
        "hazard ratio before": each.before,
        "log-rank and early p": [p[choosing.LOG_RANK], p[choosing.EARLY]],
        "adjusted risk difference": standardised.difference.value,
        "cumulative incidence": cancer.value,
        "one minus KM, which is no risk": mistaken,
    }
