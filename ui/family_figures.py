"""The frailty families side by side, each at a given variance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from core import (
    CompoundPoisson,
    Frailty,
    FrailtyModel,
    Gamma,
    InverseGaussian,
    LogNormal,
    NoFrailty,
    PositiveStable,
    TwoPoint,
)
from core.arrays import Floats, Parameter

from . import figures as draw
from .figures import Axis, joined
from .frailty_figures import CLOSE_RATIO_AXIS
from .live import Chart, Json
from .theme import BLUE, GREEN, INK, MUTED, ORANGE, PURPLE, VERMILLION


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

_DRAWS = 20_000
_BINS = np.arange(-12, 13) / 6  # their middles, in log₁₀ U


def ratios_chart(
    models: Sequence[FrailtyModel],
    followed: Family,
    times: Floats,
    t: Floats,
    *,
    span: int,
    height: float,
) -> Chart:
    """`models` are in the order of FAMILIES."""
    x = Axis("Years", 0, times[-1])
    curves = [model.marginal_hazard_ratio(times) for model in models]
    y = replace(CLOSE_RATIO_AXIS, low=0.55).widened(joined(*curves))
    traces: list[Json] = [draw.level(x, 1), draw.upright(t, y)]
    names = []
    for family, model, curve in zip(FAMILIES.values(), models, curves, strict=True):
        width = 5 if family is followed else 2.25
        traces.append(
            draw.line(times, curve, family.colour, name=family.name, width=width, dash=family.dash)
        )
        if family is followed:
            cursor = draw.marks(t, model.marginal_hazard_ratio(t), family.colour, size=15)
        names.append((family.name, curve, family.colour))
    return Chart(
        title="Marginal hazard ratio (log scale)",
        caption="Every individual’s conditional ratio is the same in all seven.",
        traces=[*traces, cursor, *draw.end_labels(x, y, names, gap=1.15 / (height - 3.6))],
        layout=draw.layout(x, y, label_room=128),
        span=span,
        height=height,
    )


@lru_cache(maxsize=1024)
def _histogram(family: Family, variance: float, alpha: float) -> Floats:
    """From the family's sampler, which shows point masses as well as densities."""
    u = family.make(variance, alpha).sample(_DRAWS, np.random.default_rng(0))
    log_u = np.log10(np.clip(u, 0.01, 100))
    counts = np.bincount(np.rint(6 * (log_u + 2)).astype(int), minlength=len(_BINS))
    return np.asarray(counts / counts.max())


def distributions_chart(variance: Floats, alpha: Floats, *, span: int, height: float) -> Chart:
    x = Axis(
        "Frailty U (log scale)",
        -2.1,
        2.1,
        ticks=range(-2, 3),
        tick_labels=["≈0", "0.1", "1", "10", "100+"],
    )
    y = Axis("", 0, len(FAMILIES), ticks=[-1], grid=False)
    outline = np.repeat(np.append(_BINS, _BINS[-1] + 1 / 6) - 1 / 12, 2)
    traces, numbers = [], {"Frailty U": joined(10**_BINS)}
    for row, family in zip(range(len(FAMILIES) - 1, -1, -1), FAMILIES.values(), strict=True):
        # Only the parameter that shapes this family, so that the other's sweep costs nothing.
        shaping = joined(variance, 1) if family.has_variance else joined(1, alpha)
        bars = np.array([_histogram(family, *frame) for frame in shaping.tolist()])
        numbers[family.name] = bars
        heights = row + 0.7 * joined(0, np.repeat(bars, 2, axis=1), 0)
        traces += [
            draw.shape(outline, heights, family.colour, 0.6) | {"name": family.name},
            draw.level(x, row, family.colour),
            draw.label(
                x.high - 0.01, row + 0.72, family.name, family.colour, "middle left", weight=400
            ),
        ]
    layout = draw.layout(x, y, label_room=18)
    layout["margin"]["l"] = 10
    return Chart(
        title="Frailty at the start",
        caption=f"Histograms of {_DRAWS:,} people, scaled alike in height",
        traces=traces,
        layout=layout,
        numbers=numbers,
        span=span,
        height=height,
    )
