"""A lesson's declaration, and the parts that every lesson is made of."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

from hazardlab.ui.live import Panel, Text
from hazardlab.ui.terms import link_markdown

from .code import Code, unindented
from .exercises import Question


@dataclass(frozen=True)
class Reading:
    """Further reading, in Markdown."""

    citation: str
    why: str  # one sentence on what the reader will find there


@dataclass(frozen=True, kw_only=True, eq=False)
class Lesson:
    path: str  # empty for the front page
    name: str  # in the navigation
    heading: str  # the question that the page answers
    opening: str  # two or three sentences under it
    summary: str  # one sentence, for the route on the first page
    panels: Sequence[Panel] = ()
    questions: Sequence[Question] = ()
    code: Code | None = None  # if it shows data, real or simulated
    reading: Sequence[Reading] = ()
    minutes: int = 0  # to read it, try its controls and answer its questions
    terms: Sequence[str] = ()  # keys in the glossary, to add to its "Words on this page"
    show: Callable[[], None]
    narrow: bool = False  # all of it is in the prose column

    @property
    def own_questions(self) -> list[Question]:
        """Those at its end. /exercises asks the extra ones too."""
        return [question for question in self.questions if not question.extra]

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
    st.markdown(link_markdown(markdown))


def section(title: str, *paragraphs: str, name: str = "") -> Text:
    """A heading and prose, in HTML, to stand among a panel's blocks. Links know it by `name`."""
    html = f"<h2>{title}</h2>" + "".join(f"<p>{text}</p>" for text in paragraphs)
    return Text(html=html, name=name)


def symbols(html: str) -> str:
    """Mark mathematics that the clinician's route leaves out. What surrounds it must read alone."""
    return f'<span class="hl-symbols">{html}</span>'


def fold(title: str, markdown: str) -> None:
    """Show a fold. It is filled once opened, as the maths and code renderers would delay charts."""
    folded = st.expander(title, key=f"fold-{title}", on_change="rerun")
    if folded.open:
        folded.markdown(link_markdown(markdown))


def fold_python(code: str) -> None:
    """Fold away code that redoes the numbers of a lesson without data. It may be indented."""
    fold("The same numbers in Python", f"```python\n{unindented(code)}\n```")


def remember(point: str) -> None:
    st.info(f"**Remember.** {link_markdown(point)}")
