"""Weighted log-rank tests and MaxCombo: their speed beside lifelines and R, and their type I error.

It runs on one thread, and needs R with survival.
"""

import math
import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from lifelines.statistics import multivariate_logrank_test
from scipy import special
from threadpoolctl import threadpool_limits

from hazardlab.core import SurvivalData, load_gastric, log_rank_test, max_combo_test
from hazardlab.core.curves.max_combo import WEIGHTS
from hazardlab.core.errors import attempt
from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.tests.frail_clusters import frail_clusters

from .fits import run_r

_TRIALS = 4000
_SIZES = ((10, 10), (25, 25), (100, 100), (50, 100), (20, 100), (10, 100), (5, 200))


def seconds(work: Callable[[], object], runs: int) -> float:
    """The mean processor time, after one run to warm up. Other programs hardly change it."""
    work()
    began = time.process_time()
    for _ in range(runs):
        work()
    return (time.process_time() - began) / runs


def sample(size: int, rng: np.random.Generator) -> SurvivalData:
    """Exponential times, of which about a third are censored."""
    event, censoring = rng.exponential(size=size), rng.uniform(0, 3, size)
    rows = pd.DataFrame(index=range(size))
    return SurvivalData(np.minimum(event, censoring), event <= censoring, rows)


def halves(data: SurvivalData, column: str) -> list[SurvivalData]:
    return [data.subset(data.covariates[column] == level) for level in (0, 1)]


def report_speed(data: SurvivalData) -> None:
    def ours() -> float:  # the others start from one table too
        return log_rank_test(halves(data, "group"), rho=1).statistic

    runs, groups = 50 if len(data) < 10_000 else 3, halves(data, "group")
    columns = data.time, data.covariates["group"].to_numpy(), data.event
    theirs = partial(multivariate_logrank_test, *columns, weightings="fleming-harrington", p=1, q=0)
    statistic, in_r = map(float, run_r("weighted_tests.R", data, str(runs)).split()[-2:])
    assert math.isclose(statistic, ours(), rel_tol=1e-2), (statistic, ours())
    jobs = partial(log_rank_test, groups, 1), ours, theirs, partial(max_combo_test, groups)
    *first, combo = (seconds(job, runs) for job in jobs)
    print(
        f"{len(data):8}" + "".join(f"{1000 * t:12.2f}" for t in (*first, in_r, combo)), flush=True
    )


def report_errors(name: str, trials: list[list[SurvivalData]]) -> None:
    tests = [test for each in trials if (test := attempt(partial(max_combo_test, each)).result)]
    p = [[*2 * special.ndtr(-np.abs([*test.z.values()])), test.p] for test in tests]
    rates = 100 * np.less(p, SIGNIFICANCE).mean(axis=0)
    print(f"{name:24}{len(tests):7}" + "".join(f"{rate:10.1f}" for rate in rates), flush=True)


def main() -> None:
    threadpool_limits(1)
    rng = np.random.default_rng(0)
    headings = "Ours", "+ splitting", "lifelines", "R", "MaxCombo"
    print(
        f"Milliseconds of processor time\n{'Rows':>8}" + "".join(f"{each:>12}" for each in headings)
    )
    gastric = load_gastric()
    report_speed(gastric.assign(group=gastric.covariates["radiation"]).keep("group"))
    for size in (2000, 200_000):
        report_speed(sample(size, rng).assign(group=np.arange(size) % 2))

    tests = "".join(f"{each!s:>10}" for each in (*WEIGHTS, "MaxCombo"))
    print(f"\nType I error in %\n{'Groups':24}{'Trials':>7}{tests}")
    for sizes in _SIZES:
        trials = [[sample(size, rng) for size in sizes] for _ in range(_TRIALS)]
        report_errors(" + ".join(map(str, sizes)), trials)
    for count in (20, 100):
        clustered = (frail_clusters(count, 4, 1, seed) for seed in range(_TRIALS // 4))
        split = [
            halves(each.assign(group=np.asarray(each.cluster) % 2), "group") for each in clustered
        ]
        report_errors(f"{count // 2} + {count // 2} clusters of 4", split)


if __name__ == "__main__":
    main()
