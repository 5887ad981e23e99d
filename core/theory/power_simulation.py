"""Power by simulation. Many trials are analysed at once, a row each, and no event times tie."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from hazardlab.core.arrays import Flags, Floats, floats, require_count
from hazardlab.core.curves.max_combo import WEIGHTS, correlation_of, standardised
from hazardlab.core.curves.rank_scores import fleming_harrington
from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.core.largest_normal import LargestNormal

from .power import TESTS, WEIGHTED
from .power_design import TrialDesign

_PATIENTS_AT_ONCE = 50_000  # so that the arrays stay in the processor's cache
_NODES_ON_AN_EDGE = 32


@dataclass(frozen=True)
class Share:
    """A `count` of simulated `trials`, as a share with its exact (Clopper–Pearson) 95% interval.

    Attributes
    ----------
    count, trials : int
    value, lower, upper : float
    """

    count: int
    trials: int

    @property
    def value(self) -> float:
        return self.count / self.trials

    @property
    def lower(self) -> float:
        others = self.trials - self.count
        return float(special.betaincinv(self.count, others + 1, 0.025)) if self.count else 0.0

    @property
    def upper(self) -> float:
        return 1 - Share(self.trials - self.count, self.trials).lower


@dataclass(frozen=True)
class SimulatedPower:
    """The result of `simulate_power`. The tests have the names that they have in `TrialPower`.

    Attributes
    ----------
    power : dict of Share
        The trials in which each test had p < 0.05.
    favours_treatment : dict of Share
        Those of them with the treated arm ahead, for each test but MaxCombo.
    any_test : Share
        The trials in which at least one of the five had p < 0.05.
    """

    power: dict[str, Share]
    favours_treatment: dict[str, Share]
    any_test: Share


def simulate_power(design: TrialDesign, trials: int = 5000, *, seed: int = 0) -> SimulatedPower:
    """Simulate a trial many times, and count how often each test of `trial_power` has p < 0.05.

    The statistics are those of `log_rank_test`, `max_combo_test` and `compare_curves`. A test that
    a trial does not allow, as when an arm's follow-up ends before the horizon, is not significant.

    Parameters
    ----------
    design : TrialDesign
        Its parameters must be single numbers.
    trials : int, default 5000
    seed : int, default 0

    Returns
    -------
    SimulatedPower
        Each test's `power`, with its Monte Carlo interval.

    References
    ----------
    Morris, White and Crowther, Statistics in Medicine 2019;38:2074–102.
    """
    trials = require_count("trials", trials, 1)
    rng = np.random.default_rng(require_count("seed", seed, 0))
    at_once = max(int(_PATIENTS_AT_ONCE / 2 / np.max(design.per_arm)), 1)
    rejects, favours = [], []
    for done in range(0, trials, at_once):
        time, event = design.draw(min(at_once, trials - done), rng)
        z, p = analyse_trials(time, event, float(design.horizon))
        rejects.append([p[test] < SIGNIFICANCE for test in TESTS])
        favours.append([(p[test] < SIGNIFICANCE) & (z[test] > 0) for test in z])

    def share(happened: Flags) -> Share:
        return Share(int(happened.sum()), trials)

    significant, ahead = np.hstack(rejects), np.hstack(favours)
    return SimulatedPower(
        dict(zip(TESTS, map(share, significant), strict=True)),
        dict(zip(z, map(share, ahead), strict=True)),
        share(significant.any(axis=0)),
    )


def analyse_trials(
    time: Floats, event: Flags, horizon: float
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """Each test's Z, positive if it favours treatment, and its p, for `TrialDesign.draw`'s rows."""
    trials, _, per_arm = time.shape
    order = np.argsort(time.reshape(trials, -1), axis=1)
    time = np.take_along_axis(time.reshape(trials, -1), order, axis=1)
    event = np.take_along_axis(event.reshape(trials, -1), order, axis=1)
    control = order < per_arm

    score, covariance = _weighted_scores(event, control)
    four = standardised(score, covariance)
    z = {test: four[:, i] for i, test in enumerate(WEIGHTED)}
    (mean0, variance0), (mean1, variance1) = (
        _restricted_mean(time[arm].reshape(trials, -1), event[arm].reshape(trials, -1), horizon)
        for arm in (control, ~control)
    )
    se = np.sqrt(variance0 + variance1)
    z["restricted_mean"] = np.divide(mean1 - mean0, se, out=np.zeros(trials), where=se > 0)

    p = {test: 2 * special.ndtr(-np.abs(each)) for test, each in z.items()}
    covariance[covariance[:, 0, 0] == 0] = 1  # with nothing to compare, every Z is 0
    largest = np.abs(four).max(axis=1)
    law = LargestNormal.of(correlation_of(covariance), _NODES_ON_AN_EDGE, least=largest)
    return z, p | {"max_combo": law.tail(largest)}


def _weighted_scores(event: Flags, control: Flags) -> tuple[Floats, Floats]:
    """The control arm's four scores, and their covariance. Each row is in order of time."""
    at_risk = np.arange(event.shape[1], 0, -1)
    share = np.cumsum(control[:, ::-1], axis=1)[:, ::-1] / at_risk
    before = np.ones(event.shape)
    np.cumprod(1 - event[:, :-1] / at_risk[:-1], axis=1, out=before[:, 1:])
    weights = np.stack([fleming_harrington(before, *each) for each in WEIGHTS], axis=1)
    spread = event * share * (1 - share)
    return np.matvec(weights, event * (control - share)), (weights * spread[:, None]) @ weights.mT


def _restricted_mean(time: Floats, event: Flags, horizon: float) -> tuple[Floats, Floats]:
    """Each row's estimate and its variance, which is NaN if the curve ends before the horizon."""
    at_risk = np.arange(time.shape[1], 0, -1)
    after = np.cumprod(1 - event / at_risk, axis=1)
    pieces = after * np.diff(np.minimum(time, horizon), axis=1, append=horizon)
    ahead = np.cumsum(pieces[:, ::-1], axis=1)[:, ::-1]
    variance = (ahead**2 * event) @ (1 / (at_risk * np.maximum(at_risk - 1, 1)))
    known = (time[:, -1] >= horizon) | event[:, -1]
    return floats(np.minimum(time[:, 0], horizon) + ahead[:, 0]), np.where(known, variance, np.nan)
