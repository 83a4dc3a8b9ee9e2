"""Errors that users can act on. Each message is one line that names the place and the cause."""

from __future__ import annotations

from os import PathLike

StrPath = str | PathLike[str]


class TopsiftError(Exception):
    """Something the user can put right; shown as one line, never as a traceback."""


class FileError(TopsiftError):
    """A file cannot be read or written."""

    def __init__(self, path: StrPath, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = path, cause, line

    def __str__(self) -> str:
        place = "" if self.line is None else f", line {self.line}"
        return f"{self.path}{place}: {self.cause}"
