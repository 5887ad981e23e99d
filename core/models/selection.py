"""The paper's question: which covariates does each of four methods select from the same data?"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeVar

import pandas as pd

from hazardlab.core.data import SurvivalData
from hazardlab.core.errors import DataError
from hazardlab.core.models.cox.fit import CoxFit, fit_cox

from .elastic_net import ElasticNetFit, fit_elastic_net
from .hare import HareFit, fit_hare

METHOD_NAMES = {
    "cox": "Cox",
    "elastic_net": "Elastic net",
    "hare_proportional": "HARE, proportional",
    "hare_free": "HARE, free",
}

_ALPHA = 0.95

Fit = TypeVar("Fit")


@dataclass(frozen=True, eq=False)
class Selection:
    """A method that could not run is None, and `failures` has its reason."""

    covariates: list[str]
    cox: CoxFit | None = field(repr=False)
    elastic_net: ElasticNetFit | None = field(repr=False)
    hare_proportional: HareFit | None = field(repr=False)
    hare_free: HareFit | None = field(repr=False)
    failures: dict[str, str]

    @property
    def summary(self) -> pd.DataFrame:
        """True where a method (a column) selects a covariate (a row)."""
        names = pd.Index(self.covariates)
        ran = [method for method in METHOD_NAMES if method not in self.failures]
        return pd.DataFrame({m: names.isin(getattr(self, m).selected) for m in ran}, names)

    @property
    def disputed(self) -> list[str]:
        """The covariates that some methods select and others do not."""
        summary = self.summary
        return list(summary.index[summary.nunique(axis=1) > 1])

    def with_cox(self, cox: CoxFit | str) -> "Selection":
        """Completes `select_without_cox`, with the fit or the reason that there is none."""
        if isinstance(cox, str):
            return replace(self, failures={"cox": cox, **self.failures})
        return replace(self, cox=cox)


def compare_selections(
    data: SurvivalData, *, alpha: float = _ALPHA, repeats: int = 100, seed: int = 0
) -> Selection:
    """Run Cox (p < 0.05), the elastic net (median λ_1se), and HARE with and without proportion."""
    others = select_without_cox(data, alpha=alpha, repeats=repeats, seed=seed)
    try:
        return others.with_cox(fit_cox(data))
    except DataError as need:
        return others.with_cox(str(need))


def select_without_cox(
    data: SurvivalData, *, alpha: float = _ALPHA, repeats: int, seed: int = 0
) -> Selection:
    """The slow methods, for a caller who has the Cox fit already. None of them keeps the data."""
    failures = {}

    def attempt(method: str, fit: Callable[[], Fit]) -> Fit | None:
        try:
            return fit()
        except DataError as need:
            failures[method] = str(need)
            return None

    net = attempt(
        "elastic_net", lambda: fit_elastic_net(data, alpha=alpha, repeats=repeats, seed=seed)
    )
    proportional = attempt(
        "hare_proportional", lambda: fit_hare(data, proportional=True, seed=seed)
    )
    free = attempt("hare_free", lambda: fit_hare(data, seed=seed))
    return Selection(list(data.covariates.columns), None, net, proportional, free, failures)
