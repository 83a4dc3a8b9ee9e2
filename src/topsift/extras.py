"""Libraries that only some features need."""

from __future__ import annotations

import sys
from importlib import import_module
from types import ModuleType

from topsift.errors import TopsiftError


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a library from an optional extra, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise TopsiftError(
            f"This needs {module}, which comes with topsift[{extra}]. "
            f"To install it, run: {_install_command(extra)}"
        ) from error


def _install_command(extra: str) -> str:
    """For this very environment, wherever Topsift came from and whichever tool installed it."""
    from importlib.metadata import distribution

    installed = distribution("topsift")
    requirements = (line.partition(";") for line in installed.requires or ())
    wanted = " ".join(f'"{name.strip()}"' for name, _, marker in requirements if extra in marker)
    if (installed.read_text("INSTALLER") or "").strip() == "uv":
        return f'uv pip install --python "{sys.executable}" {wanted}'
    return f'"{sys.executable}" -m pip install {wanted}'
