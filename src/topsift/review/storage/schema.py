"""The review file's format version, and the way from an older one to the present."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from topsift.errors import FileError

APPLICATION_ID = int.from_bytes(b"Tsft")

# Script N takes a file from format version N to N + 1. A new file runs them all.
MIGRATIONS = [Path(__file__).with_name("schema.sql")]

NOT_A_REVIEW = "this is not a Topsift review file"
DAMAGED = "this review file is damaged; restore it from a backup"


def version(db: sqlite3.Connection, path: Path) -> int:
    """The file's format version, if it is one that this program can open."""
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise FileError(path, NOT_A_REVIEW)
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    if found > len(MIGRATIONS):
        raise FileError(
            path,
            f"this review is from a newer Topsift (format {found}; this one reads up to "
            f"{len(MIGRATIONS)}); upgrade Topsift to open it",
        )
    if found < 1:
        raise FileError(path, DAMAGED)
    return found


def migrate(db: sqlite3.Connection) -> None:
    """Bring the file up to date in one transaction, so that a failure leaves it as it was."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        # Read under the lock: another process may have got there first.
        done = db.execute("PRAGMA user_version").fetchone()[0]
        for script in MIGRATIONS[done:]:
            for statement in _statements(script.read_text(encoding="utf-8")):
                db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def check(db: sqlite3.Connection, path: Path, whole: bool = True) -> None:
    """Raise if the file is damaged. Short of the `whole`, it checks the decision log."""
    if db.execute(f"PRAGMA quick_check({1 if whole else 'decisions'})").fetchone()[0] != "ok":
        raise FileError(path, DAMAGED)


def check_tables(db: sqlite3.Connection, path: Path) -> None:
    """Raise if a table is missing, or the triggers are not Topsift's own."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as fresh:
        for script in MIGRATIONS[: version(db, path)]:
            fresh.executescript(script.read_text(encoding="utf-8"))
        tables, triggers = _objects(fresh)
    found_tables, found_triggers = _objects(db)
    if not tables <= found_tables or triggers != found_triggers:
        raise FileError(path, "this review file's tables were changed by another program")


def _objects(db: sqlite3.Connection) -> tuple[set[str], set[str]]:
    rows = db.execute("SELECT type, name, sql FROM sqlite_master").fetchall()
    return (
        {name for kind, name, _ in rows if kind == "table"},
        {sql for kind, _, sql in rows if kind in ("trigger", "view")},
    )


def _statements(script: str) -> Iterator[str]:
    # `executescript` would commit the transaction first.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
