"""What to do when hazards are not proportional: stratify, or give hazard ratios by period."""

from collections.abc import Sequence
from dataclasses import dataclass

from hazardlab.core import PeriodHazardRatios
from hazardlab.core.analysis import Analysis
from hazardlab.core.errors import InputError
from hazardlab.core.reading.decisions import flag
from hazardlab.core.summaries import Result, finite
from hazardlab.ui.words import phrase

from .quantities import hazard_words, p_cell, ratio_cell
from .regression import of_roughness
from .sentences import p_in_words
from .standards import changing_variables
from .tables import Table

MAX_CUTS = 9

_CAUTION = (
    "A later period compares only those who reached it. They are selected survivors, so even "
    "randomisation does not make its ratio a causal effect. Cuts that are chosen after looking at "
    "the results are exploratory."
)


@dataclass(frozen=True)
class Periods:
    """The variable that gets a hazard ratio in each period, and where the periods are cut."""

    variable: str
    cuts: tuple[float, ...]


def default_periods(analysis: Analysis, cuts: Sequence[float] = ()) -> Periods | None:
    """There are none unless proportional hazards are in doubt, or `cuts` are given."""
    variables = changing_variables(analysis) or (list(analysis.variables) if cuts else [])
    cuts = cuts or analysis.default_cuts
    return Periods(variables[0], tuple(cuts)) if variables and cuts else None


def read_cuts(text: str, analysis: Analysis) -> tuple[float, ...]:
    """Times with commas or spaces between them, in any order."""
    end = analysis.longest_horizon
    try:
        cuts = sorted({float(each) for each in text.replace(",", " ").split()})
    except ValueError:
        cuts = []
    if not (0 < len(cuts) <= MAX_CUTS and all(0 < cut < end for cut in cuts)):
        raise InputError(
            f"The cuts must be from 1 to {MAX_CUTS} times, after 0 and before {end:g}, with commas "
            "between them and a point for any decimals."
        )
    return tuple(cuts)


def can_stratify_on(analysis: Analysis) -> list[str]:
    """Each category or two-valued covariate in doubt, if the model would keep something else."""
    if len(analysis.variables) < 2:
        return []
    return [
        name
        for name in changing_variables(analysis)
        if name in analysis.prepared.categories or analysis.data.has_two_values(name)
    ]


def of_strata(analysis: Analysis, *, with_options: bool = False) -> str:
    """`with_options` adds how the command can do it."""
    possible, parts = can_stratify_on(analysis), []
    if possible:
        parts.append(
            f"Stratifying on {phrase(possible)} gives each level its own baseline hazard. That "
            "needs no proportional hazards between its levels, but gives it no hazard ratio."
        )
    categories, data = analysis.prepared.categories, analysis.data
    changing = changing_variables(analysis)
    if measured := [n for n in changing if n not in categories and not data.has_two_values(n)]:
        parts.append(
            f"To stratify on a measurement, such as {measured[0]}, first group it into a few bands "
            "in your file."
        )
    if possible and with_options:
        parts.append(f"To stratify: {' '.join(flag('strata', name) for name in possible)}")
    return " ".join(parts)


def periods_table(analysis: Analysis, periods: Periods, fit: PeriodHazardRatios) -> Table:
    rows, faults = [], []
    for each in fit.summary.to_dict("records"):
        name, period = each["covariate"], f"{each['start']:g} to {each['stop']:g}"
        ratio = Result(*(finite(each[key]) for key in ("hazard_ratio", "lower", "upper", "p")))
        if each["not_estimable"]:
            ratio = Result()
            faults.append(f"From {period}, {name} {each['not_estimable']}.")
        rows.append([name, period, f"{each['events']:,}", ratio_cell(ratio), p_cell(ratio.p)])
    notes = faults[:MAX_CUTS]
    if periods.cuts == analysis.default_cuts:
        notes.append("The cut is at about the median time of the events, which is the default.")
    if test := fit.equality_test:
        notes.append(f"The test of one ratio in all periods gives {p_in_words(test.p)}.")
    if analysis.is_adjusted:
        notes.append("The rest of the Cox model is as above.")
    return Table(
        f"{hazard_words(analysis).capitalize()}s of {periods.variable} by period",
        ["", "Period", "Events", "Ratio per unit (95% CI)", "p"],
        rows,
        " ".join(filter(None, [*notes, of_roughness(analysis), _CAUTION])),
    )
