"""Connections and transactions on one review file, for any number of threads."""

from __future__ import annotations

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from topsift.errors import FileError, TopsiftError
from topsift.review.storage import schema

T = TypeVar("T")

# Long enough to outlast another process's import of the largest review.
BUSY_SECONDS = 300
# Larger files are read through only before an import or a copy, to keep opening quick.
CHECKED_ON_OPENING_BYTES = 32 * 2**20
# Changes reach the main file this often, for the sake of whoever copies it without its side files.
CHECKPOINT_SECONDS = 1
OLDEST_SQLITE = (3, 36)

_CAUSES = {
    sqlite3.SQLITE_NOTADB: f"{schema.NOT_A_REVIEW}, or it is damaged",
    sqlite3.SQLITE_CORRUPT: schema.DAMAGED,
    sqlite3.SQLITE_FULL: "the disk is full, so nothing was saved; free some space and try again",
    sqlite3.SQLITE_IOERR: "the disk failed or is full, so nothing was saved",
    sqlite3.SQLITE_BUSY: "another program is keeping this review locked; try again later",
    sqlite3.SQLITE_READONLY: "this review, or its folder, is read-only, so nothing was saved",
    sqlite3.SQLITE_CANTOPEN: "this review cannot be opened; check its permissions",
}


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise TopsiftError(f"Topsift needs a Python with SQLite {needed} or later.")
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        raise FileError(path, _CAUSES.get(code, f"{schema.DAMAGED} ({error})")) from error
    except UnicodeEncodeError as error:
        raise TopsiftError("The text holds a character that is not valid Unicode.") from error


class Store:
    """Lends each thread a connection for the length of one transaction."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._address = _address(path)
        self._idle: list[sqlite3.Connection] = []
        self._closed = False
        self._current = threading.local()
        # Threads queue here, which is fairer and quicker than SQLite's sleeping and retrying.
        self._writer = threading.Lock()
        self._next_checkpoint = 0.0
        self._memory: dict[Hashable, tuple[int, Any]] = {}
        try:
            with self.connection() as db:
                outdated = schema.version(db, path) < len(schema.MIGRATIONS)
                schema.check(db, path, outdated or path.stat().st_size < CHECKED_ON_OPENING_BYTES)
                if outdated:
                    schema.migrate(db)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """With the last connection, SQLite folds its side files back into the review."""
        self._closed = True
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        if self._closed:
            raise FileError(self.path, "this review has been closed")
        with plain_errors(self.path):
            try:
                db = self._idle.pop()
            except IndexError:
                db = _connect(self._address)
            try:
                yield db
            finally:
                db.rollback()
                self._idle.append(db)
                if self._closed:
                    self.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent state of the file. Inside another transaction, it joins that one."""
        if db := getattr(self._current, "db", None):
            yield db
        else:
            with self._transaction("BEGIN") as db:
                yield db

    @contextmanager
    def writing(self, durable: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on disk when the block ends.

        A write that is not `durable` may be lost in a power cut, and does not count as a revision.
        """
        if getattr(self._current, "db", None):
            raise RuntimeError("A review cannot be changed inside `reading()`.")
        synchronous = f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}"
        with self._writer, self._transaction(synchronous, "BEGIN IMMEDIATE") as db:
            self._current.writing = True
            if durable:
                db.execute("UPDATE review SET revision = revision + 1")
            yield db
            db.commit()
            if durable and time.monotonic() > self._next_checkpoint:
                self._next_checkpoint = time.monotonic() + CHECKPOINT_SECONDS
                with suppress(sqlite3.Error):  # the change is safe in the log either way
                    db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def remembered(self, key: Hashable, compute: Callable[[], T], until: str = "revision") -> T:
        """The result of `compute`, kept `until` the review's revision or its layout changes."""
        with self.reading() as db:
            if self._current.writing:  # the revision may yet be rolled back
                return compute()
            revision = db.execute(f"SELECT {until} FROM review").fetchone()[0]
            known = self._memory.get(key)
            if known is None or known[0] != revision:
                known = self._memory[key] = revision, compute()
            return known[1]

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[sqlite3.Connection]:
        with self.connection() as db:
            for statement in opening:
                db.execute(statement)
            self._current.db, self._current.writing = db, False
            try:
                yield db
            finally:
                self._current.db = None


def log_file(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _address(path: Path) -> str:
    # Only SQLite may open the file: on POSIX, closing any other handle drops the process's locks.
    if not path.exists():
        raise FileError(path, "there is no such review; `topsift import` creates one")
    if not path.is_file():
        raise FileError(path, schema.NOT_A_REVIEW)
    if not path.stat().st_size:
        raise FileError(path, f"{schema.NOT_A_REVIEW}: it is empty")
    real = path.resolve()
    writable = os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)
    # An archived review is read without the side files that cannot be made next to it.
    mode = "mode=rw" if writable or log_file(real).exists() else "mode=ro&immutable=1"
    # An empty authority keeps a Windows network path from being read as a host name.
    location = real.as_uri().removeprefix("file://")
    return f"file://{'' if location.startswith('/') else '//'}{location}?{mode}"


def _connect(address: str) -> sqlite3.Connection:
    db = sqlite3.connect(
        address, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA trusted_schema = OFF")
    db.execute(f"PRAGMA journal_size_limit = {32 * 2**20}")  # or it stays as large as an import
    db.execute("PRAGMA fullfsync = ON")  # a plain sync does not reach the disk on macOS
    return db
