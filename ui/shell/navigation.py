"""What surrounds every lesson: theme, navigation, its title, and the way onward."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from hazardlab.ui.live.component import open_lesson
from hazardlab.ui.shell.exercises.cards import show_questions

from .lesson import Lesson, prose_column
from .toolbar import show_toolbar

_LOGO = Path(__file__).with_name("logo.svg").read_text(encoding="utf-8")
_CARDS_A_ROW = 3


def show_course(parts: Mapping[str, Sequence[Lesson]]) -> None:
    """Show the lesson in the address bar. The first is the front page, and lists the rest."""
    course = [lesson for part in parts.values() for lesson in part]
    pages = {
        each: st.Page(
            each.show, title=each.name, url_path=each.path or "start", default=not each.path
        )
        for each in course
    }
    menus = {name: [pages[lesson] for lesson in part] for name, part in parts.items()}
    page = st.navigation(menus, position="top")
    position = list(pages.values()).index(page)
    lesson = course[position]
    open_lesson(lesson.path)

    st.set_page_config(page_title=lesson.title, page_icon=_LOGO, layout="wide")
    st.logo(_LOGO)
    with st.container(key="prose-opening" if lesson.narrow else "opening"):
        st.title(lesson.heading, anchor=False)
        st.markdown(lesson.opening)
        show_toolbar(lesson, course)  # after the title, to which it gives the focus
    with st.container():  # so that what follows keeps its place as the page grows
        page.run()

    if position == 0:
        _show_route(course[1:], pages)
    with prose_column("onward"):
        if lesson.questions:
            st.header("Check yourself", anchor=False)
            show_questions([lesson])
        onward = course[(position + 1) % len(course)]
        label = f"Next: {onward.heading}" if onward.path else "Back to the start"
        st.page_link(pages[onward], label=f"**{label} →**")


def _show_route(lessons: Sequence[Lesson], pages: Mapping[Lesson, StreamlitPage]) -> None:
    st.header("The route", anchor=False)
    for i, lesson in enumerate(lessons):
        if i % _CARDS_A_ROW == 0:
            columns = st.columns(_CARDS_A_ROW)
        card = columns[i % _CARDS_A_ROW].container(border=True, height="stretch")
        card.page_link(pages[lesson], label=f"**{i + 1}. {lesson.name} →**")
        card.markdown(f"*{lesson.heading}* {lesson.summary}")
