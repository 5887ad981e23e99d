"""Which file the visitor is analysing. It stays with their session while they visit a lesson."""

import streamlit as st

from hazardlab.ui.server.patches import take_upload

from .controls import as_code, held
from .examples import EXAMPLES, Example
from .form import DataForm, Entries
from .uploads import save_in_browser, say_if_upload_was_lost

_FORM, _UPLOADS = "data-form", "uploads"

_PRIVACY = """
CSV or other text, Excel, Stata, SPSS or SAS, of up to 50 MB and 200,000 rows. Your file goes to the
computer that runs this app and stays in its memory, for you alone, until shortly after you leave.
It is never saved, logged or put in a link.
"""


def chosen_file() -> DataForm | None:
    form: DataForm | None = st.session_state.get(_FORM)
    example = form.identity if form and form.identity in EXAMPLES else None
    is_upload = form is not None and example is None
    left, right = st.columns([3, 2], gap="large")
    with left:
        # Emptied after each upload, or it would go on showing a file that a restart has lost.
        key = f"upload-{st.session_state.get(_UPLOADS, 0)}"
        label = (
            "Another file, or a corrected one"
            if is_upload
            else "Your file, with each time and event"
        )
        st.file_uploader(label, key=key, on_change=_open_upload, args=(key,))
        st.caption(_PRIVACY)
    with right:
        choose = held(st.pills, "example", example, _open_example)
        choose("Or try an example", list(EXAMPLES), disabled=is_upload, wrap=True)
        if example:
            st.caption(EXAMPLES[example].credit)
            _offer(EXAMPLES[example])
        elif form:
            st.markdown(f"You are analysing {as_code(form.name)}.")
            st.button("Remove the file", on_click=_open_example, args=(None,))
    say_if_upload_was_lost(holding=is_upload)
    return form


def _offer(example: Example) -> None:
    """The scripts at the end of the page read this file."""
    with st.container():
        if st.button("Download these data"):
            save_in_browser(example.content().decode(), example.file.name)


def _open_upload(key: str) -> None:
    if upload := st.session_state[key]:
        before: DataForm | None = st.session_state.get(_FORM)
        entries = before.entries if before else Entries()
        st.session_state[_FORM] = DataForm(key, upload.name, take_upload(upload), entries)
        st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1


def _open_example(name: str | None) -> None:
    st.session_state[_FORM] = None
    if name:
        example = EXAMPLES[name]
        entries = Entries(dict(example.columns), example.answers)
        st.session_state[_FORM] = DataForm(name, example.file.name, example.content(), entries)
