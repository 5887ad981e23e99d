"""What a user's curves and models mean, given how their rows lie in time and within IDs."""

from hazardlab.core.analysis import Analysis
from hazardlab.core.reading.cells import counted, quoted
from hazardlab.ui.words import phrase

from .standards import FEW_IDS, has_enough_ids


def of_curves(analysis: Analysis) -> str:
    """It is empty for one row a person, followed from time 0."""
    layout, parts = analysis.layout, []
    if layout.kind == "recurrent":
        parts.append(
            "An ID can have the event more than once, so a Kaplan–Meier curve of these rows would "
            "not be the chance of staying event-free. For that, use each ID’s rows only up to its "
            "first event."
        )
    if analysis.group_changes:
        parts.append(
            f"The value of {analysis.prepared.group} changes during some IDs’ follow-up, so a "
            "Kaplan–Meier curve of one group would be no one’s survival."
        )
    if not analysis.has_curves:
        parts = parts or [analysis.groups.incidence_attempt.failure]
        parts.append("Event rates are given instead, with no median or restricted mean.")
        if analysis.has_competing_events:
            parts.append("They are cause-specific: a competing event ends the time at risk.")
        return " ".join(parts)
    if analysis.has_competing_events:
        parts.append(
            "A competing event prevents the event, so the curves are of cumulative incidence. "
            "Counting it as censoring would overstate the risk."
        )
        if analysis.variables or analysis.grouping:
            parts.append(
                "Hazard ratios and their tests are cause-specific: they compare event rates among "
                "those who have had neither event."
            )
    if layout.kind == "parallel":
        parts.append(
            f"{_read_from_curves(analysis).capitalize()} describe a row, and not an ID: an ID with "
            "more rows counts for more."
        )
        if any(curve.has_intervals for curve in analysis.curve_groups.curves.values()):
            parts.append(
                "Their intervals treat the rows of one ID as a cluster, so they allow for those "
                "rows being alike."
            )
        if layout.has_late_entry:
            parts.append(
                "If an ID is one person, whose rows go on after an event or change group, the "
                "curves do not give anyone’s chance of staying event-free."
            )
    elif layout.kind == "start-stop":
        parts.append(
            "The rows of one ID are a cluster. They follow one another, so each ID counts once "
            "among those at risk."
        )
    return " ".join([*parts, *_of_late_entry(analysis)])


def _read_from_curves(analysis: Analysis) -> str:
    if analysis.has_competing_events:
        return "curves, risks and time lost"
    return "curves, medians and restricted means"


def of_no_risks(analysis: Analysis) -> str:
    """Why no risk or difference in means is given, if none is."""
    if statuses := analysis.prepared.unsettled_statuses:
        return (
            "No risk or absolute difference is given, as the statuses "
            f"{phrase(map(quoted, statuses))} all count as censoring, and one may be a competing "
            "event. If it is, the Kaplan–Meier curves are no one’s survival. Say which each is "
            "with --competing-value V or --censored-value V."
        )
    if analysis.group_changes:
        return f"No risk is given, as {analysis.prepared.group} changes during some IDs’ follow-up."
    if not analysis.has_curves:
        return "No risk is given, as an ID can have the event more than once."
    if analysis.has_thin_start:
        return "No risk is given, as events happen before enough have entered every curve."
    return ""


def _of_late_entry(analysis: Analysis) -> list[str]:
    if not analysis.layout.has_late_entry:
        return []
    parts = ["A row counts as at risk only after its entry."]
    if (start := analysis.curves_from) is not None:
        left_out = counted(analysis.data.n_events - analysis.curve_groups.n_events, "event")
        return [
            *parts,
            f"Few had entered before {start:g}, and one event among so few would move a whole "
            f"curve. So {_read_from_curves(analysis)} are for those still event-free at "
            f"{start:g}, and leave out the {left_out} up to then. Tests and models use all events.",
        ]
    starts_late = any(curve.start for curve in analysis.curves.values())
    if starts_late and analysis.has_competing_events:
        parts.append("So each curve is for those who have had neither event by its first entry.")
    elif starts_late:
        parts.append(
            "So each curve, with its median and restricted mean, is for those still event-free at "
            "its first entry, and says nothing of earlier risk. Medians and means count from "
            "time 0."
        )
    if analysis.has_thin_start:
        parts.append(
            "Events happen before enough have entered every curve. So the curves may cover "
            "different times, or turn on one event among few. Do not rely on their heights, or "
            "compare them."
        )
    return parts


def of_few_ids(analysis: Analysis) -> str:
    """A warning, if robust standard errors rest on too few IDs to be taken as they stand."""
    if analysis.data.cluster is None or not analysis.data.n_events:
        return ""
    count = analysis.effective_ids
    if count >= FEW_IDS and has_enough_ids(analysis):
        return ""
    return (
        f"The effective number of IDs is only {count:.0f}. That counts the IDs with events, and is "
        "lower if a few of them have most of the events. With so few, robust intervals tend to be "
        "too narrow, and their p-values too small."
    )


def of_assumptions(analysis: Analysis) -> str:
    prepared, layout = analysis.prepared, analysis.layout
    has_entry = analysis.data.entry is not None
    assumed = ["censoring says nothing about a person’s risk"]
    if layout.has_late_entry:
        assumed.append("those who enter late have the same risk as those already followed")
    if prepared.missing:
        assumed.append("the dropped rows are like the rest")
    assumed.append(
        "each row is a different person"
        if layout.kind == "independent"
        else "different IDs are independent"
    )
    when = "at each row’s entry" if has_entry else "when the clock started"
    return (
        f"All of this assumes that {', that '.join(assumed)}, and that groups and covariates were "
        f"known {when}. Unless a covariate was randomised, it shows association and not cause."
    )
