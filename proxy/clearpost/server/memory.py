"""Keeps the workers' memory shared and flat."""

import ctypes
import gc
import platform

_M_ARENA_MAX = -8


def settle() -> None:
    """Call it once everything is loaded, just before the fork."""
    # A collection writes to every object, and would give each worker its own copy of them.
    gc.collect()
    gc.freeze()
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        # Each thread would get a heap of its own, which grows to fit the longest post that it ever read.
        libc.mallopt(_M_ARENA_MAX, 1)
        libc.malloc_trim(0)
