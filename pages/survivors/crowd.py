"""A picture of two groups of frail and robust people, thinning out over time."""

import numpy as np

from hazardlab.core import FrailtyModel
from hazardlab.core.arrays import Floats
from hazardlab.core.theory.two_point import two_point_survivors
from hazardlab.ui.charts.frailty import GROUPS
from hazardlab.ui.charts.primitives import joined
from hazardlab.ui.live import Crowd
from hazardlab.ui.words import fill

_PEOPLE = 100
# Only who leaves next is random. How many have left is the expected number.
_LEAVING_ORDER = np.random.default_rng(0).permutation(_PEOPLE)
_STAYS_LONGER = (_LEAVING_ORDER[:, None] > _LEAVING_ORDER).astype(int)


def two_point_crowd(
    model: FrailtyModel, frail_at_start: Floats, t: Floats, *, span: int, height: float
) -> Crowd:
    n_frail = np.round(_PEOPLE * frail_at_start)
    frail = np.arange(_PEOPLE) < n_frail
    outlasted_by = np.where(frail, frail @ _STAYS_LONGER, ~frail @ _STAYS_LONGER)

    groups, frail_left, robust_left = [], [], []
    for group in GROUPS:
        alive = _PEOPLE * model.marginal_survival(t, exposed=group.exposed)
        share = two_point_survivors(model, t, exposed=group.exposed).share
        expected = np.where(frail, alive * share, alive * (1 - share))
        here = outlasted_by < np.round(expected)
        letters = np.where(here, np.where(frail, "F", "R"), np.where(frail, "f", "r"))
        frail_left.append((here & frail).sum(axis=1, keepdims=True))
        robust_left.append((here & ~frail).sum(axis=1, keepdims=True))
        label = fill(
            "<b>{name}</b>: {frail} frail, {robust} robust",
            name=group.name,
            frail=frail_left[-1],
            robust=robust_left[-1],
        )
        people = np.array([["".join(row)] for row in letters.tolist()], dtype=object)
        groups.append({"label": label, "colour": group.colour, "people": people})
    return Crowd(
        title=f"Who is left of {_PEOPLE} in each group",
        caption="Filled are frail, outlined are robust. Expected counts, rounded.",
        groups=groups,
        numbers={
            "Group": [group.name for group in GROUPS],
            "Frail": joined(*frail_left),
            "Robust": joined(*robust_left),
        },
        span=span,
        height=height,
    )
