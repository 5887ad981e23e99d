"""Sentences on crossings and on agreement, for the lessons, the command and the report alike."""

from collections.abc import Callable, Iterable
from html import escape

from hazardlab.core.curves.band import is_dominated
from hazardlab.core.curves.difference import CurveDifference
from hazardlab.core.curves.kaplan_meier import SurvivalCurve
from hazardlab.core.models.selection import Selection
from hazardlab.ui.charts.cohorts import Pair
from hazardlab.ui.live import Text
from hazardlab.ui.words import how_often, listed, phrase

_REVERSAL = (
    "Each is clearly ahead at some time, judged by the simultaneous 95% band of their difference. "
    "That is evidence of a real reversal."
)


def p_in_words(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def curves_of(first: str, second: str, predicate: str) -> str:
    return f"The curves of {first} and {second} {predicate}."


def crossing_sentence(pair: Pair) -> Text:
    """Says how often a pair crosses, and whether either is ever clearly ahead."""
    count = len(pair.comparison.crossings)
    crosses = f"<b>cross {how_often(count)}</b>" if count else "<b>never cross</b>"
    verdict = lead_verdict(pair.comparison, pair.first.label, pair.second.label)
    html = f"{curves_of(pair.first.badge, pair.second.badge, crosses)} {verdict}"
    return Text(html=html, role="sentence")


def reversal_verdict(comparison: CurveDifference) -> str:
    if all(comparison.clear_leads) and comparison.start:
        return (
            f"{_REVERSAL} Frailty may explain it, as each group has lost its frail at its own pace "
            "before the curves start."
        )
    if all(comparison.clear_leads):
        return (
            f"{_REVERSAL} If the groups were randomised, frailty with a constant effect cannot "
            "explain it."
        )
    return "That may be sampling variation, or a reversal that these data are too few to show."


def lead_verdict(comparison: CurveDifference, first: str, second: str) -> str:
    """Which of the two named groups is ever clearly ahead."""
    leads = comparison.clear_leads
    if any(map(is_dominated, comparison.curves)):
        return (
            "A few clusters hold too large a share of a group’s rows to say that either is ahead."
        )
    if comparison.band is None:
        who = "clusters" if comparison.curves[0].is_robust else "people"
        return f"There are too few events, or too few {who} at risk, to say that either is ahead."
    if all(leads):
        return _REVERSAL
    if any(leads):
        return (
            f"Only {first if leads[0] else second} is ever clearly ahead, judged by the "
            "simultaneous 95% band of their difference."
        )
    return (
        "Neither is ever clearly ahead: the simultaneous 95% band of their difference always "
        "includes 0."
    )


def agreement(selection: Selection) -> str:
    """What all the methods that ran select. It is empty unless at least two did."""
    summary = selection.summary
    if summary.shape[1] < 2:
        return ""
    methods = f"{summary.shape[1]} methods{' that ran' if selection.failures else ''}"
    if not summary.any(axis=None):
        return f"None of the {methods} selects any covariate."
    agreed = summary.index[summary.all(axis=1)]
    if len(agreed):
        return f"All {methods} select {phrase(agreed)}."
    return f"No covariate is selected by all {methods}."


def cut_short(selection: Selection) -> list[str]:
    fits = {"Proportional": selection.hare_proportional, "Unrestricted": selection.hare_free}
    return [
        f"{name} HARE stopped at its limit of {len(fit.terms)} terms for a file this large, so it "
        "leaves out some effects that it would otherwise select."
        for name, fit in fits.items()
        if fit and fit.stopped_early
    ]


def median_in_words(curve: SurvivalCurve) -> str:
    if curve.median is not None:
        return f"{curve.median:g}"
    return "not known" if curve.interruption else "not reached"


def off_the_curve(curve: SurvivalCurve, horizon: float) -> str:
    """These words stand in place of a restricted mean that the curve does not reach."""
    if horizon <= curve.start:
        return f"known only after {curve.start:g}"
    return f"not known after {curve.follow_up:g}"


def disagreement(selection: Selection, listing: Callable[[Iterable[str]], str] = phrase) -> str:
    return f"Only some of them select {listing(selection.disputed)}." if selection.disputed else ""


def selection_sentence(selection: Selection) -> Text:
    parts = [escape(agreement(selection)), disagreement(selection, lambda x: f"<b>{listed(x)}</b>")]
    parts += map(escape, [*selection.failures.values(), *cut_short(selection)])
    return Text(html=" ".join(filter(None, parts)), role="sentence")
