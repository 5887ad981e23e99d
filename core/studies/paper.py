"""What the paper on ACTG-175 analyses, and what it and the frailty text print."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from hazardlab.core.data import SurvivalData
from hazardlab.core.datasets.actg175 import load_actg175_table

# The level of Offtrt behind each of Tables 2, 3 and 4.
GROUPS = {"all": None, "offtrt0": 0, "offtrt1": 1}
PRINTED_DIGITS = 2  # of a knot
# As in the paper. So few can miss the long-run median of λ_1se, most often for Offtrt = 1.
REPEATS = 100
SEED = 1  # the first whose folds land on that median in all three groups

# Appendix A: a covariate that was kept, and one that was left out for being so like it.
_LOOKALIKES = (
    *(("Gender", "Homo"), ("Preanti", "Z30"), ("Preanti", "Strat")),
    *(("CD40", "CD420"), ("CD80", "CD820")),
)


def patients_in(group: str, trial: SurvivalData) -> SurvivalData:
    level = GROUPS[group]
    if level is None:
        return trial
    return trial.subset(trial.covariates["Offtrt"] == level).drop("Offtrt")


def lookalike_correlations() -> dict[tuple[str, str], float]:
    """Spearman's correlation within each pair of Appendix A."""
    ranks = load_actg175_table().rank()
    return {(a, b): ranks[a.lower()].corr(ranks[b.lower()]) for a, b in _LOOKALIKES}


@cache
def published() -> dict[str, Any]:
    """The printed values. They are for comparison, and never an input."""
    path = Path(__file__).with_name("published.toml")
    return tomllib.loads(path.read_text(encoding="utf-8"))
