"""How much each cluster moves an estimate over time, for the infinitesimal jackknife.

A table of clusters by times would be too large. But a cluster's influence at any time is a weighted
sum of a few totals, and these change only when one of its rows enters or leaves.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, product

import numpy as np
import pandas as pd
from scipy import sparse

from hazardlab.core.arrays import Flags, Floats, Indices, Labels, floats
from hazardlab.core.data import SurvivalData

_CANCELLED = 1e-11  # a variance this small, beside the terms that it is made of, is rounding


@dataclass(frozen=True, eq=False)
class Influence:
    """A cluster's influence on estimate j is `weights[j]` · the sum of its changes by `at[j]`."""

    cluster: Labels  # of each change
    time: Floats  # of each change
    changes: Floats  # a row for each change, and a column for each total
    at: Floats  # the time of each estimate
    weights: Floats  # a row for each estimate, and a column for each total

    def __sub__(self, other: Influence) -> Influence:
        """The influence on a difference. Both must be `at` the same times."""
        own, others = self.changes.shape[1], other.changes.shape[1]
        changes = np.zeros((len(self.time) + len(other.time), own + others))
        changes[: len(self.time), :own] = self.changes
        changes[len(self.time) :, own:] = other.changes
        return Influence(
            np.append(self.cluster, other.cluster),
            np.append(self.time, other.time),
            changes,
            self.at,
            np.hstack([self.weights, -other.weights]),
        )

    @cached_property
    def _numbers(self) -> Indices:
        return pd.factorize(self.cluster, sort=True)[0]

    @property
    def n_clusters(self) -> int:
        return int(self._numbers.max()) + 1

    def _steps(self) -> tuple[int, Indices, Indices]:
        """Count the distinct times in `at`, and place each change and each estimate among them."""
        distinct, position = np.unique(self.at, return_inverse=True)
        return len(distinct), np.searchsorted(distinct, self.time), position

    def se(self) -> Floats:
        """The root of the sum over clusters of the squared influence, for each estimate."""
        count, step, position = self._steps()
        order = np.lexsort((step, self._numbers))
        step, changes = step[order], self.changes[order]
        after = pd.DataFrame(changes).groupby(self._numbers[order]).cumsum().to_numpy()
        before = after - changes
        variance, size = np.zeros((2, len(self.at)))
        for i, j in combinations_with_replacement(range(changes.shape[1]), 2):
            growth = after[:, i] * after[:, j] - before[:, i] * before[:, j]
            products = np.bincount(step, growth, count).cumsum()[position]
            term = (1 if i == j else 2) * self.weights[:, i] * self.weights[:, j] * products
            variance += term
            size += np.abs(term)
        return _root(variance, size)

    @cached_property
    def _by_step(self) -> tuple[list[sparse.csr_array], Indices]:
        """For each total, a matrix of the changes with a row a time and a column a cluster."""
        count, step, position = self._steps()
        matrices = []
        for change in self.changes.T:
            used = (step < count) & (change != 0)
            entries = change[used], (step[used], self._numbers[used])
            matrices.append(sparse.csr_array(entries, (count, self.n_clusters)))
        return matrices, position

    def weighted_sums(self, multipliers: Floats) -> Floats:
        """Sum influence × multiplier over clusters, which are the rows of `multipliers`."""
        matrices, position = self._by_step
        sums = np.zeros((len(self.at), multipliers.shape[1]))
        for matrix, weight in zip(matrices, self.weights.T, strict=True):
            sums += (matrix @ multipliers).cumsum(axis=0)[position] * weight[:, None]
        return floats(sums)


def _root(variance: Floats, size: Floats) -> Floats:
    return np.sqrt(np.where(variance > _CANCELLED * size, variance, 0))


@dataclass(frozen=True, eq=False)
class Expansion:
    """The first-order error of estimates that are made from the hazards at each of a curve's times.

    Each part (f, w) adds w(t) Σ f(tᵢ) (dNᵢ − Yᵢ hᵢ), over the times tᵢ ≤ t and the kinds of event.
    Yᵢ rows are at risk, dNᵢ of them have that kind of event, and hᵢ is its hazard.
    """

    data: SurvivalData
    time: Floats
    at_risk: Floats
    kinds: Sequence[Flags]  # for each kind of event, the rows that end in it
    hazards: Floats  # a row for each kind, and a column for each time
    at: Floats  # the time of each estimate
    parts: Sequence[tuple[Floats, Floats]]  # f has the shape of `hazards`, and w that of `at`

    def independent_se(self) -> Floats:
        """The standard error if rows are independent. For one kind of event it is Greenwood's."""
        now = np.searchsorted(self.time, self.at, "right") - 1
        variance, size = np.zeros((2, len(self.at)))
        for (f, v), (g, w) in product(self.parts, repeat=2):
            both, first, second = ((each * self.hazards).sum(axis=0) for each in (f * g, f, g))
            term = v * w * np.cumsum(self.at_risk * (both - first * second))[now]
            variance += term
            size += np.abs(term)
        return _root(variance, size)

    def influence(self) -> Influence:
        """Each cluster's totals are its rows at risk, and one for each part."""
        data, time = self.data, self.time
        entry = np.zeros(len(data)) if data.entry is None else data.entry
        # A row without an entry is at risk for any events at time 0.
        entered = np.searchsorted(time, entry, "left" if data.entry is None else "right")
        left, now = (np.searchsorted(time, t, "right") for t in (data.time, self.at))
        changes, weights = [np.repeat([1.0, -1.0], len(data))], [np.zeros(len(self.at))]
        for factor, weight in self.parts:
            expected = np.append(0, np.cumsum((factor * self.hazards).sum(axis=0)))
            observed = (factor[:, left - 1] * self.kinds).sum(axis=0)
            changes.append(np.append(expected[entered], observed - expected[left]))
            weights.append(weight)
            weights[0] -= weight * expected[now]
        labels = np.arange(len(data)) if data.cluster is None else data.cluster
        when = np.append(entry, data.time)
        return Influence(
            np.tile(labels, 2), when, np.transpose(changes), self.at, np.transpose(weights)
        )
