"""HARE as users call it: the chosen model, and the steps that led to it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import pandas as pd

from hazardlab.core.arrays import require_count
from hazardlab.core.data import SurvivalData, refuse_clusters, refuse_entry, require_survival_data
from hazardlab.core.errors import DataError
from hazardlab.core.models.estimable import INFINITE

from .likelihood import Likelihood, NoConvergenceError
from .limits import Limit, take_limits
from .model import HareModel
from .rounding import spread_rounded_times
from .sample import Sample
from .search import Action, Search, Visit
from .terms import CONSTANT, Term, located, with_ancestors


@dataclass(frozen=True, eq=False)
class HareStep:
    """`action` is "start", "add", "delete", or "finish" for an addition to the best model."""

    action: Action
    term: Term
    model: HareModel


@dataclass(frozen=True, eq=False)
class HareFit(HareModel):
    """The model with the lowest BIC, which is that of `steps[chosen_step]`.

    `rounding_step` is None, unless event times were so coarsely rounded that they were spread over
    intervals of this width first. `stopped_early` says that more terms would have lowered BIC, but
    a sample this large has no memory for them.
    """

    steps: tuple[HareStep, ...] = field(repr=False)
    chosen_step: int
    rounding_step: float | None
    not_estimable: dict[str, str]
    stopped_early: bool

    @property
    def search(self) -> pd.DataFrame:
        """A row per step: action, term, terms (their number), log_likelihood and bic."""
        rows = [
            (s.action, str(s.term), len(s.model.terms), s.model.log_likelihood, s.model.bic)
            for s in self.steps
        ]
        columns = ["action", "term", "terms", "log_likelihood", "bic"]
        return pd.DataFrame(rows, columns=columns).rename_axis("step")


def fit_hare(data: SurvivalData, *, proportional: bool = False, seed: int = 0) -> HareFit:
    """Fit hazard regression (HARE): linear splines in time and covariates, with interactions.

    Terms are added and deleted stepwise, and the model with the lowest BIC is kept. People at a
    level with no events get a hazard of 0, and the terms are fitted to the rest.

    Parameters
    ----------
    data : SurvivalData
    proportional : bool
        Whether to forbid interactions with time, so that hazards are proportional.
    seed : int
        It matters only if times are coarsely rounded, as they are then spread at random.

    Returns
    -------
    HareFit
        Its `summary` has a row for each term, and its `search` one for each step.

    References
    ----------
    Kooperberg, Stone and Truong, Journal of the American Statistical Association 1995;90:78–94.
    """
    sample, rounding_step, limits = _prepare(data, seed)
    search = Search(sample, proportional=proportional)
    chosen = search.run()

    infinite = {name: INFINITE for each in limits if len(each.scales) == 1 for name in each.scales}
    steps = tuple(
        HareStep(visit.action, visit.changed, _model(visit, sample, limits))
        for visit in search.visits
    )
    return HareFit(
        **vars(_model(chosen, sample, limits)),
        steps=steps,
        chosen_step=search.visits.index(chosen),
        rounding_step=rounding_step,
        not_estimable=sample.not_estimable | infinite,
        stopped_early=search.stopped_early,
    )


def fit_hare_terms(data: SurvivalData, terms: Iterable[Term], *, seed: int = 0) -> HareModel:
    """Fit a HARE model with given terms, and no search.

    Parameters
    ----------
    data : SurvivalData
    terms : iterable of Term
        They may be those of another fit. The constant and their parents are added.
    seed : int
        It matters only if times are coarsely rounded, as they are then spread at random.

    Returns
    -------
    HareModel
        Its `summary` has a row for each term.

    References
    ----------
    Kooperberg, Stone and Truong, Journal of the American Statistical Association 1995;90:78–94.
    """
    sample, _, limits = _prepare(data, seed)
    names = list(data.covariates.columns)
    wanted = [CONSTANT]
    for term in terms:
        wanted += with_ancestors(located(term, names))
    unique = tuple(dict.fromkeys(wanted))
    try:
        if all(sample.event_total(term) is not None for term in unique):
            fit = Likelihood(sample, unique).maximise_from_constant()
            return _model(Visit.of("start", CONSTANT, fit), sample, limits)
    except NoConvergenceError:
        pass
    raise DataError("These terms have no finite estimate: one is redundant, or has too few events.")


def _prepare(data: SurvivalData, seed: int) -> tuple[Sample, float | None, tuple[Limit, ...]]:
    require_survival_data(data)
    refuse_entry("HARE", data)
    refuse_clusters("HARE", data)
    require_count("seed", seed, 0)
    if data.n_events == 0:
        raise DataError("HARE needs at least one event.")
    data, limits = take_limits(data)
    if not data.time.any():
        raise DataError("HARE needs some follow-up, but every time is 0 among those at risk.")
    data, rounding_step = spread_rounded_times(data, seed)
    return Sample(data), rounding_step, limits


def _model(visit: Visit, sample: Sample, limits: tuple[Limit, ...]) -> HareModel:
    fit = visit.log_likelihood, visit.bic, float(sample.time[-1]), sample.has_competing_events
    return HareModel(visit.terms, *fit, visit.coef, visit.covariance, sample.origin, limits)
