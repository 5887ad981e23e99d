"""The results on the page, in the report's order. Each part shows as soon as it is fitted."""

import math
from contextlib import suppress
from functools import partial

import streamlit as st

from hazardlab.core.analysis import Analysis
from hazardlab.core.errors import InputError
from hazardlab.core.reading import Prepared
from hazardlab.ui.live.component import show_blocks
from hazardlab.ui.report import blocks as views
from hazardlab.ui.report import curves
from hazardlab.ui.report.closing import closing_blocks
from hazardlab.ui.report.document import report_html
from hazardlab.ui.report.remedies import Periods, can_stratify_on, of_strata, read_cuts
from hazardlab.ui.report.standards import changing_variables
from hazardlab.ui.report.tables import paragraphs
from hazardlab.ui.shell.lesson import prose_column
from hazardlab.ui.work.waiting import StoppedError

from .controls import as_code, held
from .fits import DataFits
from .form import DataForm
from .uploads import save_in_browser

_SELECTING = "selection-asked-for"


def show_results(form: DataForm, prepared: Prepared) -> None:
    fits = form.fits(prepared)
    analysis = fits.analysis()
    horizon = _what_to_report(form, analysis)
    analysis = fits.completed(analysis)
    compared = _curves(fits, analysis, horizon)
    focus = _cox_model(analysis)
    periods = _remedies(form, fits, analysis)
    if analysis.data.cluster is not None:
        st.header("Shared frailty", anchor=False)
        show_blocks("frailty", views.shared_frailty_blocks(analysis))
    if analysis.variables and analysis.can_select:
        with st.container(), suppress(StoppedError):  # the report does not need it
            _selection(form, fits, analysis, focus)
    show_blocks("understood", [*views.limit_blocks(analysis), *views.understood_blocks(prepared)])
    show_blocks("closing", closing_blocks(analysis, form.name, horizon, periods))
    with prose_column("download"):
        if st.button("Download the report", type="primary"):
            with st.spinner("Writing the report…"):
                html = report_html(
                    analysis, form.name, horizon, compared=compared, focus=focus, periods=periods
                )
            save_in_browser(html, "hazardlab-report.html")
        st.caption("One HTML file with all of the above. It opens with no network.")


def _outcome_key(form: DataForm, analysis: Analysis) -> str:
    """A time that was typed outlasts a change of covariates, but not one of the clock."""
    prepared = analysis.prepared
    return f"{form.identity}-{hash((prepared.time_meaning, analysis.longest_horizon))}"


def _what_to_report(form: DataForm, analysis: Analysis) -> float:
    """Returns the horizon."""
    above, horizon = st.container(), analysis.default_horizon
    st.header("What to report", anchor=False)
    if analysis.has_curves:
        key = f"horizon-{_outcome_key(form, analysis)}"
        horizon = st.session_state.get(f"typed-{key}", horizon)
        save = partial(st.session_state.__setitem__, f"typed-{key}")
        enter = held(st.columns(4)[0].number_input, key, horizon, save)
        enter("Horizon", 0.0, analysis.longest_horizon, step=_step(analysis), format="%g")
    summaries = analysis.summaries(horizon)
    with above:
        show_blocks("conclusion", views.conclusion_blocks(analysis, summaries))
    show_blocks("summaries", views.summary_blocks(analysis, summaries))
    return horizon


def _step(analysis: Analysis) -> float:
    return float(10.0 ** (math.floor(math.log10(analysis.default_horizon or 1)) - 1))


def _curves(fits: DataFits, analysis: Analysis, horizon: float) -> str | None:
    """Returns the group that is set against the reference."""
    st.header(curves.curves_title(analysis), anchor=False)
    others = list(analysis.differences)
    compared = next(iter(others), None)
    if len(others) > 1:
        compared = st.columns(4)[0].selectbox("Compare with the reference", others)
    show_blocks("survival", curves.curve_blocks(analysis, compared, horizon))
    if analysis.can_adjust:
        st.header("Adjusted curves", anchor=False)
        with st.container():
            fits.add_adjusted(analysis, horizon)
        show_blocks("adjusted", curves.adjusted_blocks(analysis, horizon))
    return compared


def _cox_model(analysis: Analysis) -> str | None:
    """Returns the covariate that is drawn over time."""
    if not analysis.variables:
        return None
    st.header("Cox model", anchor=False)
    show_blocks("cox", views.cox_blocks(analysis))
    if analysis.cox is None:
        return None
    st.header("Diagnostics", anchor=False)
    show_blocks("diagnostics", views.diagnostic_blocks(analysis))
    if focus := views.default_focus(analysis):
        names = list(analysis.cox.summary.index)
        focus = st.columns(4)[0].selectbox("Hazard ratio over time for", names, names.index(focus))
        show_blocks("over-time", views.over_time_blocks(analysis, focus))
    return focus


def _remedies(form: DataForm, fits: DataFits, analysis: Analysis) -> Periods | None:
    """Offers strata and periods, if proportional hazards are in doubt."""
    if not (changing := changing_variables(analysis)):
        return None
    st.header(views.REMEDIES, anchor=False)
    if about := paragraphs(of_strata(analysis)):
        show_blocks("strata", about)
    with st.container(horizontal=True):
        for name in can_stratify_on(analysis):
            st.button(f"Stratify on {as_code(name)}", on_click=form.stratify_on, args=(name,))
    if not (cuts := analysis.default_cuts):
        return None
    first, second, *_ = st.columns(4)
    typed = first.text_input(
        "Cut the periods at",
        placeholder=f"{cuts[0]:g}, by default",
        help="One or more times, with commas between them.",
        key=f"cuts-{_outcome_key(form, analysis)}",
    )
    variable = second.selectbox("Hazard ratios by period for", changing)
    with st.container():
        try:
            cuts = read_cuts(typed, analysis) if typed.strip() else cuts
        except InputError as refusal:
            st.error(f"{refusal} The default is shown.")
        periods = Periods(variable, cuts)
        fits.add_periods(analysis, periods)
    show_blocks("periods", views.period_blocks(analysis, periods))
    return periods


def _selection(form: DataForm, fits: DataFits, analysis: Analysis, focus: str | None) -> None:
    """It is slow, so it runs only for the reading of the file at which it was asked for."""
    st.header("Four methods of selection", anchor=False)
    reading = form.identity, fits.key
    if st.session_state.get(_SELECTING) != reading:
        st.button(
            "Run the selection", on_click=st.session_state.update, args=[{_SELECTING: reading}]
        )
        st.caption(
            "See which covariates the Cox model, the elastic net and two kinds of HARE select. It "
            "takes seconds, or a minute for a large file, and is then added to the report."
        )
        return
    fits.add_selection(analysis)
    over_time = views.hare_blocks(analysis, focus) if focus else []
    show_blocks("selection", [*views.selection_blocks(analysis), *over_time])
