"""The quantities that this lesson's questions ask for."""

from hazardlab.ui.shell.exercises import Quantities


def competing_risks(died: float, cancers: float) -> Quantities:
    """Of 200 people, some die in the first year, and some of the rest get cancer in the second."""
    return {
        "left": 200 - died,
        "risk": 100 * cancers / 200,
        "censored": 100 * cancers / (200 - died),
        "either": 100 * (cancers + died) / 200,
    }
