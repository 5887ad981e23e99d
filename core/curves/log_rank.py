"""The log-rank test of whether groups share one survival function, and its weighted forms."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

from scipy import special

from hazardlab.core.data import SurvivalData
from hazardlab.core.errors import InputError

from .counts import are_clustered
from .rank_scores import EventTable, Scores, checked_groups

# Powers in use are 2 or less. Far beyond this, all but a few events have a weight that underflows.
MAX_POWER = 10


@dataclass(frozen=True)
class LogRankTest:
    """The result of `log_rank_test`. The statistic is χ² if the groups do not differ."""

    statistic: float
    degrees_of_freedom: int
    p: float


def log_rank_test(groups: Iterable[SurvivalData], rho: float = 0, gamma: float = 0) -> LogRankTest:
    """Test whether two or more groups share one survival function.

    Each event has the Fleming–Harrington weight S(t−)^rho (1 − S(t−))^gamma, where S is the
    Kaplan–Meier curve of all the groups together. Choose the weight before you see the data.

    A group that is never at risk at an event of some weight adds no degree of freedom. With late
    entry, groups are compared only with those that they are linked to by being at risk together. If
    nothing can be compared, the statistic and its degrees of freedom are 0, and p is 1. That is so
    if `gamma` is above 0 and all events are at one time, as the first then has no weight.

    With clusters, the variance is robust: unweighted, this is the robust score test of a Cox model
    with Breslow's ties. If a group expects fewer than 5 events, the statistic is no larger than it
    would be for independent rows.

    Parameters
    ----------
    groups : iterable of SurvivalData
        Two or more groups, with at least one event among them. They must be independent, unless all
        have clusters. A label that is in several groups is then one cluster.
    rho, gamma : float, default 0
        From 0 to 10. `rho` stresses early events: 1 gives the Peto–Peto test, R's
        `survdiff(rho=1)`. `gamma` stresses late ones. With a small group beside a large one, a late
        weight rejects too often.

    Returns
    -------
    LogRankTest
        Its χ² `statistic`, its `degrees_of_freedom` and `p`.

    Raises
    ------
    DataError
        If there is no event, or there are too few clusters. With a weight, also if the pooled curve
        falls to 0 before some rows have entered.

    References
    ----------
    Mantel, Cancer Chemotherapy Reports 1966;50:163–70.
    Fleming and Harrington, Counting Processes and Survival Analysis, 1991, chapter 7.
    Lin and Wei, Journal of the American Statistical Association 1989;84:1074–8.
    """
    for name, power in (("rho", rho), ("gamma", gamma)):
        if not (isinstance(power, Real) and 0 <= float(power) <= MAX_POWER):
            raise InputError(f"{name} must be a number from 0 to {MAX_POWER}, not {power!r}.")
    samples = checked_groups(groups)
    clustered = are_clustered(samples)
    table = EventTable.of(samples)
    scores = Scores(table, table.weight(float(rho), float(gamma)))
    if not scores.free.any():
        return LogRankTest(0.0, 0, 1.0)
    statistic = scores.chi_squared(scores.variance)
    if clustered:
        parts = scores.by_cluster()
        robust = scores.chi_squared(parts @ parts.T)
        statistic = min(robust, statistic) if scores.has_few_events else robust
    freedom = int(scores.free.sum())
    return LogRankTest(statistic, freedom, float(special.chdtrc(freedom, statistic)))
