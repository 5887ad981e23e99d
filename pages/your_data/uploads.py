"""Getting a visitor's file in, and their report out, without either touching a disk or a URL."""

import secrets

import streamlit as st

from hazardlab.ui.live.component import mount

_LOST = (
    "The server no longer has your file. It was restarted, or this page was reloaded or was "
    "offline for over two minutes. Please upload the file again."
)


def say_if_upload_was_lost(*, holding: bool) -> None:
    """Only the browser can know that an earlier session of this tab had a file."""
    visit = st.session_state.setdefault("visit", secrets.token_hex(8))
    data = {"visit": visit, "holding": holding, "message": _LOST}
    mount("lost_upload", f"lost-upload-{visit}-{holding}", data)


def save_in_browser(text: str, name: str) -> None:
    """Streamlit's own download would put the file at a URL that anyone who has it can fetch."""
    st.session_state["saves"] = saves = st.session_state.get("saves", 0) + 1
    mount("download", f"save-{saves}", {"text": text, "name": name})
