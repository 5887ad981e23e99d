"""What surrounds every lesson: theme, navigation, its title, and the way onward."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from .lesson import Lesson, reading_column

_LOGO = Path(__file__).with_name("logo.svg").read_text(encoding="utf-8")
_CARDS_A_ROW = 3
_THEME = Path(__file__).with_name("theme.css")


def show_course(course: Sequence[Lesson]) -> None:
    """Show the lesson in the address bar. The first is the front page, and lists the rest."""
    pages = [
        st.Page(lesson.show, title=lesson.name, url_path=lesson.path, default=lesson is course[0])
        for lesson in course
    ]
    page = st.navigation(pages, position="top")
    position = pages.index(page)
    lesson = course[position]

    st.set_page_config(page_title=f"{lesson.name} · HazardLab", page_icon=_LOGO, layout="wide")
    st.logo(_LOGO)
    st.html(_THEME)
    with st.container(key="opening"):
        st.title(lesson.question, anchor=False)
        st.markdown(lesson.opening)
    page.run()

    if position == 0:
        st.header("The route", anchor=False)
        for first in range(1, len(course), _CARDS_A_ROW):
            columns = st.columns(_CARDS_A_ROW)
            for column, number in zip(columns, range(first, len(course)), strict=False):
                card = column.container(border=True, height="stretch")
                card.page_link(pages[number], label=f"**{number}. {course[number].name} →**")
                card.markdown(f"*{course[number].question}* {course[number].summary}")
    else:
        onward = (position + 1) % len(course)
        label = f"Next: {course[onward].question}" if onward else "Back to the start"
        with reading_column("onward"):
            st.page_link(pages[onward], label=f"**{label} →**")
