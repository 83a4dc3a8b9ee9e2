"""Errors that users can act on. Each message is one line that names the place and the cause."""

from __future__ import annotations

import importlib
from os import PathLike
from types import ModuleType


class TopsiftError(Exception):
    """Something the user can put right; shown as one line, never as a traceback."""


class FileError(TopsiftError):
    """A file cannot be read or written."""

    def __init__(self, path: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = path, cause, line

    def __str__(self) -> str:
        place = "" if self.line is None else f", line {self.line}"
        return f"{self.path}{place}: {self.cause}"


class MissingExtraError(TopsiftError):
    """An optional dependency is not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a library from an optional extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"This needs {module}. In Topsift's folder, run: uv sync --inexact --extra {extra}"
            f' (or: pip install ".[{extra}]")'
        ) from error
