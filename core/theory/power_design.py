"""A two-arm trial with staggered entry, whose treatment may start to work late."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import ArrayLike

from hazardlab.core.arrays import (
    Flags,
    Floats,
    Parameter,
    as_times,
    floats,
    require,
    require_positive,
)

from .cox_limit import solve_cox_limit
from .families import Gamma

# Beyond these, events crowd into too short a time for the nodes to follow them.
MAX_VARIANCE, MAX_CUMULATIVE_HAZARD = 20, 30

_X, _W = legendre.leggauss(16)
# From an integrand at the nodes, this gives its integral from each node to the end of the piece.
_TO_END = -legendre.legval(
    _X, legendre.legint(np.linalg.inv(legendre.legvander(_X, len(_X) - 1)), lbnd=1)
)


@dataclass(frozen=True)
class TrialDesign:
    """A randomised trial with two equal arms, and the true effect of its treatment.

    A control patient has the constant hazard U · ln 2 / `median`, where U is a gamma frailty with
    mean 1. Treatment multiplies it by `early_hazard_ratio` until `delay`, and then by
    `hazard_ratio`. Both ratios are conditional on U. No one drops out.

    Any parameter may be an array. They broadcast, so one call computes many trials.

    Parameters
    ----------
    per_arm : float or ndarray
        The number of patients in each arm.
    hazard_ratio : float or ndarray
    median : float or ndarray
        The median time to the event of a control patient with U = 1.
    recruitment : float or ndarray
        Patients enter at an even rate from time 0 until this time, which may be 0.
    end : float or ndarray
        The time of the analysis, counted from the start of recruitment. It is not before its end.
    horizon : float or ndarray
        The restricted means are taken to this time since entry. It is no later than `end`.
    delay : float or ndarray, default 0
        Counted from each patient's entry.
    early_hazard_ratio : float or ndarray, default 1
    frailty_variance : float or ndarray, default 0
        From 0 to 20.

    References
    ----------
    Lakatos, Biometrics 1988;44:229–41.
    """

    per_arm: Parameter
    hazard_ratio: Parameter
    median: Parameter
    recruitment: Parameter
    end: Parameter
    horizon: Parameter
    delay: Parameter = 0
    early_hazard_ratio: Parameter = 1
    frailty_variance: Parameter = 0

    def __post_init__(self) -> None:
        for name in ("per_arm", "hazard_ratio", "early_hazard_ratio", "median", "end", "horizon"):
            require_positive(name, getattr(self, name))
        for name, most, rule in (
            ("delay", np.finfo(float).max, "finite and at least 0"),
            ("recruitment", self.end, "from 0 to end"),
            ("horizon", self.end, "no later than end"),
            ("frailty_variance", MAX_VARIANCE, f"from 0 to {MAX_VARIANCE}"),
        ):
            value = floats(getattr(self, name))
            require(name, value, (value >= 0) & (value <= most), rule)
        most = np.maximum(*(self._unit_cumulative(self.end, arm) for arm in (False, True)))
        rule = "early enough for some patients to be event-free"
        require("end", self.end, most <= MAX_CUMULATIVE_HAZARD, rule)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape to which the parameters broadcast."""
        return np.broadcast(*(getattr(self, each.name) for each in fields(self))).shape

    def survival(self, t: ArrayLike, *, treated: bool) -> Floats:
        """Compute the share of an arm that is event-free.

        Parameters
        ----------
        t : array_like
            Times since entry, of any shape.
        treated : bool
            Which of the two arms.

        Returns
        -------
        ndarray
            It has the shape of `t`, broadcast against any array parameters.
        """
        return np.exp(self._frailty.log_laplace(self._unit_cumulative(t, treated)))

    def hazard(self, t: ArrayLike, *, treated: bool) -> Floats:
        """Compute the event rate among an arm's survivors.

        Parameters
        ----------
        t : array_like
            Times since entry, of any shape.
        treated : bool
            Which of the two arms.

        Returns
        -------
        ndarray
            It has the shape of `t`, broadcast against any array parameters.
        """
        ratio = np.where(as_times(t) < self.delay, self.early_hazard_ratio, self.hazard_ratio)
        mean = self._frailty.survivor_mean(self._unit_cumulative(t, treated))
        return floats(self._rate * (ratio if treated else 1) * mean)

    def expected_events(self, *, during_delay: bool = False) -> Floats:
        """Compute the number of events that both arms together expect by the analysis.

        Parameters
        ----------
        during_delay : bool, default False
            Count only those that come before a patient's `delay` has passed.

        Returns
        -------
        ndarray
            It has the design's `shape`.
        """
        at = self.timeline
        rate = at.followed * (at.survival * at.hazard).sum(axis=0)
        counted = at.piece_end <= (self.delay if during_delay else self.end)
        return floats(self.per_arm * at.total(rate * counted))

    def cox_hazard_ratio(self) -> Floats:
        """Find the hazard ratio to which a Cox fit converges, in a very large trial of this design.

        Returns
        -------
        ndarray
            It has the design's `shape`.
        """
        at = self.timeline
        lesser = at.survival.min(axis=0)
        rates, overs = at.step * at.followed * lesser * at.hazard, lesser / at.survival
        (rate0, rate1), (over0, over1) = (x.reshape(2, -1, *x.shape[3:]) for x in (rates, overs))
        ratio = solve_cox_limit(rate1, rate0, over1, over0, rate1.sum(axis=0) / rate0.sum(axis=0))
        return floats(ratio + np.zeros(self.shape))

    def draw(self, trials: int, rng: np.random.Generator) -> tuple[Floats, Flags]:
        """Simulate trials. The parameters must be single numbers, and `per_arm` a whole one.

        Parameters
        ----------
        trials : int
        rng : numpy.random.Generator

        Returns
        -------
        time, event : ndarray, shape (trials, 2, per_arm)
            The control arm comes first.
        """
        if self.shape:
            raise ValueError("To be simulated, a design's parameters must be single numbers.")
        require("To be simulated, per_arm", self.per_arm, self.per_arm % 1 == 0, "a whole number")
        shape = trials, 2, int(self.per_arm)
        cumulative, variance = rng.standard_exponential(shape), self.frailty_variance
        if variance > 1e-12:  # the inverse of the gamma's Laplace transform
            cumulative = np.expm1(np.minimum(variance * cumulative, 600)) / variance
        time = cumulative / self._rate
        early = np.minimum(time[:, 1], self.early_hazard_ratio * self.delay)
        time[:, 1] = early / self.early_hazard_ratio + (time[:, 1] - early) / self.hazard_ratio
        followed = self.end - self.recruitment * rng.random(shape)
        return np.minimum(time, followed), time <= followed

    @cached_property
    def timeline(self) -> Timeline:
        """Both arms at the nodes of a quadrature over the time since entry."""
        corners = 0, np.minimum(self.delay, self.end), self.end - self.recruitment, self.horizon
        edges = np.sort(np.broadcast_arrays(*map(floats, (*corners, self.end))), axis=0)
        edges = edges.reshape(5, 1, *(1,) * (len(self.shape) - edges.ndim + 1), *edges.shape[1:])
        x = ((_X + 1) / 2).reshape(-1, *(1,) * len(self.shape))
        # Nodes crowd toward the start of a piece, where selection of the frail is fastest.
        length = np.diff(edges, axis=0)
        t, slope = edges[:-1] + length * x**2, length * x
        with np.errstate(divide="ignore", invalid="ignore"):  # all may enter at once
            followed = np.where(t < corners[2], 1, np.fmin((self.end - t) / self.recruitment, 1))
        survival, hazard = (
            floats(np.broadcast_arrays(each(t, treated=False), each(t, treated=True)))
            for each in (self.survival, self.hazard)
        )
        return Timeline(slope, edges[1:], edges[1:] <= self.horizon, followed, survival, hazard)

    @property
    def _rate(self) -> Floats:
        return floats(np.log(2) / self.median)

    @cached_property
    def _frailty(self) -> Gamma:
        return Gamma(1 / np.maximum(self.frailty_variance, 1e-150))

    def _unit_cumulative(self, t: ArrayLike, treated: bool) -> Floats:
        """The cumulative hazard of a patient with U = 1."""
        times = as_times(t)
        if treated:
            early = np.minimum(times, self.delay)
            times = self.early_hazard_ratio * early + self.hazard_ratio * (times - early)
        return floats(self._rate * times)


@dataclass(frozen=True, eq=False)
class Timeline:
    """Values at the nodes, of shape (pieces, nodes, …). Nothing has a corner within a piece."""

    slope: Floats  # of time, against the nodes' own scale from −1 to 1
    piece_end: Floats
    before_horizon: Flags
    followed: Floats  # the share who entered early enough to be followed this long
    survival: Floats  # with a first axis for the arm: control, and then treated
    hazard: Floats  # likewise

    @cached_property
    def step(self) -> Floats:
        """The length of time that each node stands for."""
        return floats(self.slope * _W.reshape(-1, *(1,) * (self.slope.ndim - 2)))

    def total(self, values: Floats) -> Floats:
        """The integral over all follow-up."""
        return floats((self.step * values).sum(axis=(0, 1)))

    def remaining(self, values: Floats) -> Floats:
        """The integral from each node onward."""
        within = np.moveaxis(np.tensordot(_TO_END, self.slope * values, (0, 1)), 0, 1)
        pieces = (self.step * values).sum(axis=1, keepdims=True)
        return floats(within + (np.cumsum(pieces[::-1], axis=0)[::-1] - pieces))
