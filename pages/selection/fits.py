"""The methods of selection on any of the trial's covariates, each run once for all visitors."""

from functools import partial

from hazardlab.core import SurvivalData, compare_selections, load_actg175_table
from hazardlab.core.studies.paper import REPEATS, patients_in
from hazardlab.ui.live import Settings, Ticks
from hazardlab.ui.trial import link_names, readable, trial
from hazardlab.ui.work.memo import submitted_once
from hazardlab.ui.work.pool import Job
from hazardlab.ui.work.queues import QUICK

EXTRA = "CD420"
CODES = link_names(EXTRA)
CANDIDATES = Ticks(
    key="switch",
    label="Candidate covariates",
    options={value: readable(code) for value, code in CODES.items()},
    default=list(link_names()),
)


def candidates(settings: Settings) -> tuple[str, ...]:
    codes = (CODES[value] for value in CANDIDATES.ticked(settings.choice("switch")))
    return tuple(code for code in codes if code != "Offtrt" or settings.choice("group") == "all")


def patients(group: str, covariates: tuple[str, ...]) -> SurvivalData:
    everyone = trial().assign(**{EXTRA: load_actg175_table()["cd420"]})
    return patients_in(group, everyone).keep(*covariates)


@submitted_once
def selection_in(group: str, covariates: tuple[str, ...], alpha: float, seed: int) -> Job:
    compare = partial(compare_selections, alpha=alpha, repeats=REPEATS, seed=seed)
    return QUICK.submit(compare, patients(group, covariates))
