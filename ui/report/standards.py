"""How much evidence a verdict needs. benchmarks/verdicts.py measures the resulting errors."""

from collections.abc import Mapping

from hazardlab.core.analysis import Analysis
from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.core.multiple_tests import significant_by_holm
from hazardlab.core.summaries import AbsoluteContrast

# With few events these tests reject too often, so a verdict needs a smaller p. Each entry is the
# least number of events a covariate, and the level that then applies.
_COX_LEVELS = {5: SIGNIFICANCE, 0: 0.01}
_PROPORTIONAL_HAZARDS_LEVELS = {20: SIGNIFICANCE, 5: 0.01, 0: 0.001}

# A difference in risks or in means has too narrow an interval if one group has few events. These
# are the events that the smaller group expects by the horizon, and its number at risk then.
_LEAST_EXPECTED = 5
_AMPLE_EXPECTED = 20
LEAST_AT_RISK = 5

UNEVEN = 4  # with one group so many times the other, MaxCombo rejects too often
FEW_EVENTS_A_COVARIATE = 10

# Robust standard errors are too small with few IDs. These are all effective numbers of IDs.
FEW_IDS = 50
_LEAST_IDS = 10
_LEAST_IDS_A_COVARIATE = 4
_LEAST_IDS_A_LEVEL = 5
_LEAST_IDS_A_COMPARED_GROUP = 10
_AMPLE_IDS_A_COVARIATE = 20
_AMPLE_IDS_A_LEVEL = 15
_STRICT = 0.01


def _level(levels: Mapping[int, float], events: int, covariates: int) -> float:
    return next(level for least, level in levels.items() if events >= least * covariates)


def _covariates(analysis: Analysis) -> int:
    return len(analysis.cox.summary) if analysis.cox else 0


def has_enough_ids(analysis: Analysis) -> bool:
    """Whether any verdict may be drawn from the Cox model."""
    least = max(_LEAST_IDS, _LEAST_IDS_A_COVARIATE * _covariates(analysis))
    return analysis.data.cluster is None or analysis.effective_ids >= least


def in_too_few_ids(analysis: Analysis) -> list[str]:
    """The covariates that get no verdict, as one of their two sides has events in too few IDs."""
    if analysis.data.cluster is None or analysis.cox is None:
        return []
    counts = analysis.effective_ids_by_covariate
    return [name for name in analysis.cox.summary.index if counts[name] < _LEAST_IDS_A_LEVEL]


def cox_level(analysis: Analysis) -> float:
    count = _covariates(analysis)
    level = _level(_COX_LEVELS, analysis.data.n_events, count)
    if analysis.data.cluster is None:
        return level
    is_ample = analysis.effective_ids >= max(FEW_IDS, _AMPLE_IDS_A_COVARIATE * count)
    sides = analysis.effective_ids_by_covariate.values()
    has_small_side = any(_LEAST_IDS_A_LEVEL <= side < _AMPLE_IDS_A_LEVEL for side in sides)
    return level if is_ample and not has_small_side else _STRICT


def proportional_hazards_level(analysis: Analysis) -> float:
    return _level(_PROPORTIONAL_HAZARDS_LEVELS, analysis.data.n_events, _covariates(analysis))


def is_rough(analysis: Analysis) -> bool:
    """Whether what is built on the Cox model has too few events or IDs for its intervals."""
    few_events = analysis.data.n_events < FEW_EVENTS_A_COVARIATE * _covariates(analysis)
    return few_events or cox_level(analysis) < SIGNIFICANCE


def log_rank_level(analysis: Analysis) -> float | None:
    """It is None if no verdict may be drawn."""
    if analysis.data.cluster is None or analysis.effective_ids >= FEW_IDS:
        return SIGNIFICANCE
    return _STRICT if analysis.effective_ids >= _LEAST_IDS else None


def contrast_level(analysis: Analysis, name: str, contrast: AbsoluteContrast) -> float | None:
    """For one group's difference in risk or in mean. It is None if no verdict may be drawn.

    With several groups, they share the level equally.
    """
    level = log_rank_level(analysis)
    if not level or contrast.expected_events < _LEAST_EXPECTED or contrast.at_risk < LEAST_AT_RISK:
        return None
    is_ample = contrast.expected_events >= _AMPLE_EXPECTED
    reference, *others = analysis.groups.members
    if analysis.data.cluster is not None:
        ids = min(analysis.effective_ids_by_group[each] for each in (name, reference))
        if ids < _LEAST_IDS_A_COMPARED_GROUP:
            return None
        is_ample = is_ample and ids >= _AMPLE_IDS_A_LEVEL
    return (level if is_ample else _STRICT) / len(others)


def changing_variables(analysis: Analysis) -> list[str]:
    """The file's columns for which proportional hazards are in doubt, the worst first.

    The group is what the analysis is about, so it is tested alone, and it comes first. If only the
    overall test rejects, this has the covariate with the smallest p, unless that is the group.
    """
    test, variables = analysis.ph_test, analysis.variables
    if test is None or not has_enough_ids(analysis):
        return []
    p, level = test.summary["p"].iloc[:-1].sort_values(), proportional_hazards_level(analysis)
    source = {column: name for name, columns in variables.items() for column in columns}
    group = analysis.prepared.group or ""
    own = significant_by_holm(p[p.index.isin(variables.get(group, []))], level)
    flagged = significant_by_holm(p, level)
    named = [source[column] for column in p.index if column in flagged]
    if not (own or named) and test.summary["p"].iloc[-1] < level:
        named = [source[column] for column in p.index[:1] if source[column] != group]
    return list(dict.fromkeys([group] * bool(own) + named))


def can_judge_frailty(analysis: Analysis) -> bool:
    """An ID with one outcome bears on frailty only by way of proportional hazards."""
    return 2 * analysis.layout.events_in_repeats >= analysis.data.n_events
