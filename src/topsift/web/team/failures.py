"""Say plainly when the server's own storage fails. A review file reports that by itself."""

from __future__ import annotations

import errno
import logging
import sqlite3

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from topsift.web.refusals import refuse


class StorageFailures(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, DatabaseError):
            code = getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF
            failed = code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
        else:
            failed = isinstance(error, OSError) and error.errno == errno.ENOSPC
        if not failed:
            return None
        cause = "The server's disk is full or has failed. Tell its administrator, then try again."
        logging.getLogger("django.request").error("%s (%s)", cause, error)
        return refuse(request, 507, "Nothing was saved", cause)
