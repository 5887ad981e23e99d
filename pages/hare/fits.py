"""HARE on the trial, fitted once for all visitors."""

from hazardlab.core import HareFit, fit_hare
from hazardlab.ui.trial import trial
from hazardlab.ui.work.memo import computed_once


@computed_once
def hare(proportional: bool) -> HareFit:
    return fit_hare(trial(), proportional=proportional)
