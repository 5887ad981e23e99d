"""The paper's models of the trial, each fitted once for all visitors."""

from functools import cache, partial

from hazardlab.core import (
    CoxFit,
    HareFit,
    SurvivalData,
    compare_selections,
    fit_cox,
    fit_hare,
    load_actg175,
    load_actg175_table,
)
from hazardlab.core.studies.paper import REPEATS, patients_in
from hazardlab.ui.work.memo import computed_once, submitted_once
from hazardlab.ui.work.pool import Job
from hazardlab.ui.work.queues import QUICK

from .live import Choice

GROUP = Choice(
    key="group",
    label="Patients",
    options={"all": "All", "offtrt0": "Offtrt = 0", "offtrt1": "Offtrt = 1"},
    switch=True,
)
EXTRA = "CD420"


@cache
def trial() -> SurvivalData:
    return load_actg175()


def link_names(*extra: str) -> dict[str, str]:
    """Each covariate under a name that needs no escaping in a link."""
    return {name.lower().replace("+", "-"): name for name in [*trial().covariates.columns, *extra]}


def patients(group: str, covariates: tuple[str, ...]) -> SurvivalData:
    everyone = trial()
    offered = everyone.covariates.assign(**{EXTRA: load_actg175_table()["cd420"].astype(float)})
    data = patients_in(group, SurvivalData(everyone.time, everyone.event, offered))
    return data.drop([name for name in data.covariates.columns if name not in covariates])


@computed_once
def cox_in(group: str) -> CoxFit:
    return fit_cox(patients_in(group, trial()))


@computed_once
def hare(proportional: bool) -> HareFit:
    return fit_hare(trial(), proportional=proportional)


@submitted_once
def selection_in(group: str, covariates: tuple[str, ...], alpha: float, seed: int) -> Job:
    compare = partial(compare_selections, alpha=alpha, repeats=REPEATS, seed=seed)
    return QUICK.submit(compare, patients(group, covariates))
