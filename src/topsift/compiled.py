"""Numba, set up the same way for every hot loop."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(function: Callable[..., Any], fastmath: bool = False) -> Callable[..., Any]:
    """Compile on first use and keep the code on disk. It runs without the interpreter's lock."""
    options: dict[str, Any] = {"nogil": True, "fastmath": fastmath, "error_model": "numpy"}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:
        # Neither the installation nor the home folder is writable: compile in each process.
        return njit(**options)(function)


def vectorised(function: Callable[..., Any]) -> Callable[..., Any]:
    """As `compiled`, but free to reorder arithmetic, which lets sums use vector instructions."""
    return compiled(function, fastmath=True)
