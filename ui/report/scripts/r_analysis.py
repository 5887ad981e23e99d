"""The R script as a whole, and its curves and tests."""

from collections.abc import Iterable, Iterator

from hazardlab.core.summaries import event_free

from .literals import number, r_vector
from .plan import Plan
from .r_library import with_functions
from .r_models import Models
from .r_reading import heading, reading

_PACKAGES = {"text": "", ".xlsx": " and readxl", ".xls": " and readxl"}


def write_r(plan: Plan, file_name: str) -> str:
    prepared, models = plan.analysis.prepared, Models(plan)
    head = f"""\
# Redoes the numbers of a report by HazardLab {plan.version}, with R and its package
# survival{_PACKAGES.get(prepared.source.kind, " and haven")}. Run it in the folder that holds \
the data file.
# Each estimate is followed by its 95% interval, and a contrast then by its p-value.
# Not redone: the charts, their simultaneous bands, and any selection of covariates.
library(survival)"""
    parts = [*reading(prepared, file_name), *_curves(plan, models), *_tests(plan), *models.parts()]
    has_ids = plan.analysis.data.cluster is not None
    return "\n\n".join(with_functions([head, *parts], has_ids=has_ids)) + "\n"


def _each(plan: Plan, names: Iterable[str]) -> str:
    """Groups go by position, as R cannot look up every name."""
    positions = [plan.groups.index(name) + 1 for name in names]
    every, code = list(range(1, len(plan.groups) + 1)), r_vector(map(str, positions))
    if positions in (every, every[1:]):
        code = "seq_along(groups)" + "[-1]" * (positions != every)
    return f"for (i in {code})"


def _curves(plan: Plan, models: Models) -> Iterator[str]:
    analysis, data = plan.analysis, plan.analysis.data
    yield heading("Each group")
    at_risk = "rows$time" if data.entry is None else "rows$time - rows$entry"
    yield f"""\
groups <- split(d, d$group)
for (i in seq_along(groups)) {{
  rows <- groups[[i]]
  show("Events and time at risk", names(groups)[i], c(sum(rows$event), sum({at_risk})))
}}"""
    if not (plan.with_risk or plan.with_median):
        return
    yield f"horizon <- {number(plan.horizon)}"
    if data.competing is None:
        yield f"""\
curve_of <- function(rows) {{
  survfit({models.outcome} ~ 1, rows{models.cluster}, conf.type = "log-log")
}}"""
    is_plain = data.entry is None and data.cluster is None and data.competing is None
    # summary() refuses a horizon that is before a curve's first time.
    first = max(rows.time.min() for rows in analysis.groups.members.values())
    if plan.with_risk and is_plain and plan.horizon >= first:
        yield """\
# The risk by the horizon is 1 minus the Kaplan-Meier curve. The restricted mean is
# the area under that curve.
at_horizon <- function(rows) {
  at <- summary(curve_of(rows), times = horizon, rmean = horizon, extend = TRUE)
  list(
    risk = list(value = 1 - at$surv, se = if (at$surv > 0) at$std.err else 0),
    area = list(value = at$table[["rmean"]], se = at$table[["se(rmean)"]])
  )
}"""
    rows = "groups[[i]]"
    if (start := analysis.curves_from) is not None:
        rows = f"followed_after({rows}, {number(start)})"
    if plan.with_risk:
        rival = """
  rival <- at_horizon(transform(rows, event = competing, competing = event))
  show("Competing risk", name, risk_interval(rival$risk))"""
        yield f"""\
{_each(plan, plan.with_risk)} {{
  name <- names(groups)[i]
  rows <- {rows}
  here <- at_horizon(rows)
  show("Risk", name, risk_interval(here$risk))
  show("{plan.area}", name, interval(here$area$value, here$area$se, 0, horizon))\
{rival * analysis.has_competing_events}
}}"""
    whole = [n for n in plan.with_median if not event_free(analysis.curves[n]).interruption]
    if whole:
        yield f"""\
{_each(plan, whole)} show("Median", names(groups)[i], median_of(curve_of({rows})))"""
    if whole != plan.with_median:
        yield "# Not redone: the median of a curve that ends before some rows have entered."
    yield from _contrasts(plan, whole)


def _contrasts(plan: Plan, with_median: list[str]) -> Iterator[str]:
    data, reference = plan.analysis.data, plan.groups[0]
    medians = {
        name: start
        for name, start in plan.medians_compared.items()
        if {name, reference} <= {*with_median}
    }
    if not (plan.compared or medians):
        return
    yield heading("Each other group against the reference")
    pair = "groups[c(i, 1)]"
    if data.entry is not None:
        starts = medians | plan.compared
        yield f"""\
# Two groups are compared from when both are first at risk.
starts <- {r_vector(number(starts[n]) if n in starts else "NA" for n in plan.groups)}"""
        pair = f"lapply({pair}, followed_after, starts[i])"
    if plan.compared:
        yield f"""\
{_each(plan, plan.compared)} {{
  pair <- lapply({pair}, at_horizon)
  show_contrast("Risk", names(groups)[i], pair[[1]]$risk, pair[[2]]$risk, 1)
  show_contrast("{plan.area}", names(groups)[i], pair[[1]]$area, pair[[2]]$area, horizon)
}}"""
    if medians:
        shared = """
  if (any(pair[[1]]$id %in% pair[[2]]$id)) reach <- c(NA, NA) # it needs independence"""
        yield f"""\
# The interval of a difference in medians combines their own, by the MOVER method.
{_each(plan, medians)} {{
  pair <- {pair}
  a <- median_of(curve_of(pair[[1]]))
  b <- median_of(curve_of(pair[[2]]))
  reach <- c(-1, 1) * sqrt((a[2:3] - a[1])^2 + (b[3:2] - b[1])^2)\
{shared * (data.cluster is not None)}
  show("Median difference", names(groups)[i], a[1] - b[1] + c(0, reach))
}}"""


def _tests(plan: Plan) -> Iterator[str]:
    analysis, data = plan.analysis, plan.analysis.data
    tests = [analysis.groups.log_rank]
    tests += [plan.summaries.hazards[name].log_rank.result for name in plan.with_own_log_rank]
    if not (any(tests) or plan.with_max_combo):
        return
    yield heading("Log-rank tests")
    can_compare = all(test and test.degrees_of_freedom for test in tests)
    if data.entry is None and data.cluster is None and can_compare:
        yield """\
show_log_rank <- function(name, groups) {
  test <- survdiff(Surv(time, event) ~ group, do.call(rbind, unname(groups)))
  show_test("Log-rank test", name, test$chisq, sum(test$exp > 0) - 1)
}"""
    if analysis.groups.log_rank:
        yield "show_log_rank(NULL, groups)"
    pair = "names(groups)[i], groups[c(i, 1)]"
    if plan.with_own_log_rank:
        yield f"{_each(plan, plan.with_own_log_rank)} show_log_rank({pair})"
    if plan.with_max_combo:
        yield f"{_each(plan, plan.with_max_combo)} show_max_combo({pair})"
