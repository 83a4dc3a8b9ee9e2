"""Creating, copying and deleting whole review files."""

from __future__ import annotations

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from topsift.errors import FileError, StrPath
from topsift.review.storage import schema
from topsift.review.storage.store import Store, log_file, plain_errors


def create_file(path: Path) -> None:
    if path.exists():
        raise FileError(path, "this file already exists")
    with _draft(path) as draft:
        with closing(sqlite3.connect(draft, isolation_level=None)) as db:
            db.execute("PRAGMA page_size = 8192")
            schema.migrate(db)
            db.execute("PRAGMA journal_mode = WAL")
        path.touch(exist_ok=False)  # of two programs creating it at once, one fails here


def delete_if_unused(path: Path) -> None:
    if not log_file(path).exists():
        path.unlink()


def copy_review(source: StrPath, target: StrPath) -> None:
    """Copy a review, even one in use, to a single checked file. Blinding does not apply."""
    with closing(Store(Path(source))) as store, store.reading() as db:
        write_copy(db, store.path, Path(target))


def write_copy(db: sqlite3.Connection, source: Path, target: Path) -> None:
    """Copy the state that `db` is reading."""
    if target.exists() and target.samefile(source):
        raise FileError(target, "this is the review itself; choose another name for the copy")
    if log_file(target).exists():
        raise FileError(target, "a review of this name is in use; choose another name for the copy")
    schema.check(db, source)
    schema.check_tables(db, source)
    with _draft(target) as draft, closing(sqlite3.connect(draft)) as copy:
        db.backup(copy)
        copy.execute("PRAGMA journal_mode = WAL")


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    """A file to fill, which takes the place of `path` only if all goes well."""
    try:
        with (
            tempfile.TemporaryDirectory(dir=path.parent, prefix=".topsift-") as folder,
            plain_errors(path),
        ):
            draft = Path(folder) / "draft"
            yield draft
            # SQLite would replay the log of a deleted namesake into the new file.
            log_file(path).unlink(missing_ok=True)
            draft.replace(path)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror or error}") from error
