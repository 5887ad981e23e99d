"""The coverage and the speed of adjusted curves, and of hazard ratios by period."""

from collections.abc import Callable
from functools import partial
from time import perf_counter

import numpy as np
import pandas as pd
from numpy.polynomial.hermite_e import hermegauss

from hazardlab.core import SurvivalData, adjusted_curves, fit_cox, hazard_ratios_by_period
from hazardlab.core.arrays import Floats, floats

REPLICATES = 1000
HORIZON, RATE, EFFECT, PROGNOSIS = 2.0, 0.25, -0.5, 0.7


def cohort(size: int, seed: int, noise: int = 0, *, paired: bool = False) -> SurvivalData:
    """The sicker are more often treated. A pair share their covariates, and often their luck."""
    rng, members = np.random.default_rng(seed), 1 + paired
    cluster = np.arange(size) // members
    severity = rng.normal(size=size // members)
    treated = (rng.logistic(size=size // members) < severity)[cluster]
    luck = rng.exponential(size=size)
    luck = np.where(rng.random(size) < 0.7, luck[cluster * members], luck)
    time = luck / (RATE * np.exp(EFFECT * treated + PROGNOSIS * severity[cluster]))
    censoring = rng.uniform(0, 6, size)
    x = {"treated": treated, "severity": severity[cluster]}
    x |= {f"noise {j}": rng.normal(size=size) for j in range(noise)}
    seen, event = np.minimum(time, censoring), time <= censoring
    return SurvivalData(seen, event, pd.DataFrame(x), cluster=cluster if paired else None)


def truths() -> Floats:
    """Of risk and then the restricted mean: the treated's, the difference, and the ratio."""
    severity, weight = hermegauss(60)
    rate = RATE * np.exp(np.array([[EFFECT], [0]]) + PROGNOSIS * severity)
    risk = -np.expm1(-rate * HORIZON)
    means = [each @ weight / weight.sum() for each in (risk, risk / rate)]
    return floats([value for a, b in means for value in (a, a - b, a / b)])


def coverage(size: int, strata: tuple[str, ...], *, paired: bool = False) -> str:
    covered, truth = np.zeros(7), truths()
    for seed in range(REPLICATES):
        data = cohort(size, seed, paired=paired)
        curves = adjusted_curves(fit_cox(data, strata=strata), "treated")
        both = curves.compare_risks(1, 0, HORIZON), curves.compare_restricted_means(1, 0, HORIZON)
        ends = floats([(p.lower, p.upper) for c in both for p in (c.first, c.difference, c.ratio)])
        covered[:6] += (ends[:, 0] <= truth) & (truth <= ends[:, 1])
        test = hazard_ratios_by_period(data, "treated", [1]).equality_test
        covered[6] += test is not None and test.p < 0.05
    return " | ".join(f"{share:.1%}" for share in covered / REPLICATES)


def seconds(work: Callable[[], object]) -> str:
    def once() -> float:
        start = perf_counter()
        work()
        return perf_counter() - start

    return f"{min(once() for _ in range(3)):.2f} s"


def speed(covariates: int) -> str:
    data = cohort(200_000, 0, covariates - 2)
    curves = partial(adjusted_curves, fit_cox(data), "treated")
    works = (
        lambda: curves().survival,
        lambda: curves().compare_restricted_means(1, 0, HORIZON),
        lambda: hazard_ratios_by_period(data, "treated", [1, 2]),
    )
    return " | ".join(map(seconds, works))


def main() -> None:
    print("| Covariates | Two curves | Restricted means | Three periods |")
    for covariates in (2, 16):
        print(f"| {covariates} | {speed(covariates)} |")
    print("| Rows | Risk | Difference | Ratio | Mean | Difference | Ratio | Periods differ |")
    for size in (100, 400):
        print(f"| {size} | {coverage(size, ())} |")
        print(f"| {size}, group as stratum | {coverage(size, ('treated',))} |")
    print(f"| 400, in pairs | {coverage(400, (), paired=True)} |")


if __name__ == "__main__":
    main()
