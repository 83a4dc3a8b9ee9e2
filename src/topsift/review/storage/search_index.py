"""The full-text index. It costs nearly as much as an import, so it is built when first needed."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from topsift.errors import TopsiftError
from topsift.review.results import Report, ignore
from topsift.review.storage.store import Store

_COLUMNS = "title, abstract, authors, keywords, journal, year, doi, pmid"
# Ids only grow and are indexed in order, so the highest one in the index tells how far it has come.
_REACHED = "(SELECT coalesce(max(id), 0) FROM words_docsize)"
# Few enough for a decision never to wait long.
CHUNK = 4000


def missing(store: Store) -> int:
    with store.reading() as db:
        return int(db.execute(f"SELECT count(*) FROM records WHERE id > {_REACHED}").fetchone()[0])


@contextmanager
def meanwhile(store: Store) -> Iterator[None]:
    """Index on another core for as long as the block runs."""
    ended = threading.Event()

    def work() -> None:
        # What fails here fails again, and is shown, when the index is needed.
        with suppress(TopsiftError):
            while not ended.is_set() and missing(store):
                _add_chunk(store)

    worker = threading.Thread(target=work, name="index")
    worker.start()
    try:
        yield
    finally:
        ended.set()
        worker.join()


def catch_up(store: Store, report: Report = ignore) -> None:
    total = missing(store)
    for done in range(0, total, CHUNK):
        report(done, total, "Indexing the records for search")
        _add_chunk(store)


def remove(db: sqlite3.Connection, search: int) -> None:
    db.execute(
        f"""INSERT INTO words (words, rowid, {_COLUMNS}) SELECT 'delete', id, {_COLUMNS}
        FROM contents WHERE id <= ? AND id IN (SELECT id FROM records WHERE search = ?)""",
        [*db.execute(f"SELECT {_REACHED}").fetchone(), search],
    )


def _add_chunk(store: Store) -> None:
    with store.writing(durable=False) as db:
        db.execute(
            f"""INSERT INTO words (rowid, {_COLUMNS}) SELECT id, {_COLUMNS} FROM contents
            WHERE id > ? ORDER BY id LIMIT {CHUNK}""",
            db.execute(f"SELECT {_REACHED}").fetchone(),
        )
