"""glibc keeps much of what a process frees, and a container counts that against its limit."""

import ctypes
import platform

_LIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def release_free_memory() -> None:
    if _LIBC:
        _LIBC.malloc_trim(0)
