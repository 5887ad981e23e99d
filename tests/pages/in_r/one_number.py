import re
from itertools import pairwise

import numpy as np

from hazardlab.core import kaplan_meier
from hazardlab.pages import one_number
from hazardlab.pages.one_number.dropout import MOST_DROPOUT
from hazardlab.pages.one_number.virtual_trial import PERIODS

K, HR = (one_number.PANEL.sliders[key].stops for key in ("k", "hr"))
CASES = [
    {"k": "inf", "hr": HR[-1], "follow": 20, "size": 200},  # everyone exposed has the event
    {"k": K[0], "hr": HR[0], "follow": 0.5, "size": 200},  # periods with no event, or one
    {"k": "inf", "dropout": MOST_DROPOUT, "follow": 20, "size": 200, "seed": 9999},
    {"k": K[0], "hr": HR[-1], "dropout": 0.123, "follow": 7.3, "size": 20_000, "seed": 7},
]


def expected(settings):
    """Read from the blocks on screen, so the file must be the very trial that they show."""
    _, ratios, table = one_number.virtual_trial_blocks(settings)
    title = re.search(r"([\d,]+) people, ([\d,]+) events", table.html)
    numbers = {"people, events": [int(count.replace(",", "")) for count in title.groups()]}
    end = settings.number("follow")
    edges = np.linspace(0, end, PERIODS + 1)
    labels = ["Cox, given log U", "Cox, without U"]
    labels += [f"Years {start:g} to {stop:g}" for start, stop in pairwise(edges)]
    for i, label in enumerate(labels):
        ratio = [ratios.numbers[column][i] for column in ("Hazard ratio", "Lower", "Upper")]
        if ratio[0] is not None:
            numbers[label] = ratio
    if "follow-up ended too soon" not in table.html:
        data = one_number.trial_of(settings)
        a, b = (kaplan_meier(data.subset(data.covariates["exposed"] == z)) for z in (0, 1))
        numbers["Risk difference, in points"] = (
            100 * (a.survival_at(end) - b.survival_at(end)).value
        )
        gained = b.restricted_mean(end) - a.restricted_mean(end)
        numbers["Restricted mean difference, in years"] = gained.value
    return numbers
