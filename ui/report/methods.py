"""A draft of a paper's methods paragraph. What only its author knows is in square brackets."""

from collections.abc import Iterable, Iterator

from hazardlab.core.analysis import Analysis
from hazardlab.core.reading import Prepared
from hazardlab.core.reading.cells import counted, quoted
from hazardlab.ui.words import phrase

from .remedies import Periods
from .scripts.plan import Plan

_PAST = {"are": "were", "have": "had", "repeat": "repeated"}
_LAYOUTS = {
    "parallel": "",
    "start-stop": "Each ID’s follow-up was divided into start–stop rows.",
    "recurrent": "Each ID’s follow-up was divided into start–stop rows, and events could recur.",
}


def methods_paragraph(analysis: Analysis, horizon: float, periods: Periods | None = None) -> str:
    """It has only what was done to these data. So it has the selection only if that has run."""
    plan, prepared = Plan(analysis, horizon, periods), analysis.prepared
    sentences = [
        "[Describe the study’s design, and who was included.]",
        *_rows(prepared),
        *_outcome(prepared),
        *_dependence(analysis),
        *_curves(plan),
        *_tests(plan),
        *_cox(plan),
        *_further_models(plan),
        "Intervals were at 95%, and p-values were "
        f"{'otherwise ' * bool(analysis.frailty)}two-sided, with no correction for the number of "
        "results reported.",
        f"The analyses used HazardLab {plan.version}.",
    ]
    return " ".join(filter(None, sentences))


def _listed(names: Iterable[str]) -> str:
    return phrase(map(quoted, names))


def _either(values: Iterable[str]) -> str:
    return " or ".join(map(quoted, values))


def _were(count: int) -> str:
    return f"{count:,} {'was' if count == 1 else 'were'}"


def _in_past(reason: str) -> str:
    verb, _, rest = reason.partition(" ")
    return f"{_PAST.get(verb, verb)} {rest}".replace("that is not", "that was not")


def _rows(prepared: Prepared) -> Iterator[str]:
    used = len(prepared.data)
    if not prepared.dropped:
        yield f"All {used:,} rows of data were analysed." if used > 1 else "One row was analysed."
        return
    reasons = phrase(f"{n:,} that {_in_past(why)}" for why, n in prepared.dropped.items())
    yield f"Of {prepared.rows:,} rows of data, {_were(used)} analysed, after dropping {reasons}."
    if any(why.startswith("have no value") for why in prepared.dropped):
        yield "Missing values were not imputed."


def _outcome(prepared: Prepared) -> Iterator[str]:
    choices, data = prepared.choices, prepared.data
    if prepared.recipe.dates:
        yield f"Time was counted in {prepared.time_meaning}."
    elif prepared.recipe.origin not in (None, "start"):
        yield f"Time was counted {prepared.time_meaning} [give its unit]."
    else:
        yield f"Time was given by {quoted(prepared.time_meaning)} [give its unit and its origin]."
    if choices.fill_time:
        yield f"Where {quoted(choices.time)} was missing, {quoted(choices.fill_time)} was used."
    if not prepared.event_values:
        yield f"No value of {quoted(choices.event)} was an event."
    else:
        yield (
            f"The event [define it] was a value of {_either(prepared.event_values)} in "
            f"{quoted(choices.event)} ({counted(data.n_events, 'event')})."
        )
    if prepared.competing_values:
        yield (
            f"A value of {_either(prepared.competing_values)} was a competing event "
            f"({counted(data.n_competing_events)})."
        )
    if prepared.censored_values:
        count = len(data) - data.n_events - data.n_competing_events
        advice = "say why follow-up ended, and whether that may be related to the risk"
        if prepared.unsettled_statuses:
            advice = "this was by default: check that none is a competing event"
        yield (
            f"A value of {_either(prepared.censored_values)} was censoring ({counted(count)}) "
            f"[{advice}]."
        )


def _dependence(analysis: Analysis) -> Iterator[str]:
    choices, data, layout = analysis.prepared.choices, analysis.data, analysis.layout
    if data.entry is not None:
        late = ", which allowed for delayed entry" * layout.has_late_entry
        yield f"Each row was at risk only after its {quoted(choices.entry or '')}{late}."
    if data.cluster is None:
        yield "Rows were taken as independent."
        return
    yield _LAYOUTS[layout.kind]
    yield (
        f"The rows belonged to {counted(data.n_clusters, 'cluster')}, by "
        f"{quoted(choices.id or '')}, and robust (sandwich) variances allowed for that."
    )
    if layout.changing:
        variables = analysis.variables.items()
        changing = [name for name, columns in variables if {*columns} & {*layout.changing}]
        yield f"{_listed(changing)} varied with time." if changing else ""


def _curves(plan: Plan) -> Iterator[str]:
    analysis, group = plan.analysis, plan.analysis.prepared.group
    by = f" for each level of {quoted(group)}" if group and analysis.grouping else ""
    if not analysis.has_curves:
        yield f"The cumulative rate of events was estimated{by} by the Nelson–Aalen method."
        return
    what, method = "Survival", "Kaplan–Meier"
    if analysis.has_competing_events:
        what, method = "Cumulative incidence", "Aalen–Johansen"
    start = analysis.curves_from
    among = "" if start is None else f", among those who were event-free at time {start:g}"
    yield (
        f"{what} was estimated{by} by the {method} method{among}, with pointwise intervals on the "
        "log-minus-log scale."
    )
    if plan.with_risk:
        area = "time lost to the event" if analysis.has_competing_events else "survival time"
        advice = "say whether this horizon was chosen before the data were seen"
        if plan.horizon == analysis.default_horizon:
            advice = (
                "this is the software’s default, a round time with enough still at risk: say "
                "whether it was also planned"
            )
        yield (
            f"The risk of the event and the restricted mean {area} were estimated up to time "
            f"{plan.horizon:g} [{advice}]."
        )
    if plan.compared:
        whom = _listed(plan.compared)
        yield (
            f"Their differences and ratios compared {whom} with {quoted(plan.groups[0])} [say "
            "whether the groups were randomised]."
        )
        if any(plan.compared.values()):
            yield "Each pair was compared from when both groups were first at risk."
    if any(
        each.median and each.median.value is not None for each in plan.summaries.groups.values()
    ):
        medians = (each.median for each in plan.summaries.absolute.values() if each.median)
        ends = (end for m in medians for end in (m.difference.lower, m.difference.upper))
        mover = ", combined by the MOVER method for a difference"
        has_mover = any(end is not None for end in ends)
        yield f"Medians had Brookmeyer–Crowley intervals{mover * has_mover}."
    if analysis.differences:
        yield "The difference between two curves had a simultaneous band."


def _tests(plan: Plan) -> Iterator[str]:
    analysis, tests = plan.analysis, []
    if analysis.groups.log_rank:
        tests.append("the log-rank test")
    if plan.with_max_combo:
        tests.append(
            "the MaxCombo test, which combines the Fleming–Harrington weights (0, 0), (0, 1), "
            "(1, 0) and (1, 1)"
        )
    if tests:
        hazards = "cause-specific hazards" if analysis.has_competing_events else "hazards"
        pairs = "Each group was also tested against the reference, as MaxCombo takes only two."
        plain = ", with no covariates or strata" * analysis.is_adjusted
        yield (
            f"The groups’ {hazards} were compared by {' and by '.join(tests)}{plain} [say which "
            "test was planned]."
        )
        yield pairs if plan.with_own_log_rank and plan.with_max_combo else ""


def _variables(analysis: Analysis) -> str:
    categories = analysis.prepared.categories
    return phrase(
        f"{quoted(name)} (against {quoted(next(iter(categories[name].counts)))})"
        if name in categories
        else quoted(name)
        for name in analysis.variables
    )


def _cox(plan: Plan) -> Iterator[str]:
    analysis, prepared = plan.analysis, plan.analysis.prepared
    ratios = "Cause-specific hazard ratios" if analysis.has_competing_events else "Hazard ratios"
    if cox := analysis.cox:
        yield (
            f"{ratios}, with Wald intervals and tests, came from a Cox model of "
            f"{_variables(analysis)}, with Efron’s method for ties."
        )
        numeric = [name for name in analysis.variables if name not in prepared.categories]
        if any(not analysis.data.has_two_values(name) for name in numeric):
            yield "Each number entered as one linear term."
        if prepared.strata:
            yield f"The model was stratified by {_listed(prepared.strata_levels)}."
        if analysis.is_adjusted:
            yield "[Say how the model’s variables were chosen.]"
        if cox.not_estimable:
            yield f"It gave no finite estimate for {_listed(cox.not_estimable)}."
    if plan.unadjusted:
        yield "A Cox model of the groups alone gave unadjusted ratios."
    if analysis.ph_test:
        robust = ", with a robust variance" * (analysis.data.cluster is not None)
        yield (
            "Proportional hazards were checked by the score test of the Schoenfeld residuals "
            f"against Kaplan–Meier-transformed time{robust}."
        )


def _further_models(plan: Plan) -> Iterator[str]:
    analysis = plan.analysis
    if plan.periods and (fit := plan.by_period):
        cuts = plan.periods.cuts
        at = f"time{'s' * (len(cuts) > 1)} {phrase(f'{cut:g}' for cut in cuts)}"
        at += ", about the median time of the events" * (cuts == analysis.default_cuts)
        equality = ", and a Wald test compared them" * bool(fit.equality_test)
        yield (
            f"{quoted(plan.periods.variable)} was given a hazard ratio in each period, with "
            f"follow-up cut at {at}{equality} [say whether this was planned, or exploratory]."
        )
    if plan.has_adjusted_risks:
        yield (
            "Adjusted risks and restricted means were standardised: the Cox model’s predictions "
            "were averaged over all rows, as if all had been in each group in turn."
        )
    if analysis.frailty:
        yield (
            "A Cox model with a shared gamma frailty for each cluster was also fitted, with a "
            "profile-likelihood interval for the frailty’s variance and a one-sided "
            "likelihood-ratio test that it was 0."
        )
    if analysis.has_selection and analysis.can_select and analysis.variables:
        yield _selection(analysis)


def _selection(analysis: Analysis) -> str:
    methods = {
        "cox": "Wald tests at p < 0.05 in the Cox model",
        "elastic_net": "an elastic net, tuned by cross-validation"
        + f" with {analysis.repeats} repeats" * (analysis.repeats > 1),
        "hare_proportional": "hazard regression (HARE) with proportional hazards",
        "hare_free": "unrestricted HARE",
    }
    ran = [words for name, words in methods.items() if name not in analysis.selection.failures]
    if not ran:
        return ""
    strata = ", and only the Cox model had strata" * bool(analysis.prepared.strata)
    return (
        f"To explore which covariates mattered, they were selected by {'; '.join(ran)}. No "
        f"estimate above depended on that selection{strata}."
    )
