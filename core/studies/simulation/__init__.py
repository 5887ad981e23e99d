"""The paper's simulation studies: how often does each method select a true or a null covariate?"""

from .log import ReplicateLog, published_log
from .rates import SelectionRates, running_rates, selection_rates
from .running import run_replicates
from .study import Replicate, Study

__all__ = [
    "Replicate",
    "ReplicateLog",
    "SelectionRates",
    "Study",
    "published_log",
    "run_replicates",
    "running_rates",
    "selection_rates",
]
