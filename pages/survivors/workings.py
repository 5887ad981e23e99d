"""The quantities that this lesson and its questions quote."""

from numpy.typing import ArrayLike

from hazardlab.core import ConstantHazard, FrailtyModel, TwoPoint
from hazardlab.core.theory.two_point import two_point_survivors
from hazardlab.ui.frailty_controls import BASELINE_RATE
from hazardlab.ui.frailty_workings import frailty_quantities
from hazardlab.ui.shell.exercises import Quantities


def quantities(model: FrailtyModel, t: ArrayLike) -> Quantities:
    """A name ends in 0 for the unexposed, and in 1 for the exposed."""
    found = frailty_quantities(model, t)
    for z, exposed in enumerate((False, True)):
        survivors = two_point_survivors(model, t, exposed=exposed)
        found |= {f"{name}{z}": value for name, value in survivors._asdict().items()}
    return found


def two_point(low: float, high: float, hr: float, t: float) -> Quantities:
    model = FrailtyModel(TwoPoint(low, high, 0.5), hr, ConstantHazard(BASELINE_RATE))
    return quantities(model, t) | {"half": 0.5}
