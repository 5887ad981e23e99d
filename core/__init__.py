"""HazardLab's statistics: frailty models, and survival analysis of right-censored data."""

from .actg175 import ACTG175_ARMS, load_actg175, load_actg175_table
from .band import SimultaneousBand
from .baselines import Baseline, ConstantHazard, GompertzHazard, WeibullHazard
from .comparison import (
    Crossing,
    CurveDifference,
    LogRankTest,
    compare_curves,
    log_rank_test,
)
from .cox import CoxFit, fit_cox
from .effects import (
    AcceleratedTime,
    ChangingEffect,
    ProportionalHazards,
    ProportionalOdds,
    first_crossings,
)
from .elastic_net import CrossValidation, ElasticNetFit, elastic_net_path, fit_elastic_net
from .errors import DataError
from .estimate import Estimate
from .families import (
    CompoundPoisson,
    Frailty,
    Gamma,
    InverseGaussian,
    LogNormal,
    NoFrailty,
    PositiveStable,
    Scaled,
    TwoPoint,
)
from .frailty_model import FrailtyModel
from .hare import Factor, HareFit, HareModel, HareStep, Term, fit_hare, fit_hare_terms
from .joint_model import JointModel
from .proportional_hazards import (
    CoefficientCurve,
    ProportionalHazardsTest,
    check_proportional_hazards,
    smooth_coefficient,
)
from .selection import Selection, compare_selections
from .simulation import ReplicateLog, Study, run_replicates, selection_rates
from .survival_curve import SurvivalCurve, kaplan_meier
from .survival_data import SurvivalData
from .virtual_trial import WorldWithoutFrailty, simulate_trial

__all__ = [
    "ACTG175_ARMS",
    "AcceleratedTime",
    "Baseline",
    "ChangingEffect",
    "CoefficientCurve",
    "CompoundPoisson",
    "ConstantHazard",
    "CoxFit",
    "CrossValidation",
    "Crossing",
    "CurveDifference",
    "DataError",
    "ElasticNetFit",
    "Estimate",
    "Factor",
    "Frailty",
    "FrailtyModel",
    "Gamma",
    "GompertzHazard",
    "HareFit",
    "HareModel",
    "HareStep",
    "InverseGaussian",
    "JointModel",
    "LogNormal",
    "LogRankTest",
    "NoFrailty",
    "PositiveStable",
    "ProportionalHazards",
    "ProportionalHazardsTest",
    "ProportionalOdds",
    "ReplicateLog",
    "Scaled",
    "Selection",
    "SimultaneousBand",
    "Study",
    "SurvivalCurve",
    "SurvivalData",
    "Term",
    "TwoPoint",
    "WeibullHazard",
    "WorldWithoutFrailty",
    "check_proportional_hazards",
    "compare_curves",
    "compare_selections",
    "elastic_net_path",
    "first_crossings",
    "fit_cox",
    "fit_elastic_net",
    "fit_hare",
    "fit_hare_terms",
    "kaplan_meier",
    "load_actg175",
    "load_actg175_table",
    "log_rank_test",
    "run_replicates",
    "selection_rates",
    "simulate_trial",
    "smooth_coefficient",
]
