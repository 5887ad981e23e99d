"""Waiting for a job on a page: its progress, its place in the queue, and a button to cancel it."""

import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import streamlit as st

from hazardlab.core import DataError

from .pool import Job, Pool

_UNNOTICED = 0.15  # seconds


class StoppedError(Exception):
    """A job was cancelled, or its worker died. The page has said so, and offers to start again."""


class Jobs:
    """One visitor's latest jobs, as every click reruns the page. Only one runs at a time.

    Results are large, so a new job drops those of the same function. It spares the one that was
    asked for just before it, as a page may need two in a row: a file's sheets, and one of them.
    """

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job] = {}
        self._functions: dict[Hashable, object] = {}
        self._last: Hashable = None
        self._stopped: Hashable = None

    def get(
        self, key: Hashable, pool: Pool, work: Callable[..., object], *arguments: object
    ) -> Job:
        job = self._jobs.get(key)
        if job is None or (job.cancelled and key != self._stopped):
            self._functions[key] = function = work.func if isinstance(work, partial) else work
            for old, other in list(self._jobs.items()):
                other.cancel()
                if other.results and self._functions[old] is function and old != self._last:
                    self._jobs.pop(old, None)
            self._jobs[key] = job = pool.submit(work, *arguments)
        self._last = key
        return job

    def wait(self, job: Job, doing: str) -> Any:
        """The job's result, or its refusal. If there is neither, it raises `StoppedError`."""

        def pending() -> bool:
            job.renew()
            return not (job.ended.is_set() or job.cancelled)

        # Always one element, so that what follows keeps its place, and is not drawn afresh.
        place, began = st.empty(), time.monotonic()
        while pending() and time.monotonic() - began < _UNNOTICED:
            time.sleep(0.01)
        if pending():
            with place.container(horizontal=True, vertical_alignment="center", border=True):
                words = st.empty()
                st.button("Cancel", key=f"cancel-{doing}", on_click=self._stop, args=(job,))
            while pending():
                # Each write also lets Streamlit end this run, if the visitor has moved on.
                words.text(job.place() or f"{doing} {time.monotonic() - began:.0f} s")
                job.ended.wait(0.2)
            place.empty()
        if job.results:
            return job.results[0]
        if isinstance(job.error, DataError):
            return job.error
        if job.cancelled or isinstance(job.error, ChildProcessError):
            with place.container(horizontal=True, vertical_alignment="center", border=True):
                st.text("Cancelled." if job.cancelled else str(job.error))
                st.button("Start again", on_click=self._forget, args=(job,))
            raise StoppedError
        raise job.error or RuntimeError("The job ended with no result.")

    def _stop(self, job: Job) -> None:
        job.cancel()
        self._stopped = next((key for key, each in self._jobs.items() if each is job), None)

    def _forget(self, job: Job) -> None:
        self._jobs = {key: each for key, each in self._jobs.items() if each is not job}
        self._stopped = None
