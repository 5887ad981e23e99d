"""The arithmetic of selection with two kinds of people, step by step."""

from typing import NamedTuple

from numpy.typing import ArrayLike

from hazardlab.core.arrays import Floats

from .families import TwoPoint
from .frailty_model import FrailtyModel


class TwoPointSurvivors(NamedTuple):
    robust: Floats  # the survival of those with the low frailty
    frail: Floats  # and of those with the high one
    share: Floats  # of the survivors who are frail


def two_point_survivors(model: FrailtyModel, t: ArrayLike, *, exposed: bool) -> TwoPointSurvivors:
    """Describe one group at time `t`. Its frailty must be a `TwoPoint`."""
    frailty = model.frailty_of(exposed=exposed)
    assert isinstance(frailty, TwoPoint)
    q = model.unit_cumulative_hazard(t, exposed=exposed)
    return TwoPointSurvivors(*frailty.survival_by_type(q), frailty.survivor_share_high(q))
