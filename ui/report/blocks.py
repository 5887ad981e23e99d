"""A user's analysis as blocks, made of the views that the trial's lessons use."""

from collections.abc import Sequence
from html import escape

import numpy as np

from hazardlab.core.analysis import Analysis
from hazardlab.core.reading import Prepared
from hazardlab.core.summaries import Summaries
from hazardlab.ui.charts import cox as cox_charts
from hazardlab.ui.charts import hare as hare_charts
from hazardlab.ui.charts import primitives as draw
from hazardlab.ui.charts import selection_grid
from hazardlab.ui.live import Block, Text
from hazardlab.ui.shell.lesson import section

from .account import understood
from .curves import adjusted_blocks, curve_blocks, curves_title, time_axis
from .frailty import frailty_blocks, of_frailty, of_unjudged_ratios
from .headline import conclusion
from .quantities import hazard_words, ratio_title
from .regression import cox_table
from .remedies import Periods, of_strata, periods_table
from .rows import of_assumptions
from .standards import changing_variables
from .summary import about_summaries, summary_tables
from .tables import paragraphs
from .verdicts import (
    of_conditional_ratios,
    of_cox,
    of_proportional_hazards,
    of_selection,
    of_unjudged,
)

REMEDIES = "When hazards are not proportional"


def understood_blocks(prepared: Prepared) -> list[Block]:
    first, *rest = map(escape, understood(prepared))
    items = "".join(f"<li>{line}</li>" for line in rest)
    return [Text(html=f"<h2>What was understood</h2><p><b>{first}</b></p><ul>{items}</ul>")]


def conclusion_blocks(analysis: Analysis, summaries: Summaries) -> list[Block]:
    first, *rest = map(escape, conclusion(analysis, summaries))
    return [section("Conclusion", f"<b>{first}</b>", *rest, name="conclusion")]


def summary_blocks(analysis: Analysis, summaries: Summaries) -> list[Block]:
    blocks = paragraphs(about_summaries(analysis, summaries))
    for tables, sentence in summary_tables(analysis, summaries):
        blocks += [table.block(span) for table, span in zip(tables, (7, 5), strict=False)]
        if sentence:
            blocks.append(Text(html=f"<p><b>To copy:</b> {escape(sentence)}</p>"))
    return blocks


def default_focus(analysis: Analysis) -> str | None:
    """The covariate with the strongest evidence against proportional hazards."""
    if analysis.ph_test is None:
        return None
    return str(analysis.ph_test.summary["p"].iloc[:-1].idxmin())


def cox_blocks(analysis: Analysis) -> list[Block]:
    findings = paragraphs(of_cox(analysis))
    if (cox := analysis.cox) is None:
        return findings
    forest = cox_charts.forest_chart(
        [cox_charts.Series(cox)],
        cox.data,
        title="The same ratios, per SD for each measurement"
        if not all(map(cox.data.has_two_values, cox.summary.index))
        else "The same ratios",
        adjusted=analysis.is_adjusted,
        quantity=ratio_title(analysis),
        span=6,
        height=5 + 1.45 * len(cox.summary),
    )
    return [*findings, cox_table(analysis, cox).block(span=6), forest]


def diagnostic_blocks(analysis: Analysis) -> list[Block]:
    cox, test, findings = analysis.cox, analysis.ph_test, of_proportional_hazards(analysis)
    if cox is None or test is None:
        return paragraphs(findings)
    hazards = hazard_words(analysis, "hazards")
    title = f"Test of proportional {hazards} ({'robust ' * cox.is_robust}score test)"
    return [
        cox_charts.ph_test_table(cox, test, title, span=6, with_ratios=False),
        Text(html=f"<p>{escape(findings or of_unjudged(analysis))}</p>", span=6),
    ]


def period_blocks(analysis: Analysis, periods: Periods) -> list[Block]:
    attempt = analysis.periods(periods.variable, periods.cuts)
    if attempt.result is None:
        return paragraphs(attempt.failure)
    return [periods_table(analysis, periods, attempt.result).block(span=7)]


def shared_frailty_blocks(analysis: Analysis) -> list[Block]:
    limits = of_frailty(analysis)[1:]
    links = "" if of_unjudged_ratios(analysis) else of_conditional_ratios(analysis)
    return [*frailty_blocks(analysis), *paragraphs(links, *limits)]


def selection_blocks(analysis: Analysis) -> list[Block]:
    selection = analysis.selection
    legend = selection_grid.legend(analysis.repeats, printed=False)
    return [
        *paragraphs(of_selection(analysis)),
        selection_grid.covariate_grid(
            selection, None, "Selected covariates", span=7, starred=analysis.flagged
        ),
        selection_grid.term_grid(selection, None, legend, span=5),
    ]


def over_time_blocks(analysis: Analysis, name: str) -> list[Block]:
    """One covariate's hazard ratio over time, from the residuals."""
    cox, x = analysis.cox, time_axis(analysis)
    assert cox is not None
    return [cox_charts.time_varying_chart(cox, name, x, span=7, adjusted=analysis.is_adjusted)]


def hare_blocks(analysis: Analysis, name: str) -> list[Block]:
    """The same from HARE, which is one of the methods of selection."""
    cox, fit, x = analysis.cox, analysis.selection.hare_free, time_axis(analysis)
    if cox is None or fit is None:
        return []
    step = cox_charts.step_of(analysis.data, name)
    times, (ratio, lower, upper) = hare_charts.ratio_over_time(
        fit, x, *analysis.typical_pair(name, step)
    )
    constant = np.full_like(times, np.exp(np.clip(cox.summary["coef"][name] * step, -20, 20)))
    per = cox_charts.step_words(analysis.data, name)
    caption = "For a typical person. The 95% band ignores that the terms were selected."
    chart = hare_charts.hazard_ratio_chart(
        fit,
        times,
        (ratio, lower, upper),
        x,
        draw.ratio_axis(hazard_words(analysis).capitalize(), lower, upper, constant),
        title=f"Unrestricted HARE’s ratio for {escape(name)}{per}",
        caption=caption if name in fit.selected else "HARE did not select it, so its ratio is 1.",
        name="HARE",
        others=[("Cox fit", constant, "dash")],
        span=7,
        height=19,
    )
    return [chart]


def limit_blocks(analysis: Analysis) -> list[Block]:
    """What the results assume, and what these rows do not allow."""
    texts = [] if analysis.data.cluster is not None else of_frailty(analysis)
    if analysis.variables and not analysis.can_select:
        texts.append(of_selection(analysis))
    texts.append(of_assumptions(analysis))
    return [section("Assumptions and limits", *map(escape, texts), name="limits")]


def all_blocks(
    analysis: Analysis,
    compared: str | None,
    horizon: float,
    focus: Sequence[str],
    periods: Periods | None = None,
) -> list[Block]:
    """The whole analysis, for a report. It has the selection only if that has been run."""
    summaries = analysis.summaries(horizon)
    blocks = conclusion_blocks(analysis, summaries)

    def add(title: str, name: str, content: list[Block]) -> None:
        blocks.extend([section(title, name=name), *content] if content else [])

    add("What to report", "report", summary_blocks(analysis, summaries))
    add(curves_title(analysis), "survival", curve_blocks(analysis, compared, horizon))
    add("Adjusted curves", "adjusted", adjusted_blocks(analysis, horizon))
    if analysis.variables:
        add("Cox model", "cox", cox_blocks(analysis))
        over_time = [block for name in focus for block in over_time_blocks(analysis, name)]
        add("Diagnostics", "diagnostics", [*diagnostic_blocks(analysis), *over_time])
    by_period = period_blocks(analysis, periods) if periods else []
    title = REMEDIES if changing_variables(analysis) else "Hazard ratios by period"
    add(title, "remedies", [*paragraphs(of_strata(analysis)), *by_period])
    if analysis.data.cluster is not None:
        add("Shared frailty", "frailty", shared_frailty_blocks(analysis))
    if analysis.can_select and analysis.variables and analysis.has_selection:
        over_time = [block for name in focus for block in hare_blocks(analysis, name)]
        add("Four methods of selection", "selection", [*selection_blocks(analysis), *over_time])
    return [*blocks, *limit_blocks(analysis), *understood_blocks(analysis.prepared)]
