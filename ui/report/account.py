"""How a file was read, in plain words and as JSON."""

from typing import Any

import numpy as np

from hazardlab.core.reading import Decision, Prepared
from hazardlab.core.reading.cells import counted, quoted
from hazardlab.core.row_layout import RowLayout
from hazardlab.ui.words import phrase

_LAYOUTS = {
    "independent": "So the rows are taken as independent.",
    "parallel": "Some rows of one ID are at risk at the same time.",
    "start-stop": "Its rows follow one another, and none comes after an event.",
    "recurrent": "Its rows follow one another, and some come after an event.",
}
_STRATA_LISTED = 12


def understood(prepared: Prepared, *, with_options: bool = False) -> list[str]:
    """A line for each fact. `with_options` adds how the command can overrule each decision."""
    data = prepared.data
    ids = f"IDs: {data.n_clusters:,}. " if prepared.choices.id else ""
    competing = f" Competing events: {data.n_competing_events:,}." * bool(prepared.competing_values)
    return [
        f"Rows: {prepared.rows:,} read, {prepared.rows - len(data):,} dropped, {len(data):,} used. "
        f"{ids}Events: {data.n_events:,}.{competing}",
        *_about_rows(prepared),
        *_about_ids(prepared),
        *_about_outcome(prepared),
        *_about_covariates(prepared),
        *(
            f"{each} To overrule that: {' or '.join(_other_ways(each))}"
            if with_options and _other_ways(each)
            else str(each)
            for each in _decisions(prepared)
        ),
        *prepared.notes,
    ]


def account_as_json(prepared: Prepared) -> dict[str, Any]:
    choices = prepared.choices
    roles = ("time", "fill_time", "start", "entry", "event", "id", "group", "covariates", "strata")
    return {
        "rows": prepared.rows,
        "dropped": prepared.dropped,
        "skipped": prepared.skipped,
        "sheet": prepared.source.sheet,
        "header_row": prepared.header_row,
        "columns": {role: getattr(choices, role) for role in roles},
        "missing": prepared.missing,
        "missing_codes": prepared.missing_codes,
        "event_values": prepared.event_values,
        "competing_values": prepared.competing_values,
        "censored_values": prepared.censored_values,
        "unsettled_statuses": prepared.unsettled_statuses,
        "strata_levels": prepared.strata_levels,
        "levels": {name: category.counts for name, category in prepared.categories.items()},
        "ranges": _ranges(prepared),
        "decisions": [{"text": str(d), "overrule": _other_ways(d)} for d in _decisions(prepared)],
        "notes": prepared.notes,
    }


def _decisions(prepared: Prepared) -> list[Decision]:
    """Leave out the statuses and the references, which have lines of their own."""
    told = ("event-value", "competing-value", "reference")
    return [each for each in prepared.decisions if each.option not in told]


def _other_ways(decision: Decision) -> list[str]:
    return [each.flags for key, each in decision.answers.items() if key not in decision.chosen]


def _about_rows(prepared: Prepared) -> list[str]:
    lines = []
    if sheet := prepared.source.sheet:
        lines.append(f"The sheet is {quoted(sheet)}.")
    if prepared.header_row is not None and prepared.header_row != 1:
        where = f"is in row {prepared.header_row}" if prepared.header_row else "was made up"
        lines.append(f"The header {where}.")
    lines += [f"Other rows, skipped as they {why}: {n:,}." for why, n in prepared.skipped.items()]
    lines += [f"Rows dropped as they {why}: {n:,}." for why, n in prepared.dropped.items()]
    for name, codes in prepared.missing_codes.items():
        cells = (f"{quoted(code) if code else 'empty'} ({n:,})" for code, n in codes.items())
        lines.append(f"Taken as missing in {name}: {phrase(cells)}.")
    return lines


def _about_ids(prepared: Prepared) -> list[str]:
    if not (name := prepared.choices.id):
        return []
    data = prepared.data
    sizes = np.bincount(data.numbered_clusters()[0])
    fewest, most = sizes.min(), counted(sizes.max())
    each = most if fewest == sizes.max() else f"{fewest:,} to {most}"
    meaning = _LAYOUTS[RowLayout.of(data.keep()).kind]
    if data.cluster is not None and data.entry is None:
        meaning = "Each of its rows is timed from its own 0."
    return [f"Each ID, by {name}, has {each}. {meaning} Stray spaces in an ID are ignored."]


def _about_outcome(prepared: Prepared) -> list[str]:
    choices, time, entry = prepared.choices, prepared.data.time, prepared.data.entry
    lines = [f"Time ({prepared.time_meaning}) runs from {time.min():g} to {time.max():g}."]
    if entry is not None:
        lines.append(
            f"Entry ({choices.entry}) runs from {entry.min():g} to {entry.max():g}, and is after 0 "
            f"in {counted(np.count_nonzero(entry))}."
        )
    meanings = {"An event": prepared.event_values}
    if prepared.competing_values:
        meanings["A competing event"] = prepared.competing_values
    for title, names in (meanings | {"Censored": prepared.censored_values}).items():
        values = (f"{name} ({prepared.statuses[name][0]:,})" for name in names)
        lines.append(f"{title}, by {choices.event}: {phrase(values)}.")
    return lines


def _about_covariates(prepared: Prepared) -> list[str]:
    lines = []
    for name, category in prepared.categories.items():
        (reference, size), *others = category.counts.items()
        rest = phrase((f"{level} ({count:,})" for level, count in others), empty="no other level")
        lines.append(f"{name}: {rest}, against the reference {reference} ({size:,}).")
    if ranges := _ranges(prepared):
        numbers = (f"{name} ({low:g} to {high:g})" for name, (low, high) in ranges.items())
        lines.append(f"Taken as numbers: {phrase(numbers)}.")
    for name, counts in prepared.strata_levels.items():
        levels = phrase(f"{level} ({count:,})" for level, count in counts.items())
        if len(counts) > _STRATA_LISTED:
            sizes = counts.values()
            levels = f"{len(counts):,} levels, of {min(sizes):,} to {counted(max(sizes))}"
        lines.append(
            f"Strata, by {name}: {levels}. Each has its own baseline hazard, so {name} has no "
            "hazard ratio."
        )
    return lines


def _ranges(prepared: Prepared) -> dict[str, list[float]]:
    x = prepared.data.covariates
    others = {*prepared.categories, *prepared.strata}
    numeric = [name for name in prepared.choices.covariates if name not in others]
    return {name: [float(x[name].min()), float(x[name].max())] for name in numeric}
