"""The first half of the R script: from the file to the data frame `d`, as our reader went."""

from collections.abc import Iterator

import numpy as np

from hazardlab.core.arrays import Indices
from hazardlab.core.reading import Prepared

from .literals import filled, indented, r_text, r_texts, r_vector

_ENCODINGS = {"utf_16_le": "UTF-16LE", "utf_16_be": "UTF-16BE", "cp1252": "CP1252"}
_ENCODINGS |= {"utf_16": "UTF-16", "utf_32": "UTF-32"}
_HAVEN = {".dta": "read_dta", ".sav": "read_sav", ".zsav": "read_sav"}
_HAVEN |= {".sas7bdat": "read_sas", ".xpt": "read_xpt"}


def heading(title: str) -> str:
    return f"# {title} ".ljust(79, "-")


def identifiers(prepared: Prepared) -> dict[str, str]:
    """What `d` calls the group, each covariate and each column of strata."""
    choices = prepared.choices
    strata = [name for name in choices.strata if name != choices.group]
    others = [name for name in choices.covariates if name not in (choices.group, *strata)]
    names = {choices.group: "group"} if choices.group else {}
    names |= {name: f"x{i}" for i, name in enumerate(others, 1)}
    return names | {name: f"s{i}" for i, name in enumerate(strata, 1)}


def reading(prepared: Prepared, file_name: str) -> Iterator[str]:
    yield heading("Read the file")
    yield f"""\
path <- {r_text(file_name)}
if (!file.exists(path)) stop("Put ", path, " in ", getwd(), ", or correct `path`.")"""
    if prepared.source.kind == "text":
        yield from _open_text(prepared)
    elif prepared.source.kind in _HAVEN:
        yield from _open_labelled(prepared)
    else:
        yield from _open_workbook(prepared)
    yield from _chosen_cells(prepared)
    yield from _missing(prepared)
    yield heading("Make the variables")
    yield from _outcome(prepared)
    yield from _covariates(prepared)
    yield from _checks(prepared)


def _open_text(prepared: Prepared) -> Iterator[str]:
    source, header = prepared.source, prepared.header_row
    separator = source.separator or ""
    encoding = _ENCODINGS.get(source.encoding or "", "UTF-8-BOM")
    lines = [
        f'connection <- file(normalizePath(path), encoding = "{encoding}")',
        "lines <- readLines(connection, warn = FALSE, skipNul = TRUE)",
        "close(connection)",
    ]
    if header:
        last = header + prepared.recipe.header_breaks
        lines.append(f"lines <- tail(lines, -{last}) # the header ends with line {last}")
    if source.has_stray_quotes:
        cell = rf'(?<![^{separator}\n]) *"(?:[^"]++|"")*+"(*SKIP)(*F)|"'
        lines.append(f"""\
# R would take a quotation mark inside a cell to open a quotation, so hide those.
stray <- {r_text(cell)}
lines <- gsub(stray, "\\001", paste(lines, collapse = "\\n"), perl = TRUE)""")
    width = prepared.recipe.widest_row + (separator == " ")  # a comment mark may be one more
    lines.append(f"""\
# Every cell is read as text, so that each decision is made in the open, below.
cells <- read.table(
  text = lines, sep = {r_text(separator.strip(" "))}, quote = "\\"", comment.char = "", fill = TRUE,
  col.names = 1:{width}, colClasses = "character", na.strings = character()
)""")
    if source.has_stray_quotes:
        lines.append('cells[] <- lapply(cells, chartr, old = "\\001", new = "\\"")')
    yield "\n".join(lines)


def _open_labelled(prepared: Prepared) -> Iterator[str]:
    yield f"cells <- as.data.frame(haven::zap_labels(haven::{_HAVEN[prepared.source.kind]}(path)))"
    places = prepared.recipe.places.values()
    if single := [str(each.position + 1) for each in places if each.is_single]:
        yield f"for (j in {r_vector(single)}) cells[[j]] <- as_typed(cells[[j]])"
    yield "cells[] <- lapply(cells, as_text)"


def _open_workbook(prepared: Prepared) -> Iterator[str]:
    source, header = prepared.source, prepared.header_row or 0
    yield f"""\
cells <- readxl::read_{source.kind[1:]}(
  path, sheet = {r_text(source.sheet or "")}, range = readxl::cell_limits(c(1, 1), c(NA, NA)),
  col_names = FALSE, col_types = "list", .name_repair = "minimal"
)
cells <- list2DF(lapply(unname(as.list(cells)), vapply, as_text, ""))
names(cells) <- seq_along(cells)"""
    ranges = [
        f"c({top}, {bottom}, {columns.start + 1}, {columns.stop})"
        for top, bottom, columns in source.merged
        if bottom > header
    ]
    if ranges:
        yield f"""\
# Each cell of a merged range has its value: top, bottom, left and right.
merged <- list(
{filled(ranges, ", ")}
)
for (m in merged) {{
  cells[m[1]:min(m[2], nrow(cells)), m[3]:min(m[4], ncol(cells))] <- cells[m[1], m[3]]
}}"""
    if header:
        yield f"cells <- tail(cells, -{header}) # the header is in row {header}"


def _chosen_cells(prepared: Prepared) -> Iterator[str]:
    recipe = prepared.recipe
    lines = ["cells[] <- lapply(cells, tidy)"]
    if prepared.source.kind not in _HAVEN:
        lines.append('cells <- cells[rowSums(cells != "") > 0, ] # without empty rows')
    if recipe.left_out:
        lines.append("# Rows to leave out, counted from below the header, without the empty ones.")
        reasons = [f"# These {why}.\n{_positions(rows)}" for why, rows in recipe.left_out.items()]
        lines.append(f"cells <- cells[-c(\n{indented(',\n'.join(reasons))}\n), ]")
    yield "\n".join(lines)
    positions = [str(each.position + 1) for each in recipe.places.values()]
    yield f"""\
# The columns that are used: their positions, and their names.
cells <- cells[{r_vector(positions)}]
names(cells) <- {r_texts(recipe.places)}"""
    for name, place in recipe.places.items():
        if place.has_odd_characters:
            yield f"{_cells(name)} <- tidy(plain({_cells(name)}))"
        if place.composed:
            yield _respelled(name, dict(place.composed), "Accents that were typed apart.")


def _positions(rows: Indices) -> str:
    runs = np.split(rows + 1, np.flatnonzero(np.diff(rows) > 1) + 1)
    return filled((f"{r[0]}:{r[-1]}" if len(r) > 1 else str(r[0]) for r in runs), ", ", "")


def _cells(name: str) -> str:
    return f"cells[[{r_text(name)}]]"


def _respelled(name: str, spellings: dict[str, str], why: str) -> str:
    pairs = f"from = {r_texts(spellings)},\nto = {r_texts(spellings.values())}"
    return f"# {why}\n{_cells(name)} <- respell(\n  {_cells(name)},\n{indented(pairs)}\n)"


def _missing(prepared: Prepared) -> Iterator[str]:
    choices, lines = prepared.choices, []
    for name, found in prepared.missing_codes.items():
        codes = list(found)
        if prepared.source.kind in (".xlsx", ".xls") and any(c.startswith("#") for c in codes):
            codes.append("")  # as which readxl gives an error, such as #DIV/0!
        lines.append(
            f"is.na({_cells(name)}) <- {_cells(name)} %in% {r_texts(dict.fromkeys(codes))}"
        )
    if lines:
        yield "\n".join(["# The codes for a missing value.", *lines])
    if choices.fill_time:
        time, second = _cells(choices.time), _cells(choices.fill_time)
        yield f"""\
# A second column gives the time wherever the first has none.
gaps <- is.na({time})
{time}[gaps] <- {second}[gaps]
{second} <- NULL"""
    for name in filter(None, [choices.id, *choices.strata]):
        levels = prepared.recipe.spellings.get(name, {}).values()
        merged = {text: first for first, *others in levels for text in others}
        if merged and name != choices.group:
            yield _respelled(name, merged, "Spellings that mean the same.")
    if prepared.recipe.origin == "own" and choices.id and choices.entry:
        yield f"""\
# Each ID's clock starts at its first entry, even if that row is then dropped.
first <- tapply({_clock(prepared, choices.entry)}, {_cells(choices.id)}, function(x) {{
  min(x, Inf, na.rm = TRUE)
}})"""
    if lines:
        yield "cells <- cells[complete.cases(cells), ] # without rows that lack a value"


def _number(prepared: Prepared, name: str) -> str:
    if style := prepared.recipe.decimals.get(name):
        return f'to_number({_cells(name)}, decimal = "{"." if style == "point" else ","}")'
    return f"as.numeric({_cells(name)})"


def _clock(prepared: Prepared, name: str) -> str:
    if (dates := prepared.recipe.dates) is None:
        return _number(prepared, name)
    form = dates.formats[name]
    if form and ("%y" not in form or dates.earliest_year == 1969):  # R's own hundred years
        return f"to_days({_cells(name)}, {r_text(form)})"
    return f'parse_days({_cells(name)}, "{dates.order}", {dates.earliest_year})'


def _times(prepared: Prepared) -> str:
    choices, recipe = prepared.choices, prepared.recipe
    clocks = {"time": choices.time} | ({"entry": choices.entry} if choices.entry else {})
    lines = [f"d <- data.frame(time = {_clock(prepared, choices.time)})"]
    if choices.entry:
        lines.append(f"d$entry <- {_clock(prepared, choices.entry)}")
    if recipe.origin:
        origin = "min(d$entry)" if recipe.origin == "calendar" else "d$entry"
        if choices.start:
            origin = _clock(prepared, choices.start)
        elif recipe.origin == "own" and choices.id:
            origin = f"as.vector(first[match({_cells(choices.id)}, names(first))])"
        lines.append(f"origin <- {origin} # when the clock starts")
        since = "round((d${} - origin) * 86400, 3) / 86400"  # to a millisecond, so ties are exact
        if recipe.dates is None:
            since = f"round(d${{}} - origin, {recipe.digits})"
        elif all(form and "%H" not in form for form in recipe.dates.formats.values()):
            since = "d${} - origin"
        lines += [f"d${each} <- {since.format(each)}" for each in clocks]
    if recipe.has_early_entries:
        lines.append("d$entry <- pmax(d$entry, 0) # no one is at risk before the start")
    if recipe.has_near_ties:
        lines.append("d[] <- lapply(d, signif, 12) # times that differ only by rounding are tied")
    if prepared.data.entry is None:
        lines.append("d$entry <- -1 # everyone is at risk from the start, even at time 0")
    return "\n".join(lines)


def _outcome(prepared: Prepared) -> Iterator[str]:
    yield _times(prepared)
    choices, data = prepared.choices, prepared.data
    spellings = prepared.recipe.spellings[choices.event]

    def holds(values: list[str]) -> str:
        texts = r_texts(text for value in values for text in spellings[value])
        return f"{_cells(choices.event)} %in% {texts}"

    lines = [f"d$event <- {holds(prepared.event_values)}"]
    if data.competing is not None:
        lines.append(f"d$competing <- {holds(prepared.competing_values)}")
    if choices.id and data.cluster is not None:
        lines.append(f"d$id <- factor({_cells(choices.id)})")
    yield "\n".join(lines)


def _covariates(prepared: Prepared) -> Iterator[str]:
    lines = ["# The models use short names. A factor's first level is its reference."]
    if prepared.group is None:
        lines.append('d$group <- factor("Everyone")')
    for name, identifier in identifiers(prepared).items():
        if name in prepared.categories:
            value = _factor(prepared, name)
        elif name in prepared.strata_levels:
            value = f"factor({_cells(name)})"
        else:
            value = _number(prepared, name)
        lines.append(f"d${identifier} <- {value}")
    yield "\n".join(lines)


def _factor(prepared: Prepared, name: str) -> str:
    spellings = prepared.recipe.spellings[name]
    levels = {text: each for each in prepared.categories[name].counts for text in spellings[each]}
    arguments = [_cells(name), f"levels = {r_texts(levels)}"]
    if list(levels) != list(levels.values()):
        arguments.append(f"labels = {r_texts(levels.values())}")
    if len(short := ", ".join(arguments)) < 60:
        return f"factor({short})"
    return f"factor(\n{indented(',\n'.join(arguments))}\n)"


def _checks(prepared: Prepared) -> Iterator[str]:
    data = prepared.data
    if data.entry is not None:
        yield "d <- droplevels(d[d$entry < d$time, ]) # a row is at risk only after its entry"
    counts = {"rows": ("nrow(d)", len(data)), "events": ("sum(d$event)", data.n_events)}
    if data.competing is not None:
        counts["competing events"] = "sum(d$competing)", data.n_competing_events
    if data.cluster is not None:
        counts["IDs"] = "nlevels(d$id)", data.n_clusters
    yield f"""\
# Go no further unless these are the report's data.
counted <- {r_texts(counts)}
found <- {r_vector(code for code, _ in counts.values())}
wanted <- {r_vector(str(count) for _, count in counts.values())}
if (any(found != wanted)) stop(
  "There are ", toString(paste(found, counted)), ", but the report has ",
  toString(paste(as.integer(wanted), counted)), ". Is this the same file?"
)
if (anyNA(d)) stop("Some cells are not as they were for the report. Is this the same file?")"""
