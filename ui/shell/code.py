"""A lesson's data to download, and the code that redoes its numbers in Python and in R."""

import gzip
import json
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
import streamlit as st
from starlette.requests import Request
from starlette.responses import Response

from hazardlab.ui.live import Panel, Settings
from hazardlab.ui.live.component import mount
from hazardlab.ui.live.responses import cacheable, message

SOME_IN_R = "The same numbers in Python, and some of them in R"

_LANGUAGE = "code-language"  # in the session, where it outlasts the tabs that it was chosen with
_TABS = "code-tabs"


@dataclass(frozen=True, kw_only=True)
class Dataset:
    """A table that a reader can download. It is made from the page's settings when asked for."""

    file: str  # the name that it is saved under, and that the R script reads
    table: Callable[[Settings], pd.DataFrame]
    about: str  # HTML: what a row is, and what the columns mean
    credit: str = ""  # HTML: the source and the licence of public data

    def csv(self, settings: Settings) -> str:
        """Events are 1 and 0, whole numbers have no point, and no digit of any other is lost."""
        table = self.table(settings)
        whole = [
            name
            for name, column in table.select_dtypes(["bool", "float"]).items()
            if ((column % 1 == 0) & (column.abs() < 2**53)).all()
        ]
        return table.astype(dict.fromkeys(whole, "int64")).to_csv(index=False, lineterminator="\n")


@dataclass(frozen=True, kw_only=True)
class Code:
    """Each function gets the settings of all the page's panels as one. A script may be indented."""

    data: Sequence[Dataset]
    python: Callable[[Settings], str]
    r: Callable[[Settings], str]
    title: str = "The same numbers in Python and R"  # or SOME_IN_R

    def scripts(self, settings: Settings) -> dict[str, str]:
        """Each language's script, as the reader sees it."""
        return {"Python": unindented(self.python(settings)), "R": unindented(self.r(settings))}


def survival_credit(study: str) -> str:
    """The credit of a study that comes from R's package survival."""
    return (
        f"Data: {study}, from the R package survival by Therneau and contributors, with columns "
        "chosen and renamed. Licence: LGPL-2.0-or-later, with no warranty."
    )


def unindented(*parts: str) -> str:
    """A script, with a blank line between its parts. Each may have an indent of its own."""
    return "\n\n".join(textwrap.dedent(part).strip() for part in parts if part)


def combined(*settings: Settings) -> Settings:
    """Several panels' settings as one. A key is unique on its page."""
    return Settings({key: text for each in settings for key, text in each.texts.items()})


def show_code(code: Code, *settings: Settings) -> None:
    """Show a button for each dataset, and fold away the scripts. Pass what `show_panel` gave."""
    files = [{"file": each.file, "about": each.about, "credit": each.credit} for each in code.data]
    mount("datasets", f"datasets-{code.data[0].file}", {"files": files})
    scripts = code.scripts(combined(*settings))
    folded = st.expander(code.title, key=f"fold-{code.title}", on_change="rerun")
    if folded.open:
        chosen = st.session_state.get(_LANGUAGE)
        tabs = folded.tabs(list(scripts), default=chosen, key=_TABS, on_change=_keep_language)
        for tab, (language, script) in zip(tabs, scripts.items(), strict=True):
            tab.markdown(f"```{language.lower()}\n{script}\n```")


def _keep_language() -> None:
    st.session_state[_LANGUAGE] = st.session_state[_TABS]


def data_route(
    datasets: Mapping[tuple[str, str], tuple[Dataset, Sequence[Panel]]], request: Request
) -> Response:
    """The browser sends the settings on screen, which the session may not have been told."""
    found = datasets.get((request.path_params["lesson"], request.path_params["file"]))
    if found is None:
        return message(404, "There are no such data.")
    dataset, panels = found
    read = [panel.read(request.query_params) for panel in panels]
    if faults := [fault for _, each in read for fault in each]:
        return message(400, " ".join(faults))
    body = json.dumps({"text": dataset.csv(combined(*(settings for settings, _ in read)))})
    return cacheable(request, gzip.compress(body.encode(), compresslevel=1), "application/json")
