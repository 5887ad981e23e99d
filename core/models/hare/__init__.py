"""Hazard regression: the log hazard as a sum of linear splines in time and covariates.

Kooperberg, Stone and Truong, JASA 1995;90:78–94.
"""

from .model import HareModel
from .result import HareFit, HareStep, fit_hare, fit_hare_terms
from .terms import Factor, Term

__all__ = ["Factor", "HareFit", "HareModel", "HareStep", "Term", "fit_hare", "fit_hare_terms"]
