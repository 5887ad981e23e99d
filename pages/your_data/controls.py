"""The controls with which a visitor answers a question about their file, or overrules a default."""

import re
from collections.abc import Callable, MutableMapping, Sequence
from typing import Any

import streamlit as st

from hazardlab.core.reading import Decision
from hazardlab.core.reading.events import TWO_MEANINGS

Answers = MutableMapping[str, tuple[str, ...]]

_ROLES = {"id": "ID", "entry": "entry"}


def as_code(text: str) -> str:
    """Labels and messages are Markdown. In a code span, a user's text stays text."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"


def held(widget: Callable[..., Any], key: str, value: object, save: Callable[[Any], None]) -> Any:
    """A widget whose value lives outside it, and so outlasts a visit to another page."""

    def show(*arguments: object, **options: object) -> Any:
        # Not on every run, which could undo what the visitor has entered since this one began.
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value
        return widget(*arguments, key=key, on_change=lambda: save(st.session_state[key]), **options)

    return show


def show_decisions(
    decisions: Sequence[Decision], answers: Answers, prefix: str, choose: Callable[[str, str], None]
) -> None:
    """The event and the references, then the questions, and folded away what needed no question.

    `choose` gives a role, such as the ID, to a column.
    """

    def control(widget: Callable[..., Any], decision: Decision) -> Any:
        def save(value: str | list[str]) -> None:
            answers[decision.topic] = (value,) if isinstance(value, str) else tuple(value)

        value = list(decision.chosen) if decision.many else next(iter(decision.chosen), None)
        return held(widget, f"{prefix}-{hash(decision.topic)}", value, save)

    def ask(decision: Decision, *, horizontal: bool = False) -> None:
        st.text(f"{decision.fact} {decision.question}")
        if decision.suggests and not decision.chosen:
            role, column = decision.suggests
            label = f"Choose {as_code(column)} as the {_ROLES[role]}"
            st.button(label, on_click=choose, args=decision.suggests, type="primary")
        words = {key: answer.words for key, answer in decision.answers.items()}
        control(st.radio, decision)(
            as_code(decision.question),
            list(words),
            index=None,
            format_func=words.__getitem__,
            horizontal=horizontal,
            label_visibility="collapsed",
        )

    always = [each for each in decisions if each.option in ("event-value", "reference")]
    places = st.columns(4)
    for i, each in enumerate(always):
        place, levels = places[i % len(places)], list(each.answers)
        if each.many:
            control(place.multiselect, each)("Which value is the event", levels)
        else:
            control(place.selectbox, each)(f"Reference for {as_code(each.about)}", levels)
        if not each.chosen:
            st.container(border=True).text(f"{each.fact} {each.question}")

    if statuses := [each for each in decisions if each.option == "competing-value"]:
        with st.container(border=True):
            st.markdown(f"**What does each other status mean?** {TWO_MEANINGS}")
            for each in statuses:
                ask(each, horizontal=True)

    others = [each for each in decisions if each not in (*always, *statuses)]
    for each in others:
        if not each.has_default:
            with st.container(border=True):
                ask(each)
    if defaults := [each for each in others if each.has_default]:
        with st.expander("What was decided for you, and how to change it", key=f"{prefix}-decided"):
            for each in defaults:
                ask(each)
