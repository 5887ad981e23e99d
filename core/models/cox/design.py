"""The risk sets and the standardised covariates that a partial likelihood is made of."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hazardlab.core.arrays import Flags, Floats, Indices, require_choice
from hazardlab.core.chunks import chunks
from hazardlab.core.data import SurvivalData
from hazardlab.core.errors import DataError
from hazardlab.core.models.estimable import (
    CONSTANT,
    INFINITE,
    find_redundant,
    find_reference_without_events,
    require_estimable,
)
from hazardlab.core.risk_sets import RiskSets


@dataclass(frozen=True, eq=False)
class Design:
    risk_sets: RiskSets
    rows: Indices  # of the data, in the risk sets' order
    names: pd.Index[str]  # of the covariates that can be estimated
    x: Floats  # those covariates, centred in each stratum and divided by `scale`
    scale: Floats
    strata: tuple[str, ...]
    not_estimable: dict[str, str]
    infinite: dict[str, int]  # the sign of each infinite coefficient


def design_of(method: str, data: SurvivalData, strata: str | Sequence[str]) -> Design:
    """`method` names the model in a refusal."""
    if data.n_events == 0:
        raise DataError(f"{method} needs at least one event.")
    by = named_covariates(data, strata)
    covariates = (data.drop(by) if by else data).covariates
    names, given = list(covariates.columns), covariates.to_numpy(np.float64)

    # As a coefficient goes to infinity, each risk set shrinks to those who share the event's value
    # of that covariate. So the limit is the fit stratified by it.
    infinite: dict[str, int] = {}
    while True:
        stratum = _strata(data, by + [name for name in names if name in infinite])
        risk_sets, rows = RiskSets.of(data, stratum)
        x = centred(given, rows, np.arange(len(names)), risk_sets)
        extreme = _extreme_at_every_event(names, x, risk_sets)
        found = {name: sign for name, sign in extreme.items() if sign}
        if not found:
            break
        infinite |= found
        del x  # or two would be in memory at once
    _require_reference_events(names, given, data.event, stratum)

    faults = dict.fromkeys(extreme, CONSTANT) | dict.fromkeys(infinite, INFINITE)
    not_estimable = find_redundant(names, x, faults)
    if names:
        require_estimable(method, names, not_estimable)
    fitted = np.array([name not in not_estimable for name in names], bool)
    x, index = x.compress(fitted, axis=1), covariates.columns[fitted]
    scale = x.std(axis=0)
    x /= scale
    return Design(risk_sets, rows, index, x, scale, tuple(by), not_estimable, infinite)


def named_covariates(data: SurvivalData, given: str | Sequence[str]) -> list[str]:
    """One name or several, as a list without repeats."""
    names = [given] if isinstance(given, str) else list(dict.fromkeys(given))
    for name in names:
        require_choice("A covariate", name, list(data.covariates.columns))
    return names


def _strata(data: SurvivalData, by: list[str]) -> Indices:
    if not by:
        return np.zeros(len(data), np.intp)
    return np.asarray(data.covariates.groupby(by).ngroup(), np.intp)


def _require_reference_events(names: list[str], x: Floats, event: Flags, stratum: Indices) -> None:
    if stratum.any():
        rows = np.isin(stratum, stratum[event])
        x, event = x[rows], event[rows]
    if levels := find_reference_without_events(x, event):
        listed = ", ".join(repr(names[j]) for j in levels)
        raise DataError(
            f"The Cox model has no finite estimate: the reference level of {listed} has no events. "
            "Choose a level with events as the reference."
        )


def centred(x: Floats, rows: Indices, columns: Indices, risk_sets: RiskSets) -> Floats:
    """Centre these rows and columns in each stratum. What is constant there becomes exactly 0."""
    _, starts, position, sizes = np.unique(
        risk_sets.stratum, return_index=True, return_inverse=True, return_counts=True
    )
    centred = np.empty((len(rows), len(columns)))
    for some in chunks(len(columns), len(x)):
        part = x[:, columns[some]][rows]
        part -= part[starts][position]
        centred[:, some] = part - (np.add.reduceat(part, starts) / sizes[:, None])[position]
    return centred


def _extreme_at_every_event(names: Sequence[str], x: Floats, risk_sets: RiskSets) -> dict[str, int]:
    """−1 if each event has its risk set's lowest value, 1 if the highest, and 0 if both."""
    lowest, highest = np.empty((2, len(names)), bool)
    for some in chunks(len(names), len(x)):
        lowest[some] = risk_sets.is_highest_at_every_event(-x[:, some])
        highest[some] = risk_sets.is_highest_at_every_event(x[:, some])
    return {
        name: int(high) - int(low)
        for name, low, high in zip(names, lowest, highest, strict=True)
        if low or high
    }
