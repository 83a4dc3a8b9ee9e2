"""Put an error into words, for a page or a job."""

from __future__ import annotations

import errno
import logging
import sqlite3
from pathlib import Path

from django.db import DatabaseError

from topsift.errors import FileError, TopsiftError

DISK_FULL = "The disk is full or has failed, so nothing was saved. Free some space, and try again."
READ_ONLY = "Nothing was saved: the folder is read-only, or another program holds the file."
OWN_ERROR = "Topsift hit an error of its own; the details are in the terminal that runs it."
_CAUSES: dict[int | None, str] = {
    errno.ENOSPC: DISK_FULL,
    errno.EDQUOT: DISK_FULL,
    errno.EACCES: READ_ONLY,
    errno.EPERM: READ_ONLY,
    errno.EROFS: READ_ONLY,
}


def without_folders(error: TopsiftError) -> str:
    """The error's message, which must not tell a server's users how its disk is laid out."""
    if isinstance(error, FileError):
        return str(FileError(Path(error.path).name, error.cause, error.line))
    return str(error)


def known_cause(error: Exception) -> str | None:
    """One line for an error that someone can put right; None for a fault of Topsift's own."""
    if isinstance(error, TopsiftError):
        return without_folders(error)
    if isinstance(error, DatabaseError):
        code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
        cause = DISK_FULL if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR) else None
    elif isinstance(error, OSError):
        cause = _CAUSES.get(error.errno)
    else:
        return None
    if cause:  # on a server, whoever sees the page is not the one who can help
        logging.getLogger("django.request").error("%s (%s)", cause, error)
    return cause
