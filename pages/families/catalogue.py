"""The frailty families that lessons compare, each at a given variance."""

from collections.abc import Callable
from dataclasses import dataclass

from hazardlab.core import (
    CompoundPoisson,
    Frailty,
    Gamma,
    InverseGaussian,
    LogNormal,
    NoFrailty,
    PositiveStable,
    TwoPoint,
)
from hazardlab.core.arrays import Parameter
from hazardlab.ui.charts.theme import BLUE, GREEN, INK, MUTED, ORANGE, PURPLE, VERMILLION


@dataclass(frozen=True)
class Family:
    name: str
    colour: str
    dash: str
    # From the variance and, for the one family that has none, the index α.
    make: Callable[[Parameter, Parameter], Frailty]
    code: str
    # What becomes of the marginal ratio, given {r}, {root}, {power} = r^α and {inverse}.
    fate: str

    @property
    def has_variance(self) -> bool:
        return "{v}" in self.code


FAMILIES = {
    "gamma": Family(
        "Gamma",
        PURPLE,
        "solid",
        lambda v, _: Gamma(1 / v),
        "Gamma(k=1 / {v})",
        "fades&nbsp;to&nbsp;1",
    ),
    "none": Family(
        "No frailty", INK, "dash", lambda *_: NoFrailty(), "NoFrailty()", "stays at {r:.2f}"
    ),
    "two-point": Family(
        "Two-point",
        GREEN,
        "solid",
        lambda v, _: TwoPoint.with_variance(v),
        "TwoPoint.with_variance({v})",
        "comes back to {r:.2f}, once the frail are gone from both groups",
    ),
    "inverse-gaussian": Family(
        "Inverse Gaussian",
        BLUE,
        "solid",
        lambda v, _: InverseGaussian(v),
        "InverseGaussian({v})",
        "levels off at √{r:.2f} = {root:.2f}",
    ),
    "stable": Family(
        "Positive stable",
        MUTED,
        "dashdot",
        lambda _, alpha: PositiveStable(alpha),
        "PositiveStable({alpha})",
        "stays at {power:.2f}: perfectly constant, and not the individual’s ratio",
    ),
    "compound-poisson": Family(
        "Compound Poisson",
        VERMILLION,
        "solid",
        lambda v, _: CompoundPoisson(v),
        "CompoundPoisson({v})",
        "reverses, and ends at 1/{r:.2f} = {inverse:.2f}",
    ),
    "log-normal": Family(
        "Log-normal",
        ORANGE,
        "7px,3px",
        lambda v, _: LogNormal(v),
        "LogNormal({v})",
        "fades toward 1, but extremely slowly",
    ),
}
