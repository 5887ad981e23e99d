"""Getting a visitor's file in, and their report out, without either touching a disk or a URL."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser

from core.reading import Choices

from .live.component import mount


@dataclass(frozen=True)
class Example:
    file: str
    credit: str
    choices: Choices

    def content(self) -> bytes:
        package = find_spec("lifelines")  # found and not imported, which takes a second
        assert package is not None
        return (Path(str(package.origin)).parent / "datasets" / self.file).read_bytes()


EXAMPLES = {
    "Breast cancer": Example(
        "gbsg2.csv",
        "686 women of the German Breast Cancer Study Group, with and without hormone therapy "
        "(Sauerbrei and Royston, 1999). Time is in days.",
        Choices(
            "time",
            "cens",
            group="horTh",
            covariates=("age", "menostat", "tsize", "tgrade", "pnodes", "progrec"),
        ),
    ),
    "Lung cancer": Example(
        "lung.csv",
        "228 patients of the North Central Cancer Treatment Group (Loprinzi and colleagues, 1994). "
        "Time is in days, and sex is 1 for men and 2 for women.",
        Choices(
            "time", "status", group="sex", covariates=("age", "ph.ecog", "ph.karno", "wt.loss")
        ),
    ),
    "Re-arrest": Example(
        "rossi.csv",
        "432 people released from prison, of whom half were given financial aid at random (Rossi, "
        "Berk and Lenihan, 1980).",
        Choices("week", "arrest", group="fin", covariates=("age", "wexp", "mar", "paro", "prio")),
    ),
}


def keep_uploads_in_memory() -> None:
    """Starlette moves an upload of over 1 MB to a temporary file. At 0 it never does."""
    MultiPartParser.spool_max_size = 0


def save_in_browser(text: str, name: str) -> None:
    """Streamlit's own download would put the file at a URL that anyone who has it can fetch."""
    st.session_state["saves"] = saves = st.session_state.get("saves", 0) + 1
    mount("download", f"save-{saves}", {"text": text, "name": name})
