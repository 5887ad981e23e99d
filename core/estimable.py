"""Finds the covariates that a regression cannot estimate, and says why."""

from collections.abc import Mapping, Sequence

import numpy as np

from .arrays import Flags, Floats
from .errors import DataError

CONSTANT = "is the same for everyone at risk"
COPY = "is a copy of an earlier covariate"
COMBINATION = "is a copy or a combination of earlier covariates"
INFINITE = "is at its lowest at every event, or at its highest, so its coefficient is infinite"

_COLLINEAR = 1e-12  # the share of a covariate's variance that others may leave unexplained


def find_redundant(
    names: Sequence[str], centred: Floats, known: Mapping[str, str], *, combinations: bool = True
) -> dict[str, str]:
    """The `known` faults, and each covariate that repeats earlier sound ones."""
    reasons = {}
    unexplained = centred.T @ centred
    variance = unexplained.diagonal().copy()
    smallest = variance.copy()
    for j, name in enumerate(names):
        if name in known:
            reasons[name] = known[name]
        elif smallest[j] < _COLLINEAR * variance[j]:
            reasons[name] = COMBINATION if combinations else COPY
        else:
            after = unexplained - np.outer(unexplained[j], unexplained[j] / unexplained[j, j])
            smallest = np.minimum(smallest, after.diagonal())
            if combinations:
                unexplained = after
    return reasons


def find_reference_without_events(x: Floats, event: Flags) -> range | None:
    """Adjacent indicators of one category's levels, if its reference level has no events.

    No one of their coefficients is infinite alone, but together they are.
    """
    high = x == x.max(axis=0)
    indicator = (high | (x == x.min(axis=0))).all(axis=0)
    events = high[event].sum(axis=0)
    total = event.sum()
    for first in np.flatnonzero(indicator & (events > 0) & (events < total)):
        end = first + np.searchsorted(events[first:].cumsum(), total) + 1
        if events[first:end].sum() == total and indicator[first:end].all():
            levels_held = high[:, first:end].sum(axis=1)
            if (levels_held.min(), levels_held.max()) == (0, 1):
                return range(first, end)
    return None


def require_estimable(method: str, names: Sequence[str], reasons: Mapping[str, str]) -> None:
    if len(reasons) == len(names):
        listed = "".join(f" {name!r} {reason}." for name, reason in reasons.items())
        raise DataError(f"{method} needs a covariate that can be estimated.{listed}")
