"""Selection rates over replicates, with their Monte Carlo errors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hazardlab.core.arrays import Floats
from hazardlab.core.models.selection import METHOD_NAMES

from .study import TIME_COLUMN, Replicate, true_coefficients

COLUMN_NAMES = {**METHOD_NAMES, TIME_COLUMN: "× Time"}


@dataclass(frozen=True, eq=False)
class SelectionRates:
    """`rate` and its Monte Carlo `se` have a row a covariate and a column a method.

    A rate is over the replicates in which that method `ran`, and is NaN if there were none.
    `failures` counts the others, by method and reason.
    """

    rate: pd.DataFrame
    se: pd.DataFrame
    ran: "pd.Series[int]"
    failures: dict[tuple[str, str], int]


def running_rates(replicates: Sequence[Replicate]) -> tuple[Floats, Floats]:
    """After each replicate: the rates (replicate, covariate, method), and how many have run."""
    names = list(true_coefficients().index)
    picked = np.zeros((len(replicates), len(names), len(COLUMN_NAMES)))
    ran = np.zeros((len(replicates), 1, len(COLUMN_NAMES)))
    for i, replicate in enumerate(replicates):
        for j, column in enumerate(COLUMN_NAMES):
            if column in replicate.selected:
                ran[i, 0, j] = 1
                picked[i, [names.index(name) for name in replicate.selected[column]], j] = 1
    ran = ran.cumsum(axis=0)
    return picked.cumsum(axis=0) / np.where(ran > 0, ran, np.nan), ran[:, 0]


def selection_rates(replicates: Sequence[Replicate]) -> SelectionRates:
    if not replicates:
        raise ValueError("Rates need at least one replicate.")
    rates, counts = running_rates(replicates)
    rate = pd.DataFrame(rates[-1], true_coefficients().index, list(COLUMN_NAMES))
    ran = pd.Series(counts[-1].astype(int), rate.columns)
    failures = Counter(failure for each in replicates for failure in each.failures.items())
    return SelectionRates(rate, (rate * (1 - rate) / ran) ** 0.5, ran, dict(failures))
