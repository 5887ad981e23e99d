"""Cox's proportional hazards regression, and tests of a fit."""

from .fit import CoxFit, fit_cox
from .proportional_hazards import (
    CoefficientCurve,
    ProportionalHazardsTest,
    check_proportional_hazards,
    smooth_coefficient,
)

__all__ = [
    "CoefficientCurve",
    "CoxFit",
    "ProportionalHazardsTest",
    "check_proportional_hazards",
    "fit_cox",
    "smooth_coefficient",
]
