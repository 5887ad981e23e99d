"""The Python script. It uses only what docs/library.md describes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields

from hazardlab import core
from hazardlab.core.reading import settled_choices

from .literals import WIDTH, filled, python
from .plan import Plan

_SHOW = """\
def show(label, *numbers):
    print(f"{label}:", *("NA" if x is None or isnan(x) else f"{x:.6g}" for x in numbers))
"""
_SHOW_ESTIMATE = '''\
def show_estimate(label, x, low, high, *more):
    """Its interval is kept within what is possible. An error of 0 gives none."""
    ends = (max(x.lower, low), min(x.upper, high)) if x.se > 0 else (None, None)
    show(label, x.value, *ends, *more)


def show_contrast(what, name, both, most):
    apart, ratio = both.difference, both.ratio
    show_estimate(f"{what} difference, {name}", apart, -most, most, apart.p)
    show(f"{what} ratio, {name}", ratio.value, ratio.lower, ratio.upper, ratio.p)
'''
_SHOW_RATIOS = """\
def show_ratios(label, summary):
    for name, x in summary.iterrows():
        show(f"{label}, {name}", x.hazard_ratio, x.lower, x.upper, x.p)
"""


def write_python(plan: Plan, file_name: str) -> str:
    parts = [*_reading(plan, file_name), *_curves(plan), *_tests(plan), *_models(plan)]
    body = "\n\n".join(parts)
    # Strings are left out of the search, so that no name in the file can add to the script.
    called = set(re.findall(r"(\w+)\(", re.sub(r'"(?:[^"\\\n]|\\.)*"', "", body)))
    helpers = [_SHOW]
    helpers += [_SHOW_ESTIMATE] * ("show_estimate" in called)
    helpers += [_SHOW_RATIOS] * ("show_ratios" in called)
    imports = "".join(f"    {name},\n" for name in sorted(called.intersection(core.__all__)))
    head = f"""\
# Redoes the numbers of a report by HazardLab {plan.version}, which must be installed.
# Run it in the folder that holds the data file. Each estimate is followed by its
# 95% interval, and a contrast then by its p-value.
# Not redone: the charts, their simultaneous bands, and any selection of covariates.
from math import isnan
from pathlib import Path

{f"from hazardlab.core import (\n{imports})\n" if imports else ""}\
from hazardlab.core.reading import Choices, prepare, read_table
"""
    return "\n\n".join([head, *helpers, body]) + "\n"


def _reading(plan: Plan, file_name: str) -> Iterator[str]:
    prepared, data = plan.analysis.prepared, plan.analysis.data
    choices = settled_choices(prepared)
    place = {"sheet": prepared.source.sheet, "header_row": prepared.header_row}
    where = "".join(f", {key}={python(each)}" for key, each in place.items() if each is not None)
    options = "".join(
        _option(each.name, value)
        for each in fields(choices)
        if (value := getattr(choices, each.name))
    )
    counts = f"{len(data)} rows and {data.n_events} events"
    yield f"""\
# Read the file, with every decision about it spelled out.
path = Path({python(file_name)})
table = read_table(path.read_bytes(), path.name{where})
choices = Choices(
{options})
prepared = prepare(table, choices)
data = prepared.data
if (len(data), data.n_events) != ({len(data)}, {data.n_events}):
    raise SystemExit(
        f"There are {{len(data)}} rows and {{data.n_events}} events, but the report has "
        "{counts}. Is this the same file?"
    )"""
    groups = 'groups = {"Everyone": data}'
    if prepared.group:
        groups = """\
group = prepared.categories[choices.group]
groups = {name: data.subset(group.codes == i) for i, name in enumerate(group.counts)}
reference = next(iter(groups))"""
    at_risk = "rows.time" if data.entry is None else "(rows.time - rows.entry)"
    yield f"""\
{groups}
for name, rows in groups.items():
    show(f"Events and time at risk, {{name}}", rows.n_events, {at_risk}.sum())"""


def _option(name: str, value: object) -> str:
    line = f"    {name}={python(value)},\n"
    if len(line) <= WIDTH or isinstance(value, str):
        return line
    if isinstance(value, Mapping):
        items, (opens, closes) = [f"{python(k)}: {python(v)}" for k, v in value.items()], "{}"
    else:
        assert isinstance(value, Sequence)
        items, (opens, closes) = list(map(python, value)), "[]"
    return f"    {name}={opens}\n{filled(items, ', ', ' ' * 8)},\n    {closes},\n"


def _each(plan: Plan, names: Sequence[str]) -> str:
    return f"for name in {'groups' if names == plan.groups else python(names)}:"


def _curves(plan: Plan) -> Iterator[str]:
    if not (plan.with_risk or plan.with_median):
        return
    competes, start = plan.analysis.has_competing_events, plan.analysis.curves_from
    curve, area = "kaplan_meier", "restricted_mean"
    compare = "compare_restricted_means"
    if competes:
        curve, area, compare = "cumulative_incidence", "time_lost", "compare_time_lost"
    late = "" if start is None else f", start={python(start)}"
    lines = [
        "# Each group's curve, read at the horizon.",
        f"horizon = {python(float(plan.horizon))}",
        f"curves = {{name: {curve}(rows{late}) for name, rows in groups.items()}}",
    ]
    if plan.with_risk:
        lines.append(f"""\
{_each(plan, plan.with_risk)}
    show_estimate(f"Risk, {{name}}", curves[name].risk_at(horizon), 0, 1)
    area = curves[name].{area}(horizon)
    show_estimate(f"{plan.area}, {{name}}", area, 0, horizon)""")
    if plan.with_risk and competes:
        lines.append(f"""\
    rival = cumulative_incidence(groups[name].with_events_swapped(){late})
    show_estimate(f"Competing risk, {{name}}", rival.risk_at(horizon), 0, 1)""")
    if plan.with_median:
        lines.append(f"""\
{_each(plan, plan.with_median)}
    show(f"Median, {{name}}", curves[name].median, *curves[name].median_interval)""")
    yield "\n".join(lines)
    if plan.compared:
        yield f"""\
# Each other group against the reference.
{_each(plan, list(plan.compared))}
    pair = curves[name], curves[reference]
    show_contrast("Risk", name, compare_risks(*pair, horizon), 1)
    area = {compare}(*pair, horizon)
    show_contrast("{plan.area}", name, area, horizon)"""
    if plan.medians_compared:
        yield f"""\
{_each(plan, list(plan.medians_compared))}
    medians = compare_medians(curves[name], curves[reference])
    show(f"Median difference, {{name}}", *medians.difference)"""


def _tests(plan: Plan) -> Iterator[str]:
    numbers = "test.statistic, test.degrees_of_freedom, test.p"
    if plan.analysis.groups.log_rank:
        yield f"""\
# The log-rank test: chi-squared, its degrees of freedom, and p.
test = log_rank_test(groups.values())
show("Log-rank test", {numbers})"""
    if plan.with_own_log_rank:
        yield f"""\
{_each(plan, plan.with_own_log_rank)}
    test = log_rank_test([groups[name], groups[reference]])
    show(f"Log-rank test, {{name}}", {numbers})"""
    if plan.with_max_combo:
        yield f"""\
# Z with the weights (0, 0), (0, 1), (1, 0) and (1, 1). Then the largest, and its p.
{_each(plan, plan.with_max_combo)}
    test = max_combo_test([groups[name], groups[reference]])
    show(f"Weighted Z, {{name}}", *test.z.values())
    show(f"MaxCombo test, {{name}}", test.statistic, test.p)"""


def _models(plan: Plan) -> Iterator[str]:
    analysis = plan.analysis
    strata = ", strata=prepared.strata" * bool(analysis.prepared.strata)
    if plan.unadjusted:
        yield """\
# A Cox model of the groups alone.
show_ratios("Unadjusted hazard ratio", fit_cox(data.keep(*group.columns)).summary)"""
    if analysis.cox:
        yield f"""\
# The Cox model. Each ratio is per unit.
cox = fit_cox(data{strata})
show_ratios("Hazard ratio", cox.summary)"""
    if analysis.ph_test:
        yield """\
# The test of proportional hazards: chi-squared, its degrees of freedom, and p.
for name, test in check_proportional_hazards(cox).summary.iterrows():
    show(f"PH test, {name}", test.statistic, test.df, test.p)"""
    if plan.periods and (fit := plan.by_period):
        equality = """
test = by_period.equality_test
show("One ratio in all periods", test.statistic, test.degrees_of_freedom, test.p)"""
        yield f"""\
# A hazard ratio for each period.
columns, cuts = {python(analysis.variables[plan.periods.variable])}, {python(plan.periods.cuts)}
by_period = hazard_ratios_by_period(data, columns, cuts{strata})
for i, (_, rows) in enumerate(by_period.summary.groupby("start"), start=1):
    rows = rows[rows.not_estimable == ""]
    show_ratios(f"Period {{i}}", rows.set_index("covariate")){equality * bool(fit.equality_test)}"""
    if plan.has_adjusted_risks:
        yield """\
# Adjusted risks: the Cox model's, averaged over everyone as if all were in one group.
adjusted = adjusted_curves(cox, group.columns)
for name, level in zip(groups, adjusted.levels):
    show_estimate(f"Adjusted risk, {name}", adjusted.risk_at(level, horizon), 0, 1)
    area = adjusted.restricted_mean(level, horizon)
    show_estimate(f"Adjusted mean, {name}", area, 0, horizon)
    if name != reference:
        pair = level, adjusted.levels[0], horizon
        show_contrast("Adjusted risk", name, adjusted.compare_risks(*pair), 1)
        area = adjusted.compare_restricted_means(*pair)
        show_contrast("Adjusted mean", name, area, horizon)"""
    if analysis.frailty:
        yield f"""\
# The shared gamma frailty model.
frailty = fit_shared_frailty(data{strata})
show("Frailty variance", frailty.variance, *frailty.variance_interval)
show("Kendall's tau", frailty.kendall_tau, *frailty.kendall_tau_interval)
test = frailty.no_frailty_test
show("Test of no frailty", test.statistic, test.p)
show_ratios("Hazard ratio given frailty", frailty.summary)"""
