"""Gives memory back once visitors have gone."""

import asyncio
import ctypes
import gc
import platform
from typing import Any

import pyarrow
from streamlit.runtime import Runtime

_SECONDS = 15


async def keep_house() -> None:
    """Runs for ever, in place of Streamlit's full collection after every rerun."""
    while True:
        await asyncio.sleep(_SECONDS)
        # Streamlit drops an expired session, with its upload, only when another visitor leaves.
        sessions: Any = Runtime.instance()._session_mgr
        with sessions._storage_lock:
            sessions._session_storage._cache.expire()
        gc.collect()
        pyarrow.default_memory_pool().release_unused()
        if platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).malloc_trim(0)
