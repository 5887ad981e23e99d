"""Named groups of real people, which keep their estimates once computed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from hazardlab.core import (
    CurveDifference,
    Estimate,
    LogRankTest,
    SurvivalCurve,
    SurvivalData,
    compare_curves,
    fit_cox,
    kaplan_meier,
    log_rank_test,
)
from hazardlab.core.arrays import Floats
from hazardlab.ui.words import coloured, label_text, name_html


@dataclass(frozen=True, eq=False)
class Cohort:
    name: str
    colour: str
    data: SurvivalData
    short_name: str = ""  # if the name is long, one that tells it from the other cohorts

    @property
    def label(self) -> str:
        """The name, safe and short enough for a chart."""
        return label_text(self.short_name or self.name)

    @property
    def badge(self) -> str:
        return coloured(name_html(self.name), self.colour)

    @cached_property
    def curve(self) -> SurvivalCurve:
        return kaplan_meier(self.data)


@dataclass(frozen=True, eq=False)
class Pair:
    """Every contrast is the first cohort against the second."""

    first: Cohort
    second: Cohort
    computed: CurveDifference | None = None  # their comparison, if a worker has already made it

    @property
    def cohorts(self) -> tuple[Cohort, Cohort]:
        return self.first, self.second

    @cached_property
    def comparison(self) -> CurveDifference:
        return self.computed or compare_curves(self.first.curve, self.second.curve)

    @cached_property
    def log_rank(self) -> LogRankTest:
        return log_rank_test([self.first.data, self.second.data])

    def restricted_difference(self, horizon: Floats) -> Estimate:
        return self.first.curve.restricted_mean(horizon) - self.second.curve.restricted_mean(
            horizon
        )

    @property
    def pooled(self) -> SurvivalData:
        """Both cohorts, with one covariate that is 1 in the first."""
        first, second = self.first.data, self.second.data
        return SurvivalData(
            np.append(first.time, second.time),
            np.append(first.event, second.event),
            pd.DataFrame({"first": np.repeat([1.0, 0.0], [len(first), len(second)])}),
        )

    @cached_property
    def hazard_ratio(self) -> tuple[float, float, float]:
        """From an unadjusted Cox model: the estimate, and the ends of its 95% interval."""
        summary = fit_cox(self.pooled).summary
        ratio, lower, upper = summary.iloc[0][["hazard_ratio", "lower", "upper"]]
        return ratio, lower, upper


@dataclass(frozen=True, eq=False)
class Cohorts:
    members: tuple[Cohort, ...]

    @property
    def size(self) -> int:
        return sum(len(member.data) for member in self.members)

    @cached_property
    def pairs(self) -> dict[tuple[int, int], Pair]:
        """Each later member against each earlier one, so that the first is the reference."""
        return {
            (i, j): Pair(later, earlier)
            for i, earlier in enumerate(self.members)
            for j, later in enumerate(self.members)
            if i < j
        }

    @cached_property
    def log_rank(self) -> LogRankTest:
        return log_rank_test(member.data for member in self.members)
