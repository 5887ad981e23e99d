"""`hazardlab analyse`: from its options to its output."""

import argparse
import csv
import json

from threadpoolctl import threadpool_limits

from hazardlab.core.analysis import Analysis
from hazardlab.core.errors import InputError
from hazardlab.core.reading import MAX_BYTES, AmbiguousFileError, Choices, prepare, read_table
from hazardlab.ui.report.remedies import default_periods, read_cuts
lazy from hazardlab.ui.report.document import report_html

from .findings import as_json, as_text


def run(arguments: argparse.Namespace) -> None:
    threadpool_limits(1)  # so that results do not depend on the machine's cores
    path, report = arguments.file, arguments.report
    if report and report.exists() and report.samefile(path):
        raise InputError("The report would overwrite the data. Give --report another name.")
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        table = read_table(
            content, path.name, sheet=arguments.sheet, header_row=arguments.header_row
        )
        analysis = Analysis(prepare(table, _choices(arguments)))
    except AmbiguousFileError as question:
        ways = " or ".join(answer.flags for answer in question.answers.values())
        ways += " or --header-row N" * (question.option == "header-row")
        raise InputError(f"{question} Say so with {ways}.") from None

    horizon, longest = arguments.horizon, analysis.longest_horizon
    if horizon is not None and not analysis.has_curves:
        raise InputError(
            "These rows have no restricted mean, as events recur or IDs change group. Leave out "
            "--horizon."
        )
    if horizon is not None and not 0 <= horizon <= longest:
        end = repr(longest).removesuffix(".0")  # rounded, it could be past the end
        raise InputError(f"--horizon must be from 0 to {end}, when follow-up ends.")
    periods = None
    if arguments.cuts is not None:
        periods = default_periods(analysis, read_cuts(arguments.cuts, analysis))
        if periods is None:
            raise InputError("--cuts needs a group or a covariate that is not among the strata.")
    try:
        if arguments.json:
            found = as_json(analysis, horizon, periods)
            print(json.dumps(found, indent=2, ensure_ascii=False, allow_nan=False), flush=True)
        else:
            print(as_text(analysis, horizon, periods), flush=True)
    finally:  # even if the output's reader, such as `head`, has gone
        if report:
            shown = analysis.default_horizon if horizon is None else horizon
            html = report_html(analysis, path.name, shown, periods=periods)
            report.write_text(html, encoding="utf-8")


def _choices(arguments: argparse.Namespace) -> Choices:
    def names(text: str) -> list[str]:
        return [name for name in next(csv.reader([text], skipinitialspace=True)) if name.strip()]

    if not all("=" in each for each in arguments.reference):
        raise InputError("Write --reference as COLUMN=LEVEL.")
    if not all(each.endswith(("=merge", "=keep")) for each in arguments.spellings):
        raise InputError("Write --spellings as COLUMN=merge or COLUMN=keep.")
    if both := set(arguments.use_rows) & set(arguments.skip_rows):
        raise InputError(f"--use-rows and --skip-rows both name {min(both)}.")
    return Choices(
        time=arguments.time,
        event=arguments.event,
        start=arguments.start,
        event_values=arguments.event_value,
        group=arguments.group,
        covariates=names(arguments.covariates),
        categorical=[name for each in arguments.categorical for name in names(each)],
        references=dict(each.split("=", 1) for each in arguments.reference),
        dates=arguments.dates,
        decimal=arguments.decimal,
        fill_time=arguments.fill_time,
        start_means=arguments.start_means,
        earliest_year=arguments.earliest_year,
        missing=arguments.missing,
        not_missing=arguments.not_missing,
        spellings=dict(each.rsplit("=", 1) for each in arguments.spellings),
        use_rows=arguments.use_rows,
        skip_rows=arguments.skip_rows,
        id=arguments.id,
        entry=arguments.entry,
        origin=arguments.origin,
        competing_values=arguments.competing_value,
        censored_values=arguments.censored_value,
        strata=[name for each in arguments.strata for name in names(each)],
    )
