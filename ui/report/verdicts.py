"""What an analysis shows, in plain text.

Each verdict is a statistical test: benchmarks/verdicts.py measures how often it is given falsely.
"""

from functools import partial

import pandas as pd

from hazardlab.core.analysis import Analysis
from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.core.models.cox.fit import CoxFit
from hazardlab.core.models.estimable import CONSTANT, INFINITE
from hazardlab.core.multiple_tests import significant_by_holm
from hazardlab.ui.words import phrase

from .frailty import of_frailty, of_unjudged_ratios
from .quantities import hazard_words
from .rows import of_assumptions, of_curves, of_few_ids
from .sentences import agreement, curves_of, cut_short, disagreement, p_in_words, reversal_verdict
from .standards import (
    FEW_EVENTS_A_COVARIATE,
    can_judge_frailty,
    cox_level,
    has_enough_ids,
    in_too_few_ids,
    log_rank_level,
    proportional_hazards_level,
)

_FEW_EVENTS_FOR_HARE = 100
NO_EVENTS = "There are no events, so nothing can be said about what affects them."
_NO_SELECTION = (
    "The elastic net and HARE need independent rows that are all followed from time 0, so they "
    "were not run."
)


def group_title(analysis: Analysis, level: str) -> str:
    """A level such as "1" or "yes" means nothing without its column's name."""
    terse = len(level) <= 3 or level.casefold() in ("true", "false")
    return f"{analysis.prepared.group}={level}" if terse else level


def conclusions(analysis: Analysis) -> list[str]:
    """A paragraph for each thing that can be said. It starts no selection."""
    if analysis.data.n_events == 0:
        return [NO_EVENTS]
    paragraphs = [of_curves(analysis), of_few_ids(analysis), *of_groups(analysis)]
    has_covariates = bool(analysis.variables)
    if has_covariates:
        paragraphs += [of_cox(analysis), of_proportional_hazards(analysis)]
    paragraphs += [*of_frailty(analysis), of_conditional_ratios(analysis)]
    if has_covariates and (analysis.has_selection or not analysis.can_select):
        paragraphs.append(of_selection(analysis))
    return [*filter(None, paragraphs), of_assumptions(analysis)]


def of_groups(analysis: Analysis, *, with_crossings: bool = True) -> list[str]:
    groups, title = analysis.groups, partial(group_title, analysis)
    if len(groups.members) == 1:
        return [_of_median(analysis)] if analysis.has_survival_curves else []
    parts, test = [of_log_rank(analysis)], groups.log_rank
    if (
        test
        and test.degrees_of_freedom
        and log_rank_level(analysis)
        and (absent := groups.never_at_risk)
    ):
        when = "still followed at the first" if analysis.data.entry is None else "at risk at any"
        parts.append(f"It leaves out {phrase(map(title, absent))}, where no one is {when} event.")
    reference = title(next(iter(groups.members)))
    for name, comparison in analysis.differences.items():
        if with_crossings and comparison.crossings:
            parts.append(curves_of(title(name), reference, "cross"))
            parts.append(reversal_verdict(comparison))
    return [" ".join(parts)]


def _of_median(analysis: Analysis) -> str:
    (curve,) = analysis.curve_groups.curves.values()
    if curve.median is not None:
        among = f", among those still event-free at {curve.start:g}" if curve.start else ""
        return f"The median time to the event is {curve.median:g}{among}."
    if curve.interruption:
        return f"The median is not known: {curve.interruption.reason}."
    return "Survival stays above 50%, so the median is not reached."


def of_log_rank(analysis: Analysis) -> str:
    test = analysis.groups.log_rank
    if test is None:
        return analysis.groups.log_rank_attempt.failure
    if test.degrees_of_freedom == 0:
        when = "still followed at the first" if analysis.data.entry is None else "at risk at each"
        return f"Only one group is {when} event, so groups cannot be compared."
    name = "log-rank test" if analysis.data.cluster is None else "robust log-rank test"
    name = hazard_words(analysis, name)
    if (level := log_rank_level(analysis)) is None:
        return f"The events are in too few IDs for a verdict from the {name}."
    what = "" if analysis.has_survival_curves else " in their event rates"
    if test.p < level:
        return f"The {name} finds that the groups differ{what} ({p_in_words(test.p)})."
    if test.p < SIGNIFICANCE:
        return (
            f"The {name} gives {p_in_words(test.p)}. With so few IDs, that is only weak evidence "
            f"of a difference between the groups{what}."
        )
    return (
        f"The {name} finds no clear difference between the groups{what} ({p_in_words(test.p)}). "
        "That does not show that they are the same."
    )


def of_cox(analysis: Analysis) -> str:
    cox = analysis.cox
    if cox is None:
        return analysis.cox_attempt.failure
    unjudged = in_too_few_ids(analysis)
    judged = cox.summary.drop(index=unjudged)
    parts = [*without_estimates(cox), *filter(None, [of_unjudged(analysis)])]
    if not (links := cox_links(analysis)):
        return " ".join(parts)
    tested, linked = len(judged), significant_by_holm(judged["p"], cox_level(analysis))
    parts.append(links)
    if strata := analysis.prepared.strata_levels:
        parts.append(f"It compares only rows with the same {phrase(strata)}.")
    if cox.is_robust:
        parts.append("Its standard errors are robust: they allow for an ID’s rows being alike.")
    if analysis.layout.kind == "recurrent":
        parts.append("It counts every event, so its hazard ratios are ratios of event rates.")
    if changing := [name for name in analysis.layout.changing if name in cox.summary.index]:
        parts.append(f"It uses the value that {phrase(changing)} had at each time.")
    if doubtful := [name for name in cox.selected if name not in (*linked, *unjudged)]:
        parts.append(
            f"For {phrase(doubtful)}, the table has p < 0.05, but the evidence falls short of that "
            "standard."
        )
    if analysis.data.n_events < FEW_EVENTS_A_COVARIATE * tested:
        parts.append(
            f"With under {FEW_EVENTS_A_COVARIATE} events a covariate, its estimates are rough."
        )
    return " ".join(parts)


def cox_links(analysis: Analysis) -> str:
    """The Cox model's verdict, if one may be drawn."""
    cox, unjudged = analysis.cox, in_too_few_ids(analysis)
    if cox is None or not has_enough_ids(analysis) or len(unjudged) == len(cox.summary):
        return ""
    model = "The unadjusted"
    if analysis.is_adjusted:
        has_others = len(analysis.variables) > 1
        model = "With the other covariates held fixed, the" if has_others else "The stratified"
    are_all = not (cox.not_estimable or unjudged)
    links = _links(cox.summary.drop(index=unjudged), cox_level(analysis), are_all=are_all)
    return f"{model} {hazard_words(analysis, 'Cox model')} {links}."


def _links(summary: pd.DataFrame, level: float, *, are_all: bool) -> str:
    """What a model finds, as a predicate. `are_all` says that no covariate was left out."""
    coef, tested = summary["coef"][significant_by_holm(summary["p"], level)], len(summary)
    links = [
        f"{phrase(names)} to a {way} hazard"
        for way, names in (("higher", coef.index[coef > 0]), ("lower", coef.index[coef < 0]))
        if len(names)
    ]
    corrected = f", after Holm’s correction for making {tested} tests" if tested > 1 else ""
    nothing = f"no {'' if are_all else 'other '}covariate to the hazard"
    return f"links {', and '.join(links) or nothing} at p < {level}{corrected}"


def of_conditional_ratios(analysis: Analysis) -> str:
    """The frailty model's covariates are held to the same standard as the Cox model's."""
    fit, cox = analysis.frailty, analysis.cox
    if not (fit and cox and has_enough_ids(analysis) and can_judge_frailty(analysis)):
        return of_unjudged_ratios(analysis)
    judged = fit.summary.drop(index=in_too_few_ids(analysis))
    if judged.empty:
        return ""
    columns = sum(map(len, analysis.variables.values()))
    links = _links(judged, cox_level(analysis), are_all=len(judged) == columns)
    return (
        f"Among rows with the same frailty, the {hazard_words(analysis, 'frailty model')} {links}. "
        "Its ratios answer a different question from the Cox model’s, and rest on more assumptions."
    )


def of_unjudged(analysis: Analysis) -> str:
    """Which of the Cox model's robust intervals and tests are not to be trusted, if any."""
    if not has_enough_ids(analysis):
        return (
            "The events are in too few IDs to trust this Cox model’s robust intervals and tests, "
            "so no verdict is drawn on its covariates, or on proportional hazards."
        )
    if unjudged := in_too_few_ids(analysis):
        return (
            f"No verdict is drawn on the hazard ratio of {phrase(unjudged)}: one side of the "
            "comparison has events in too few IDs to trust its robust interval."
        )
    return ""


def without_estimates(cox: CoxFit) -> list[str]:
    sentences = []
    for name, why in cox.not_estimable.items():
        x = cox.data.covariates[name]
        if why == INFINITE and x.isin([0, 1]).all() and not x[cox.data.event].any():
            none, these = ("No row", "rows") if cox.is_robust else ("No one", "people")
            sentences.append(
                f"{none} with {name if '=' in name else f'{name}=1'} has an event, so that hazard "
                f"ratio tends to 0, and has no interval. These {these} do not affect the other "
                "ratios."
            )
        else:
            within = " in a stratum" * (why == CONSTANT and bool(cox.strata))
            sentences.append(f"{name} has no estimate: it {why}{within}.")
    return sentences


def of_proportional_hazards(analysis: Analysis) -> str:
    test = analysis.ph_test
    if test is None:
        return analysis.ph_test_attempt.failure if analysis.cox else ""
    if not has_enough_ids(analysis):
        return ""
    each, overall = test.summary["p"].iloc[:-1], test.summary["p"].iloc[-1]
    level = proportional_hazards_level(analysis)
    singly = ""
    if len(each) > 1 and (flagged := significant_by_holm(each, level)):
        # One level's misfit lowers the other levels' p too, so only its variable is named.
        names = phrase(n for n, columns in analysis.variables.items() if {*columns} & {*flagged})
        singly = f" Tested one at a time, with Holm’s correction, they are rejected for {names}."
    p = p_in_words(overall)
    if overall < level:
        frail = "Frail people may leave the risk set first."
        if analysis.layout.kind == "recurrent":
            frail = "Earlier events may change the risk of later ones."
        return (
            f"The overall test rejects proportional hazards ({p}).{singly} There are "
            "three usual causes, and the test cannot tell them apart. An effect may change with "
            f"time. {frail} Or a covariate may have the wrong functional form, such as a straight "
            "line where its effect is curved."
        )
    if overall < SIGNIFICANCE:
        return (
            f"The overall test of proportional hazards gives {p}. With so few events for "
            f"each covariate it rejects them too often, so that is only weak evidence.{singly}"
        )
    return (
        f"The overall test does not reject proportional hazards ({p}), which does not "
        f"show that they hold.{singly}"
    )


def about_selection(analysis: Analysis) -> str:
    """What the methods of selection do with competing events and with strata, if there are any."""
    parts = []
    if analysis.has_competing_events:
        parts.append("Each method selects for the cause-specific hazard, and not for the risk.")
    if strata := analysis.prepared.strata_levels:
        parts.append(
            f"Only the Cox model is stratified. The elastic net and HARE have no strata, so they "
            f"leave out {phrase(strata)}, and are not adjusted for that."
        )
    return " ".join(parts)


def of_selection(analysis: Analysis) -> str:
    if not analysis.can_select:
        return _NO_SELECTION
    selection, hare = analysis.selection, analysis.selection.hare_free
    parts = [need for method, need in selection.failures.items() if method != "cox"]
    parts += [*cut_short(selection), agreement(selection), disagreement(selection)]
    parts.append(about_selection(analysis))
    if hare and hare.time_varying:
        names = phrase(hare.time_varying)
        needed = max(_FEW_EVENTS_FOR_HARE, FEW_EVENTS_A_COVARIATE * len(selection.covariates))
        parts.append(
            f"Unrestricted HARE finds that the hazard ratio of {names} changes with time."
            if analysis.data.n_events >= needed
            else f"Unrestricted HARE multiplies {names} by time, but with so few events its search "
            "often does that by chance."
        )
    if hare and hare.rounding_step:
        parts.append(
            f"Times look rounded to {hare.rounding_step:g}, so HARE spread the events over that "
            "interval first."
        )
    return " ".join(filter(None, parts))
