"""A study that the reader runs: a job whose replicates are drawn as they arrive."""

from dataclasses import dataclass, field

import numpy as np
import streamlit as st

from hazardlab.core import Study
from hazardlab.core.studies.simulation import Replicate, running_rates
from hazardlab.ui.live import Block, Text
from hazardlab.ui.live.component import show_blocks
from hazardlab.ui.words import say
from hazardlab.ui.work.pool import Job
from hazardlab.ui.work.queues import STUDIES

from . import charts as views

_SECONDS_A_TURN = 0.5


@dataclass
class _Run:
    study: Study
    planned: int
    job: Job | None = None  # while it runs
    replicates: list[Replicate] = field(default_factory=list)

    def start(self) -> None:
        remaining = range(len(self.replicates), self.planned)
        self.job = STUDIES.submit(map, self.study.replicate, remaining)

    def collect(self) -> None:
        while self.job and self.job.results:
            self.replicates.append(self.job.results.pop(0))

    def stop(self) -> None:
        if self.job:
            self.job.cancel()
        self.collect()
        self.job = None


def _results(run: _Run) -> list[Block]:
    rates = running_rates(run.replicates)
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
        *views.rate_charts(rates, [len(run.replicates)], None, height=22),
    ]


def _run_of(study: Study, planned: int) -> _Run:
    """A change of design starts afresh, and a change of length keeps what is done."""
    run: _Run = st.session_state.setdefault("own-study", _Run(study, planned))
    if run.study != study:
        run.stop()
        st.session_state["own-study"] = run = _Run(study, planned)
    elif run.planned != planned:
        running, run.planned = run.job is not None, planned
        run.stop()
        del run.replicates[planned:]
        if running:
            run.start()
    return run


def show_own_study(study: Study, planned: int) -> None:
    """The browser asks for each turn, so the job ends when the visitor leaves."""
    run = _run_of(study, planned)
    done, running = len(run.replicates), run.job is not None
    with st.container(horizontal=True, key="study-buttons"):
        st.button(
            "Carry on" if 0 < done < planned else "Run the study",
            key="run",
            type="primary",
            disabled=running or done == planned,
            on_click=run.start,
        )
        st.button("Stop the study", disabled=not running, on_click=run.stop)
    st.fragment(_take_a_turn, run_every=_SECONDS_A_TURN if running else None)(run)


def _take_a_turn(run: _Run) -> None:
    if job := run.job:
        job.renew()
        if job.ended.is_set() or job.cancelled:
            run.stop()
            if job.error and not job.cancelled:
                raise job.error
            st.rerun()  # the whole page, which stops the turns and frees the buttons
    run.collect()
    done = len(run.replicates)
    words = (job and job.place()) or f"{done} of {run.planned} replicates"
    st.container(key="study-progress").progress(done / run.planned, words)
    if done:
        show_blocks("own-study", _results(run))
