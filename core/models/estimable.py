"""Finds the covariates that a regression cannot estimate, and says why."""

from collections.abc import Mapping, Sequence

import numpy as np

from hazardlab.core.arrays import Flags, Floats
from hazardlab.core.errors import DataError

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


def find_reference_without_events(x: Floats, event: Flags) -> list[int]:
    """The adjacent columns that indicate a category's levels, if its reference has no events.

    No one of their coefficients is infinite alone, but together they are.
    """
    at_events = x[event]
    events, total = (at_events == at_events.max(axis=0)).sum(axis=0), len(at_events)
    del at_events
    varying = np.flatnonzero(events < total)
    # Every event has exactly one of the levels, so their counts add up to the total.
    running = np.append(0, events[varying].cumsum())
    ends = np.minimum(np.searchsorted(running, running + total), len(varying))
    for first in np.flatnonzero(running[ends] - running == total):
        columns = varying[first : ends[first]]
        levels = x[:, columns]
        high = levels == levels.max(axis=0)
        held = high.sum(axis=1)
        are_indicators = (high | (levels == levels.min(axis=0))).all()
        if are_indicators and held[event].all() and (held.min(), held.max()) == (0, 1):
            return [int(j) for j in columns]
    return []


def require_estimable(method: str, names: Sequence[str], reasons: Mapping[str, str]) -> None:
    if len(reasons) == len(names):
        listed = "".join(f" {name!r} {reason}." for name, reason in reasons.items())
        raise DataError(f"{method} needs a covariate that can be estimated.{listed}")
