"""The MaxCombo test: the strongest of four weighted log-rank tests, allowing for the choice."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from hazardlab.core.arrays import Floats, floats
from hazardlab.core.data import SurvivalData
from hazardlab.core.errors import DataError
from hazardlab.core.largest_normal import LargestNormal

from .counts import are_clustered
from .rank_scores import EventTable, Scores, checked_groups

# Each is (rho, gamma). The first weight is the sum of the next two, so together they have rank 3.
WEIGHTS = ((0, 0), (0, 1), (1, 0), (1, 1))

_MIN_CLUSTERS = 7  # |Z| cannot exceed the root of their number, and may need to reach 2.5


@dataclass(frozen=True)
class MaxComboTest:
    """The result of `max_combo_test`.

    Attributes
    ----------
    statistic : float
        The largest |Z|.
    p : float
        Two-sided. It is from 1 to 4 times the p-value of the strongest test alone.
    z : dict
        The Z of each weight (rho, gamma). It is positive if the first group has more events than
        expected. Its square is the statistic of `log_rank_test` with that weight.
    """

    statistic: float
    p: float
    z: dict[tuple[int, int], float]

    @property
    def strongest(self) -> tuple[int, int]:
        """The (rho, gamma) that gives the largest |Z|."""
        return max(self.z, key=lambda weight: abs(self.z[weight]))


def max_combo_test(groups: Iterable[SurvivalData]) -> MaxComboTest:
    """Test whether two groups share one survival function, whenever a difference may come.

    The statistic is the largest |Z| of the log-rank tests with the Fleming–Harrington weights
    (0, 0), (0, 1), (1, 0) and (1, 1). It is judged by their joint normal law, integrated without
    random numbers, so the same data always give the same p. A small p says that the hazards differ
    at some time, and not that either group does better.

    A weight under which nothing can be compared has a Z of 0, and does not count as a test. With a
    small group beside a large one, the test rejects too often.

    Parameters
    ----------
    groups : iterable of SurvivalData
        Two groups, with at least one event among them. Late entry and clusters are treated as in
        `log_rank_test`.

    Returns
    -------
    MaxComboTest
        Its `statistic` and `p`, each weight's `z`, and which is the `strongest`.

    Raises
    ------
    DataError
        If there are more than two groups, or if a weighted `log_rank_test` would be refused.

    References
    ----------
    Lin and others, Statistics in Biopharmaceutical Research 2020;12:187–98.
    """
    samples = list(groups)
    if len(samples) != 2:
        raise DataError(f"The MaxCombo test compares two groups, not {len(samples)}.")
    table = EventTable.of(checked_groups(samples))
    weights = floats([table.weight(*each) for each in WEIGHTS])
    score = weights @ table.excess[0]
    covariance = (weights * (table.spread * table.share.prod(axis=0))) @ weights.T
    z = standardised(score, covariance)
    if are_clustered(samples) and covariance.any():
        z, covariance = _made_robust(z, score, [Scores(table, weight) for weight in weights])
    statistic = float(np.abs(z).max())
    p = float(LargestNormal.of(correlation_of(covariance)).tail(statistic)) if statistic else 1.0
    return MaxComboTest(statistic, p, dict(zip(WEIGHTS, z.tolist(), strict=True)))


def standardised(score: Floats, covariance: Floats) -> Floats:
    """Each score over its standard deviation, or 0 if it has none. Leading axes are kept."""
    sd = np.sqrt(np.diagonal(covariance, axis1=-2, axis2=-1))
    return floats(np.divide(score, sd, out=np.zeros_like(sd), where=sd > 0))


def correlation_of(covariance: Floats) -> Floats:
    """The scores' correlation. One with no variance becomes a copy of the first, which has some."""
    variance = np.diagonal(covariance, axis1=-2, axis2=-1)
    source = np.where(variance > 0, np.arange(len(WEIGHTS)), 0)
    rows = np.take_along_axis(covariance, source[..., None], axis=-2)
    covariance = np.take_along_axis(rows, source[..., None, :], axis=-1)
    sd = np.sqrt(np.take_along_axis(variance, source, axis=-1))
    return floats(covariance / sd[..., None] / sd[..., None, :])


def _made_robust(z: Floats, score: Floats, tests: list[Scores]) -> tuple[Floats, Floats]:
    """Each Z and the covariance, allowing for clusters."""
    count = int(tests[0].table.cluster.max()) + 1
    if count < _MIN_CLUSTERS:
        raise DataError(
            f"The MaxCombo test needs at least {_MIN_CLUSTERS} clusters, and there "
            f"{'is' if count == 1 else 'are'} only {count}."
        )
    parts, few_events = np.zeros((len(tests), count)), np.zeros(len(tests), bool)
    for row, test in enumerate(tests):
        if test.free.any():
            parts[row] = test.by_cluster()[0] * (1 if test.free[0] else -1)
            few_events[row] = test.has_few_events
    covariance = parts @ parts.T
    robust = standardised(score, covariance)
    return np.where(few_events & (np.abs(z) < np.abs(robust)), z, robust), covariance
