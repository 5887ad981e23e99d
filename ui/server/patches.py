"""Every patch to Streamlit or Starlette, and every use of their private parts.

Check each of these before moving to another version of either.
"""

import re
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.runtime.uploaded_file_manager import UploadedFile

_STATIC = Path(st.__file__).parent / "static"
_START_SCRIPT = re.compile(r'<script type="module" crossorigin src="([^"]+)"></script>')


def forbid_address_lookups() -> None:
    """Stop Streamlit from looking up this machine's addresses.

    It does so, through a public service, whenever a connection comes from a page on another origin.
    """
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)


def keep_uploads_in_memory() -> None:
    """Starlette moves an upload of over 1 MB to a temporary file. At 0 it never does."""
    MultiPartParser.spool_max_size = 0


def take_upload(upload: UploadedFile) -> bytes:
    """Take an upload's content, which Streamlit would otherwise keep for the whole session."""
    if context := get_script_run_ctx():
        files: Any = Runtime.instance().uploaded_file_mgr
        files.remove_file(context.session_id, upload.file_id)
    return upload.getvalue()


def close_expired_sessions() -> None:
    """Streamlit holds on to the last visitor's session until someone else comes, so empty it."""
    sessions: Any = Runtime.instance()._session_mgr
    with sessions._storage_lock:
        expired = sessions._session_storage._cache.expire()
    for _, info in expired:
        session = info.session
        session.shutdown()
        # Clearing the state would leave each widget's callback and options, which hold the upload.
        session._session_state = SessionState()
        session._fragment_storage.clear()
        session._browser_queue.clear()
        session._client_state.Clear()


def index_page(*, title: str, head: str, body: str) -> tuple[str, str]:
    """Streamlit's page with this HTML added, and the address of the script that was taken out.

    Streamlit starts only when something loads that script.
    """
    page = (_STATIC / "index.html").read_text(encoding="utf-8")
    (script,) = _START_SCRIPT.findall(page)
    page = page.replace("<title>Streamlit", f"<title>{title}")
    return _START_SCRIPT.sub(head, page).replace("<body>", f"<body>{body}"), script


def text_font() -> bytes:
    """Streamlit's copy of Source Sans, in WOFF2. It is Adobe's, under the SIL Open Font License."""
    (font,) = _STATIC.rglob("SourceSansVF-Upright*.woff2")
    return font.read_bytes()
