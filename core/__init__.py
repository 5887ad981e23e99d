"""HazardLab's statistics: frailty models, and survival analysis of right-censored data."""

from .curves.band import SimultaneousBand
from .curves.comparison import (
    Comparison,
    compare_restricted_means,
    compare_risks,
    compare_time_lost,
)
from .curves.cumulative_incidence import CumulativeIncidence, cumulative_incidence
from .curves.difference import Crossing, CurveDifference, compare_curves
from .curves.kaplan_meier import Interruption, SurvivalCurve, kaplan_meier
from .curves.log_rank import LogRankTest, log_rank_test
from .curves.max_combo import MaxComboTest, max_combo_test
from .curves.medians import Bounds, MedianComparison, compare_medians
from .data import SurvivalData
from .datasets.actg175 import ACTG175_ARMS, load_actg175, load_actg175_table
from .datasets.gastric import load_gastric
from .datasets.survival import load_heart_transplants, load_kidney, load_mgus, load_retinopathy
from .errors import DataError
from .estimate import Estimate, Probability, Ratio
from .models.cox.adjusted import AdjustedCurves, adjusted_curves
from .models.cox.fit import CoxFit, fit_cox
from .models.cox.periods import PeriodHazardRatios, WaldTest, hazard_ratios_by_period
from .models.cox.proportional_hazards import (
    CoefficientCurve,
    ProportionalHazardsTest,
    check_proportional_hazards,
    smooth_coefficient,
)
from .models.elastic_net import CrossValidation, ElasticNetFit, elastic_net_path, fit_elastic_net
from .models.hare import Factor, HareFit, HareModel, HareStep, Term, fit_hare, fit_hare_terms
from .models.selection import Selection, compare_selections
from .models.shared_frailty import (
    FrailtyProfile,
    NoFrailtyTest,
    SharedFrailtyFit,
    fit_shared_frailty,
)
from .period_ratios import PooledRatios, pool_ratios
from .studies.simulation import ReplicateLog, Study, run_replicates, selection_rates
from .theory.absolute_benefit import AbsoluteBenefit, absolute_benefit
from .theory.baselines import (
    Baseline,
    ConstantHazard,
    GompertzHazard,
    PiecewiseHazard,
    WeibullHazard,
)
from .theory.dropout import DropoutModel
from .theory.effects import (
    AcceleratedTime,
    ChangingEffect,
    ProportionalHazards,
    ProportionalOdds,
    first_crossings,
)
from .theory.families import (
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
from .theory.frailty_model import FrailtyModel
from .theory.held_rate import (
    FrailtyNeeded,
    GammaAtRate,
    SusceptibleAtRate,
    gamma_needed,
    susceptible_needed,
)
from .theory.immortal_time import ImmortalTimeModel
from .theory.joint_model import JointModel
from .theory.pairs import PairedTimes
from .theory.power import TrialPower, schoenfeld_events, schoenfeld_power, trial_power
from .theory.power_design import TrialDesign
from .theory.power_simulation import Share, SimulatedPower, simulate_power
from .theory.virtual_trial import WorldWithoutFrailty, simulate_trial

__all__ = [
    "ACTG175_ARMS",
    "AbsoluteBenefit",
    "AcceleratedTime",
    "AdjustedCurves",
    "Baseline",
    "Bounds",
    "ChangingEffect",
    "CoefficientCurve",
    "Comparison",
    "CompoundPoisson",
    "ConstantHazard",
    "CoxFit",
    "CrossValidation",
    "Crossing",
    "CumulativeIncidence",
    "CurveDifference",
    "DataError",
    "DropoutModel",
    "ElasticNetFit",
    "Estimate",
    "Factor",
    "Frailty",
    "FrailtyModel",
    "FrailtyNeeded",
    "FrailtyProfile",
    "Gamma",
    "GammaAtRate",
    "GompertzHazard",
    "HareFit",
    "HareModel",
    "HareStep",
    "ImmortalTimeModel",
    "Interruption",
    "InverseGaussian",
    "JointModel",
    "LogNormal",
    "LogRankTest",
    "MaxComboTest",
    "MedianComparison",
    "NoFrailty",
    "NoFrailtyTest",
    "PairedTimes",
    "PeriodHazardRatios",
    "PiecewiseHazard",
    "PooledRatios",
    "PositiveStable",
    "Probability",
    "ProportionalHazards",
    "ProportionalHazardsTest",
    "ProportionalOdds",
    "Ratio",
    "ReplicateLog",
    "Scaled",
    "Selection",
    "Share",
    "SharedFrailtyFit",
    "SimulatedPower",
    "SimultaneousBand",
    "Study",
    "SurvivalCurve",
    "SurvivalData",
    "SusceptibleAtRate",
    "Term",
    "TrialDesign",
    "TrialPower",
    "TwoPoint",
    "WaldTest",
    "WeibullHazard",
    "WorldWithoutFrailty",
    "absolute_benefit",
    "adjusted_curves",
    "check_proportional_hazards",
    "compare_curves",
    "compare_medians",
    "compare_restricted_means",
    "compare_risks",
    "compare_selections",
    "compare_time_lost",
    "cumulative_incidence",
    "elastic_net_path",
    "first_crossings",
    "fit_cox",
    "fit_elastic_net",
    "fit_hare",
    "fit_hare_terms",
    "fit_shared_frailty",
    "gamma_needed",
    "hazard_ratios_by_period",
    "kaplan_meier",
    "load_actg175",
    "load_actg175_table",
    "load_gastric",
    "load_heart_transplants",
    "load_kidney",
    "load_mgus",
    "load_retinopathy",
    "log_rank_test",
    "max_combo_test",
    "pool_ratios",
    "run_replicates",
    "schoenfeld_events",
    "schoenfeld_power",
    "selection_rates",
    "simulate_power",
    "simulate_trial",
    "smooth_coefficient",
    "susceptible_needed",
    "trial_power",
]
