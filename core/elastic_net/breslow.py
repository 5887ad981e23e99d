"""Breslow's partial likelihood, for many subsets of the same people at once.

Arrays have a column for each subset, so that a thousand folds cost a few matrix products.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..arrays import Flags, Floats, Indices

Reals = NDArray[np.floating[Any]]

_BLOCK = 16
_LARGEST_TENSOR = 1 << 18  # numbers, so that the information's temporaries stay in the cache
_TRIANGLE = np.tri(_BLOCK, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Of each subset, at its own coefficients. `everyone` is the log-likelihood of all people."""

    log_likelihood: Floats
    everyone: Floats
    score: Floats
    information: Floats | None  # (subsets, covariates, covariates)


class Breslow:
    """For people sorted latest first, with centred covariates `x` of shape (people, covariates).

    `members` has a row a person and a column a subset.
    """

    def __init__(self, time: Floats, event: Flags, x: Floats, members: Flags) -> None:
        self.size = members.sum(axis=0)
        # A person belongs to the group of the last event time that they reached. Those who reached
        # none are in no risk set.
        event_times = np.unique(-time[event])
        group = np.searchsorted(event_times, -time)
        kept = np.flatnonzero(group < len(event_times))
        self._group, event, members = group[kept], event[kept], members[kept]
        self._x: dict[type, Reals] = {np.float64: x[kept], np.float32: x[kept].astype(np.float32)}
        self._x_by_column = np.ascontiguousarray(x[kept].T)
        self._members = members.astype(np.float32)

        # Padded to whole blocks for `_running_sums`.
        shape = (-(-len(event_times) // _BLOCK) * _BLOCK, len(kept))
        self._by_group = sparse.csr_array(
            (np.ones(len(kept), np.float32), (self._group, kept)), shape
        )
        self._deaths = self._by_group @ (self._members * event[:, None])
        self._all_deaths = self._by_group @ event.astype(np.float64)
        self._event_x = x[kept][event].T @ members[event]
        self._all_event_x = x[kept][event].sum(axis=0)

    @property
    def saturated(self) -> float:
        """The bound on everyone's log-likelihood, for any covariates at all."""
        return -float(self._all_deaths @ np.log(np.maximum(self._all_deaths, 1)))

    def reach(self, coef: Floats) -> float:
        """The largest log relative risk, of either sign."""
        return float(np.abs(coef @ self._x_by_column).max())

    def evaluate(
        self,
        coef: Floats,
        subsets: Indices,
        *,
        information: bool = False,
        precision: type[np.floating[Any]] = np.float64,
    ) -> Evaluation:
        """`coef` has a column for each of `subsets`, which must ascend."""
        x, members, deaths = self._x[precision], self._members, self._deaths
        if len(subsets) < len(self.size):
            members, deaths = members.take(subsets, axis=1), deaths.take(subsets, axis=1)
        event_x = self._event_x[:, subsets]

        risk = x @ coef.astype(precision)
        np.exp(risk, out=risk)
        everyone = self._all_deaths @ np.log(_running_sums(self._by_group @ risk))
        risk *= members
        # A subset may have no one at risk at the last times, where it has no events either.
        total = np.maximum(_running_sums(self._by_group @ risk), np.finfo(precision).tiny)
        jumps = deaths / total
        expected = _running_sums(jumps[::-1].copy())[::-1].take(self._group, axis=0)
        expected *= risk
        logs = np.log(total)
        logs *= deaths
        return Evaluation(
            log_likelihood=(event_x * coef).sum(axis=0) - logs.sum(axis=0, dtype=np.float64),
            everyone=self._all_event_x @ coef - everyone,
            score=event_x - x.T @ expected,
            information=self._information(risk, expected, np.sqrt(deaths, dtype=precision) / total)
            if information
            else None,
        )

    def _information(self, risk: Reals, expected: Reals, root_weight: Reals) -> Floats:
        x = self._x[np.float64]
        count = max(_LARGEST_TENSOR // x.size, 1)
        parts = []
        for first in range(0, risk.shape[1], count):
            some = slice(first, first + count)
            weighted: Reals = (risk[:, some, None] * x[:, None]).reshape(len(x), -1)
            # Summed by event time first, which leaves fewer rows for the running sums.
            sums = _running_sums(self._by_group @ weighted)
            means = sums.reshape(len(sums), -1, x.shape[1]) * root_weight[:, some, None]
            means = means.transpose(1, 0, 2)
            parts.append((self._x_by_column * expected.T[some, None]) @ x - means.mT @ means)
        return np.concatenate(parts)


def _running_sums(values: Reals) -> Reals:
    """np.cumsum down the rows, which is several times faster as products of small blocks."""
    if values.shape[1] < _BLOCK // 2:
        return values.cumsum(axis=0)
    blocks = _TRIANGLE.astype(values.dtype) @ values.reshape(-1, _BLOCK, values.shape[1])
    blocks[1:] += blocks[:-1, -1:].cumsum(axis=0)
    return blocks.reshape(values.shape)
