"""What a report's scripts should print, and a check that they do."""

import contextlib
import io
import math
import tempfile
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path

from pytest import approx

from hazardlab.core import cumulative_incidence
from hazardlab.core.analysis import Analysis
from hazardlab.core.reading import Choices, prepare, read_table
from hazardlab.core.summaries import Result
from hazardlab.tests.rscript import Script, labelled_numbers
from hazardlab.ui.report.remedies import default_periods
from hazardlab.ui.report.scripts import python_script, r_script

# For each comment of "Not redone", how the labels that it excuses begin.
_EXCUSED = {
    "test of proportional hazards": "PH test",
    "the median of a curve": "Median",
    "the adjusted risks": "Adjusted",
    "the shared frailty model": ("Frailty", "Kendall", "Test of no frailty", "Hazard ratio given"),
}


@dataclass
class Case:
    name: str
    content: bytes
    choices: Choices
    sheet: str | None = None
    header_row: int | None = None
    cuts: tuple[float, ...] = ()
    horizon: float | None = None

    @cached_property
    def analysis(self):
        table = read_table(self.content, self.name, sheet=self.sheet, header_row=self.header_row)
        return Analysis(prepare(table, self.choices))

    @property
    def settings(self):
        horizon = self.analysis.default_horizon if self.horizon is None else self.horizon
        return horizon, default_periods(self.analysis, self.cuts)

    @property
    def python(self):
        return python_script(self.analysis, self.name, *self.settings)

    @property
    def r(self):
        return Script(r_script(self.analysis, self.name, *self.settings), {self.name: self.content})

    def run_python(self, content=None):
        with (
            tempfile.TemporaryDirectory() as folder,
            contextlib.chdir(folder),
            contextlib.redirect_stdout(io.StringIO()) as printed,
        ):
            Path(self.name).write_bytes(content or self.content)
            exec(self.python, {})
        return labelled_numbers(printed.getvalue())

    def check_python(self):
        assert not differences(self.run_python(), reported(self.analysis, *self.settings))

    def check_r(self, output):
        comments = [line for line in self.r.text.splitlines() if "# Not redone" in line]
        excused = [label for words, label in _EXCUSED.items() if words in "".join(comments)]
        wanted = reported(self.analysis, *self.settings)
        wanted = {
            label: each for label, each in wanted.items() if not any(map(label.startswith, excused))
        }
        has_intervals = "intervals of these ratios" not in "".join(comments)
        for label in wanted:
            if label.startswith("Adjusted") or ("given frailty" in label and not has_intervals):
                wanted[label] = wanted[label][:1]
        assert not differences(output.numbers, wanted)


def differences(printed, wanted):
    """A number that the report lacks is not compared."""

    def agree(label):
        found = printed.get(label, [])
        # R searches for the frailty's variance, and MaxCombo's p is a numerical integral.
        is_rough = any(word in label.lower() for word in ("frailty", "kendall", "maxcombo"))
        slack = {"rel": 5e-3, "abs": 1e-3} if is_rough else {"rel": 1e-4, "abs": 1e-7}
        return len(found) == len(wanted[label]) and all(
            ours is None or not math.isfinite(ours) or theirs == approx(ours, **slack)
            for theirs, ours in zip(found, wanted[label], strict=True)
        )

    return {label: (printed.get(label), wanted[label]) for label in wanted if not agree(label)}


def reported(analysis, horizon, periods):
    """The report's own numbers, under the scripts' labels."""
    found = {}

    def add(label, result, length=4):
        if result:
            found[label] = list(astuple(result))[:length]

    def add_contrast(what, name, both):
        if both:
            add(f"{what} difference, {name}", both.difference)
            add(f"{what} ratio, {name}", both.ratio)

    def add_ratios(label, table):
        for name, row in table.iterrows():
            found[f"{label}, {name}"] = row[["hazard_ratio", "lower", "upper", "p"]].tolist()

    summaries, reference = analysis.summaries(horizon), next(iter(analysis.groups.members))
    for name, rows in analysis.groups.members.items():
        found[f"Events and time at risk, {name}"] = [rows.n_events, analysis.time_at_risk[name]]
    for name, each in summaries.groups.items():
        add(f"Risk, {name}", each.risk, 3)
        add(f"Restricted mean, {name}", each.restricted_mean, 3)
        add(f"Time lost, {name}", each.time_lost, 3)
        add(f"Median, {name}", each.median, 3)
        if each.time_lost:
            rival = cumulative_incidence(analysis.curves[name].data.with_events_swapped())
            add(f"Competing risk, {name}", Result.of(rival.risk_at(horizon), 0, 1), 3)
    for name, each in summaries.absolute.items():
        add_contrast("Risk", name, each.risk)
        add_contrast("Restricted mean", name, each.restricted_mean)
        add_contrast("Time lost", name, each.time_lost)
        add(f"Median difference, {name}", each.median and each.median.difference, 3)
    add("Log-rank test", analysis.groups.log_rank)
    for i, (name, each) in enumerate(summaries.hazards.items()):
        if len(summaries.hazards) > 1:
            add(f"Log-rank test, {name}", each.log_rank.result)
        if test := each.max_combo.result:
            found[f"Weighted Z, {name}"] = list(test.z.values())
            add(f"MaxCombo test, {name}", test, 2)
        if each.adjusted_hazard_ratio:
            add(f"Unadjusted hazard ratio, {analysis.grouping.columns[i]}", each.hazard_ratio)
    if analysis.cox:
        add_ratios("Hazard ratio", analysis.cox.summary)
    if analysis.ph_test:
        found |= {f"PH test, {n}": row.tolist() for n, row in analysis.ph_test.summary.iterrows()}
    if fit := periods and analysis.periods(periods.variable, periods.cuts).result:
        for i, (_, rows) in enumerate(fit.summary.groupby("start"), 1):
            add_ratios(f"Period {i}", rows[rows.not_estimable == ""].set_index("covariate"))
        add("One ratio in all periods", fit.equality_test)
    for name, each in (analysis.adjusted_contrasts(horizon).result or {}).items():
        for what, both in (("Adjusted risk", each.risk), ("Adjusted mean", each.restricted_mean)):
            add(f"{what}, {name}", both.group, 3)
            add(f"{what}, {reference}", both.reference, 3)
            add_contrast(what, name, both)
    if fit := analysis.frailty:
        found["Frailty variance"] = [fit.variance, *fit.variance_interval]
        found["Kendall's tau"] = [fit.kendall_tau, *fit.kendall_tau_interval]
        add("Test of no frailty", fit.no_frailty_test)
        add_ratios("Hazard ratio given frailty", fit.summary)
    return found
