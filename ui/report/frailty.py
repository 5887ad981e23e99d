"""A user's shared frailty fit, in words and in blocks."""

from html import escape

from hazardlab.core import CoxFit
from hazardlab.core.analysis import Analysis
from hazardlab.core.estimate import SIGNIFICANCE
from hazardlab.core.frailty_findings import FrailtyFindings
from hazardlab.core.reading.cells import counted, quoted
from hazardlab.ui.charts import cox as cox_charts
from hazardlab.ui.charts.shared_frailty import frailties_chart
from hazardlab.ui.live import Block, Text
from hazardlab.ui.words import interval, name_html, phrase, precise_p_value, table, typeset

from .quantities import ratio_title
from .sentences import p_in_words
from .standards import can_judge_frailty, has_enough_ids

TWO_RATIOS = (
    "The Cox ratios are marginal: they compare all rows at risk, whatever their frailty. The "
    "frailty model’s are conditional: they compare rows with the same frailty, as within one ID."
)
_ONE_OUTCOME = (
    "these data cannot tell frailty from an effect that changes with time, and no frailty model is "
    "fitted."
)


def of_frailty(analysis: Analysis) -> list[str]:
    """The paragraphs on frailty. Without an ID there are none."""
    if not analysis.prepared.choices.id:
        return []
    if analysis.layout.kind == "independent":
        return [
            f"No ID repeats, so the ID changes nothing. With one outcome for each, {_ONE_OUTCOME}"
        ]
    if analysis.layout.kind == "start-stop":
        return [
            "No ID is followed after an event, so its rows only divide the wait for one event. "
            f"With one outcome for each ID, {_ONE_OUTCOME}"
        ]
    if (fit := analysis.frailty) is None:
        return [analysis.frailty_attempt.failure]
    return [_verdict(analysis, fit), _limits(analysis, fit)]


def _rounded(variance: float) -> str:
    return typeset(variance, "#.3g") if variance else "0"


def _verdict(analysis: Analysis, fit: FrailtyFindings) -> str:
    data, p = analysis.data, fit.no_frailty_test.p
    lower, upper = fit.variance_interval
    if not can_judge_frailty(analysis):
        return (
            f"The IDs that could have had more than one event have only "
            f"{analysis.layout.events_in_repeats:,} of the {counted(data.n_events, 'event')}. In "
            "the others, an effect that changes with time can pass for frailty, so no verdict on "
            "frailty is drawn."
        )
    if p >= SIGNIFICANCE:
        return (
            f"The test finds no clear sign of shared frailty ({p_in_words(p)}). That does not show "
            f"that there is none: the 95% interval of its variance θ reaches {_rounded(upper)}."
        )
    explained = (
        "chance and constant hazard ratios explain" if len(fit.summary) else "chance explains"
    )
    parts = [
        f"The test finds shared frailty ({p_in_words(p)}): IDs differ by more than "
        f"{explained}. Its variance θ is {_rounded(fit.variance)}, with a 95% interval of "
        f"{_rounded(lower)} to {_rounded(upper)}."
    ]
    if lower == 0:
        parts.append("The interval reaches 0 because it is two-sided, and the test is one-sided.")
    if (test := analysis.ph_test) and (test.summary["p"] < SIGNIFICANCE).any():
        which = f"for {phrase(test.flagged)}" if test.flagged else "overall"
        parts.append(
            f"But proportional hazards are in doubt too, as their test has p < 0.05 {which}. "
            "Frailty can cause that. So can an effect that changes with time, and then the test "
            "of frailty often finds it where there is none."
        )
    if fit.leans_on:
        label, without = fit.leans_on
        then = "θ is estimated as 0"
        if without < 1:
            then = f"the test finds no clear sign of it ({p_in_words(without)})"
        parts.append(f"This leans on one ID: without {quoted(label)}, {then}.")
    if repeated := analysis.prepared.repeated_events:
        parts.append(
            f"Rows that repeat another exactly hold {repeated:,} of the "
            f"{counted(data.n_events, 'event')}. If they are copies, drop them, as copies look "
            "like frailty."
        )
    return " ".join(parts)


def _limits(analysis: Analysis, fit: FrailtyFindings) -> str:
    parts = [
        "Shared frailty is anything that the rows of one ID have in common and the model leaves "
        "out. One event raising the risk of the next can look the same."
    ]
    if len(fit.summary):
        parts.append("So can an effect that changes with time, which the model does not allow.")
    parts.append("Frailty that is not shared stays invisible, and θ assumes a gamma distribution.")
    if analysis.has_competing_events:
        parts.append("This frailty, and the model’s ratios, are of the cause-specific hazard.")
    if strata := analysis.prepared.strata_levels:
        parts.append(f"The model is stratified by {phrase(strata)}.")
    if analysis.layout.has_late_entry:
        parts.append(
            "The likelihood gives every ID that same distribution when it enters. It does not "
            "allow for the frail having had the event before they could enter."
        )
    return " ".join(parts)


def of_unjudged_ratios(analysis: Analysis) -> str:
    """A warning, if the frailty model has ratios that get no verdict for want of IDs."""
    fit = analysis.frailty
    if fit is None or fit.summary.empty or (analysis.cox and has_enough_ids(analysis)):
        return ""
    return (
        "With so few IDs, no verdict is drawn on the frailty model’s ratios. Their intervals may "
        "be too narrow, above all for a covariate that is the same in all the rows of an ID."
    )


def frailty_blocks(analysis: Analysis) -> list[Block]:
    verdict = Text(html=escape(of_frailty(analysis)[0]), role="sentence")
    if (fit := analysis.frailty) is None:
        return [verdict]
    blocks: list[Block] = [
        verdict,
        frailties_chart(fit, span=7, height=18, unit="ID"),
        _variance_table(fit),
    ]
    return [*blocks, *_ratio_blocks(analysis, fit)] if len(fit.summary) else blocks


def _variance_table(fit: FrailtyFindings) -> Text:
    test = fit.no_frailty_test
    rows = [
        ["Variance θ", interval(fit.variance, *fit.variance_interval, ".3f").item()],
        ["Kendall’s τ", interval(fit.kendall_tau, *fit.kendall_tau_interval, ".3f").item()],
        ["Test of no frailty: χ²", f"{test.statistic:.2f}"],
        ["Its p, one-sided", precise_p_value(test.p)],
    ]
    meaning = (
        "<p>Frailty multiplies the hazard of all an ID’s rows, and its mean is 1. At θ = 0, every "
        "ID has the same. Kendall’s τ is the rank correlation that θ implies between two event "
        "times with the same frailty and covariates.</p>"
    )
    html = table("Shared gamma frailty", ["", "Estimate (95%&nbsp;CI)"], rows)
    return Text(html=html + meaning, role="table", span=5)


def _ratio_blocks(analysis: Analysis, fit: FrailtyFindings) -> list[Block]:
    data, names = analysis.data, fit.summary.index
    steps = cox_charts.steps_of(data)[names].to_numpy()

    def cells(model: FrailtyFindings | CoxFit | None) -> list[str]:
        if model is None:
            return ["not estimated"] * len(names)
        return [interval(*each).item() for each in cox_charts.step_ratios(model.coef, steps).T]

    labels = [name_html(name) + cox_charts.step_words(data, name) for name in names]
    html = table(
        f"{ratio_title(analysis)}s (95%&nbsp;CI)",
        ["", "Cox, robust: marginal", "Shared frailty: conditional"],
        zip(labels, cells(analysis.cox), cells(fit), strict=True),
    )
    meaning = "".join(
        f"<p>{each}</p>" for each in (TWO_RATIOS, of_unjudged_ratios(analysis)) if each
    )
    return [Text(html=html, role="table", span=7), Text(html=meaning, span=5)]
