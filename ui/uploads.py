"""Getting a visitor's file in, and their report out, without either touching a disk or a URL."""

import secrets
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from .live.component import mount

_LOST = (
    "The server no longer has your file. It was restarted, or this page was reloaded or was "
    "offline for over two minutes. Please upload the file again."
)


@dataclass(frozen=True)
class Example:
    file: str
    credit: str
    columns: dict[str, object]  # by the names in `Choices`. In each, 1 is the event.

    def content(self) -> bytes:
        package = find_spec("lifelines")  # found and not imported, which takes a second
        assert package is not None
        return (Path(str(package.origin)).parent / "datasets" / self.file).read_bytes()


EXAMPLES = {
    "Breast cancer": Example(
        "gbsg2.csv",
        "686 women of the German Breast Cancer Study Group, with and without hormone therapy "
        "(Sauerbrei and Royston, 1999). Time is in days.",
        {
            "time": "time",
            "event": "cens",
            "group": "horTh",
            "covariates": ("age", "menostat", "tsize", "tgrade", "pnodes", "progrec"),
        },
    ),
    "Lung cancer": Example(
        "lung.csv",
        "228 patients of the North Central Cancer Treatment Group (Loprinzi and colleagues, 1994). "
        "Time is in days, and sex is 1 for men and 2 for women.",
        {
            "time": "time",
            "event": "status",
            "group": "sex",
            "covariates": ("age", "ph.ecog", "ph.karno", "wt.loss"),
        },
    ),
    "Re-arrest": Example(
        "rossi.csv",
        "432 people released from prison, of whom half were given financial aid at random (Rossi, "
        "Berk and Lenihan, 1980).",
        {
            "time": "week",
            "event": "arrest",
            "group": "fin",
            "covariates": ("age", "wexp", "mar", "paro", "prio"),
        },
    ),
}


def keep_uploads_in_memory() -> None:
    """Starlette moves an upload of over 1 MB to a temporary file. At 0 it never does."""
    MultiPartParser.spool_max_size = 0


def take_upload(upload: UploadedFile) -> bytes:
    """Its content, which Streamlit would otherwise also keep for as long as the session lasts."""
    if context := get_script_run_ctx():
        files: Any = Runtime.instance().uploaded_file_mgr
        files.remove_file(context.session_id, upload.file_id)
    return upload.getvalue()


def say_if_upload_was_lost(*, holding: bool) -> None:
    """Only the browser can know that an earlier session of this tab had a file."""
    visit = st.session_state.setdefault("visit", secrets.token_hex(8))
    data = {"visit": visit, "holding": holding, "message": _LOST}
    mount("lost_upload", f"lost-upload-{visit}-{holding}", data)


def save_in_browser(text: str, name: str) -> None:
    """Streamlit's own download would put the file at a URL that anyone who has it can fetch."""
    st.session_state["saves"] = saves = st.session_state.get("saves", 0) + 1
    mount("download", f"save-{saves}", {"text": text, "name": name})
