"""The "what to report" tables, and a sentence on each that a student could copy."""

from hazardlab.core.analysis import Analysis
from hazardlab.core.summaries import (
    AbsoluteContrast,
    Compared,
    GroupSummary,
    HazardContrast,
    Result,
    Summaries,
    event_free,
)
from hazardlab.ui.words import phrase

from .quantities import (
    Format,
    formats_of_risks,
    hazard_words,
    mean_format,
    median_format,
    moment,
    p_cell,
    ratio_cell,
    ratio_phrase,
    risk_formats,
)
from .rows import of_no_risks
from .sentences import p_in_words
from .standards import LEAST_AT_RISK, UNEVEN, changing_variables, contrast_level, has_enough_ids
from .tables import Table
from .verdicts import group_title

CHOOSE_BEFOREHAND = (
    "Choose the horizon and the test before you see the results. One that is picked for its "
    "p-value overstates the evidence."
)


def reference_title(analysis: Analysis) -> str:
    return group_title(analysis, next(iter(analysis.groups.members)))


def mean_name(analysis: Analysis) -> str:
    if analysis.has_competing_events:
        return "mean time lost to the event"
    return "restricted mean event-free time"


def risk_name(analysis: Analysis) -> str:
    return "cumulative incidence" if analysis.has_competing_events else "risk"


def among(analysis: Analysis, start: float) -> str:
    """A clause to follow a time, if the curves start late."""
    return f", among those event-free at {moment(analysis, start)}" if start else ""


def _counted_from(analysis: Analysis, start: float) -> str:
    """A restricted mean includes the time before its curve starts, but time lost does not."""
    return ", counted from time 0," if start and not analysis.has_competing_events else ""


def adjustment(analysis: Analysis) -> str:
    """Such as "adjusted for age and stratified by sex"."""
    fitted = list(analysis.cox.summary.index) if analysis.cox else []
    others = [
        name
        for name, columns in analysis.variables.items()
        if name != analysis.prepared.group and any(column in fitted for column in columns)
    ]
    strata = analysis.prepared.strata_levels
    parts = [f"adjusted for {phrase(others) if len(others) < 7 else f'{len(others)} covariates'}"]
    parts = parts * bool(others) + [f"stratified by {phrase(strata)}"] * bool(strata)
    return ", and ".join(parts) or "adjusted"


def about_summaries(analysis: Analysis, summaries: Summaries) -> str:
    """What stands above the tables."""
    if not summaries.groups:
        return of_no_risks(analysis)
    parts = ["Each estimate has its 95% interval.", CHOOSE_BEFOREHAND]
    if summaries.horizon == analysis.default_horizon:
        parts.append(
            f"The default horizon, {moment(analysis, summaries.horizon)}, is a round time at which "
            "enough are still at risk."
        )
    if analysis.has_competing_events:
        parts.append(
            "Time lost is the area under the cumulative incidence: the mean time before the "
            "horizon that is spent after the event."
        )
    return " ".join(parts)


def summary_tables(analysis: Analysis, summaries: Summaries) -> list[tuple[list[Table], str]]:
    """Tables and a sentence for each group against the reference, or for the only group."""
    if summaries.hazards:
        return [
            (
                [*_absolute_tables(analysis, summaries, name), _hazard_table(analysis, name, each)],
                _sentence(analysis, summaries, name),
            )
            for name, each in summaries.hazards.items()
        ]
    return [
        ([_group_table(analysis, each, summaries.horizon)], of_one_group(analysis, summaries))
        for each in summaries.groups.values()
    ]


def _labels(analysis: Analysis, horizon: float) -> tuple[str, str]:
    when = moment(analysis, horizon)
    if analysis.has_competing_events:
        return f"Cumulative incidence by {when}", f"Time lost by {when}"
    return f"Risk by {when}", f"Restricted mean to {when}"


def _median_format(analysis: Analysis) -> Format:
    cut_short = any(event_free(curve).interruption for curve in analysis.curves.values())
    return median_format(analysis, is_reached=not cut_short)


def _group_table(analysis: Analysis, group: GroupSummary, horizon: float) -> Table:
    risk, mean = _labels(analysis, horizon)
    rows = [
        [risk, risk_formats(group.risk or Result())[0].cell(group.risk)],
        [mean, mean_format(analysis, horizon).cell(group.restricted_mean or group.time_lost)],
    ]
    if group.median:
        rows.append(["Median", _median_format(analysis).cell(group.median)])
    rows.append([f"At risk at {moment(analysis, horizon)}", f"{group.at_risk:,}"])
    (curve,) = analysis.curves.values()
    return Table(f"Everyone{among(analysis, curve.start)}", ["", "Estimate"], rows)


def of_one_group(analysis: Analysis, summaries: Summaries) -> str:
    (group,), (curve,) = summaries.groups.values(), analysis.curves.values()
    mean, horizon = group.restricted_mean or group.time_lost, summaries.horizon
    if group.risk is None or mean is None:
        return ""
    sentence = (
        f"By {moment(analysis, horizon)}{among(analysis, curve.start)}, the {risk_name(analysis)} "
        f"of the event was {risk_formats(group.risk)[0].phrase(group.risk)}, and the "
        f"{mean_name(analysis)}{_counted_from(analysis, curve.start)} was "
        f"{mean_format(analysis, horizon).phrase(mean)}."
    )
    if group.at_risk < LEAST_AT_RISK and group.risk.lower is not None:
        sentence += " So few are still at risk then that these intervals may be too narrow."
    if group.median and group.median.value is not None:
        sentence += f" The median time was {_median_format(analysis).phrase(group.median)}."
    return sentence


def _against(analysis: Analysis, name: str) -> str:
    return f"{group_title(analysis, name)} against {reference_title(analysis)}"


def compared_columns(
    analysis: Analysis, risk: Compared, mean: Compared, horizon: float
) -> list[list[str]]:
    """Each has its heading, the group, the reference, the difference, the ratio and p."""
    times, (risks, points) = mean_format(analysis, horizon), formats_of_risks(risk)
    return [
        [
            label,
            each.cell(compared.group),
            each.cell(compared.reference),
            apart.cell(compared.difference),
            ratio_cell(compared.ratio) if compared.ratio else "",
            p_cell(compared.difference.p),
        ]
        for label, compared, each, apart in zip(
            _labels(analysis, horizon), (risk, mean), (risks, times), (points, times), strict=True
        )
    ]


def compared_table(
    analysis: Analysis, name: str, columns: list[list[str]], *, kind: str = "", note: str = ""
) -> Table:
    groups = group_title(analysis, name), reference_title(analysis)
    names = ["", *groups, "Difference", "Ratio", "p of the difference"]
    header, *rows = map(list, zip(names, *columns, strict=True))
    return Table(f"{kind}{_against(analysis, name)}", header, [r for r in rows if any(r[1:])], note)


def _of_known_risks(analysis: Analysis, summaries: Summaries, name: str) -> list[str]:
    """Where the two cannot be compared at the horizon, one may still have a risk."""
    pair = {each: summaries.groups[each].risk for each in (name, next(iter(summaries.groups)))}
    return [
        f"In {group_title(analysis, each)}, the {risk_name(analysis)} by "
        f"{moment(analysis, summaries.horizon)}{among(analysis, analysis.curves[each].start)} was "
        f"{risk_formats(risk)[0].phrase(risk)}."
        for each, risk in pair.items()
        if risk
    ]


def _absolute_tables(analysis: Analysis, summaries: Summaries, name: str) -> list[Table]:
    if (contrast := summaries.absolute.get(name)) is None:
        return []
    columns, notes = [], [contrast.failure]
    if contrast.risk and contrast.mean:
        columns = compared_columns(analysis, contrast.risk, contrast.mean, summaries.horizon)
        own, other = summaries.groups[name], next(iter(summaries.groups.values()))
        notes.append(
            f"The difference in {risk_name(analysis)} is in percentage points. At the horizon, "
            f"{own.at_risk:,} and {other.at_risk:,} are still at risk."
        )
        if contrast_level(analysis, name, contrast) is None:
            notes.append("With so little to go on, these intervals may be too narrow.")
    else:
        notes += _of_known_risks(analysis, summaries, name)
    if median := contrast.median:
        each = _median_format(analysis)
        apart = Format(".0f" if (median.group.value or 0) >= 100 else ".4g")
        cells = each.cell(median.group), each.cell(median.reference), apart.cell(median.difference)
        columns.append(["Median", *cells, "", ""])
    if contrast.start:
        notes.append(f"Both curves are for those event-free at {moment(analysis, contrast.start)}.")
        if median:
            notes.append("Means and medians count from time 0, so the means are given no ratio.")
    note = " ".join(filter(None, notes))
    return [compared_table(analysis, name, columns, note=note)] if columns else []


def _hazard_table(analysis: Analysis, name: str, contrast: HazardContrast) -> Table:
    rows = []
    if analysis.prepared.group in analysis.variables:
        ratios = {"Hazard ratio, unadjusted": contrast.hazard_ratio}
        if contrast.adjusted_hazard_ratio:
            ratios["Hazard ratio, adjusted"] = contrast.adjusted_hazard_ratio
        rows = [[label, ratio_cell(r), p_cell(r.p if r else None)] for label, r in ratios.items()]
    for label, test in (("Log-rank", contrast.log_rank), ("MaxCombo", contrast.max_combo)):
        rows.append([f"{label} test", "", p_cell(test.result.p) if test.result else "none"])
    title = f"{hazard_words(analysis, 'hazards').capitalize()} of {_against(analysis, name)}"
    note = " ".join(filter(None, _hazard_notes(analysis, name, contrast)))
    return Table(title, ["", "Ratio", "p"], rows, note)


def _of_changing_ratio(analysis: Analysis) -> str:
    """The test is of all the groups, and cannot say which of several pairs is at fault."""
    if len(analysis.groups.members) > 2:
        return (
            f"Hazards were not proportional across all the levels of {analysis.prepared.group}, so "
            "this hazard ratio may be only an average over this follow-up."
        )
    return "Hazards were not proportional, so the hazard ratio is an average over this follow-up."


def _hazard_notes(analysis: Analysis, name: str, contrast: HazardContrast) -> list[str]:
    notes = []
    if contrast.adjusted_hazard_ratio:
        notes.append(f"Only the second ratio is {adjustment(analysis)}.")
    elif analysis.prepared.strata:
        notes.append("Nothing here is stratified.")
    if analysis.prepared.group in changing_variables(analysis):
        notes.append(_of_changing_ratio(analysis))
    if contrast.max_combo.result:
        notes.append(
            "MaxCombo also looks for an early or a late difference, and does not say which group "
            "does better."
        )
        groups = analysis.groups.members
        smaller, larger = sorted([len(groups[name]), len(next(iter(groups.values())))])
        if larger >= UNEVEN * smaller:
            notes.append("With groups of such different sizes, its p tends to be too small.")
    if len(analysis.groups.members) > 2:
        notes.append("No p is corrected for there being several groups.")
    return [*notes, *dict.fromkeys([contrast.log_rank.failure, contrast.max_combo.failure])]


def of_differences(analysis: Analysis, name: str, contrast: AbsoluteContrast, at: float) -> str:
    """The risks and the means of one group and the reference, and how they differ."""
    risk, mean = contrast.risk, contrast.mean
    if risk is None or mean is None:
        return ""
    (risks, points), times = formats_of_risks(risk), mean_format(analysis, at)
    rivals = ""
    if contrast.competing_risks:
        own, other = map(Format(".1f", 100, "%").number, contrast.competing_risks)
        rivals = f" That of the competing event was {own} against {other}."
    return (
        f"By {moment(analysis, at)}{among(analysis, contrast.start)}, the {risk_name(analysis)} of "
        f"the event was {risks.alone(risk.group)} in {group_title(analysis, name)} and "
        f"{risks.alone(risk.reference)} in {reference_title(analysis)}, a difference of "
        f"{points.phrase(risk.difference)}.{rivals} The {mean_name(analysis)} up to then"
        f"{_counted_from(analysis, contrast.start)} was "
        f"{times.number(mean.group.value)} against {times.alone(mean.reference)}, a difference of "
        f"{times.phrase(mean.difference)}."
    )


def of_hazard_ratio(analysis: Analysis, name: str, contrast: HazardContrast) -> str:
    """The adjusted ratio, if there is one."""
    ratio = contrast.adjusted_hazard_ratio or contrast.hazard_ratio
    if ratio is None or ratio.value is None:
        return ""
    noun = "ratio of event rates" if analysis.layout.kind == "recurrent" else "hazard ratio"
    how = adjustment(analysis) if contrast.adjusted_hazard_ratio else "unadjusted"
    return (
        f"The {hazard_words(analysis, noun)} of {_against(analysis, name)} was "
        f"{ratio_phrase(ratio)}, {how}."
    )


def _sentence(analysis: Analysis, summaries: Summaries, name: str) -> str:
    if analysis.data.n_events == 0:
        return ""
    absolute, hazards = summaries.absolute.get(name), summaries.hazards[name]
    parts = [of_differences(analysis, name, absolute, summaries.horizon) if absolute else ""]
    if has_enough_ids(analysis):
        parts.append(of_hazard_ratio(analysis, name, hazards))
    if parts[-1] and analysis.prepared.group in changing_variables(analysis):
        parts.append(_of_changing_ratio(analysis))
    test = hazards.log_rank.result
    if any(parts) and test and test.degrees_of_freedom and has_enough_ids(analysis):
        kind = hazard_words(analysis, f"{'robust ' * (analysis.data.cluster is not None)}log-rank")
        parts.append(f"The {kind} test gave {p_in_words(test.p)}.")
    return " ".join(filter(None, parts))
