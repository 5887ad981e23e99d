"""A study that the reader runs: a few replicates a rerun, so that it can be watched and stopped."""

import time
from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from core import Study
from core.simulation import Replicate, running_rates

from . import simulation_views as views
from .live import Block, Text, show_blocks
from .words import say

_SECONDS_A_TURN = 0.5


@dataclass
class _Run:
    study: Study
    planned: int
    running: bool = False
    replicates: list[Replicate] = field(default_factory=list)


def _results(run: _Run) -> list[Block]:
    rates, _ = running_rates(run.replicates)
    sentence = say(
        "After <b>{done} of {planned}</b> replicates, with {events:.0f} events on average. {notes}",
        done=len(run.replicates),
        planned=run.planned,
        events=np.mean([each.events for each in run.replicates]),
        notes=views.failure_notes(run.replicates),
    )
    return [
        Text(html=sentence, role="sentence"),
        *views.settling_charts(rates, run.planned),
        *views.rate_charts(rates[-1:], None, height=22),
    ]


def show_own_study(study: Study, planned: int) -> None:
    """A change of design starts afresh. The browser asks for each turn, so leaving ends the run."""
    if "own-study" not in st.session_state or st.session_state["own-study"].study != study:
        st.session_state["own-study"] = _Run(study, planned)
    run: _Run = st.session_state["own-study"]
    run.planned = planned
    del run.replicates[planned:]
    done = len(run.replicates)
    run.running &= done < planned

    def set_running(running: bool) -> None:
        run.running = running

    with st.container(horizontal=True):
        st.button(
            "Carry on" if 0 < done < planned else "Run the study",
            key="run",
            type="primary",
            disabled=run.running or done == planned,
            on_click=set_running,
            args=(True,),
        )
        st.button("Stop the study", disabled=not run.running, on_click=set_running, args=(False,))
    st.fragment(_take_a_turn, run_every=_SECONDS_A_TURN if run.running else None)(run)


def _take_a_turn(run: _Run) -> None:
    deadline = time.monotonic() + 0.8 * _SECONDS_A_TURN
    while run.running and time.monotonic() < deadline:
        if len(run.replicates) == run.planned:
            st.rerun()  # the whole page, which stops the turns and frees the buttons
        run.replicates.append(run.study.replicate(len(run.replicates)))
    done = len(run.replicates)
    st.progress(done / run.planned, f"{done} of {run.planned} replicates")
    if done:
        show_blocks("own-study", _results(run))
