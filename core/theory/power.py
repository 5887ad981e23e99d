"""The power of five tests when hazards need not be proportional, from large-sample formulas."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import special

from hazardlab.core.arrays import Floats, Parameter, floats, require, require_positive
from hazardlab.core.curves.max_combo import WEIGHTS, correlation_of, standardised
from hazardlab.core.curves.rank_scores import fleming_harrington
from hazardlab.core.estimate import SIGNIFICANCE, Z_95
from hazardlab.core.largest_normal import LargestNormal

from .power_design import Timeline, TrialDesign

TESTS = ("log_rank", "late", "early", "max_combo", "restricted_mean")
WEIGHTED = TESTS[:3]  # in the order of MaxCombo's first three weights

_ACROSS, _ALONG = (np.polynomial.legendre.leggauss(nodes) for nodes in (6, 12))
_NODES_ON_AN_EDGE = 12
_NEGLIGIBLE = 4.5  # standard deviations


@dataclass(frozen=True, eq=False)
class TrialPower:
    """The result of `trial_power`. Every array has the design's `shape`.

    The tests are named `log_rank`, `late` for the weight (0, 1), `early` for (1, 0), `max_combo`
    and `restricted_mean`.

    Attributes
    ----------
    power : dict of ndarray
        Each test's chance of p < 0.05, in either direction.
    favours_treatment : dict of ndarray
        Each test's chance of p < 0.05 with the treated arm ahead. MaxCombo has none, as its parts
        may point both ways.
    expected_z : dict of ndarray
        The mean of Z for those four tests. It is positive if it favours treatment.
    """

    expected_z: dict[str, Floats]
    _means: Floats = field(repr=False)  # of MaxCombo's four statistics, along the last axis
    _correlation: Floats = field(repr=False)

    @property
    def favours_treatment(self) -> dict[str, Floats]:
        return {test: special.ndtr(z - Z_95) for test, z in self.expected_z.items()}

    @cached_property
    def power(self) -> dict[str, Floats]:
        power = {test: _two_sided(z) for test, z in self.expected_z.items()}
        power["max_combo"] = _max_combo_power(self._means, self._correlation)
        return {test: power[test] for test in TESTS}


def trial_power(design: TrialDesign) -> TrialPower:
    """Compute the power of five tests, each two-sided at the 5% level.

    They are the log-rank test, its Fleming–Harrington forms (0, 1) and (1, 0), MaxCombo, and the
    test of the difference in restricted means. Each Z is taken to be normal with variance 1, about
    the mean that it has in a large trial. With few events or a strong effect that is rough, so
    check with `simulate_power`.

    Parameters
    ----------
    design : TrialDesign
        Its parameters may be arrays.

    Returns
    -------
    TrialPower
        Each test's `power`, and the chance that it `favours_treatment`.

    References
    ----------
    Schoenfeld, Biometrika 1981;68:316–9.
    Lakatos, Biometrics 1988;44:229–41.
    """
    at, root_n = design.timeline, np.sqrt(design.per_arm)
    score, covariance = _weighted_scores(at)
    means = standardised(score, covariance) * np.expand_dims(root_n, -1)
    expected_z = {test: means[..., i] for i, test in enumerate(WEIGHTED)}
    expected_z["restricted_mean"] = _restricted_mean_z(at) * root_n
    return TrialPower(expected_z, means, correlation_of(covariance))


def schoenfeld_power(events: Parameter, hazard_ratio: Parameter) -> Floats:
    """Compute the power of the log-rank test by Schoenfeld's formula, two-sided at the 5% level.

    It assumes equal arms and a constant hazard ratio.

    Parameters
    ----------
    events : float or ndarray
        The number in both arms together.
    hazard_ratio : float or ndarray

    Returns
    -------
    ndarray
        It has the broadcast shape of the arguments.

    References
    ----------
    Schoenfeld, Biometrika 1981;68:316–9.
    """
    require_positive("events", events)
    require_positive("hazard_ratio", hazard_ratio)
    return _two_sided(floats(np.log(hazard_ratio) * np.sqrt(events) / 2))


def schoenfeld_events(hazard_ratio: Parameter, power: Parameter) -> Floats:
    """Compute the number of events that the log-rank test needs, by Schoenfeld's formula.

    It assumes equal arms, a constant hazard ratio, and a two-sided test at the 5% level.

    Parameters
    ----------
    hazard_ratio : float or ndarray
        It must not be 1.
    power : float or ndarray
        The chance of p < 0.05 in the right direction. It is above 0.025, and below 1.

    Returns
    -------
    ndarray
        It has the broadcast shape of the arguments, and is not rounded.

    References
    ----------
    Schoenfeld, Biometrika 1981;68:316–9.
    """
    require_positive("hazard_ratio", hazard_ratio)
    require("hazard_ratio", hazard_ratio, floats(hazard_ratio) != 1, "above or below 1")
    possible = (floats(power) > SIGNIFICANCE / 2) & (floats(power) < 1)
    require("power", power, possible, "above 0.025 and below 1")
    return floats((2 * (Z_95 + special.ndtri(power)) / np.log(hazard_ratio)) ** 2)


def _two_sided(z: Floats) -> Floats:
    return special.ndtr(z - Z_95) + special.ndtr(-z - Z_95)


def _weighted_scores(at: Timeline) -> tuple[Floats, Floats]:
    """The limits of the four scores and of their estimated covariance, for one patient an arm."""
    (s0, s1), (h0, h1) = at.survival, at.hazard
    both = s0 + s1
    overlap = at.step * at.followed * s0 * s1 / both
    gain, spread = overlap * (h0 - h1), overlap * (s0 * h0 + s1 * h1) / both
    weights = floats([fleming_harrington(both / 2, *each) for each in WEIGHTS])
    score = np.einsum("apn...,pn...->...a", weights, gain)
    return score, np.einsum("apn...,bpn...->...ab", weights * spread, weights)


def _restricted_mean_z(at: Timeline) -> Floats:
    """The difference in restricted means over its standard error, for one patient an arm."""
    variance = floats(0)
    for survival, hazard in zip(at.survival, at.hazard, strict=True):
        ahead = at.remaining(survival * at.before_horizon)
        # No one is followed at the nodes of an empty piece at the very end.
        at_risk = survival * np.where(at.followed > 0, at.followed, 1)
        variance = variance + at.total(ahead**2 * hazard / at_risk)
    return at.total((at.survival[1] - at.survival[0]) * at.before_horizon) / np.sqrt(variance)


def _max_combo_power(mean: Floats, correlation: Floats) -> Floats:
    """One minus the chance that all four Z are within ±c.

    The first three are functions of two independent normals: x, which is the log-rank Z less its
    mean, and y. Their limits make a hexagon, which is cut into three strips of x. Given x and y,
    the fourth Z is normal.
    """
    law = LargestNormal.of(correlation, _NODES_ON_AN_EDGE, least=Z_95)
    critical = law.critical_value(SIGNIFICANCE)
    # From here on, the last three axes are the strip, the node in x, and the node in y.
    c, new = critical[..., None, None, None], (..., None, None, None)
    plain, late, early, middle = (mean[..., i][new] for i in range(4))
    late_x, early_x, middle_x = (correlation[..., 0, i][new] for i in (1, 2, 3))
    late_y, early_y = (np.sqrt(np.maximum(1 - r**2, 1e-16)) for r in (late_x, early_x))
    middle_y = (correlation[..., 1, 3][new] - late_x * middle_x) / late_y
    middle_sd = np.sqrt(np.maximum(1 - middle_x**2 - middle_y**2, 1e-12))

    corner = np.abs(late_y - early_y) / (late_x * early_y + early_x * late_y)
    edges = c * np.concatenate([-np.ones_like(c), -corner, corner, np.ones_like(c)], axis=-3)
    half = np.diff(edges, axis=-3) / 2
    x = edges[..., :-1, :, :] + half * (_ACROSS[0][:, None] + 1) - plain
    late, early, middle = late + late_x * x, early + early_x * x, middle + middle_x * x
    low = np.maximum((-c - late) / late_y, (early - c) / early_y)
    high = np.minimum((c - late) / late_y, (early + c) / early_y)
    in_strip = (special.ndtr(high) - special.ndtr(low)) * np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi)

    low, high = (np.clip(each, -_NEGLIGIBLE, _NEGLIGIBLE) for each in (low, high))
    y = low + (high - low) * (_ALONG[0] + 1) / 2
    density = _ALONG[1] * np.exp(-(y**2) / 2)
    # Only the nearer limit matters, as the two are over ten of these standard deviations apart.
    within = special.ndtr((c - np.abs(middle + middle_y * y)) / middle_sd)
    share = (np.vecdot(within, density) / density.sum(axis=-1))[..., None]
    return floats(1 - (half * _ACROSS[1][:, None] * in_strip * share).sum(axis=(-3, -2, -1)))
