"""Asks which columns mean what, and whatever else the file leaves open."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

import streamlit as st

from hazardlab.core import DataError
from hazardlab.core.reading import (
    AmbiguousFileError,
    Choices,
    Prepared,
    Table,
    read_table,
    try_to_prepare,
)
from hazardlab.ui.live.component import show_blocks
from hazardlab.ui.work.queues import LARGE_FILES, QUICK
from hazardlab.ui.work.waiting import Jobs

from .controls import held, show_decisions
from .fits import DataFits
from .preview import preview

_PLACE = ("sheet", "header_row")  # where in the file the table is
_QUICK_BYTES = 1_000_000  # up to this, a file is read within a few seconds


@dataclass
class Entries:
    """All that the visitor has entered, for a table with these column `names`.

    `fields` are by the names in `Choices`, with the sheet and the header's row.
    """

    fields: dict[str, Any] = field(default_factory=dict)
    answers: dict[str, tuple[str, ...]] = field(default_factory=dict)
    names: frozenset[str] | None = None


def refuse(error: DataError) -> None:
    with st.container(border=True, key="refusal"):
        st.error("This cannot be analysed yet.")
        st.text(str(error))


class DataForm:
    """A form is for one file. It lives in its visitor's session, with all computed from it."""

    def __init__(self, identity: str, name: str, content: bytes, entries: Entries) -> None:
        self.identity, self.name, self._content, self.entries = identity, name, content, entries
        self._jobs = Jobs()
        self._reader = QUICK if len(content) <= _QUICK_BYTES else LARGE_FILES
        self._is_new = True

    def table(self) -> Table | None:
        # Each reading adds an element. Outside a container that would shift the controls below,
        # and they would be made afresh, without the focus.
        with st.container():
            table = self._read()
            if self._is_new and _names_in(table) != self.entries.names:
                self.entries.fields |= dict.fromkeys(_PLACE)  # that was for another kind of file
                table = self._read()
            self._is_new = False
            sheets = self._read(as_entered=False) if self._place["sheet"] else table
        self._place_of_table(table, sheets)
        if isinstance(table, Table):
            if self.entries.names not in (None, _names_in(table)):
                self.entries = Entries(self._place)
            self.entries.names = _names_in(table)
            show_blocks("preview", [preview(table)])
            return table
        if isinstance(table, AmbiguousFileError):
            with st.container(border=True):
                st.text(str(table))
                if table.option == "header-row":
                    st.button("It has no header", on_click=self._save, args=("header_row", 0))
        else:
            refuse(table)
        return None

    def prepared(self, table: Table) -> Prepared | None:
        choices = self._columns(table)
        if choices is None:
            self._reader.warm()
            st.info("Choose the time and the event to begin.")
            return None
        job = self._jobs.get(self._key(choices), self._reader, try_to_prepare, table, choices)
        decisions, result = self._jobs.wait(job, "Reading the columns…")
        with st.container():  # always one element, so that what follows keeps its place
            show_decisions(decisions, self.entries.answers, f"decision-{self.identity}", self._save)
            if isinstance(result, DataError) and not isinstance(result, AmbiguousFileError):
                refuse(result)
        return result if isinstance(result, Prepared) else None

    def fits(self, prepared: Prepared) -> DataFits:
        return DataFits(self._jobs, self._key(prepared.choices), prepared)

    def stratify_on(self, column: str) -> None:
        """Add one of the file's columns to the strata. It is meant as a button's `on_click`."""
        self._save("strata", list(dict.fromkeys([*self.entries.fields.get("strata", ()), column])))

    @property
    def _place(self) -> dict[str, Any]:
        return {name: self.entries.fields.get(name) for name in _PLACE}

    def _key(self, choices: Choices) -> tuple[object, ...]:
        return *self._place.values(), repr(choices)

    def _read(self, *, as_entered: bool = True) -> Table | DataError:
        place = self._place if as_entered else dict.fromkeys(_PLACE)
        work = partial(read_table, sheet=place["sheet"], header_row=place["header_row"])
        job = self._jobs.get(tuple(place.values()), self._reader, work, self._content, self.name)
        return cast(Table | DataError, self._jobs.wait(job, "Reading the file…"))

    def _save(self, name: str, value: object) -> None:
        self.entries.fields[name] = value

    def _control(self, widget: Callable[..., Any], name: str, value: object) -> Any:
        return held(widget, f"{name}-{self.identity}", value, partial(self._save, name))

    def _place_of_table(self, table: Table | DataError, sheets: Table | DataError) -> None:
        """The sheet, if there are several, and the header's row, if the file has rows of text."""
        fields, places = self.entries.fields, iter(st.columns(4))
        if isinstance(sheets, AmbiguousFileError) and sheets.option == "sheet":
            choose = self._control(next(places).selectbox, "sheet", fields.get("sheet"))
            choose("Sheet", list(sheets.answers), index=None)
        found = table.header_row if isinstance(table, Table) else fields.get("header_row")
        is_asked = isinstance(table, AmbiguousFileError) and table.option == "header-row"
        if found is not None or is_asked:
            enter = self._control(next(places).number_input, "header_row", found)
            enter("Header row (0 if there is none)", 0, value=None, step=1)

    def _columns(self, table: Table) -> Choices | None:
        names, fields = list(dict.fromkeys(table.names)), self.entries.fields
        chosen: dict[str, Any] = {}

        def one(place: Any, name: str, label: str, hint: str) -> None:
            chosen[name] = value = fields.get(name) if fields.get(name) in names else None
            self._control(place.selectbox, name, value)(label, names, None, placeholder=hint)

        def several(
            place: Any, name: str, label: str, options: list[str], hint: str = "None"
        ) -> None:
            chosen[name] = values = [each for each in fields.get(name, ()) if each in options]
            show = self._control(place.multiselect, name, values)
            show(label, options, placeholder=hint, accept_new_options=name == "missing")

        first, second, third, fourth = st.columns(4)
        one(first, "time", "Time", "A duration, or an end date")
        one(second, "event", "Event", "Whether it happened")
        one(third, "group", "Group", "None")
        one(fourth, "start", "Start date", "Only if time is a date")
        wide, narrow, last = st.columns([2, 1, 1])
        several(wide, "covariates", "Covariates", names)
        several(narrow, "categorical", "Numbers that are categories", chosen["covariates"])
        several(last, "strata", "Strata", names, "Each has its own baseline")
        first, second, third, fourth = st.columns(4)
        one(first, "id", "ID", "If rows belong together")
        one(second, "entry", "Entry", "If rows start after time 0")
        one(third, "fill_time", "Where the time is missing, use", "No second column")
        codes = list(fields.get("missing", ()))
        several(fourth, "missing", "Other codes for missing", codes, "Type one, such as 999")
        if chosen["time"] is None or chosen["event"] is None:
            return None
        return Choices(**chosen, ask_statuses=True, answers=dict(self.entries.answers))


def _names_in(table: Table | DataError) -> frozenset[str]:
    return frozenset(table.names if isinstance(table, Table) else ())
