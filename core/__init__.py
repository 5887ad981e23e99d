"""HazardLab's statistics: frailty models, and survival analysis of right-censored data."""

from .actg175 import ACTG175_ARMS, load_actg175, load_actg175_table
from .baselines import Baseline, ConstantHazard, WeibullHazard
from .comparison import (
    Crossing,
    CurveDifference,
    LogRankTest,
    compare_curves,
    log_rank_test,
)
from .cox import CoxFit, fit_cox
from .estimate import Estimate
from .families import (
    CompoundPoisson,
    Frailty,
    Gamma,
    InverseGaussian,
    LogNormal,
    NoFrailty,
    PositiveStable,
    TwoPoint,
)
from .frailty_model import FrailtyModel
from .survival_curve import SurvivalCurve, kaplan_meier
from .survival_data import SurvivalData

__all__ = [
    "ACTG175_ARMS",
    "Baseline",
    "CompoundPoisson",
    "ConstantHazard",
    "CoxFit",
    "Crossing",
    "CurveDifference",
    "Estimate",
    "Frailty",
    "FrailtyModel",
    "Gamma",
    "InverseGaussian",
    "LogNormal",
    "LogRankTest",
    "NoFrailty",
    "PositiveStable",
    "SurvivalCurve",
    "SurvivalData",
    "TwoPoint",
    "WeibullHazard",
    "compare_curves",
    "fit_cox",
    "kaplan_meier",
    "load_actg175",
    "load_actg175_table",
    "log_rank_test",
]
