"""glibc keeps much of what a process frees, and a container counts that against its limit."""

import ctypes
import platform

_M_ARENA_MAX = -8
_LIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Make all threads share one heap. Otherwise each keeps its own."""
    if _LIBC:
        _LIBC.mallopt(_M_ARENA_MAX, 1)


def release_free_memory() -> None:
    if _LIBC:
        _LIBC.malloc_trim(0)
