"""Each summary as a patient might hear it, and all of them as a paper would print them."""

import numpy as np

from hazardlab.core import Comparison, Estimate, MedianComparison, Ratio
from hazardlab.core.arrays import Floats
from hazardlab.core.curves.medians import Bounds
from hazardlab.ui.live import Text
from hazardlab.ui.words import Words, each_frame, estimate_words, fill, interval, say, table

from .trials import Summaries, Trial

NOT_KNOWN = "not known"


def _could_be(difference: Estimate, unit: str, scale: float = 1) -> Words:
    """A 95% interval in plain words, which admit it when the interval holds 0."""
    lower, upper = scale * difference.lower, scale * difference.upper
    template = np.select(
        [lower > 0, upper < 0],
        ["{low:.0f} to {high:.0f} more {unit}", "{high:.0f} to {low:.0f} fewer {unit}"],
        "{low:.0f} fewer to {high:.0f} more {unit}, so we cannot say which is better",
    )
    return each_frame(
        "The true difference could be from " + say(words, low=low, high=high, unit=unit)
        for words, low, high in zip(template.flat, abs(lower).flat, abs(upper).flat, strict=True)
    )


def _ratio_words(ratio: Ratio) -> Words:
    return interval(ratio.value, ratio.lower, ratio.upper)


def _both_ways(comparison: Comparison, spec: str, scale: float = 1) -> dict[str, Words]:
    difference = estimate_words(comparison.difference, spec, scale)
    return {"difference": difference, "ratio": _ratio_words(comparison.ratio)}


def risk_sentence(each: Summaries) -> Text:
    first = 100 * each.risks.first.value
    html = fill(
        "“Of 100 people like you, {first} {fare_badly} within {day:g} days {new}, "
        "and <b>{second:.0f}</b> {control}. That is {ratio:.2f} times the risk. {could_be}.”",
        **each.trial.words,
        day=each.day,
        first=np.where(first < 0.5, "<b>fewer than 1</b>", fill("about <b>{n:.0f}</b>", n=first)),
        second=100 * each.risks.second.value,
        ratio=each.risks.ratio.value,
        could_be=_could_be(each.risks.difference, "in 100", 100),
    )
    return Text(html=html, role="sentence")


def risk_caption(each: Summaries) -> Words:
    return fill(
        "Each bar is a risk. With 95% intervals, the risk difference is {difference} points, and "
        "the risk ratio is {ratio}.{about_event}",
        about_event=each.trial.about_event,
        **_both_ways(each.risks, "+.1f", 100),
    )


def mean_sentence(each: Summaries) -> Text:
    html = fill(
        "“Of the next {day:g} days, people like you are {well} for <b>{first:.0f} days</b> on "
        "average {new}, and <b>{second:.0f}</b> {control}. That is {ratio:.2f} times as long. "
        "{could_be}.”",
        **each.trial.words,
        day=each.day,
        first=each.means.first.value,
        second=each.means.second.value,
        ratio=each.means.ratio.value,
        could_be=_could_be(each.means.difference, "days"),
    )
    return Text(html=html, role="sentence")


def mean_caption(each: Summaries) -> Words:
    return fill(
        "Shading has the colour of the higher curve. With 95% intervals, the difference is "
        "{difference} days, and the ratio is {ratio}.",
        **_both_ways(each.means, "+.0f"),
    )


def _median_words(trial: Trial, medians: MedianComparison, day: float) -> str:
    words = trial.words

    def one(median: Bounds, treatment: str) -> str:
        if median.value is None:
            doubt = (
                f" (the true median could be as low as {median.lower:g})" if median.lower else ""
            )
            return f"over half are still {trial.well} after {day:g} days {treatment}{doubt}"
        upper = f"over {day:g}" if median.upper is None else f"{median.upper:g}"
        return (
            f"half {trial.fare_badly} within about <b>{median.value:g} days</b> {treatment} (the "
            f"true figure could be from {median.lower:g} to {upper})"
        )

    if medians.first.lower is None and medians.second.lower is None:
        return (
            f"“On either treatment, over half of people like you are still {trial.well} after "
            f"{day:g} days.” Neither median has been reached, so they cannot be compared."
        )
    first, second = one(medians.first, words["new"]), one(medians.second, words["control"])
    return f"“Of people like you, {first}. {second[0].upper()}{second[1:]}.”"


def median_sentence(each: Summaries) -> Text:
    frames = zip(each.medians, each.day.flat, strict=True)
    return Text(html=each_frame(_median_words(each.trial, *f) for f in frames), role="sentence")


def period_sentence(each: Summaries) -> Text:
    before, after = (
        fill("(it could be from {lower:.2f} to {upper:.2f})", lower=lower, upper=upper)
        for _, lower, upper in (each.before.T, each.after.T)
    )
    later = fill(
        "Among those still {well} after that, they came <b>{ratio:.2f} times as fast</b> {after}. "
        "But those two groups may no longer be alike, so this need not hold for you.",
        well=each.trial.well,
        ratio=each.after[:, 0],
        after=after,
    )
    html = fill(
        "“In the first {day:g} days, {events} came <b>{ratio:.2f} times as fast</b> {new} as "
        "{control} {before}. {later}”",
        **each.trial.words,
        day=each.day,
        ratio=each.before[:, 0],
        before=before,
        later=np.where(np.isnan(each.after[:, :1]), "After that, too few came to compare.", later),
    )
    return Text(html=html, role="sentence")


def restarted_caption(each: Summaries) -> Words:
    first, second = (
        fill(
            "{left} of {size}",
            left=arm.curve.at_risk_at(each.day + 0.5),
            size=len(arm.curve.data),
        )
        for arm in each.trial.arms
    )
    template = "Thick curves start again with those who are left: {first}, and {second}."
    return fill(template, first=first, second=second)


def _period_words(ratios: Floats) -> Words:
    return np.where(np.isnan(ratios[:, :1]), NOT_KNOWN, interval(*ratios.T))


def _median_difference(medians: MedianComparison) -> str:
    value, lower, upper = (
        NOT_KNOWN if x is None else say("{x:+.0f}", x=x) for x in medians.difference
    )
    if value == NOT_KNOWN:
        return "not reached"
    return f"{value} (interval {NOT_KNOWN})" if lower == upper else f"{value} ({lower} to {upper})"


def summary_table(each: Summaries) -> Text:
    risks, means = _both_ways(each.risks, "+.1f", 100), _both_ways(each.means, "+.0f")
    medians = each_frame(map(_median_difference, each.medians))
    rows = [
        ("Risk difference, in points", risks["difference"], "Yes"),
        ("Risk ratio", risks["ratio"], "Yes"),
        ("Difference in restricted means, in days", means["difference"], "Yes"),
        ("Ratio of restricted means", means["ratio"], "Yes"),
        ("Difference in medians, in days", medians, "Yes"),
        ("Hazard ratio up to the horizon", _period_words(each.before), "Partly"),
        ("Hazard ratio after it", _period_words(each.after), "<b>No</b>"),
    ]
    template = table(
        "{first} against {second}, with the horizon at day {day:g}",
        ["", "Estimate (95%&nbsp;CI)", "Protected?"],
        [(name, f"{{row{i}}}", verdict) for i, (name, _, verdict) in enumerate(rows)],
    )
    first, second = (arm.badge for arm in each.trial.arms)
    cells = {f"row{i}": words for i, (_, words, _) in enumerate(rows)}
    html = fill(template, first=first, second=second, day=each.day, **cells)
    return Text(html=html, role="table", span=9)
