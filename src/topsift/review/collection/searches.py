"""The searches that a review's records came from."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from topsift.checks import limited, one_of
from topsift.errors import TopsiftError
from topsift.review.collection import links, topics
from topsift.review.handle import Part
from topsift.review.results import NotFoundError
from topsift.review.storage import catalogue
from topsift.review.storage.view import IDS, View, checked_id

ARMS = ("databases", "registers", "citations", "other")
# SQL: the search belongs on the left of the PRISMA diagram.
MAIN_ARM = "arm IN ('databases', 'registers')"
_LONGEST = {"name": 500, "database": 500, "date": 100, "query": 100_000, "arm": 100}


@dataclass(frozen=True)
class Search:
    id: int
    name: str
    format: str
    database: str
    date: str
    query: str
    arm: str
    records: int
    added: str
    round: int
    duplicates: int
    problems: list[str]


class Searches(Part):
    def all(self) -> list[Search]:
        with self._reading() as view:
            return every(view)

    def update(self, search_id: int, **details: str) -> None:
        """Change a search's name, database, date, query or arm."""
        with self._writing() as view:
            _name(view, search_id)
            for name, value in checked(details).items():
                view.run(
                    f"UPDATE searches SET {name} = :value WHERE id = :id", value=value, id=search_id
                )

    def remove(self, search_id: int) -> None:
        """Take out a file that was added by mistake, unless work has been done on its records."""
        with self._writing() as view:
            name = _name(view, search_id)
            ids = view.column("SELECT id FROM records WHERE search = :id", id=search_id)
            for table in ("decisions", "notes", "tags", "held_back", "study_reports", "drawn"):
                if view.value(f"SELECT 1 FROM {table} WHERE record IN {IDS}", ids=ids):
                    raise TopsiftError(
                        f"{name} cannot be removed: some of its records have been screened, "
                        "annotated or drawn for a sample."
                    )
            stay = _link_remaining_copies(view, search_id)
            view.run(f"DELETE FROM links WHERE low IN {IDS} OR high IN {IDS}", ids=ids)
            catalogue.delete(view.db, search_id)
            view.run("DELETE FROM searches WHERE id = :id", id=search_id)
            links.regroup(view, stay)
            view.run(f"DELETE FROM standings WHERE publication IN {IDS}", ids=ids)
            view.run(f"DELETE FROM votes WHERE publication IN {IDS}", ids=ids)
            view.run(
                """DELETE FROM rounds WHERE id > (SELECT coalesce(max(round), 1) FROM searches)"""
            )
            records_changed(view, f"without {search_id}")
            view.log_event("removed", f"Removed the search {name}")


def every(view: View) -> list[Search]:
    main = tuple(view.column(f"SELECT id FROM searches WHERE {MAIN_ARM}"))
    duplicates = view.store.remembered(("copies", main), lambda: _duplicates(view), until="layout")
    rows = view.run(
        """SELECT id, name, format, database, date, query, arm, records, added, round, problems
        FROM searches ORDER BY id"""
    )
    fields: list[list[Any]] = [
        [*row[:-1], duplicates.get(row[0], 0), json.loads(row[-1])] for row in rows
    ]
    return [Search(*values) for values in fields]


def checked(details: dict[str, Any]) -> dict[str, str]:
    one_of("arm", details.get("arm", ARMS[0]), ARMS)
    return {
        name: limited(name, value, _LONGEST[one_of("search detail", name, _LONGEST)])
        for name, value in details.items()
    }


def for_import(details: dict[str, Any]) -> dict[str, str]:
    blank = {"database": "", "date": "", "query": "", "arm": ARMS[0]}
    return checked(
        blank | {one_of("search detail", name, blank): details[name] for name in details}
    )


def records_changed(view: View, change: str) -> None:
    """Give the records a new digest, and drop what was worked out from the old ones."""
    before = view.value("SELECT corpus FROM review")
    # Features are made from merged records, so merges made by hand are part of the digest.
    by_hand = view.run("SELECT low, high, state FROM links WHERE reviewer IS NOT NULL").fetchall()
    digest = hashlib.sha256(f"{before} {change} {by_hand}".encode()).hexdigest()
    view.run("UPDATE review SET corpus = :digest", digest=digest)
    topics.forget(view)
    view.expire_offers()


def _duplicates(view: View) -> dict[int, int]:
    """By search. A publication's first record is the original, with databases before the rest."""
    return dict(
        view.run(
            f"""SELECT search, count(*) FROM (
                SELECT search, row_number() OVER (
                    PARTITION BY p.id ORDER BY {MAIN_ARM} DESC, r.id) AS place
                FROM publications AS p CROSS JOIN records AS r ON r.publication = p.id
                JOIN searches AS s ON s.id = search WHERE copies > 1)
            WHERE place > 1 GROUP BY search"""
        )
    )


def _name(view: View, search_id: int) -> str:
    name = view.value(
        "SELECT name FROM searches WHERE id = :id", id=checked_id("search", search_id)
    )
    if name is None:
        raise NotFoundError(f"This review has no search {search_id}.")
    return str(name)


def _link_remaining_copies(view: View, search_id: int) -> list[int]:
    """Keep together the records that were merged through one of the search's. Returns them."""
    rows = view.run(
        """SELECT publication, id FROM records WHERE search != :id
        AND publication IN (SELECT publication FROM records WHERE search = :id)
        ORDER BY publication, id""",
        id=search_id,
    ).fetchall()
    links.put(view, ((a[1], b[1]) for a, b in pairwise(rows) if a[0] == b[0]), "merged")
    return [record for _, record in rows]
