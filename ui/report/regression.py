"""The tables of a user's Cox model, of its test of proportional hazards, and of its predictions."""

from hazardlab.core import CoxFit
from hazardlab.core.adjusted_findings import StandardisedContrast
from hazardlab.core.analysis import Analysis
from hazardlab.core.summaries import Result
from hazardlab.ui.words import phrase

from .quantities import hazard_words, p_cell, ratio_cell
from .standards import is_rough
from .summary import compared_columns, compared_table
from .tables import Table


def cox_title(analysis: Analysis) -> str:
    strata, is_robust = analysis.prepared.strata_levels, analysis.data.cluster is not None
    return (
        ("Cause-specific Cox model" if analysis.has_competing_events else "Cox model")
        + f", stratified by {phrase(strata)}" * bool(strata)
        + ", with robust standard errors" * is_robust
    )


def cox_table(analysis: Analysis, cox: CoxFit) -> Table:
    rows = []
    for name in cox.summary.index:
        ratio = Result.of_hazard_ratio(cox, name)
        rows.append([name, ratio_cell(ratio), p_cell(cox.summary["p"][name])])
    note = "A level is set against its reference. Each p is Wald’s, against a ratio of 1."
    if analysis.has_competing_events:
        note += (
            " These ratios compare event rates among those who have had neither event. They are "
            "not ratios of risks, which depend on the competing event too."
        )
    header = ["", f"{hazard_words(analysis).capitalize()} per unit (95% CI)", "p"]
    return Table(cox_title(analysis), header, rows, note)


def adjusted_table(
    analysis: Analysis, name: str, contrast: StandardisedContrast, horizon: float
) -> Table:
    columns = compared_columns(analysis, contrast.risk, contrast.restricted_mean, horizon)
    note = f"The risk difference is in percentage points. {of_roughness(analysis)}".strip()
    return compared_table(analysis, name, columns, kind="Adjusted: ", note=note)


def of_roughness(analysis: Analysis) -> str:
    """A warning for what is built on a Cox model that has little to go on."""
    few = "events" if analysis.data.cluster is None else "events or IDs"
    return f"With so few {few}, these intervals may be too narrow." * is_rough(analysis)
