"""A lesson's declaration, and the parts that every lesson is made of."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from hazardlab.ui.live import Panel, Text

from .exercises import Question


@dataclass(frozen=True, kw_only=True, eq=False)
class Lesson:
    path: str  # empty for the front page
    name: str  # in the navigation
    heading: str  # the question that the page answers
    opening: str  # two or three sentences under it
    summary: str  # one sentence, for the route on the first page
    panels: Sequence[Panel] = ()
    questions: Sequence[Question] = ()
    show: Callable[[], None]
    narrow: bool = False  # all of it is in the prose column

    @property
    def title(self) -> str:
        return f"{self.name} · HazardLab"


@contextmanager
def prose_column(name: str) -> Iterator[None]:
    """A column narrow enough for prose. `name` must be unique on the page."""
    with st.container(key=f"prose-{name}"):
        yield


def prose(title: str | None, markdown: str) -> None:
    if title:
        st.header(title, anchor=False)
    st.markdown(markdown)


def section(title: str, *paragraphs: str) -> Text:
    """A heading and prose, in HTML, to stand among a panel's blocks."""
    return Text(html=f"<h2>{title}</h2>" + "".join(f"<p>{text}</p>" for text in paragraphs))


def fold(title: str, markdown: str) -> None:
    """Show a fold. It is filled once opened, as the maths and code renderers would delay charts."""
    folded = st.expander(title, key=f"fold-{title}", on_change="rerun")
    if folded.open:
        folded.markdown(markdown)


def fold_python(code: str) -> None:
    """Fold away code that redoes the page's numbers. It may be indented."""
    fold("The same numbers in Python", f"```python\n{textwrap.dedent(code).strip()}\n```")


def remember(point: str) -> None:
    st.info(f"**Remember.** {point}")
