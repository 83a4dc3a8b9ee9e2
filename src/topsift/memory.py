"""Memory around bulk work: no garbage collection during it, and none held on to afterwards."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Records hold no cycles, yet searching them for cycles can double the time of a large job."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def give_back(records: int) -> None:
    """Return the memory that work on this many records has freed, if it is worth the pause."""
    if records < 100_000:
        return
    gc.collect()  # also empties Python's free lists, which keep whole arenas in use
    # glibc would keep it, for the thread that freed it alone.
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
