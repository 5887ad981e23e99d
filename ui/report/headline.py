"""The conclusion that opens a user's results: the size of the difference, and what to report."""

from hazardlab.core.analysis import Analysis
from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.core.summaries import AbsoluteContrast, Compared, Summaries
from hazardlab.ui.words import phrase

from .account import understood
from .quantities import formats_of_risks, hazard_words, moment, ratio_phrase
from .rows import of_few_ids, of_no_risks
from .sentences import p_in_words
from .standards import changing_variables, contrast_level, has_enough_ids, in_too_few_ids
from .summary import (
    adjustment,
    of_differences,
    of_hazard_ratio,
    of_one_group,
    reference_title,
    risk_name,
)
from .verdicts import NO_EVENTS, cox_links, group_title, of_log_rank

_MAX_CONTRASTS = 2  # with more, the conclusion gives only their range


def conclusion(analysis: Analysis, summaries: Summaries) -> list[str]:
    """Its paragraphs. The last is on the rows that were used."""
    paragraphs = [NO_EVENTS]
    if analysis.data.n_events:
        paragraphs = [*_answers(analysis, summaries), _advice(analysis, summaries)]
        paragraphs.append(" ".join(filter(None, _cautions(analysis, summaries))))
    return [*filter(None, paragraphs), _rows(analysis)]


def _answers(analysis: Analysis, summaries: Summaries) -> list[str]:
    if not summaries.hazards:
        alone = of_one_group(analysis, summaries) if summaries.groups else ""
        return [alone or _of_counts(analysis), cox_links(analysis)]
    if len(summaries.hazards) > _MAX_CONTRASTS:
        return [" ".join(filter(None, [_range(analysis, summaries), of_log_rank(analysis)]))]
    return [_contrast(analysis, summaries, name) for name in summaries.hazards]


def _of_counts(analysis: Analysis) -> str:
    events, time = analysis.data.n_events, sum(analysis.time_at_risk.values())
    return f"Events: {events:,}, in a total time at risk of {time:,.6g}."


def _contrast(analysis: Analysis, summaries: Summaries, name: str) -> str:
    absolute = summaries.absolute.get(name)
    if absolute and absolute.risk:
        sizes = of_differences(analysis, name, absolute, summaries.horizon)
        return f"{sizes} {contrast_verdict(analysis, name, absolute)}"
    parts = [of_hazard_ratio(analysis, name, summaries.hazards[name])]
    if absolute:
        parts += [f"{group_title(analysis, name)} gets no risk difference.", absolute.failure]
    if name == list(summaries.hazards)[-1]:
        parts.append(of_log_rank(analysis))
    return " ".join(filter(None, parts))


def contrast_verdict(analysis: Analysis, name: str, contrast: AbsoluteContrast) -> str:
    """Whether the differences in risk and in the mean are more than chance."""
    level = contrast_level(analysis, name, contrast)
    if level is None:
        what = "events, IDs" if analysis.data.cluster is not None else "events"
        return (
            f"There are too few {what} or people at risk to trust these intervals, so no verdict "
            "is drawn."
        )
    mean = "time lost" if analysis.has_competing_events else "restricted mean"
    both = {risk_name(analysis): contrast.risk, mean: contrast.mean}
    differences = {noun: each for noun, each in both.items() if _is_tested(each)}

    def below(limit: float) -> list[str]:
        return [noun for noun, each in differences.items() if _p(each) < limit]

    clear = below(level)
    weak = [noun for noun in below(SIGNIFICANCE) if noun not in clear]
    unclear = [noun for noun in differences if noun not in (*clear, *weak)]
    if len(unclear) == len(both):
        return "Neither difference is clear, which does not show that the groups are alike."
    if len(clear) == len(both):
        return "Both differences are clear."
    parts = [f"The difference in {noun} is clear." for noun in clear]
    if weak:
        parts.append(
            f"The evidence on the {' and the '.join(weak)} is only weak, as these data need "
            f"p < {level:.2g}."
        )
    return " ".join(parts + [f"The difference in {noun} could be chance." for noun in unclear])


def _is_tested(compared: Compared | None) -> bool:
    return compared is not None and compared.difference.p is not None


def _p(compared: Compared | None) -> float:
    return 1 if compared is None or compared.difference.p is None else compared.difference.p


def _range(analysis: Analysis, summaries: Summaries) -> str:
    """The two groups that are furthest apart. They are picked by result, so get no verdict."""
    risks = {name: each.risk for name, each in summaries.absolute.items() if each.risk}
    ratios = {
        name: ratio
        for name, each in summaries.hazards.items()
        if (ratio := each.adjusted_hazard_ratio or each.hazard_ratio) and ratio.value
    }
    if len(risks) > 1:
        what = f"difference in {risk_name(analysis)} by {moment(analysis, summaries.horizon)}"
        ranked = sorted(risks, key=lambda name: risks[name].difference.value or 0)
        sizes = {n: formats_of_risks(risk)[1].phrase(risk.difference) for n, risk in risks.items()}
    elif len(ratios) > 1:
        what = hazard_words(analysis)
        ranked = sorted(ratios, key=lambda name: ratios[name].value or 0)
        sizes = {name: ratio_phrase(ratio) for name, ratio in ratios.items()}
    else:
        return ""
    low, high = (f"{sizes[n]} for {group_title(analysis, n)}" for n in (ranked[0], ranked[-1]))
    return (
        f"Against {reference_title(analysis)}, the {what} ran from {low} to {high}. Those are the "
        "two extremes, so chance tends to exaggerate them."
    )


def _advice(analysis: Analysis, summaries: Summaries) -> str:
    group, changing = analysis.prepared.group, changing_variables(analysis)
    parts = [of_group_hazards(analysis, summaries)] if summaries.hazards else []
    if others := [name for name in changing if name != group]:
        parts.append(
            f"Proportional hazards are in doubt for {phrase(others)}, so stratify, or give hazard "
            "ratios by period."
        )
    elif not summaries.hazards and analysis.ph_test and has_enough_ids(analysis):
        parts.append(
            "There is no clear evidence against proportional hazards, so report the Cox model’s "
            f"{hazard_words(analysis)}s, with their intervals."
        )
    return " ".join(filter(None, parts))


def of_group_hazards(analysis: Analysis, summaries: Summaries) -> str:
    """What to report of the groups, given their own test of proportional hazards."""
    group, test = analysis.prepared.group or "", analysis.ph_test
    has_risks = any(each.risk for each in summaries.absolute.values())
    differences = "the differences above, which do not assume proportional hazards"
    if group not in analysis.variables:
        report = f" Report {differences}." * has_risks
        return f"The Cox model is stratified by {group}, so that has no hazard ratio.{report}"
    columns = analysis.variables[group]
    tested = test.summary.iloc[:-1].query("df > 0").filter(columns, axis=0) if test else None
    if tested is None or tested.empty or not has_enough_ids(analysis):
        report = f", so report {differences}" * has_risks
        return f"These data give no verdict on proportional hazards for {group}{report}."
    least = tested["p"].min()
    p = p_in_words(least) if len(columns) == 1 else f"at the least, {p_in_words(least)}"
    if group in changing_variables(analysis):
        report = f"{differences}, and give" if has_risks else "the curves, and"
        return (
            f"The test finds that the {hazard_words(analysis)} of {group} changes with time ({p}), "
            f"so one ratio does not describe it. Report {report} hazard ratios by period."
        )
    noun = hazard_words(analysis)
    if len(columns) > 1:
        noun += "s"
    elif has_risks:
        (hazards,) = summaries.hazards.values()
        if ratio := hazards.adjusted_hazard_ratio or hazards.hazard_ratio:
            how = adjustment(analysis) if hazards.adjusted_hazard_ratio else "unadjusted"
            noun += f", which is {ratio_phrase(ratio)}, {how}"
    evidence = "only weak" if least < SIGNIFICANCE else "no clear"
    return (
        f"There is {evidence} evidence against proportional hazards for {group} ({p}), though that "
        f"does not show that they hold. Report {'these differences beside ' * has_risks}the {noun}."
    )


def _cautions(analysis: Analysis, summaries: Summaries) -> list[str]:
    parts = [of_no_risks(analysis), of_few_ids(analysis)]
    if {*analysis.variables.get(analysis.prepared.group or "", [])} & {*in_too_few_ids(analysis)}:
        parts.append("A group has events in too few IDs to trust its hazard ratio’s interval.")
    if analysis.has_competing_events and summaries.groups:
        parts.append("Risks allow for the competing events.")
        if summaries.absolute:
            parts.append("More competing events can be the whole reason for a lower risk.")
    if any(each.risk for each in summaries.absolute.values()):
        parts.append(
            f"The differences are unadjusted. Unless {analysis.prepared.group} was randomised, "
            "they show association and not cause."
        )
    elif analysis.variables:
        parts.append("Unless a covariate was randomised, this shows association and not cause.")
    return parts


def _rows(analysis: Analysis) -> str:
    prepared = analysis.prepared
    skipped = sum(prepared.skipped.values())
    others = f" Other rows skipped: {skipped:,}." * bool(skipped)
    return f"{understood(prepared)[0]}{others} “What was understood”, below, has the details."
