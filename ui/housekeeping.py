"""Gives memory back once visitors have gone."""

import asyncio
import ctypes
import gc
import platform
from typing import Any

import pyarrow
from streamlit.runtime import Runtime

_SECONDS = 15
_M_ARENA_MAX = -8


async def keep_house() -> None:
    """Runs for ever, in place of Streamlit's full collection after every rerun."""
    libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
    if libc:
        libc.mallopt(_M_ARENA_MAX, 1)  # or each visitor's thread keeps a heap of its own
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())
    while True:
        await asyncio.sleep(_SECONDS)
        _close_expired_sessions()
        gc.collect()
        if libc:
            libc.malloc_trim(0)


def _close_expired_sessions() -> None:
    """Streamlit keeps the last visitor's session, with their upload, until someone else comes."""
    sessions: Any = Runtime.instance()._session_mgr
    with sessions._storage_lock:
        expired = sessions._session_storage._cache.expire()
    for _, info in expired:
        info.session.shutdown()
        info.session.session_state.clear()
