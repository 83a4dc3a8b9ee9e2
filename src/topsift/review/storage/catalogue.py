"""Records in the file, and the publications that they merge into."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from json.encoder import encode_basestring
from operator import attrgetter
from typing import Any

from topsift.records import Record
from topsift.review.results import T
from topsift.review.storage import search_index
from topsift.review.storage.view import IDS

_PLAIN = ("year", "title", "doi", "journal", "volume", "issue", "pages", "pmid", "url", "language")
_PLAIN_COLUMNS = ", ".join((*_PLAIN, "abstract"))
_plain_values = attrgetter(*_PLAIN, "abstract")
# Unescaped, so that the search index sees accented names as they are written.
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
CHUNK = 1000


def insert(db: sqlite3.Connection, search: int, records: Sequence[Record]) -> range:
    """Store the records, each as a publication of its own, and return their ids."""
    used = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'records'").fetchone()
    first = used[0] + 1 if used else 1
    ids = range(first, first + len(records))
    db.executemany("INSERT INTO records VALUES (?, ?, ?)", ((n, search, n) for n in ids))
    db.executemany(f"INSERT INTO contents VALUES ({', '.join('?' * 16)})", map(_row, ids, records))
    db.execute(
        """INSERT INTO publications SELECT id, (SELECT round FROM searches WHERE id = search), 1
        FROM records WHERE id >= ?""",
        [first],
    )
    return ids


def delete(db: sqlite3.Connection, search: int) -> None:
    of_search = "id IN (SELECT id FROM records WHERE search = ?)"
    search_index.remove(db, search)
    for table in ("contents", "publications", "records"):
        db.execute(f"DELETE FROM {table} WHERE {of_search}", [search])


def records(db: sqlite3.Connection, ids: Iterable[int], extra: bool = True) -> dict[int, Record]:
    """The records as they were imported, by id."""
    # One JSON text a row is quicker to parse than four.
    lists = "'[' || authors || ',' || keywords || ',' || publication_types || ',' || {} || ']'"
    rows = db.execute(
        f"""SELECT id, {lists.format("extra" if extra else "'{}'")}, {_PLAIN_COLUMNS}
        FROM contents WHERE id IN {IDS}""",
        {"ids": json.dumps(list(ids))},
    )
    return {row[0]: _record(row) for row in rows}


def merged(db: sqlite3.Connection, ids: Sequence[int], extra: bool = True) -> list[Record]:
    """Each publication's record, filled in from its copies. A copy's id gives that copy alone."""
    copies = defaultdict(list)
    for publication, copy in db.execute(
        f"SELECT publication, id FROM records WHERE publication IN {IDS} AND id != publication",
        {"ids": json.dumps(list(ids))},
    ):
        copies[publication].append(copy)
    found = records(db, [*ids, *(copy for group in copies.values() for copy in group)], extra)
    for publication, group in copies.items():
        from topsift.duplicates import merge_records

        found[publication] = merge_records([found[n] for n in (publication, *group)])
        found[publication].id = publication
    return [found[n] for n in ids]


def stream(db: sqlite3.Connection, ids: Sequence[int]) -> Iterator[Record]:
    """Like `merged`, a few at a time and without the fields that only exports need."""
    for chunk in chunks(ids):
        yield from merged(db, chunk, extra=False)


def chunks(ids: Sequence[T]) -> Iterator[Sequence[T]]:
    return (ids[start : start + CHUNK] for start in range(0, len(ids), CHUNK))


def publication_ids(db: sqlite3.Connection) -> list[int]:
    return [n for (n,) in db.execute("SELECT id FROM publications ORDER BY id")]


def _row(record_id: int, record: Record) -> tuple[Any, ...]:
    return (
        record_id,
        *_plain_values(record),
        _listed(record.authors),
        _listed(record.keywords),
        _listed(record.publication_types),
        _encode(record.extra) if record.extra else "{}",
    )


def _listed(texts: list[str]) -> str:
    # Setting the encoder up takes longer than encoding so short a list.
    return f"[{','.join(map(encode_basestring, texts))}]"


def _record(row: tuple[Any, ...]) -> Record:
    number, lists, year, title, doi, journal, volume, issue, pages, pmid, url, language, text = row
    authors, keywords, types, extra = json.loads(lists)
    # By position, which is twice as quick as by name.
    return Record(
        title, text, authors, keywords, year, doi, journal, volume, issue, pages, pmid, url,
        language, types, extra, number,
    )  # fmt: skip
