"""Asks which columns mean what, and whatever else the file leaves open."""

import re
from dataclasses import replace
from functools import partial
from typing import Any, cast

import streamlit as st

from core import DataError
from core.reading import Choices, Prepared, Question, Table, prepare, read_table

from .data_fits import DataFits
from .work.queues import LARGE_FILES, QUICK
from .work.waiting import Jobs

_QUICK_BYTES = 1_000_000  # up to this, a file is read within a few seconds


def as_code(text: str) -> str:
    """Labels and messages are Markdown. In a code span, a user's text stays text."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"


def refuse(error: DataError) -> None:
    with st.container(border=True, key="refusal"):
        st.error("This cannot be analysed yet.")
        st.text(str(error))


class DataForm:
    """For one file. It lives in its visitor's session, with all that has been computed from it."""

    def __init__(self, identity: str, name: str, content: bytes, opening: Choices | None) -> None:
        self.identity, self.name, self._content, self._opening = identity, name, content, opening
        self._jobs = Jobs()
        self._reader = QUICK if len(content) <= _QUICK_BYTES else LARGE_FILES
        self.choices: Choices | None = None
        self.sheet: str | None = None

    def table(self) -> Table | None:
        def read(sheet: str | None) -> Table | DataError:
            work = partial(read_table, sheet=sheet)
            job = self._jobs.get(sheet, self._reader, work, self._content, self.name)
            return cast(Table | DataError, self._jobs.wait(job, "Reading the file…"))

        table = read(None)
        if isinstance(table, Question):
            self.sheet = next(iter(self._ask(table)), None)
            if self.sheet is None:
                return None
            table = read(self.sheet)
        if isinstance(table, DataError):
            refuse(table)
            return None
        return table

    def prepared(self, table: Table) -> Prepared | None:
        choices = self._columns(table)
        if choices is None:
            st.info("Choose the time and the event to begin.")
            return None
        asked: set[str] = set()
        while isinstance(result := self._prepare(table, choices), Question):
            if str(result) in asked or not (answers := self._ask(result)):
                return None
            asked.add(str(result))
            choices = {
                "event-value": replace(choices, event_values=tuple(answers)),
                "categorical": replace(choices, categorical=(*choices.categorical, *answers)),
                "dates": replace(choices, dates=answers[0]),
                "decimal": replace(choices, decimal=answers[0]),
            }[result.option]
        if not isinstance(result, DataError) and (references := self._references(result)):
            choices = replace(choices, references=references)
            result = self._prepare(table, choices)
        if isinstance(result, DataError):
            refuse(result)
            return None
        self.choices = choices
        return result

    def key(self, name: str) -> str:
        """For a widget, so that another file starts afresh."""
        return f"{name}-{self.identity}-{self.sheet}"

    def fits(self, prepared: Prepared) -> DataFits:
        return DataFits(self._jobs, (self.sheet, repr(self.choices)), prepared)

    def _prepare(self, table: Table, choices: Choices) -> Prepared | DataError:
        job = self._jobs.get((self.sheet, repr(choices)), self._reader, prepare, table, choices)
        return cast(Prepared | DataError, self._jobs.wait(job, "Reading the columns…"))

    def _columns(self, table: Table) -> Choices | None:
        names, opening = list(dict.fromkeys(table.names)), self._opening or Choices("", "")

        def one(place: Any, label: str, default: str | None, hint: str) -> str | None:
            index = names.index(default) if default else None
            chosen: str | None = place.selectbox(
                label, names, index, key=self.key(label), placeholder=hint
            )
            return chosen

        def several(
            place: Any, label: str, options: list[str], default: list[str]
        ) -> tuple[str, ...]:
            return tuple(
                place.multiselect(label, options, default, key=self.key(label), placeholder="None")
            )

        first, second, third, fourth = st.columns(4)
        time = one(first, "Time", opening.time, "A duration, or an end date")
        start = one(second, "Start date", None, "Only if time is a date")
        event = one(third, "Event", opening.event, "Whether it happened")
        group = one(fourth, "Group", opening.group, "None")
        wide, narrow = st.columns([3, 1])
        covariates = several(wide, "Covariates", names, list(opening.covariates))
        categorical = several(narrow, "Numbers that are categories", list(covariates), [])
        if time is None or event is None:
            return None
        return Choices(
            time, event, start, group=group, covariates=covariates, categorical=categorical
        )

    def _ask(self, question: Question) -> list[str]:
        key = f"{question.option}-{self.identity}-{hash(tuple(question.answers))}"
        with st.container(border=True):
            st.text(str(question))
            options, show = list(question.answers), question.answers.__getitem__
            if question.option == "event-value":
                return st.multiselect("The event", options, format_func=show, key=key)
            answer = st.selectbox("Your answer", options, None, format_func=show, key=key)
            return [] if answer is None else [answer]

    def _references(self, prepared: Prepared) -> dict[str, str]:
        """Those that the user has moved from the first level."""
        references, places = {}, st.columns(4)
        for i, (name, category) in enumerate(prepared.categories.items()):
            levels = list(category.counts)
            label, key = f"Reference for {as_code(name)}", self.key(f"reference-{hash(name)}")
            chosen = places[i % 4].selectbox(label, levels, key=key)
            if chosen != levels[0]:
                references[name] = chosen
        return references
